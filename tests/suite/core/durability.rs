//! Nothing that the real program has acknowledged is ever lost.

use std::fs;
use std::io::{BufRead, BufReader, Lines, Read, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Stdio};
use std::time::Duration;

use galloper::harness::engine::{Author, Move};
use galloper::harness::store::{Reader, Session};
use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};

use crate::support::Program;

const SAVE: &str = "game.ron";

fn game(lines: &str) -> Program {
    let program = Program::new();
    program.game("tin", SAVE, lines);
    program
}

fn steps(program: &Program) -> usize {
    Reader::open(&program.path(SAVE)).unwrap().game().steps().0
}

fn last_line(program: &Program, save: &str) -> String {
    program.json(save)["last"]["line"].as_str().unwrap().to_owned()
}

/// `galloper run`, fed one line at a time.
struct Writer {
    child: Child,
    output: Lines<BufReader<ChildStdout>>,
}

impl Writer {
    fn start(program: &Program) -> Self {
        let mut child = program
            .command(&["run", SAVE])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        Self { output: BufReader::new(child.stdout.take().unwrap()).lines(), child }
    }

    fn send(&mut self, lines: &str) {
        writeln!(self.child.stdin.as_ref().unwrap(), "{lines}").unwrap();
    }

    /// Waits until the line has been acknowledged.
    fn play(&mut self, line: &str) {
        self.send(line);
        assert!(self.output.any(|printed| printed.unwrap() == format!("> {line}")));
    }

    /// Sends a line that cannot be saved, and returns the complaint.
    fn fail(mut self, line: &str) -> String {
        self.send(line);
        let output = self.child.wait_with_output().unwrap();
        assert_eq!(output.status.code(), Some(1));
        assert!(self.output.all(|printed| !printed.unwrap().contains(line)), "an unsaved line was acknowledged");
        String::from_utf8(output.stderr).unwrap()
    }
}

/// `GALLOPER_KILLS=1000` makes the long run.
#[test]
fn killed_at_random_moments() {
    let kills = std::env::var("GALLOPER_KILLS").map_or(20, |kills| kills.parse().unwrap());
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    let script = format!("note {}\n", "рота".repeat(20)).repeat(3000);
    let mut program = game("");
    for kill in 1..=kills {
        // The save is played on after each kill, but must not grow until opening it takes all the time.
        if kill % 4 == 0 {
            program = game("");
        }
        program.write("script.txt", &script);
        let before = steps(&program);
        let mut child =
            program.command(&["run", SAVE, "script.txt"]).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let mut stdout = child.stdout.take().unwrap();
        // Most kills wait for the first acknowledgement, so that they land among the writes.
        let mut printed = vec![0; if kill % 5 == 0 { 0 } else { 1 }];
        stdout.read_exact(&mut printed).unwrap();
        let rest = std::thread::spawn(move || stdout.read_to_end(&mut printed).map(|_| printed));
        std::thread::sleep(Duration::from_micros(rng.random_range(0..30_000)));
        child.kill().unwrap();
        child.wait().unwrap();
        let acknowledged = String::from_utf8_lossy(&rest.join().unwrap().unwrap()).matches("> note").count();
        assert!(steps(&program) >= before + acknowledged, "kill {kill} lost a step");
    }
    program.ok(&["run", SAVE], "note after");
    assert_eq!(last_line(&program, SAVE), "note after");
}

#[test]
fn cut_at_every_byte_of_its_last_record() {
    let program = game("note first");
    let before = program.read(SAVE);
    program.ok(&["run", SAVE], "note рота");
    let whole = program.read(SAVE);
    for length in before.len()..whole.len() {
        program.write(SAVE, &whole[..length]);
        fs::remove_file(program.path("game.ron.torn")).ok();
        // Only the line feed is missing from the longest.
        let (is_whole, torn) = (length == whole.len() - 1, &whole[before.len()..length]);
        assert_eq!(last_line(&program, SAVE), if is_whole { "note рота" } else { "note first" });
        program.refused(&["run", SAVE], "nonsense");
        assert_eq!(program.read(SAVE), whole[..length], "a reader or a refused line touched the file");

        let output = program.call(&["run", SAVE], "note next");
        assert_eq!(steps(&program), if is_whole { 3 } else { 2 });
        let was_torn = !is_whole && !torn.is_empty();
        assert_eq!(String::from_utf8_lossy(&output.stderr).contains("game.ron.torn"), was_torn);
        assert_eq!(fs::read(program.path("game.ron.torn")).ok(), was_torn.then(|| [torn, b"\n"].concat()));
    }
}

