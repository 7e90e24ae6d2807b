//! The screen of an import: the columns and words as they were understood, beside the forces that they make.

use itertools::Itertools;
use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::text::{Line, Span};
use ratatui::widgets::Paragraph;

use super::{Job, choosing, on_job};
use crate::engine::text::{capitalised, counted};
use crate::engine::{PieceView, Scenario, View};
use crate::store::roster::{Import, Reading, Topic};
use crate::tui::builder::{self, ScenarioDraft};
use crate::tui::widgets::{Flow, Targets, fit, framed, wrapped};
use crate::tui::{Action, Context, Input, KeyHint, Screen, Theme};

const READINGS_WIDTH: u16 = 38;

#[derive(Default)]
pub struct Review {
    /// The place of a reading among those that are listed.
    cursor: usize,
    targets: Targets<usize>,
    /// The lines of the forces that are above the pane, and those in it.
    scroll: usize,
    page: usize,
}

/// The questions come first, so that the cursor is on the next once one is answered.
fn readings(job: &Job) -> Vec<&Reading> {
    let all = job.outcome.iter().flat_map(|(attempt, _)| attempt.report.readings());
    all.sorted_by_key(|it| (it.question.is_none(), !matches!(it.topic, Topic::Column(_)))).collect()
}

fn import(job: &Job) -> Option<(&Import, &View)> {
    job.outcome.as_ref().and_then(|(attempt, view)| attempt.import.as_ref().zip(view.as_ref()))
}

/// A piece with its strength first, where a narrow pane will not cut it off. Those that the rules add have no name.
fn row(piece: &PieceView) -> Option<String> {
    let details = [&piece.name, &piece.summary].into_iter().filter(|part| !part.is_empty()).join(": ");
    match piece.strength {
        _ if piece.kind == "command" => Some(format!("{} {}", piece.id, piece.name)),
        Some(strength) => Some(format!(" {:<3} {:>3} {details}", piece.id.as_str(), strength.left)),
        None => (!piece.id.is(&piece.name) && !piece.name.is_empty()).then(|| format!(" {:<7} {details}", piece.kind)),
    }
}

/// Why the forces cannot be taken yet.
fn why_not_ready(job: &Job) -> Option<String> {
    match readings(job).iter().filter(|it| it.question.is_some()).count() {
        _ if import(job).is_some() => None,
        0 => Some("the files have faults".to_owned()),
        open => Some(counted(open as u32, "question", "questions")),
    }
}

impl Review {
    fn readings(&self, job: &Job, width: u16) -> Flow<usize> {
        let (mut page, mut section) = (Flow::new(width), "");
        let half = usize::from(width).saturating_sub(4) / 2;
        for (place, reading) in readings(job).into_iter().enumerate() {
            let own = match (&reading.question, &reading.topic) {
                (Some(_), _) => "Questions",
                (None, Topic::Column(_)) => "Columns",
                (None, _) => "Words",
            };
            if std::mem::replace(&mut section, own) != own {
                page.line(Line::styled(own, Theme::TITLE));
            }
            let subject = if reading.topic == Topic::Strength { "No strength" } else { reading.topic.subject() };
            let (meaning, style) = match reading.meaning.as_str() {
                _ if reading.question.is_some() => ("?".to_owned(), Theme::WARNING),
                "" => ("not used".to_owned(), Theme::FAINT),
                told if job.answers.get(&reading.topic).is_some() => (format!("{told} *"), Theme::STRONG),
                meaning => (meaning.to_owned(), Theme::PLAIN),
            };
            let is_here = place == self.cursor;
            page.line("");
            let spans = [
                Span::raw(if is_here { "▸" } else { " " }),
                Span::styled(fit(subject, half), if is_here { Theme::SELECTED } else { Theme::PLAIN }),
                Span::styled(" → ", Theme::FAINT),
                Span::styled(fit(&meaning, half), style),
            ];
            page.put(spans, Some(place));
            if is_here {
                page.focus();
            }
        }
        page
    }

    /// The question under the cursor and any faults; or else the totals, the remarks and every unit.
    fn forces(&self, job: &Job, width: u16) -> Vec<Line<'static>> {
        let Some((attempt, _)) = &job.outcome else { return Vec::new() };
        let Some((import, view)) = import(job) else {
            let asked = readings(job).get(self.cursor).and_then(|it| it.question.clone());
            let asked = asked.map(|why| format!("{}. Enter answers it.\n", capitalised(&why)));
            let faults =
                attempt.report.faults().into_iter().flat_map(|it| wrapped(&it.to_string(), width, Theme::ERROR));
            return asked.iter().flat_map(|it| wrapped(it, width, Theme::PLAIN)).chain(faults).collect();
        };
        let mut lines = Vec::new();
        for (place, side) in view.sides().enumerate() {
            let totals = format!("{}: {}", side.name, import.totals(view, &side.id));
            lines.extend(wrapped(&totals, width, Theme::side(place, &side.name).patch(Theme::STRONG)));
        }
        for remark in attempt.report.remarks().iter().chain(&view.warnings) {
            lines.extend(wrapped(remark, width, Theme::FAINT));
        }
        for side in view.sides() {
            lines.extend([Line::default(), Line::styled(side.name.clone(), Theme::TITLE)]);
            let pieces = view.pieces.iter().filter(|it| it.side.as_ref() == Some(&side.id) && it.id != side.id);
            lines.extend(pieces.filter_map(row).map(|row| Line::raw(fit(&row, width.into()))));
        }
        lines
    }
}

