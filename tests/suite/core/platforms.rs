//! Paths, disks and texts as Windows and macOS give them.

use std::path::{MAIN_SEPARATOR_STR, Path};

use galloper::harness::engine::{Source, from_record};
use galloper::harness::store::{Home, typed_path};

use crate::support::Program;

#[test]
fn a_dropped_path_loses_the_terminals_quotes_and_escapes() {
    let escaped = [(r"/My\ Games/a\ \(1\).ron ", "/My Games/a (1).ron"), (r"'/Bob'\''s/a.ron'", "/Bob's/a.ron")];
    let windows = [(r#""C:\My Games\a.ron""#, r"C:\My Games\a.ron"), (r"C:\games\a.ron", r"C:\games\a.ron")];
    let typed = ["My Games/a.ron", "Bob's army's list.csv"].map(|path| (path, path));
    for (given, meant) in if cfg!(windows) { windows } else { escaped }.into_iter().chain(typed) {
        assert_eq!(typed_path(given), Path::new(meant));
    }
}

#[test]
fn paths_are_shown_as_the_platform_writes_them() {
    let program = Program::new();
    let copy = ["", "totw", "fire.ron."].join(MAIN_SEPARATOR_STR);
    assert!(program.ok(&["copy", "totw/fire.ron"], "").trim_end().ends_with(&copy));

    program.game("kuban", "game.ron", "");
    let home = Home::at(program.folder());
    home.remember(&program.path("game.ron"));
    let shown = home.games()[0].path.display().to_string();
    assert!(shown.ends_with("game.ron") && !shown.contains('?'), "{shown}");
}

#[test]
fn a_folder_in_place_of_a_file_is_called_a_folder() {
    let program = Program::new();
    program.game("kuban", "game.ron", "");
    program.write("club/list.csv", "");
    for command in ["show club", "run game.ron club", "import club --system totw", "report game.ron --out club"] {
        let complaint = program.refused(&command.split(' ').collect::<Vec<_>>(), "");
        assert!(complaint.contains("club: it is a folder, not a file"), "{command}: {complaint}");
    }
}

#[cfg(unix)]
#[test]
fn a_volume_that_refuses_a_full_sync_gets_a_plain_one_and_a_lost_write_stays_an_error() {
    use galloper::harness::store::sync_plainly_if_refused;
    use rustix::io::Errno;

    let file = tempfile::tempfile().unwrap();
    let after = |error: Errno| sync_plainly_if_refused(&file, error.into()).map_err(|it| Errno::from_io_error(&it));
    assert_eq!([Errno::NOTSUP, Errno::NOTTY].map(after), [Ok(()), Ok(())]);
    assert_eq!([Errno::IO, Errno::NOSPC].map(after), [Err(Some(Errno::IO)), Err(Some(Errno::NOSPC))]);
}

#[test]
fn a_backslash_in_a_raw_string_is_kept_and_an_escape_elsewhere_is_made_safe() {
    let text = r##"[r"a\reserve", /* " */ r#"\0 "\x1b""#, "\r\x1b r", "\u{202e}"]"##;
    let read = [r"a\reserve", r#"\0 "\x1b""#, "\u{fffd}\u{fffd} r", "\u{fffd}"];
    assert_eq!(from_record::<Vec<String>>(text).unwrap(), read);

    let program = Program::new();
    program.write("club.csv", "side,unit,type,strength\nA,Guards\\reserve,infantry,8\nB,b,infantry,6");
    program.ok(&["import", "club.csv", "--system", "totw", "--out", "club.ron"], "");
    program.game("club.ron", "game.ron", "");
    assert_eq!(program.json("game.ron")["pieces"]["C1"]["name"], r"Guards\reserve");
}

#[test]
fn block_comments_nest() {
    let source = Source::new("a.ron", "{/* \"a\": 1, /* old */ \"a\": 9999999, ( */\n\"a\": 2}");
    assert_eq!(source.parse::<std::collections::BTreeMap<String, u32>>().unwrap()["a"], 2);
    assert_eq!(source.line_of(["a"]), 2);
}

#[test]
fn a_no_break_space_between_values_is_a_space() {
    let program = Program::new();
    program.write("a.ron", "(\n\u{a0}\u{a0}system\u{3000}:\u{a0}\"totw\",\u{2003}title:\u{a0}r\"A\u{a0}\\r\"\u{a0})");
    program.game("a.ron", "game.ron", "");
    assert_eq!(program.json("game.ron")["title"], "A\u{a0}\\r");
}

#[test]
fn lines_and_completions_need_no_pipe() {
    let program = Program::new();
    program.game("kuban", "game.ron", "");
    let complaint = program.refused(&["run", "game.ron", "--line", "note café", "--line", "nxet"], "next");
    assert!(complaint.starts_with("--line, line 2:") && complaint.contains("`nxet`"), "{complaint}");
    assert_eq!(program.json("game.ron")["last"]["line"], "note café");

    let to_file = ["completions", "powershell", "--out", "a.ps1"];
    program.ok(&to_file, "");
    assert_eq!(program.read("a.ps1"), program.ok(&to_file[..2], "").as_bytes());
    assert!(program.refused(&to_file, "").contains("exists already"));
}

#[test]
fn a_misspelt_subcommand_is_not_taken_for_a_file() {
    let output = Program::new().call(&["reprot", "game.ron"], "");
    assert_eq!(output.status.code(), Some(2));
    assert!(String::from_utf8(output.stderr).unwrap().contains("'report'"));
}

#[test]
fn without_a_terminal_it_says_so_and_makes_no_save() {
    let program = Program::new();
    assert!(program.refused(&["play", "kuban", "--save", "club.ron"], "").contains("needs a terminal"));
    assert!(!program.path("club.ron").exists());
}
