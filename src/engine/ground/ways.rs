//! The way from one spot to another, round whatever bars it, and how far along it a move gets.

use itertools::Itertools;
use petgraph::algo::dijkstra;
use petgraph::graph::UnGraph;
use smallvec::{SmallVec, smallvec};

use super::geometry::{Bounds, Point, Segment};
use super::{Footing, GroundLine, Offset, Spot, Terrain};

/// Enemies this near each other can fight.
pub const CONTACT: f32 = 2.5;
/// The room that a unit keeps between itself and a friend.
const SPACING: f32 = 2.5;
/// How wide a berth is given to a corner.
const CLEARANCE: f32 = 1.5;
const ROAD_WIDTH: f32 = 2.0;

/// What bars the way of some troops, and the shortest ways between the corners and crossings that get round it.
pub(super) struct Network {
    blocks: Vec<Bounds>,
    /// Each with the places at which it can be crossed.
    barriers: Vec<(Segment, Vec<Bounds>)>,
    corners: Vec<Point>,
    distances: Vec<Vec<f32>>,
}

impl Network {
    fn new(terrain: &Terrain, barred_by: Footing) -> Self {
        let blocks =
            terrain.places.iter().filter(|it| it.going >= barred_by).map(|it| it.area().bounds()).collect_vec();
        let lines = terrain.lines.iter().filter(|line| line.footing() >= barred_by).collect_vec();
        let barriers = lines.iter().flat_map(|line| {
            Segment::chain(&line.points).map(|segment| (segment, terrain.crossings_of(line).collect()))
        });
        let round_blocks = blocks
            .iter()
            .map(|it| it.inflate(CLEARANCE, CLEARANCE))
            .flat_map(|Bounds { min, max, .. }| [min, max, Point::new(min.x, max.y), Point::new(max.x, min.y)]);
        let over_lines = lines.iter().flat_map(|line| terrain.crossings_of(line)).map(|crossing| crossing.center());
        let round_lines = lines.iter().flat_map(|line| beyond_ends(line));
        let is_free = |corner: &Point| {
            terrain.table.bounds().contains(*corner) && !blocks.iter().any(|block| block.contains(*corner))
        };
        let corners = round_blocks.chain(over_lines).chain(round_lines).filter(is_free).collect();
        let mut network = Self { barriers: barriers.collect(), blocks, corners, distances: Vec::new() };
        network.distances = network.shortest_distances();
        network
    }

    fn shortest_distances(&self) -> Vec<Vec<f32>> {
        let mut graph = UnGraph::<Point, f32>::default();
        let nodes = self.corners.iter().map(|corner| graph.add_node(*corner)).collect_vec();
        for [&one, &other] in nodes.iter().array_combinations() {
            let leg = Segment(graph[one], graph[other]);
            if self.is_clear(leg) {
                graph.add_edge(one, other, leg.length());
            }
        }
        let from = |start| {
            let found = dijkstra(&graph, start, None, |leg| *leg.weight());
            nodes.iter().map(|node| found.get(node).copied().unwrap_or(f32::INFINITY)).collect()
        };
        nodes.iter().copied().map(from).collect()
    }

    /// A block in which a leg starts or ends does not bar it, since the players have put somebody there.
    fn is_clear(&self, leg: Segment) -> bool {
        let is_blocked = |block: &Bounds| {
            leg.share_within(block) > 0.0 && !block.contains_inclusive(leg.0) && !block.contains_inclusive(leg.1)
        };
        let is_barred = |(barrier, crossings): &(Segment, Vec<Bounds>)| {
            leg.crossing(*barrier).is_some_and(|point| !crossings.iter().any(|it| it.contains_inclusive(point)))
        };
        !self.barriers.iter().any(is_barred) && !self.blocks.iter().any(is_blocked)
    }