/// A limit on the size of files fails a write part of the way through, as a full disk does.
#[cfg(unix)]
#[test]
fn a_full_disk() {
    let program = game("note first");
    let before = program.read(SAVE);
    program.write("script.txt", format!("# one long line\nnote {}", "x".repeat(5000)));
    let limited = format!("trap '' XFSZ; ulimit -f {}; exec \"$0\" run {SAVE} script.txt", before.len() / 512 + 1);
    let output = std::process::Command::new("sh")
        .args(["-c", &limited, Program::BINARY])
        .current_dir(program.folder())
        .output()
        .unwrap();
    let complaint = String::from_utf8(output.stderr).unwrap();
    assert_eq!((output.status.code(), output.stdout.len()), (Some(1), 0));
    assert!(
        complaint.contains("script.txt, line 2: not saved") && complaint.contains("the disk is full"),
        "{complaint}"
    );
    assert_eq!(program.read(SAVE), before);
    program.ok(&["run", SAVE, "script.txt"], "");
}

fn make_read_only(path: &Path) {
    let mut permissions = path.metadata().unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(path, permissions).unwrap();
}

type Mishap = fn(&Path);

const MISHAPS: [(Mishap, &str); 4] = [
    (|save| fs::remove_file(save).unwrap(), "deleted or moved"),
    (|save| fs::write(save, "another file").unwrap(), "changed or replaced"),
    (|save| fs::write(save, fs::read_to_string(save).unwrap().to_ascii_uppercase()).unwrap(), "changed or replaced"),
    (make_read_only, "read-only"),
];

#[test]
fn deleted_replaced_or_made_read_only_in_mid_game() {
    for (mishap, words) in MISHAPS {
        let program = game("");
        let mut writer = Writer::start(&program);
        writer.play("note first");
        mishap(&program.path(SAVE));
        let after = fs::read(program.path(SAVE)).ok();
        let complaint = writer.fail("note second");
        assert!(complaint.contains("line 2: not saved") && complaint.contains(words), "{complaint}");
        assert_eq!(fs::read(program.path(SAVE)).ok(), after);
    }
}

#[test]
fn a_game_whose_file_has_gone_is_saved_whole_elsewhere() {
    for (mishap, cause) in MISHAPS {
        let program = game("note first\nnote second\nundo");
        let mut session = Session::open(&program.path(SAVE)).unwrap();
        mishap(&program.path(SAVE));
        for line in ["redo", "note third", "note fourth", "undo"] {
            session.play(&Move::read(&Author::UMPIRE, line).unwrap()).unwrap();
            let error = session.save().unwrap_err().to_string();
            assert!(error.contains(cause) && !session.is_saved(), "{error}");
        }
        // A deleted save can go back under its old name.
        let copy = if program.path(SAVE).exists() { "copy.ron" } else { SAVE };
        session.save_as(&program.path(copy)).unwrap();
        session.play(&Move::read(&Author::UMPIRE, "redo").unwrap()).unwrap();
        session.save().unwrap();
        let saved = Reader::open(&program.path(copy)).unwrap();
        assert_eq!((saved.game().steps(), last_line(&program, copy).as_str()), ((4, 4), "note fourth"));
    }
}

