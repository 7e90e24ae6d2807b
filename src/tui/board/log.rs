//! What is due, what to remember, and what has happened.

use itertools::Itertools;
use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::text::{Line, Span};
use ratatui::widgets::Paragraph;

use crate::engine::{Entry, Logged, Tone, View};
use crate::output::text::by_name;
use crate::tui::Theme;
use crate::tui::widgets::{entry_lines, fit, rule};

/// What is due and the reminders, in at most `rows` rows: wrapped if there is room, else a row each.
pub fn prompts(view: &View, width: u16, rows: usize) -> Vec<Line<'static>> {
    let entry = |tone, text| Entry { text, tone, ..Entry::default() };
    let due =
        view.due.iter().map(|due| entry(Tone::Warning, format!("Due: {}. {}", by_name(view, &due.line), due.why)));
    let reminders = view.reminders.iter().map(|reminder| entry(Tone::Reminder, reminder.clone()));
    let mut entries = due.chain(reminders).collect_vec();
    let wrapped = entries.iter().flat_map(|entry| entry_lines(entry, width)).collect_vec();
    if wrapped.len() <= rows {
        return wrapped;
    }
    if entries.len() > rows && view.due.len() > 1 {
        let all =
            entry(Tone::Warning, format!("Due: {}", view.due.iter().map(|due| by_name(view, &due.line)).join(", ")));
        entries.splice(..view.due.len(), [all]);
    }
    let more = entries.len().saturating_sub(rows);
    let lines = entries.iter().take(rows).enumerate().map(|(place, entry)| {
        let (sign, style) = Theme::tone(entry.tone);
        let tail = if more > 0 && place + 1 == rows { format!(" +{more}: Tab Tab") } else { String::new() };
        let text = fit(&format!("{sign} {}", entry.text), usize::from(width).saturating_sub(tail.len()));
        Line::from(vec![Span::styled(text, style), Span::styled(tail, Theme::FAINT)])
    });
    lines.collect()
}

/// The latest step, and as many earlier ones as fit, faintly.
pub fn draw(frame: &mut Frame, area: Rect, log: &[Logged]) {
    let rows = usize::from(area.height.saturating_sub(1));
    let mut steps = log.iter().filter(|step| !step.log.is_empty());
    let (mut lines, left_out) = steps.next().map(|step| latest(step, area.width, rows)).unwrap_or_default();
    let earlier = steps.flat_map(|step| step.log.iter().rev()).filter(|_| left_out == 0);
    for entry in earlier.filter(|entry| entry.tone != Tone::Reminder) {
        let faint = entry_lines(entry, area.width).into_iter().map(|line| line.patch_style(Theme::FAINT)).collect_vec();
        if lines.len() + faint.len() > rows {
            break;
        }
        lines.splice(..0, faint);
    }
    let title = if left_out == 0 { "Log".to_owned() } else { format!("Log: {left_out} more with l") };
    lines.insert(0, rule(&title, area.width));
    frame.render_widget(Paragraph::new(lines), area);
}

/// Galloper's instruction stands out above what came of it.
fn latest(step: &Logged, width: u16, rows: usize) -> (Vec<Line<'static>>, usize) {
    let (reasons, results): (Vec<_>, Vec<_>) = step.log.iter().cloned().partition(|entry| entry.tone == Tone::Reason);
    let mut lines = reasons.iter().flat_map(|reason| reason_lines(&reason.text, width)).collect_vec();
    let (results, left_out) = summarise(&results, width, rows.saturating_sub(lines.len()));
    lines.extend(results);
    (lines, left_out)
}

/// Galloper's instruction and its reason, as a bar across the screen.
pub fn reason_lines(reason: &str, width: u16) -> Vec<Line<'static>> {
    let lines = entry_lines(&Entry::new(Tone::Reason, reason), width).into_iter().filter(|_| !reason.is_empty());
    lines.map(|line| Line::styled(fit(&line.to_string(), width.into()), Theme::STRONG.patch(Theme::SELECTED))).collect()
}

/// As much of a step as fits in `rows`, keeping what players must do before what explains it,
/// and the number of entries left out.
pub fn summarise(entries: &[Entry], width: u16, rows: usize) -> (Vec<Line<'static>>, usize) {
    let urgency = |tone| match tone {
        Tone::Do | Tone::Reason => 0,
        Tone::Warning | Tone::Note => 1,
        Tone::Plain => 2,
        Tone::StandIn | Tone::Dice => 3,
        Tone::Heading | Tone::Reminder => 4,
    };
    let mut room = rows;
    let kept = entries.iter().enumerate().rev().sorted_by_key(|(_, entry)| urgency(entry.tone)).filter_map(
        |(place, entry)| {
            let mut lines = entry_lines(entry, width);
            lines.truncate(rows.max(1));
            room = room.checked_sub(lines.len())?;
            Some((place, lines))
        },
    );
    let kept = kept.sorted_by_key(|(place, _)| *place).collect_vec();
    let left_out = entries.len() - kept.len();
    (kept.into_iter().flat_map(|(_, lines)| lines).collect(), left_out)
}

/// Every step with its line, oldest first, from steps that are latest first.
pub fn whole_log(log: &[Logged], width: u16) -> Vec<Line<'static>> {
    let mut lines = Vec::new();
    for (turn, steps) in &log.iter().rev().chunk_by(|step| step.turn) {
        lines.push(rule(&format!("Turn {turn}"), width));
        for step in steps {
            let line = (!step.line.is_empty()).then(|| crate::output::text::line_and_author(step));
            lines.extend(line.map(|line| Line::styled(fit(&format!(": {line}"), width.into()), Theme::KEY)));
            lines.extend(step.log.iter().flat_map(|entry| entry_lines(entry, width)));
        }
    }
    lines
}