    /// The corners that are one leg from a point, with the length of that leg.
    fn in_reach(&self, point: Point) -> SmallVec<[(usize, f32); 16]> {
        let legs = self.corners.iter().map(|corner| Segment(point, *corner)).enumerate();
        legs.filter(|(_, leg)| self.is_clear(*leg)).map(|(corner, leg)| (corner, leg.length())).collect()
    }

    fn way(&self, from: Point, to: Point) -> Option<Way> {
        let mut way = Way(smallvec![from]);
        if !self.is_clear(Segment(from, to)) {
            let last_legs = self.in_reach(to);
            let onward = |corner: usize| {
                last_legs.iter().map(|(last, leg)| self.distances[corner][*last] + leg).fold(f32::INFINITY, f32::min)
            };
            // Each corner that is taken is nearer the end than the last, so this ends.
            let (mut at, mut left) = (from, f32::INFINITY);
            while at == from || !self.is_clear(Segment(at, to)) {
                let nearer = self.in_reach(at).into_iter().map(|(corner, leg)| (corner, leg, onward(corner)));
                let nearer = nearer.filter(|(_, leg, onward)| *leg > 0.0 && *onward < left);
                let (corner, _, onward) =
                    nearer.min_by(|one, other| (one.1 + one.2).total_cmp(&(other.1 + other.2)))?;
                (at, left) = (self.corners[corner], onward);
                way.0.push(at);
            }
        }
        way.0.push(to);
        Some(way)
    }
}

fn beyond_ends(line: &GroundLine) -> impl Iterator<Item = Point> {
    let last = Segment::chain(&line.points).last().map(|Segment(start, end)| Segment(end, start));
    let ends = Segment::chain(&line.points).next().into_iter().chain(last);
    ends.filter_map(|Segment(end, inward)| Some(end + (end - inward).try_normalize()? * CLEARANCE))
}

/// The corners of a way, from its start to its end.
#[derive(Clone, Debug)]
pub struct Way(SmallVec<[Point; 4]>);

impl Way {
    pub fn straight(from: Spot, to: Spot) -> Self {
        Self(smallvec![from.point(), to.point()])
    }

    fn legs(&self) -> impl Iterator<Item = Segment> {
        self.0.windows(2).map(|pair| Segment(pair[0], pair[1]))
    }

    /// Its legs, cut short after so many inches.
    fn first(&self, inches: f32) -> impl Iterator<Item = Segment> {
        self.legs().scan(inches, |left, Segment(start, end)| {
            let (length, allowed) = (start.distance_to(end), *left);
            *left -= length;
            (allowed > 0.0)
                .then(|| Segment(start, if length <= allowed { end } else { start.lerp(end, allowed / length) }))
        })
    }

    pub fn length(&self) -> f32 {
        self.legs().map(Segment::length).sum()
    }
}

/// Those who are in a mover's way.
#[derive(Default)]
pub struct Crowd {
    pub friends: Vec<Spot>,
    pub enemies: Vec<Spot>,
}

impl Terrain {
    fn crossings_of(&self, line: &GroundLine) -> impl Iterator<Item = Bounds> {
        line.crossings.iter().filter_map(|id| self.place(id)).map(|place| place.area().bounds())
    }

    fn network(&self, barred_by: Footing) -> &Network {
        self.networks[(barred_by as usize).saturating_sub(1)].get_or_init(|| Network::new(self, barred_by))
    }

    /// The shortest way for troops that cannot pass this going, or any worse.
    pub fn way(&self, from: Spot, to: Spot, barred_by: Footing) -> Option<Way> {
        self.network(barred_by).way(from.point(), to.point())
    }

    /// Whether such troops can go there in a straight line, without ending where they cannot stand.
    pub fn is_clear(&self, from: Spot, to: Spot, barred_by: Footing) -> bool {
        self.places_at(to).all(|place| place.going < barred_by)
            && self.network(barred_by).is_clear(Segment(from.point(), to.point()))
    }