#[test]
fn a_save_that_went_through_notepad() {
    let program = game("note рота\nnote second");
    let (state, text) = (program.json(SAVE), String::from_utf8(program.read(SAVE)).unwrap());
    program.write(SAVE, format!("\u{feff}\r\n{}", text.trim_end().replace('\n', "\r\n\r\n")));
    assert_eq!(program.json(SAVE), state);
    program.ok(&["run", SAVE], "note third");
    assert_eq!(steps(&program), 3);

    program.write(SAVE, text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    assert!(program.refused(&["show", SAVE], "").contains("UTF-8"));
}

#[test]
fn a_second_writer_is_refused_and_a_reader_is_not() {
    let program = game("");
    let mut writer = Writer::start(&program);
    writer.play("note first");
    let complaint = program.refused(&["run", "./game.ron"], "note second");
    assert!(complaint.contains("open in another Galloper") && complaint.contains("galloper watch"), "{complaint}");
    assert_eq!(last_line(&program, SAVE), "note first");
    writer.child.kill().unwrap();
    writer.child.wait().unwrap();
    program.ok(&["run", SAVE], "note second");
}

#[test]
fn a_reader_follows_a_write_byte_by_byte() {
    let program = game("note first");
    let before = program.read(SAVE).len();
    program.ok(&["run", SAVE], "note рота\nnote third\nundo");
    let whole = program.read(SAVE);
    program.write(SAVE, &whole[..before]);
    let mut reader = Reader::open(&program.path(SAVE)).unwrap();
    let mut file = fs::OpenOptions::new().append(true).open(program.path(SAVE)).unwrap();
    let mut seen = vec![reader.game().steps()];
    for byte in &whole[before..] {
        file.write_all(&[*byte]).unwrap();
        assert!(reader.refresh().unwrap());
        seen.push(reader.game().steps());
    }
    seen.dedup();
    assert_eq!(seen, [(1, 1), (2, 2), (3, 3), (2, 3)]);
    assert!(!reader.refresh().unwrap());
}

#[test]
fn readers_see_whole_steps_while_the_real_writer_writes() {
    let program = game("");
    program.write("script.txt", "roll 3d6\n".repeat(3000));
    let mut child = program.command(&["run", SAVE, "script.txt"]).stdout(Stdio::null()).spawn().unwrap();
    let (mut follower, mut so_far) = (Reader::open(&program.path(SAVE)).unwrap(), 0);
    while child.try_wait().unwrap().is_none() {
        follower.refresh().unwrap();
        let now = steps(&program);
        assert!(so_far <= follower.game().steps().0 && follower.game().steps().0 <= now);
        so_far = now;
    }
    assert_eq!(steps(&program), 3000);
}

#[test]
fn damage_in_the_middle_names_its_line_and_leaves_a_copy_to_be_had() {
    let program = game("note first\nnote second\nnote third");
    let damaged = String::from_utf8(program.read(SAVE)).unwrap().replacen("\"note second\"", "\"note sec", 1);
    program.write(SAVE, &damaged);
    for args in [&["show", SAVE][..], &["run", SAVE], &["check", SAVE]] {
        let complaint = program.refused(args, "note fourth");
        assert!(
            complaint.contains("game.ron, line 3: this line is damaged") && complaint.contains("galloper recover"),
            "{complaint}"
        );
    }
    program.ok(&["recover", SAVE, "--out", "copy.ron"], "");
    assert_eq!(last_line(&program, "copy.ron"), "note first");
    assert_eq!(program.read(SAVE), damaged.as_bytes());
}

#[test]
fn check_lists_every_damaged_line() {
    let program = game("note bad\nnote good\nnote bad\nnote bad\nnote good");
    program.write(SAVE, String::from_utf8(program.read(SAVE)).unwrap().replace("\"note bad\"", "\"note b"));
    let complaint = program.refused(&["check", SAVE], "");
    let named = (1..=6).filter(|line| complaint.contains(&format!("game.ron, line {line}: this line is damaged")));
    assert_eq!(Vec::from_iter(named), [2, 4, 5], "{complaint}");
}

#[test]
fn a_save_in_utf16_is_refused_as_one_and_never_overwritten() {
    let program = game("note first");
    let text = format!("\u{feff}{}", String::from_utf8(program.read(SAVE)).unwrap());
    let bytes = Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes));
    program.write(SAVE, &bytes);
    for subcommand in ["show", "check", "print", "run"] {
        assert!(program.refused(&[subcommand, SAVE], "").contains("no longer in UTF-8"), "{subcommand}");
    }
    assert!(program.refused(&["print", "kuban", "--out", SAVE], "").contains("never overwritten"));
    assert_eq!(program.read(SAVE), bytes);
}

#[test]
fn a_newer_format_is_refused_by_name() {
    let program = game("");
    program.write(
        SAVE,
        String::from_utf8(program.read(SAVE)).unwrap().replacen("(format:2,", "(format:99,novelty:true,", 1),
    );
    assert!(program.refused(&["show", SAVE], "").contains("format 99"));
}

#[test]
fn every_sample_save_opens_and_can_be_played_on() {
    let program = Program::new();
    let mut systems = std::collections::BTreeSet::new();
    for sample in Path::new(env!("CARGO_MANIFEST_DIR")).join("saves").read_dir().unwrap() {
        program.write(SAVE, fs::read(sample.unwrap().path()).unwrap());
        let (state, before) = (program.json(SAVE), steps(&program));
        program.ok(&["run", SAVE], &format!("undo {before}\nredo {before}\nnote \"played on\"\nnext"));
        assert_eq!(steps(&program), before + 2);
        program.ok(&["run", SAVE], "undo 2");
        assert_eq!(program.json(SAVE), state);
        systems.insert(state["system"].to_string());
    }
    assert_eq!(systems.len(), 7, "{systems:?}");
}
