//! The format and the file of a report or a dispatch.

use std::path::PathBuf;

use anyhow::Result;

use crate::output::report;
use crate::store::{self, PageKind};

#[derive(clap::Args)]
pub struct Page {
    /// [default: html if --out ends in .html, and otherwise md]
    #[arg(long)]
    format: Option<Format>,
    /// The file to write, in place of standard output
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    /// Markdown
    Md,
    /// One self-contained page
    Html,
}

impl Page {
    pub fn deliver(&self, write: impl FnOnce(report::Format) -> Result<String, minijinja::Error>) -> Result<()> {
        let format = match self.format {
            Some(Format::Html) => report::Format::Html,
            None if self.out.as_deref().is_some_and(store::names_html) => report::Format::Html,
            Some(Format::Md) | None => report::Format::Markdown,
        };
        super::deliver(&write(format)?, self.out.as_deref(), PageKind::HtmlOrMarkdown)
    }
}
