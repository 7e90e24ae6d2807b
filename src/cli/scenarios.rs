use anyhow::Result;
use itertools::Itertools;

use crate::output::text;
use crate::store::Home;

pub fn run(home: &Home) -> Result<()> {
    let rows = home.listings().into_iter().map(|listing| {
        let parts = [listing.title.as_str(), &listing.summary, if listing.is_own { "(yours)" } else { "" }];
        let said = parts.iter().filter(|part| !part.is_empty());
        let about = said.map(|part| part.trim_end_matches('.').split_whitespace().join(" ")).join(". ");
        vec![listing.id, listing.system, about]
    });
    super::say(&(text::columns(&rows.collect_vec()).join("\n") + "\n"))
}
