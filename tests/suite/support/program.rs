//! The real program, in a folder of its own that is also its home.

use std::path::{Path, PathBuf};
use std::process::Output;

use tempfile::TempDir;

pub struct Program {
    folder: TempDir,
}

impl Program {
    pub const BINARY: &str = env!("CARGO_BIN_EXE_galloper");

    pub fn new() -> Self {
        Self { folder: TempDir::new().unwrap() }
    }

    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.path(name)).unwrap()
    }

    pub fn command(&self, args: &[&str]) -> std::process::Command {
        let mut command = std::process::Command::new(Self::BINARY);
        command.args(args).current_dir(self.folder()).env("GALLOPER_HOME", self.folder());
        command
    }

    pub fn call(&self, args: &[&str], input: impl AsRef<[u8]>) -> Output {
        assert_cmd::Command::from_std(self.command(args)).write_stdin(input.as_ref()).output().unwrap()
    }

    /// Its standard output; it must succeed.
    pub fn ok(&self, args: &[&str], input: &str) -> String {
        let output = self.call(args, input);
        assert!(output.status.success(), "{args:?}: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }

    /// Its standard error; it must exit with status 1.
    pub fn refused(&self, args: &[&str], input: &str) -> String {
        let output = self.call(args, input);
        assert_eq!(output.status.code(), Some(1), "{args:?}: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stderr).unwrap()
    }

    /// Makes a save with seed 1 and the program's dice, and plays lines on it.
    pub fn game(&self, scenario: &str, save: &str, lines: &str) {
        self.ok(&["new", scenario, "--save", save, "--seed", "1"], "");
        self.ok(&["run", save], lines);
    }

    pub fn json(&self, save: &str) -> serde_json::Value {
        serde_json::from_str(&self.ok(&["show", save, "--json"], "")).unwrap()
    }
}
