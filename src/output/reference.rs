//! The command reference, written from the verbs' own declarations.

use itertools::Itertools;

use crate::engine::{Game, KindSpec, Line, Param, Spec, Viewer};

/// A Markdown page on the verbs, fields and settings of a game's system.
pub fn markdown(game: &dyn Game) -> String {
    let about = game.view(&Viewer::Table).about;
    let mut parts = vec![format!("# Commands of {} (`{}`)", about.system_title, about.system)];
    parts.push(format!(
        "Written by `galloper reference {}`. [Command lines](../command-lines.md) explains what all lines share.",
        about.system
    ));
    parts.push("## Verbs".to_owned());
    parts.extend(
        game.verbs(&Viewer::Umpire).into_iter().map(|(spec, _)| spec).sorted_by_key(|spec| spec.name).map(verb),
    );
    parts.push("## Fields for `add` and `set`".to_owned());
    parts.extend(game.kinds().iter().map(kind));
    let settings = game.params(&Viewer::Umpire, &Line::new("setting"));
    if !settings.is_empty() {
        parts.push(format!("## Settings\n\n{}", table(settings)));
    }
    parts.join("\n\n") + "\n"
}

fn verb(spec: &Spec) -> String {
    let section =
        Some(spec.section).filter(|section| !section.is_empty()).map(|section| format!(" Section: {section}."));
    let key = spec.key.map(|key| format!(" Key: `{key}`."));
    let text = format!(
        "### {}\n\n`{}`\n\n{}.{}{}",
        spec.name,
        spec.usage(),
        spec.help.trim_end_matches('.'),
        section.unwrap_or_default(),
        key.unwrap_or_default()
    );
    if spec.params.is_empty() { text } else { format!("{text}\n\n{}", table(&spec.params)) }
}

fn kind(kind: &KindSpec) -> String {
    format!("### {}\n\n{}.\n\n{}", kind.name, kind.help.trim_end_matches('.'), table(&kind.fields))
}

fn table<'a>(params: impl IntoIterator<Item = &'a Param>) -> String {
    let rows = params.into_iter().map(|param| {
        format!("| `{}` | `{}` | {} |", param.name, param.values().replace('|', "\\|"), param.help.replace('|', "\\|"))
    });
    ["| Name | Takes | Meaning |".to_owned(), "|---|---|---|".to_owned()].into_iter().chain(rows).join("\n")
}