impl Screen for Review {
    fn draw(&mut self, frame: &mut Frame, area: Rect, cx: &Context) {
        let Some(job) = &cx.import else { return };
        let [top, body] = Layout::vertical([Constraint::Length(1), Constraint::Fill(1)]).areas(area);
        let files = job.rosters.iter().map(|roster| &roster.name).join(" and ");
        let rules = job.base.rules.as_ref().unwrap_or(&job.base.system);
        frame.render_widget(
            Line::styled(fit(&format!("Import {files} for {rules}"), top.width.into()), Theme::TITLE),
            top,
        );
        let width = if readings(job).is_empty() { 0 } else { READINGS_WIDTH.max(body.width / 3) };
        let [left, right] = Layout::horizontal([Constraint::Length(width), Constraint::Fill(1)]).areas(body);
        let left = framed(frame, left, "As understood");
        let page = self.readings(job, left.width);
        self.targets = page.draw(frame, left, page.scroll_for(left.height.into()));
        let inside = Theme::frame("").inner(right);
        let lines = self.forces(job, inside.width);
        self.page = inside.height.into();
        self.scroll = if self.scroll < lines.len() { self.scroll } else { 0 };
        framed(frame, right, if lines.len() > self.page { "Forces (Tab reads on)" } else { "Forces" });
        frame.render_widget(Paragraph::new(lines.into_iter().skip(self.scroll).take(self.page).collect_vec()), inside);
    }

    fn handle(&mut self, input: Input, cx: &mut Context) -> Action {
        let Some(job) = &mut cx.import else { return Action::Close };
        let (count, is_alone) = (readings(job).len(), job.builders_side.is_none());
        match input {
            Input::Esc => return Action::Close,
            Input::Tab | Input::PageDown => self.scroll += self.page,
            Input::BackTab | Input::PageUp => self.scroll = self.scroll.saturating_sub(self.page),
            Input::Click(at) if let Some(place) = self.targets.at(at) => {
                self.cursor = place;
                return self.handle(Input::Enter, cx);
            }
            Input::Enter if let Some(reading) = readings(job).get(self.cursor) => {
                return choosing::meaning(job, reading);
            }
            Input::Char('a') => return choosing::file(job),
            Input::Char('x') if job.rosters.len() > 1 => {
                job.rosters.pop();
                return on_job(cx, |job| job.try_again().map(|()| Action::Stay));
            }
            Input::Char('g') if is_alone => return on_job(cx, |job| choosing::rules(job)),
            Input::Char('r') => match job.answers.remember(&job.home) {
                Ok(()) => {
                    job.remembered = job.answers.clone();
                    cx.say("These columns and words are remembered for every later file.");
                }
                Err(fault) => cx.warn(fault),
            },
            Input::Char(key @ ('p' | 'b')) if is_alone || key == 'b' => {
                let action = accept(cx, key == 'p');
                return cx.or_warn(action);
            }
            _ => {
                self.cursor =
                    self.cursor.saturating_add_signed(input.rows_down(1).unwrap_or(0)).min(count.saturating_sub(1))
            }
        }
        Action::Stay
    }

    fn resume(&mut self, cx: &mut Context) -> Action {
        let listed = cx.import.as_ref().map(readings).unwrap_or_default();
        let is_asking = listed.first().is_some_and(|first| first.question.is_some());
        self.cursor = if is_asking { 0 } else { self.cursor.min(listed.len().saturating_sub(1)) };
        Action::Stay
    }

    fn keys(&self, cx: &Context) -> Vec<KeyHint> {
        let Some(job) = &cx.import else { return Vec::new() };
        let (is_alone, is_ready) = (job.builders_side.is_none(), import(job).is_some());
        let build = KeyHint::new('b', if is_alone { "build on" } else { "add to the forces" });
        let keys = [
            (is_alone && is_ready, KeyHint::new('p', "play").explained("save it as a scenario, and play")),
            (is_ready, build.explained("take these forces into the builder")),
            (!readings(job).is_empty(), KeyHint::new("Enter", if is_ready { "change" } else { "answer" })),
            (
                job.answers != job.remembered,
                KeyHint::new('r', "remember").explained("keep your answers (*) for later files"),
            ),
            (true, KeyHint::new('a', "add a file")),
            (is_alone, KeyHint::new('g', "rules").explained("choose other rules")),
            (job.rosters.len() > 1, KeyHint::new('x', "take the last file away").minor()),
            (true, KeyHint::new("Tab", "read on in the forces").minor()),
            (true, KeyHint::new("Esc", "leave")),
        ];
        keys.into_iter().filter(|(is_shown, _)| *is_shown).map(|(_, hint)| hint).collect()
    }
}

/// Gives the forces to the builder that is open, or to a new one, or straight to a game.
fn accept(cx: &mut Context, plays: bool) -> Result<Action, String> {
    let job = cx.import.as_ref().ok_or("Nothing is being imported.")?;
    let (import, _) = import(job).ok_or_else(|| format!("Not yet: {}.", why_not_ready(job).unwrap_or_default()))?;
    // The builder titles a scenario by its sides.
    let scenario = Scenario { title: job.base.title.clone(), ..import.file.scenario.clone() };
    if let Some(draft) = cx.draft.as_mut().filter(|_| job.builders_side.is_some()) {
        let files = job.rosters.iter().map(|roster| &roster.name).join(" and ");
        return draft.change(format_args!("importing {files}"), |it| *it = scenario).map(|()| Action::Close);
    }
    let mut draft = ScenarioDraft::new(&cx.home, scenario)?;
    draft.is_unsaved = true;
    if plays { builder::play(&mut draft) } else { Ok(Action::Build(Box::new(draft)).after_closing()) }
}
