//! The real program, in a pseudo-terminal. Windows' own redraws what it is sent, so these tests are for Unix.

use std::io::{Read, Write};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::Duration;

use portable_pty::{Child, CommandBuilder, MasterPty, PtySize, native_pty_system};

use crate::support::Program;

/// Only so that a test that has failed does not hang.
const PATIENCE: Duration = Duration::from_secs(30);

struct Console {
    child: Box<dyn Child + Send + Sync>,
    keyboard: Box<dyn Write + Send>,
    output: Receiver<Vec<u8>>,
    parser: vt100::Parser,
    _master: Box<dyn MasterPty + Send>,
}

impl Console {
    fn open(program: &Program, args: &[&str]) -> Self {
        let pty = native_pty_system().openpty(PtySize { rows: 24, cols: 80, ..PtySize::default() }).unwrap();
        let mut command = CommandBuilder::new(Program::BINARY);
        command.args(args);
        command.cwd(program.folder());
        command.env("GALLOPER_HOME", program.folder());
        command.env("NO_COLOR", "1");
        let child = pty.slave.spawn_command(command).unwrap();
        let (mut reader, (sender, output)) = (pty.master.try_clone_reader().unwrap(), mpsc::channel());
        thread::spawn(move || {
            let mut buffer = [0; 4096];
            while let Ok(count @ 1..) = reader.read(&mut buffer) {
                sender.send(buffer[..count].to_vec()).ok();
            }
        });
        let keyboard = pty.master.take_writer().unwrap();
        Self { child, keyboard, output, parser: vt100::Parser::default(), _master: pty.master }
    }

    fn keys(&mut self, keys: &str) -> &mut Self {
        self.keyboard.write_all(keys.as_bytes()).and_then(|()| self.keyboard.flush()).unwrap();
        self
    }

    fn until(&mut self, is_ready: impl Fn(&vt100::Screen) -> bool) -> &mut Self {
        while !is_ready(self.parser.screen()) {
            let bytes = self.output.recv_timeout(PATIENCE);
            self.parser
                .process(&bytes.unwrap_or_else(|_| panic!("it never came:\n{}", self.parser.screen().contents())));
        }
        self
    }

    fn shows(&mut self, text: &str) -> &mut Self {
        self.until(|screen| screen.contents().contains(text))
    }

    /// As a power cut would: the program gets no chance to tidy up.
    fn kill(mut self) {
        self.signal("KILL");
        assert!(!self.child.wait().unwrap().success());
    }

    fn signal(&mut self, name: &str) -> &mut Self {
        let kill = format!("kill -{name} {}", self.child.process_id().unwrap());
        assert!(std::process::Command::new("sh").args(["-c", &kill]).status().unwrap().success());
        self
    }

    fn is_restored(&mut self) -> &mut Self {
        self.until(|screen| {
            !screen.alternate_screen() && screen.mouse_protocol_mode() == vt100::MouseProtocolMode::None
        })
    }
}

#[test]
fn a_game_is_played_killed_and_resumed() {
    let program = Program::new();
    let mut console = Console::open(&program, &[]);
    console.shows("Start a game").keys("\r").shows("begin the game").keys("\r").shows("Turn 0");
    console
        .keys(" ")
        .shows("Turn 1")
        .keys("n")
        .shows("What happened?")
        .keys("Dust on the road\r")
        .shows("\" Dust on the road");
    console.kill();

    let mut console = Console::open(&program, &[]);
    console.shows("Continue kuban").keys("\r").shows("Turn 1").shows("\" Dust on the road");
    console.keys("uu").shows("Turn 0").keys("qq").is_restored();
    assert!(console.child.wait().unwrap().success());
}

#[test]
fn play_takes_a_scenario_its_options_and_a_file() {
    let program = Program::new();
    let mut console = Console::open(&program, &["play", "kuban", "--save", "club.ron", "--set", "sequence=alternate"]);
    console.shows("Turn 0").keys(" ").shows("Turn 1").keys("\x03");
    assert!(console.child.wait().unwrap().success());
    assert_eq!(program.json("club.ron")["turn"], 1);
}

#[test]
fn a_file_opens_by_its_name_alone_and_sigterm_restores_the_terminal() {
    let program = Program::new();
    program.game("kuban", "game.ron", "next");
    let mut console = Console::open(&program, &["game.ron"]);
    console.shows("Turn 1").signal("TERM").is_restored().shows("told to stop");
    assert!(!console.child.wait().unwrap().success());
}

#[test]
fn the_chosen_characters_are_used_next_time_and_a_spoilt_choice_is_reported() {
    let program = Program::new();
    let mut console = Console::open(&program, &[]);
    console.shows("╭").keys("as").shows("remembered");
    console.kill();
    let mut console = Console::open(&program, &[]);
    console.shows("┌");
    console.kill();
    program.write("preferences.ron", "(characters: Fancy)");
    let mut console = Console::open(&program, &[]);
    console.shows("╭").shows("`Fancy`");
    console.kill();
}

#[test]
fn no_color_leaves_a_qr_code_white_on_black() {
    let program = Program::new();
    program.game("kuban", "game.ron", "");
    let mut console = Console::open(&program, &["serve", "game.ron", "--port", "0"]);
    let screen = console.shows("Ctrl+C stops it").parser.screen().clone();
    console.kill();
    let ink = (0..24).filter_map(|row| screen.cell(row, 0)).find(|cell| cell.contents() == "█").unwrap();
    assert_eq!((ink.fgcolor(), ink.bgcolor()), (vt100::Color::Idx(15), vt100::Color::Idx(0)));
}

/// With the hang-up signal ignored, as under `nohup`, the program must notice for itself.
#[test]
fn a_closed_terminal_ends_the_program_and_frees_the_save() {
    for shell_line in ["exec \"$0\" play game.ron", "trap '' HUP; exec \"$0\" play game.ron"] {
        let program = Program::new();
        program.game("kuban", "game.ron", "next");
        let pty = native_pty_system().openpty(PtySize::default()).unwrap();
        let mut command = CommandBuilder::new("sh");
        command.args(["-c", shell_line, Program::BINARY]);
        command.cwd(program.folder());
        command.env("GALLOPER_HOME", program.folder());
        let mut child = pty.slave.spawn_command(command).unwrap();
        let (mut reader, mut parser, mut byte) =
            (pty.master.try_clone_reader().unwrap(), vt100::Parser::default(), [0]);
        while !parser.screen().contents().contains("Turn 1") {
            reader.read_exact(&mut byte).unwrap();
            parser.process(&byte);
        }
        drop((reader, pty));
        let (sender, ended) = mpsc::channel();
        let mut killer = child.clone_killer();
        thread::spawn(move || sender.send(child.wait()));
        assert!(ended.recv_timeout(PATIENCE).inspect_err(|_| drop(killer.kill())).is_ok(), "{shell_line}");
        program.ok(&["run", "game.ron"], "next");
    }
}
