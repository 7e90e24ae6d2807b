//! What the report, the printout and the phone page share: the templates, and the parts that they all draw.

mod colours;
pub mod forces;
pub mod ground;
pub mod map;
pub mod play;

use std::sync::LazyLock;

pub use colours::Colours;
use minijinja::syntax::SyntaxConfig;
use minijinja::{AutoEscape, Environment, Error, Value, context};

use super::text::name_of;
use crate::engine::{View, Viewer, text};
use crate::store;

const MARKDOWN: &str = "markdown";

/// The templates of `assets/pages`. Each escapes what it is given, as its extension demands.
static TEMPLATES: LazyLock<Environment> = LazyLock::new(|| {
    let mut templates = Environment::new();
    templates.set_syntax(SyntaxConfig::builder().trim_blocks(true).lstrip_blocks(true).build().unwrap_or_default());
    templates.set_loader(|name| Ok(store::shipped(&format!("pages/{name}"))));
    templates.set_auto_escape_callback(|name| {
        if name.ends_with(".md") { AutoEscape::Custom(MARKDOWN.into()) } else { AutoEscape::Html }
    });
    templates.set_formatter(|out, state, value| match state.auto_escape() {
        AutoEscape::Html => minijinja::escape_formatter(out, state, value),
        _ if value.is_safe() => Ok(write!(out, "{value}")?),
        _ => Ok(out.write_str(&markdown_text(&value.to_string()))?),
    });
    templates
});

pub fn render(template: &str, parts: Value) -> Result<String, Error> {
    Ok(text::sanitise(&TEMPLATES.get_template(template)?.render(parts)?) + "\n")
}

/// `words` as one line of Markdown that shows exactly those words.
fn markdown_text(words: &str) -> String {
    let words = words.trim();
    // Only at the start of a line do these begin a list or underline a heading.
    let opener = words.find(|c: char| !c.is_ascii_digit()).filter(|at| {
        let (digits, rest) = words.split_at(*at);
        match digits {
            "" => rest.starts_with(['-', '+', '=']),
            _ => rest.strip_prefix(['.', ')']).is_some_and(|after| after.is_empty() || after.starts_with(' ')),
        }
    });
    let escaped = words.char_indices().map(|(at, c)| match c {
        '<' => "&lt;".to_owned(),
        '>' => "&gt;".to_owned(),
        '&' => "&amp;".to_owned(),
        '\n' | '\t' => " ".to_owned(),
        _ if "\\`*_[]|#~$".contains(c) || opener == Some(at) => format!("\\{c}"),
        _ => c.to_string(),
    });
    escaped.collect()
}

/// The scenario, the credit, and whose knowledge the page holds.
pub fn about(view: &View) -> Value {
    let about = &view.about;
    let player = match &about.viewer {
        Some(Viewer::Player(id)) => Some(name_of(view, id)),
        _ => None,
    };
    let orders = about.orders.iter().map(|(side, orders)| {
        context! { side => name_of(view, side), paragraphs => paragraphs(orders) }
    });
    context! {
        title => &about.title,
        rules => about.system_title,
        credit => about.credit,
        briefing => paragraphs(&about.briefing),
        sketch => about.sketch_map.lines().collect::<Value>(),
        orders => orders.collect::<Value>(),
        victory => about.victory.iter().collect::<Value>(),
        is_umpire => about.viewer == Some(Viewer::Umpire),
        player,
    }
}

pub fn paragraphs(block: &str) -> Value {
    // Each item of a list stands by itself, and a verb is quoted.
    block
        .replace("\n- ", "\n\n")
        .replace('`', "\"")
        .split("\n\n")
        .map(str::trim)
        .filter(|paragraph| !paragraph.is_empty())
        .collect()
}

/// A length in a drawing, to a tenth of a unit.
pub fn tenths(length: f64) -> f64 {
    (length * 10.0).round() / 10.0
}
