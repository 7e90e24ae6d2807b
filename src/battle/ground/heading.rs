//! Where a move is heading, and how a piece's spot follows its moves and retreats.

use itertools::Itertools;

use crate::battle::{Base, Tabletop};
use crate::engine::{Area, Arg, Cx, Footing, Id, Inches, Refusal, Spot, Tone, Way, World, text};

/// Straight towards the enemy's edge of the table, and straight towards one's own.
pub(super) const AHEAD: &str = "ahead";
pub(super) const BACK: &str = "back";

/// For the key `to` of any verb that moves troops.
pub fn heading_arg() -> Arg {
    Arg::key("Where it is heading, if positions are kept")
}

/// What `to=` or `at` names.
pub(super) struct Heading {
    pub area: Area,
    /// `None` for a bare point.
    name: Option<String>,
}

impl<R: Tabletop> World<'_, R> {
    pub(super) fn heading(&self, to: &Id) -> Result<Heading, Refusal> {
        if !self.keeps_positions() {
            return Err(Refusal::new("this game keeps no positions: `setting positions=yes` turns them on"));
        }
        let (terrain, point) = (self.terrain(), |at| Area { at, size: (0, 0) });
        if let Some(place) = terrain.place(to) {
            return Ok(Heading { area: place.area(), name: Some(place.title().to_owned()) });
        }
        if let Some(at) = Spot::parse(to.as_str()) {
            let (width, depth) = terrain.table.size;
            return match terrain.table.contains(at) {
                true => Ok(Heading { area: point(at), name: None }),
                false => Err(Refusal::new(format!("{to} is off the table, which is {width} inches by {depth}"))),
            };
        }
        // A line is public, so it names a blind only by its neutral id.
        let piece = self.piece_or_alias(to).filter(|it| Base::alias(it) == Some(to) || !self.is_hidden(it));
        let heading = |at| Heading { area: point(at), name: piece.map(|piece| piece.handle().to_string()) };
        piece.and_then(|piece| self.whereabouts(piece)).map(heading).ok_or_else(|| {
            let places = terrain.places.iter().chain(&terrain.sectors).map(|place| &place.id);
            let pieces = self.in_plain_sight().into_iter().map(|(piece, _)| piece.handle()).sorted();
            Refusal::new(text::unknown("place, unit or blind", to.as_str(), places.chain(pieces).map(Id::as_str)))
        })
    }

    /// The way that a piece would take. If the ground shows none, the players have found one, and it is straight.
    pub fn way_to(&self, piece: &R::Piece, to: &Id) -> Result<Option<Way>, Refusal> {
        let heading = self.heading_of(piece, to)?;
        Ok(self.spot_of(piece).map(|from| {
            let end = self.within_reach(piece, heading.area.goal_from(from));
            self.terrain().way(from, end, R::barred_by(piece)).unwrap_or_else(|| Way::straight(from, end))
        }))
    }

    /// The worst going in the first inches of that way.
    pub fn footing_to(&self, piece: &R::Piece, to: &Id, inches: Inches) -> Option<Footing> {
        Some(self.terrain().footing(&self.way_to(piece, to).ok()??, inches.into()))
    }

    /// Whether those inches keep to a road.
    pub fn is_by_road(&self, piece: &R::Piece, to: &Id, inches: Inches) -> bool {
        self.way_to(piece, to).ok().flatten().is_some_and(|way| self.terrain().keeps_to_a_road(&way, inches.into()))
    }

    /// As far as a piece can go straight ahead, or straight back. One that is already up against something goes round.
    fn straight_heading(&self, piece: &R::Piece, to: &Id) -> Option<Heading> {
        let terrain = self.terrain();
        let forward = terrain.edge(piece.side.as_ref()?).forward;
        let (_, direction) = [(AHEAD, forward), (BACK, -forward)].into_iter().find(|(word, _)| to.is(word))?;
        let from = self.spot_of(piece).filter(|_| terrain.place(to).is_none())?;
        let after = |inches: u16| terrain.table.nearest(from + direction * f32::from(inches));
        let far = terrain.table.extent(direction) as u16;
        let clear = (1..=far).map(after).take_while(|to| terrain.is_clear(from, *to, R::barred_by(piece))).last();
        let at = clear.filter(|at| at.distance(from) > crate::engine::CONTACT).unwrap_or(after(far));
        Some(Heading { area: Area { at, size: (0, 0) }, name: None })
    }

    fn heading_of(&self, piece: &R::Piece, to: &Id) -> Result<Heading, Refusal> {
        self.straight_heading(piece, to).map_or_else(|| self.heading(to), Ok)
    }
}

