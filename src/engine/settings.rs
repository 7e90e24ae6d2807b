//! The settings that every game has, beside its system's own.

use serde::{Deserialize, Serialize};

use super::{Field, Id, Kind, Param, Rules, Setup, Value, World, field, is_default, words};

words! {
    /// Who rolls for a player who gives his own lines.
    pub enum PlayerDice { Own = "own", App = "app" }
}

#[serde_with::apply(_ => #[serde(default, skip_serializing_if = "is_default")])]
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct CommonSettings {
    pub player_dice: PlayerDice,
    pub opponent: Option<Id>,
    pub positions: bool,
}

impl CommonSettings {
    pub const OPPONENT: &str = "opponent";
    pub const POSITIONS: &str = "positions";

    pub(super) fn fields() -> Vec<Field<Self>> {
        let help = "Players who give their own lines type their own dice; with `app` the program rolls for them";
        vec![
            field!(CommonSettings.player_dice, "player-dice", help).advanced(),
            field!(CommonSettings.opponent, Self::OPPONENT, "The side that Galloper plays")
                .of(Kind::Piece(&["side"]))
                .advanced(),
            field!(
                CommonSettings.positions, Self::POSITIONS,
                "Keeps a map of roughly where the troops are. Each move then says where it is heading, and dialogs start from the likely target and range"
            )
            .advanced(),
        ]
    }
}

impl<R: Rules> Setup<R> {
    /// The system's settings, and then the common ones.
    pub(super) fn setting_params(&self) -> impl Iterator<Item = &Param> {
        let common = self.common_settings.iter().map(|field| &field.param);
        self.settings.iter().map(|field| &field.param).chain(common)
    }
}

impl<R: Rules> World<'_, R> {
    pub fn keeps_positions(&self) -> bool {
        self.common_settings().positions || self.common_settings().opponent.is_some()
    }

    pub(super) fn setting(&self, name: &str) -> Value {
        let own = named(&self.setup.settings, name).map(|field| field.get(self.settings()));
        own.or_else(|| Some(named(&self.setup.common_settings, name)?.get(self.common_settings()))).unwrap_or_default()
    }

    pub(super) fn change_setting(&mut self, name: &str, value: &Value) {
        let setup = self.setup;
        if let Some(field) = named(&setup.settings, name) {
            field.set(self.settings_mut(), value);
        } else if let Some(field) = named(&setup.common_settings, name) {
            let settings = self.common_settings().clone();
            field.set(self.edits.common_settings.insert(settings), value);
        }
    }
}

fn named<'f, T>(fields: &'f [Field<T>], name: &str) -> Option<&'f Field<T>> {
    fields.iter().find(|field| field.param.name == name)
}
