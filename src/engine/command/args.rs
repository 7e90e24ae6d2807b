//! A line's arguments, checked and typed.

use crate::engine::{Id, Refusal, Typed, Value, Word};

#[derive(Clone, Debug, Default)]
pub struct Args {
    /// Every parameter of the verb; one that the line leaves out is `Nothing`.
    pub(super) values: Vec<(Word, Value)>,
    /// The fields or settings that the line gives, in its order.
    pub(super) fields: Vec<(Word, Value)>,
    /// The count keys that the line gives, and how many values each has.
    pub(super) counts: Vec<(Word, usize)>,
    pub(super) faces: Value,
    pub(in crate::engine) forced: bool,
}

impl Args {
    pub fn value(&self, name: &str) -> &Value {
        let found = self.values.iter().find(|(declared, _)| declared == name);
        debug_assert!(found.is_some(), "the verb declares no `{name}`");
        found.map_or(&Value::Nothing, |(_, value)| value)
    }

    pub fn get<T: Typed>(&self, name: &str) -> Option<T> {
        T::from_value(self.value(name))
    }

    /// The value, or the type's default: no, 0, or an enum's first word.
    pub fn or_default<T: Typed + Default>(&self, name: &str) -> T {
        self.get(name).unwrap_or_default()
    }

    pub fn need<T: Typed>(&self, name: &str) -> Result<T, Refusal> {
        self.get(name).ok_or_else(|| Refusal::new(format!("`{name}` is missing")))
    }

    pub fn flag(&self, name: &str) -> bool {
        self.or_default(name)
    }

    /// The pieces that a parameter names, by their true ids.
    pub fn ids(&self, name: &str) -> impl Iterator<Item = &Id> + Clone + use<'_> {
        self.value(name).items().iter().filter_map(|item| if let Value::Id(id) = item { Some(id) } else { None })
    }

    /// The piece that a parameter names, or the first of them.
    pub fn id(&self, name: &str) -> Result<&Id, Refusal> {
        self.ids(name).next().ok_or_else(|| Refusal::new(format!("`{name}` is missing")))
    }

    /// The value of a [per-row](super::Param::per_row) parameter for one row.
    pub fn for_row<T: Typed>(&self, name: &str, row: usize) -> Option<T> {
        let items = self.value(name).items();
        T::from_value(items.get(row).or(items.first())?)
    }

    pub fn fields(&self) -> &[(Word, Value)] {
        &self.fields
    }

    /// The faces that the line gives as `dice=`.
    pub fn faces(&self) -> &[Value] {
        self.faces.items()
    }

    pub(in crate::engine) fn counts(&self) -> impl Iterator<Item = (&str, usize)> {
        self.counts.iter().map(|(key, given)| (key.as_ref(), *given))
    }
}
