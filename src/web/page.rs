//! What a phone shows. A page is in parts, so that an update sends only those that have changed.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use itertools::Itertools;
use minijinja::value::Serde;
use minijinja::{Error, Value, context};

use crate::engine::{Game, Id, Logged, Offer, PieceView, Spec, View, Viewer};
use crate::host::phone::{Controls, Told};
use crate::output::html::{self, Colours, forces, ground, map, play};
use crate::output::{standing, text};

const LATEST_STEPS: usize = 20;

pub struct Page {
    title: String,
    /// Each by the id of its element, from the top.
    parts: Vec<(&'static str, Arc<Part>)>,
    /// A digest of them all.
    pub edition: String,
}

#[derive(Default)]
struct Part {
    html: String,
    digest: u64,
}

impl Part {
    fn of(html: String) -> Arc<Self> {
        let mut digest = DefaultHasher::new();
        html.hash(&mut digest);
        Arc::new(Self { html, digest: digest.finish() })
    }

    fn draw(name: &str, values: Value) -> Result<Arc<Self>, Error> {
        html::render(&format!("phone/{name}.html"), values).map(Self::of)
    }
}

impl Page {
    /// The whole document.
    pub fn whole(&self) -> Result<String, Error> {
        html::render("phone/page.html", context! { title => &self.title, live => Value::from_safe_string(self.live()) })
    }

    /// Every part, in its element.
    pub fn live(&self) -> String {
        self.parts.iter().map(|(id, part)| format!("<div id=\"{id}\">{}</div>", part.html)).join("")
    }

    /// The parts that differ from an earlier page's, as a JSON object.
    pub fn changes_since(&self, shown: Option<&Self>) -> String {
        let is_shown = |id, part: &Part| {
            shown.is_some_and(|page| page.parts.iter().any(|(own, old)| *own == id && old.digest == part.digest))
        };
        let changed = self.parts.iter().filter(|(id, part)| !is_shown(*id, part));
        serde_json::Value::from_iter(changed.map(|(id, part)| (*id, part.html.as_str()))).to_string()
    }
}

/// The player whose page it is.
pub struct Owner<'a> {
    pub name: &'a str,
    /// `None` if he may only watch.
    pub controls: Option<&'a Controls>,
    pub is_his: &'a dyn Fn(&Id) -> bool,
}

/// The game as one viewer knows it, and the parts that are the same for every player who shares that view.
pub struct Sight {
    pub view: View,
    pub verbs: Vec<(Spec, Offer)>,
    state: Value,
    /// The viewer's own commands, each drawn by itself, since players put them in different orders.
    commands: Vec<(Option<Id>, String)>,
    latest: Arc<Part>,
    map: Arc<Part>,
    tables: Arc<Part>,
    forces: Arc<Part>,
    about: Arc<Part>,
}

impl Sight {
    pub fn of(game: &dyn Game, viewer: &Viewer) -> Result<Self, Error> {
        let view = game.view(viewer);
        let (state, colours) = (play::state(&view), Colours::of(&view));
        let (own, others): (Vec<_>, Vec<_>) = view.sides().partition(|side| *viewer == Viewer::Player(side.id.clone()));
        // A campaign knows its forces by their names.
        let (by_name, mut commands) = (view.map.is_some(), Vec::new());
        for side in own {
            let colour = colours.side(Some(&side.id));
            let heading = context! { colour, side => forces::piece(&view, side) };
            commands.push((None, html::render("phone/side.html", heading)?));
            for group in forces::groups(&view, Some(&side.id)) {
                let pieces = group.head.iter().chain(&group.members).map(|piece| own_piece(game, viewer, &view, piece));
                let values =
                    context! { colour, by_name, has_head => group.head.is_some(), pieces => pieces.collect::<Value>() };
                let first = group.head.or(group.members.first().copied()).map(|piece| piece.id.clone());
                commands.push((first, html::render("phone/command.html", values)?));
            }
        }
        let steps = game.log(viewer).filter(|step| !step.log.is_empty()).take(LATEST_STEPS).map(|step| told(&step));
        let rosters: Value = others.into_iter().map(|side| forces::roster(&view, side, &colours)).collect();
        // Without positions the table never changes, and the page keeps its room for the troops.
        let ground = view.ground.as_ref().filter(|it| it.keeps_positions).and_then(|_| ground::of(&view));
        let columns = view.about.sketch_map.lines().map(|line| line.chars().count()).max();
        Ok(Self {
            latest: Part::draw("latest", context! { steps => steps.collect::<Value>() })?,
            map: Part::draw("map", context! { map => map::drawing(&view), ground })?,
            tables: Part::draw("tables", context! { state => &state })?,
            forces: Part::draw("forces", context! { rosters, by_name, scenery => forces::scenery(&view) })?,
            about: Part::draw("about", context! { about => html::about(&view), columns })?,
            verbs: game.verbs(viewer).into_iter().map(|(spec, offer)| (spec.clone(), offer)).collect(),
            state: context! { standing => standings(&view), title => &view.about.title, ..state },
            commands,
            view,
        })
    }

    pub fn page(&self, owner: Option<&Owner>, trouble: Option<&str>) -> Result<Page, Error> {
        let controls = owner.and_then(|owner| owner.controls);
        let has_the_go = controls.is_some_and(|controls| controls.has_the_go);
        let head = context! { trouble, has_the_go, player => owner.map(|owner| owner.name), state => &self.state };
        let is_anothers = |first: &Option<Id>| first.as_ref().zip(owner).is_some_and(|(id, owner)| !(owner.is_his)(id));
        let (allies, his): (Vec<_>, Vec<_>) = self.commands.iter().partition(|(first, _)| is_anothers(first));
        let joined =
            |commands: Vec<&(_, String)>| Part::of(commands.into_iter().map(|(_, html)| html.as_str()).collect());
        let parts = vec![
            ("head", Part::draw("head", head)?),
            ("latest", self.latest.clone()),
            ("map", self.map.clone()),
            ("his", joined(his)),
            ("tables", self.tables.clone()),
            ("allies", joined(allies)),
            ("forces", self.forces.clone()),
            ("about", self.about.clone()),
            ("controls", Part::draw("controls", context! { controls => Value::from(Serde(controls)) })?),
        ];
        let edition = Part::of(parts.iter().map(|(_, part)| part.digest).join(" ")).digest;
        Ok(Page { title: self.view.about.title.clone(), parts, edition: format!("{edition:016x}") })
    }
}

/// A piece with what it can do, and with the effects of its markers.
fn own_piece(game: &dyn Game, viewer: &Viewer, view: &View, piece: &PieceView) -> Value {
    let notes = if piece.kind == "unit" { game.inspect(viewer, &piece.id).notes } else { Vec::new() };
    let shown = piece.markers.iter().filter(|marker| marker.sign.is_some());
    let effects = shown.map(|marker| context! { what => text::marker(marker), effect => marker.effect.as_ref() });
    context! { notes, effects => effects.collect::<Value>(), ..forces::piece(view, piece) }
}

fn standings(view: &View) -> Value {
    view.sides().filter_map(|side| standing::standing(view, side, usize::MAX)).collect()
}

fn told(step: &Logged) -> Value {
    context! { by => &step.by, entries => Value::from(Serde(step.log.iter().map(Told::of).collect_vec())) }
}
