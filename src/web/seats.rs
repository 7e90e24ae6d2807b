//! Who has a link, and as whom each plays in the game that is being followed.

use itertools::Itertools;

use super::Error;
use crate::engine::{Author, Game, Id, View, Viewer};
use crate::store;

/// Someone who has a private link.
#[derive(Clone, PartialEq)]
pub struct Holder {
    pub id: Id,
    pub name: String,
    /// Who he is in this game, if he has a part in it.
    pub by: Option<Author>,
}

/// A campaign's player, and the side that he takes in its battles.
pub struct Campaigner {
    id: Id,
    name: String,
    side: Id,
}

fn people(public: &View) -> impl Iterator<Item = (&Id, &String)> {
    public.sides().chain(&public.players).filter(|person| person.in_play).map(|person| (&person.id, &person.name))
}

pub fn campaigners(campaign: &dyn Game) -> Vec<Campaigner> {
    let public = campaign.view(&Viewer::Table);
    people(&public)
        .map(|(id, name)| Campaigner { id: id.clone(), name: name.clone(), side: campaign.side_in_battles(id) })
        .collect()
}

/// In a campaign's battle its players keep their links, and the battle's own sides need none.
///
/// The side that Galloper plays has none, since it would show its secrets.
pub fn holders(game: &dyn Game, public: &View, campaigners: &[Campaigner]) -> Vec<Holder> {
    let by = |id: &Id| game.player(id.as_str()).ok();
    let of_campaign = campaigners.iter().map(|it| Holder {
        id: it.id.clone(),
        name: it.name.clone(),
        by: by(&it.id).or_else(|| by(&it.side)),
    });
    let own = people(public).filter(|(id, _)| campaigners.iter().all(|it| it.side != **id));
    let own = own.map(|(id, name)| Holder { id: id.clone(), name: name.clone(), by: by(id) });
    let is_a_person = |holder: &Holder| game.opponent().is_none_or(|side| holder.id != side);
    of_campaign.chain(own.filter(is_a_person)).unique_by(|holder| holder.id.clone()).collect()
}

/// The one player who is to have a link, if the options name one.
pub fn chosen(game: &dyn Game, holders: &[Holder], name: Option<&str>) -> Result<Option<Id>, Error> {
    let Some(name) = name else { return Ok(None) };
    if let Some(holder) = holders.iter().find(|holder| holder.id.is(name)) {
        return Ok(Some(holder.id.clone()));
    }
    match game.viewer(name).map_err(store::Error::from)? {
        Viewer::Umpire => Err(Error::Umpire),
        Viewer::Table => Ok(None),
        Viewer::Player(side) => Ok(holders
            .iter()
            .find(|it| it.by.as_ref().is_some_and(|by| by.viewer == Viewer::Player(side.clone())))
            .map(|it| it.id.clone())),
    }
}
