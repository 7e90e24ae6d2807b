//! Reads a script in pieces, so that one fed slowly through a pipe is played as it comes.

use std::io::{self, Read};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use crate::engine::{Fault, limits};
use crate::store;

/// A silence after which whatever has come is played.
const PAUSE: Duration = Duration::from_millis(50);

pub struct Script<'a> {
    name: &'a str,
    chunks: Receiver<io::Result<Vec<u8>>>,
    pending: Vec<u8>,
    lines: usize,
    ended: bool,
}

impl<'a> Script<'a> {
    pub fn new(name: &'a str, mut input: impl Read + Send + 'static) -> Self {
        let (sender, chunks) = mpsc::sync_channel(16);
        thread::spawn(move || {
            let mut buffer = vec![0; 1 << 16];
            loop {
                let chunk = input.read(&mut buffer).map(|length| buffer[..length].to_vec());
                if chunk.as_ref().is_ok_and(Vec::is_empty) || sender.send(chunk).is_err() {
                    break;
                }
            }
        });
        Self { name, chunks, pending: Vec::new(), lines: 0, ended: false }
    }

    /// The whole lines that have come so far; `None` at the end.
    pub fn next_piece(&mut self) -> Result<Option<String>, Fault> {
        while !self.ended {
            let cut = self.last_line_end();
            let received = if cut.is_some() {
                self.chunks.recv_timeout(PAUSE)
            } else {
                self.chunks.recv().map_err(RecvTimeoutError::from)
            };
            match (received, cut) {
                (Ok(chunk), _) => self.take_in(&chunk.map_err(|cause| Fault::new(self.name, None, cause))?)?,
                (Err(RecvTimeoutError::Timeout), Some(cut)) => return Ok(Some(self.cut_off(cut + 1))),
                (Err(_), _) => self.ended = true,
            }
        }
        Ok((!self.pending.is_empty()).then(|| self.cut_off(self.pending.len())))
    }

    /// UTF-16 cannot be cut at a line feed's byte, so it waits for the end of the script.
    fn last_line_end(&self) -> Option<usize> {
        let is_utf16 = self.pending.iter().take(64).any(|byte| *byte == 0);
        if is_utf16 { None } else { self.pending.iter().rposition(|byte| *byte == b'\n') }
    }

    fn take_in(&mut self, chunk: &[u8]) -> Result<(), Fault> {
        self.lines += chunk.iter().filter(|byte| **byte == b'\n').count();
        self.pending.extend(chunk);
        // No line within the limit takes more bytes than this.
        let is_one_endless_line =
            chunk.len() > 4 * limits::LINE_CHARACTERS && !chunk.iter().any(|byte| matches!(byte, b'\n' | b'\r'));
        let (line, cause) = if is_one_endless_line {
            (Some(self.lines + 1), format!("a line has at most {} characters", limits::LINE_CHARACTERS))
        } else if self.lines > limits::SCRIPT_LINES {
            (None, format!("a script has at most {} lines", limits::SCRIPT_LINES))
        } else if self.pending.len() > limits::SCRIPT_BYTES {
            (None, format!("a script is at most {} MB", limits::SCRIPT_BYTES / 1_000_000))
        } else {
            return Ok(());
        };
        Err(Fault::new(self.name, line, cause))
    }

    fn cut_off(&mut self, length: usize) -> String {
        let rest = self.pending.split_off(length);
        store::decode(&std::mem::replace(&mut self.pending, rest)).replace("\r\n", "\n").replace('\r', "\n")
    }
}
