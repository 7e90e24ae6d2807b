//! How fair the scenario is: Galloper plays both sides, on threads of its own.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::text::Line;

use super::ScenarioDraft;
use super::asking::Reply;
use crate::engine::text::capitalised;
use crate::output::balance::sentences;
use crate::store::{Contest, Options, ScenarioFile};
use crate::tui::popups::Pager;
use crate::tui::widgets::{popup, wrapped};
use crate::tui::{Action, Context, Input, KeyHint, Screen, Theme};

/// Enough to tell a share to within a tenth.
const GAMES: u32 = 100;

const GLANCE: Duration = Duration::from_millis(200);
const BAR: u32 = 50;

struct Measuring {
    contest: Arc<Contest>,
    played: Arc<AtomicU32>,
    worker: Option<JoinHandle<Vec<String>>>,
    findings: Option<Pager>,
}

pub fn measure(draft: &ScenarioDraft) -> Reply {
    if !draft.game.has_an_opponent() {
        return Err("Galloper cannot play these rules, so it cannot measure their balance.".to_owned());
    }
    super::why_unplayable(draft).map_or(Ok(()), Err)?;
    if !draft.scenario.victory.ends_the_game() {
        return Err("Balance needs a victory rule: press v, and give a last turn or a share of losses.".to_owned());
    }
    let file = ScenarioFile::of("scenario", draft.scenario.clone()).map_err(|fault| fault.cause)?;
    let contest = Contest::new(&draft.home, &file, Options::default(), &[]).map_err(|error| error.to_string())?;
    let (contest, played) = (Arc::new(contest), Arc::new(AtomicU32::new(0)));
    let worker = thread::spawn({
        let (contest, played) = (contest.clone(), played.clone());
        move || match contest.measure(GAMES, &|| _ = played.fetch_add(1, Ordering::Relaxed)) {
            Ok(balance) => sentences(&contest, &balance),
            Err(why) => vec![capitalised(&format!("{why}."))],
        }
    });
    Ok(Action::push(Measuring { contest, played, worker: Some(worker), findings: None }))
}

impl Drop for Measuring {
    fn drop(&mut self) {
        self.contest.call_off();
    }
}

impl Screen for Measuring {
    fn draw(&mut self, frame: &mut Frame, area: Rect, cx: &Context) {
        if let Some(findings) = &mut self.findings {
            return findings.draw(frame, area, cx);
        }
        let played = self.played.load(Ordering::Relaxed);
        let bar = format!("[{:<1$}]", "#".repeat((played * BAR / GAMES) as usize), BAR as usize);
        let words = format!("Galloper is playing both sides: {played} of {GAMES} games.");
        let inside = popup(frame, area, "Balance", BAR as u16 + 6, 4);
        for (line, row) in [Line::raw(words), Line::styled(bar, Theme::GOOD)].into_iter().zip(inside.rows()) {
            frame.render_widget(line, row);
        }
    }

    fn handle(&mut self, input: Input, cx: &mut Context) -> Action {
        match &mut self.findings {
            Some(findings) => findings.handle(input, cx),
            None if input == Input::Esc => Action::Close,
            None => Action::Stay,
        }
    }

    fn keys(&self, cx: &Context) -> Vec<KeyHint> {
        self.findings.as_ref().map_or_else(|| vec![KeyHint::new("Esc", "stop")], |findings| findings.keys(cx))
    }

    fn tick_interval(&self) -> Option<Duration> {
        self.worker.is_some().then_some(GLANCE)
    }

    fn tick(&mut self) -> bool {
        if let Some(worker) = self.worker.take_if(|worker| worker.is_finished()) {
            let found = worker.join().unwrap_or_else(|_| vec!["The games could not be finished.".to_owned()]);
            let lay_out = move |width| found.iter().flat_map(|line| wrapped(line, width, Theme::PLAIN)).collect();
            self.findings = Some(Pager::new(&format!("Balance, over {GAMES} games"), lay_out));
        }
        true
    }

    fn is_dialog(&self) -> bool {
        true
    }
}