    fn is_along_a_road(&self, leg: Segment) -> bool {
        let is_on_a_road =
            |point| self.roads.iter().flat_map(|road| Segment::chain(road)).any(|it| it.distance(point) <= ROAD_WIDTH);
        [leg.0, leg.1, leg.0.lerp(leg.1, 0.5)].into_iter().all(is_on_a_road)
    }

    /// Whether the first inches of a way keep to a road.
    pub fn keeps_to_a_road(&self, way: &Way, inches: f32) -> bool {
        way.first(inches).all(|leg| self.is_along_a_road(leg))
    }

    /// The worst going in the first inches of a way.
    pub fn footing(&self, way: &Way, inches: f32) -> Footing {
        let of_leg = |leg: Segment| {
            let entered =
                self.places.iter().filter(|it| it.going > Footing::Open && leg.share_within(&it.area().bounds()) > 0.0);
            let entered = entered.map(|place| place.going).max().filter(|_| !self.is_along_a_road(leg));
            let is_crossed = |line: &&GroundLine| {
                let mut points = Segment::chain(&line.points).filter_map(|segment| leg.crossing(segment));
                points.any(|point| !self.crossings_of(line).any(|crossing| crossing.contains_inclusive(point)))
            };
            self.lines.iter().filter(is_crossed).map(GroundLine::footing).chain(entered).max()
        };
        way.first(inches).filter_map(of_leg).max().unwrap_or_default()
    }

    /// Where a move along a way ends. It stops on reaching an enemy, and otherwise finds room among its friends.
    pub fn walk(&self, way: &Way, inches: f32, crowd: &Crowd) -> Spot {
        let start = way.0[0];
        let mut end = start;
        for leg in way.first(inches) {
            if let Some(contact) = first_contact(leg, &crowd.enemies) {
                return Spot::near(contact);
            }
            end = leg.1;
        }
        self.find_room(self.table.nearest(Spot::near(end)), Spot::near(start), crowd)
    }

    /// A free spot beside a wanted one, in as good cover if there is room in it. The mover has left `start`.
    pub fn find_room(&self, wanted: Spot, start: Spot, crowd: &Crowd) -> Spot {
        let is_free = |spot: &Spot| {
            crowd
                .friends
                .iter()
                .all(|friend| *friend == start || (*friend - *spot).square_length() >= SPACING * SPACING)
        };
        if is_free(&wanted) {
            return wanted;
        }
        let ahead = (wanted - start).try_normalize().unwrap_or(Offset::new(0.0, 1.0)) * (SPACING + 0.5);
        let aside = Offset::new(ahead.y, -ahead.x);
        let around = [aside, -aside, -ahead, aside - ahead, -aside - ahead, aside * 2.0, aside * -2.0, ahead * -2.0];
        let is_in_reach = |spot: &Spot| {
            let is_open = self.places_at(*spot).all(|place| place.going < Footing::Impassable);
            self.table.contains(*spot)
                && is_open
                && self.network(Footing::Impassable).is_clear(Segment(wanted.point(), spot.point()))
        };
        let free = around.into_iter().map(|offset| wanted + offset).filter(is_free).filter(is_in_reach);
        free.min_by_key(|spot| std::cmp::Reverse(self.shelter_at(*spot))).unwrap_or(wanted)
    }
}

/// The point at which a leg first comes up against an enemy that lies ahead.
fn first_contact(leg: Segment, enemies: &[Spot]) -> Option<Point> {
    // Short of `CONTACT`, so that rounding leaves it in contact.
    const GAP: f32 = 1.5;
    let direction = (leg.1 - leg.0).try_normalize()?;
    let reached_after = |enemy: &Spot| {
        let offset = enemy.point() - leg.0;
        let (ahead, aside) = (offset.dot(direction), offset.cross(direction).abs());
        (ahead > 0.0 && aside <= GAP).then(|| (ahead - (GAP * GAP - aside * aside).sqrt()).max(0.0))
    };
    let inches = enemies.iter().filter_map(reached_after).reduce(f32::min).filter(|inches| *inches <= leg.length())?;
    Some(leg.0 + direction * inches)
}