impl<R: Tabletop> Cx<'_, R> {
    /// Takes a piece so far along its way, if its line says where it is heading.
    pub fn head_for(&mut self, id: &Id, to: Option<&Id>, inches: Inches) -> Result<(), Refusal> {
        let Some((piece, to)) = self.piece(id).cloned().zip(to) else { return Ok(()) };
        let (Some(way), name) = (self.way_to(&piece, to)?, self.heading_of(&piece, to)?.name) else { return Ok(()) };
        let mut crowd = self.crowd(piece.side.as_ref());
        // A train cannot step aside, least of all for its own carriages.
        crowd.friends.retain(|_| !R::runs_on_rails(&piece));
        let end = self.within_reach(&piece, self.terrain().walk(&way, inches.into(), &crowd));
        self.say_with(Tone::Do, "", |world| {
            let (who, there) = (piece.handle(), world.describe_for(&piece, end));
            match name.filter(|name| !there.ends_with(name)) {
                Some(name) => format!("{who} heads for {name}, and ends {there}."),
                None => format!("{who} ends {there}."),
            }
        });
        self.put_at(id, end)
    }

    /// Brings a charger up against its enemy, however far that seemed.
    pub fn close_with(&mut self, id: &Id, enemy: &Id) -> Result<(), Refusal> {
        let spot_of = |id| self.piece(id).and_then(|piece| self.spot_of(piece));
        match spot_of(id).zip(spot_of(enemy)).filter(|(from, to)| from.distance(*to) > crate::engine::CONTACT) {
            Some((from, to)) => self.put_at(id, to.towards(from, 1.5)),
            None => Ok(()),
        }
    }

    /// Takes a piece back from the nearest enemy or, where that way is barred, towards its own edge.
    pub fn fall_back(&mut self, id: &Id, inches: Inches) -> Result<(), Refusal> {
        let Some((piece, from)) = self.piece(id).and_then(|it| Some((it, self.spot_of(it)?))) else { return Ok(()) };
        let (terrain, inches) = (self.terrain(), f32::from(inches));
        let (mut crowd, edge) = (self.crowd(piece.side.as_ref()), terrain.edge(piece.side.as_ref().unwrap_or(id)));
        let nearest = crowd.enemies.drain(..).min_by_key(|enemy| (from.distance(*enemy) as u32, *enemy));
        let away = nearest.and_then(|enemy| (from - enemy).try_normalize()).unwrap_or(-edge.forward);
        let mut ends =
            [away, -edge.forward].into_iter().map(|direction| terrain.table.nearest(from + direction * inches));
        match ends.find_map(|end| terrain.way(from, end, R::barred_by(piece))) {
            Some(way) => self.put_at(id, terrain.walk(&way, inches, &crowd)),
            None => Ok(()),
        }
    }
}

impl<R: Tabletop> World<'_, R> {
    /// "at the church", "in contact with G1"
    fn describe_for(&self, piece: &Base, at: Spot) -> String {
        let enemies = self.in_plain_sight().into_iter().filter(|(other, _)| other.side != piece.side);
        let touched = enemies.filter(|(_, spot)| spot.distance(at) <= crate::engine::CONTACT);
        match touched.map(|(enemy, spot)| ((spot - at).square_length() as u32, enemy.handle())).min() {
            Some((_, enemy)) => format!("in contact with {enemy}"),
            None => self.terrain().describe(at),
        }
    }
}
