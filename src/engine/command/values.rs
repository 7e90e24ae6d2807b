//! The values that a line gives, once they are checked against its verb.

use super::{Param, ParamName};
use crate::engine::{Id, Typed, Value, Word};

#[derive(Clone, Debug, Default)]
pub struct Values {
    /// Every parameter of the verb; one that the line leaves out is `Nothing`.
    pub(super) values: Vec<(Word, Value)>,
    pub(super) fields: GivenFields,
    /// The count keys that the line gives.
    pub(super) counts: Vec<Word>,
    pub(super) faces: Value,
    pub(in crate::engine) forced: bool,
}

impl Values {
    pub fn read<T: Typed + Default>(&self, name: ParamName) -> T {
        T::from_value(self.value(name.as_str())).unwrap_or_default()
    }

    pub fn value(&self, name: &str) -> &Value {
        let found = self.values.iter().find(|(declared, _)| declared == name);
        debug_assert!(found.is_some(), "the verb declares no `{name}`");
        found.map_or(&Value::Nothing, |(_, value)| value)
    }

    pub fn fields(&self) -> &GivenFields {
        &self.fields
    }

    /// The faces that the line gives as `dice=`.
    pub fn faces(&self) -> &[Value] {
        self.faces.items()
    }

    pub(in crate::engine) fn counts(&self) -> impl Iterator<Item = &str> {
        self.counts.iter().map(AsRef::as_ref)
    }

    /// The pieces that a parameter names, by their true ids.
    pub(in crate::engine) fn pieces(&self, param: &Param) -> impl Iterator<Item = &Id> + use<'_> {
        self.value(&param.name).items().iter().filter_map(|item| if let Value::Id(id) = item { Some(id) } else { None })
    }
}

/// The fields or settings that a line gives, in its order.
#[derive(Clone, Debug, Default)]
pub struct GivenFields(pub(super) Vec<(Word, Value)>);

impl GivenFields {
    pub fn get(&self, field: &str) -> Option<&Value> {
        self.iter().find(|(name, _)| name == field).map(|(_, value)| value)
    }

    pub fn has(&self, field: &str) -> bool {
        self.get(field).is_some()
    }
}

impl std::ops::Deref for GivenFields {
    type Target = [(Word, Value)];

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}
