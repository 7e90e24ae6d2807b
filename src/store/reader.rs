//! Reads a save, and follows it as it grows. It never writes, and takes no lock.

use std::fs::File;
use std::io::{BufRead, BufReader, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use include_dir::{Dir, include_dir};

use super::Error;
use super::error::{fault, io_fault};
use crate::engine::{FORMAT, Fault, Game, Header, from_record, limits};
use crate::systems;

static SAMPLES: Dir = include_dir!("$CARGO_MANIFEST_DIR/saves");

/// How every save starts, after any byte-order mark and blank lines.
const OPENING: &str = "(format:";
const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();
/// No record that the program writes comes near this, and a longer line would only eat memory.
const LONGEST_RECORD: u64 = 4 * limits::FILE_BYTES;

/// How far a file has been read.
#[derive(Clone, Debug, Default)]
pub(super) struct ReadPosition {
    /// The bytes that hold whole records.
    pub whole: u64,
    /// A last record that was cut short.
    pub torn: Vec<u8>,
    /// The last record is whole, but has no line ending.
    pub unterminated: bool,
    lines: usize,
    /// The last line read, by which a replaced file is told from the same one.
    last_line: Vec<u8>,
}

pub struct Reader {
    path: PathBuf,
    pub(super) game: Box<dyn Game>,
    pub(super) header: String,
    pub(super) position: ReadPosition,
    stamp: Option<(u64, SystemTime)>,
}

impl Reader {
    pub fn open(path: &Path) -> Result<Self, Error> {
        Self::whole(Self::salvage(path)?)
    }

    /// A save that is not in a file. `name` is for its faults.
    pub fn from_bytes(name: &Path, mut bytes: &[u8]) -> Result<Self, Error> {
        Self::whole(Self::read(name, &mut bytes, None)?)
    }

    fn whole((reader, damage): (Self, Option<Fault>)) -> Result<Self, Error> {
        damage.map_or(Ok(reader), |fault| Err(Error::Damaged(fault)))
    }

    /// The game as far as it can be read, and what stopped the reading.
    pub(super) fn salvage(path: &Path) -> Result<(Self, Option<Fault>), Fault> {
        let stamp = stamp(path);
        Self::read(path, &mut input(path, stamp)?, stamp)
    }

    /// The game without its damaged lines, and those lines. Any other reading stops at the first.
    pub fn past_damage(path: &Path) -> Result<(Self, Vec<Fault>), Fault> {
        let stamp = stamp(path);
        let mut input = input(path, stamp)?;
        let (mut reader, first) = Self::read(path, &mut input, stamp)?;
        let damage = std::iter::successors(first, |_| {
            reader.position.lines += 1;
            reader.read_on(&mut input).err()
        });
        let damage = damage.take(limits::FAULTS).collect();
        Ok((reader, damage))
    }

    fn read(
        path: &Path,
        input: &mut impl BufRead,
        stamp: Option<(u64, SystemTime)>,
    ) -> Result<(Self, Option<Fault>), Fault> {
        if !opens_like_a_save(input.fill_buf().map_err(io_fault(path))?) {
            return Err(Fault::new(path.display(), Some(1), "this is not a saved game, or it is no longer in UTF-8"));
        }
        let (mut position, mut line) = (ReadPosition::default(), Vec::new());
        while record_in(&line) == Ok("") && next_line(input, &mut line).map_err(io_fault(path))? {
            position.accept(&line);
        }
        let at_header = |cause| Fault::new(path.display(), Some(position.lines), cause);
        let header = record_in(&line).map_err(at_header)?.to_owned();
        let game = open_header(&header).map_err(at_header)?;
        let mut reader = Self { path: path.into(), game, header, position, stamp };
        let damage = reader.read_on(input).err();
        Ok((reader, damage))
    }

    fn read_on(&mut self, input: &mut impl BufRead) -> Result<(), Fault> {
        let mut line = Vec::new();
        self.position.torn.clear();
        while next_line(input, &mut line).map_err(io_fault(&self.path))? {
            match record_in(&line).and_then(|record| if record.is_empty() { Ok(()) } else { self.game.replay(record) })
            {
                Ok(()) => self.position.accept(&line),
                Err(_) if !line.ends_with(b"\n") && (line.len() as u64) < LONGEST_RECORD => {
                    self.position.torn = std::mem::take(&mut line)
                }
                Err(cause) => {
                    return Err(Fault::new(
                        self.path.display(),
                        Some(self.position.lines + 1),
                        format!("this line is damaged: {cause}"),
                    ));
                }
            }
            // A writer may be in the middle of this line, and its rest must not pass for another.
            if !line.ends_with(b"\n") {
                break;
            }
        }
        Ok(())
    }

    pub fn game(&self) -> &dyn Game {
        self.game.as_ref()
    }

    /// The game, to step through in memory.
    pub fn into_game(self) -> Box<dyn Game> {
        self.game
    }

    /// Whether the last record was cut short, and has been passed over.
    pub fn has_torn_tail(&self) -> bool {
        !self.position.torn.is_empty()
    }

    /// Catches up with the file; true if it had changed. It costs one `stat` if it has not.
    pub fn refresh(&mut self) -> Result<bool, Error> {
        let now = stamp(&self.path);
        if now.is_some() && now == self.stamp {
            return Ok(false);
        }
        let caught_up =
            self.position.continuation(&self.path).is_some_and(|rest| self.read_on(&mut BufReader::new(rest)).is_ok());
        if caught_up {
            self.stamp = now;
        } else {
            *self = Self::open(&self.path)?;
        }
        Ok(true)
    }
}

impl ReadPosition {
    /// The file from the end of its whole records, if it is still the same file.
    pub fn continuation(&self, path: &Path) -> Option<File> {
        let mut file = File::open(path).ok()?;
        let mut last_line = vec![0; self.last_line.len()];
        file.seek(SeekFrom::Start(self.whole - last_line.len() as u64))
            .and_then(|_| file.read_exact(&mut last_line))
            .ok()?;
        (last_line == self.last_line).then_some(file)
    }

    pub fn accept(&mut self, line: &[u8]) {
        self.whole += line.len() as u64;
        self.lines += usize::from(!self.unterminated);
        self.unterminated = !line.ends_with(b"\n");
        line.clone_into(&mut self.last_line);
    }
}

fn input(path: &Path, stamp: Option<(u64, SystemTime)>) -> Result<BufReader<File>, Fault> {
    if stamp.is_some_and(|(length, _)| length > limits::SAVE_BYTES) {
        return Err(fault(path, format!("a save is at most {} GB", limits::SAVE_BYTES / 1_000_000_000)));
    }
    Ok(BufReader::with_capacity(1 << 16, File::open(path).map_err(io_fault(path))?))
}

fn stamp(path: &Path) -> Option<(u64, SystemTime)> {
    let metadata = path.metadata().ok()?;
    Some((metadata.len(), metadata.modified().ok()?))
}

/// Lines are split as bytes, since a torn tail can cut a character.
fn next_line(input: &mut impl BufRead, line: &mut Vec<u8>) -> std::io::Result<bool> {
    line.clear();
    Ok(input.take(LONGEST_RECORD).read_until(b'\n', line)? > 0)
}

fn record_in(line: &[u8]) -> Result<&str, String> {
    let line = line.strip_prefix(BYTE_ORDER_MARK).unwrap_or(line);
    str::from_utf8(line).map(str::trim).map_err(|_| "it is not UTF-8 text".to_owned())
}

fn opens_like_a_save(start: &[u8]) -> bool {
    start.strip_prefix(BYTE_ORDER_MARK).unwrap_or(start).trim_ascii_start().starts_with(OPENING.as_bytes())
}

fn open_header(record: &str) -> Result<Box<dyn Game>, String> {
    let digits =
        record.strip_prefix(OPENING).unwrap_or_default().trim_start().split(|c: char| !c.is_ascii_digit()).next();
    match digits.and_then(|digits| digits.parse::<u64>().ok()) {
        Some(format) if format > FORMAT.into() => Err(format!(
            "this save has format {format}, and this Galloper reads formats up to {FORMAT}: install a newer one"
        )),
        _ => systems::open(from_record(record).map_err(|cause| format!("the first line is damaged: {cause}"))?),
    }
}

/// A save's first record, without the cost of its steps.
pub(super) fn header_of(path: &Path) -> Option<Header> {
    let (mut input, mut line) = (input(path, None).ok()?, Vec::new());
    next_line(&mut input, &mut line).ok()?;
    from_record(record_in(&line).ok()?).ok()
}

/// In any encoding, so that a save which an editor has changed is still not taken for something else.
pub fn is_save(path: &Path) -> bool {
    let mut start = Vec::new();
    path.is_file()
        && File::open(path).and_then(|file| file.take(256).read_to_end(&mut start)).is_ok()
        && opens_like_a_save(super::files::file_text(&start).as_bytes())
}

/// One of the played games that ship in the program, by its scenario's id.
pub fn sample_game(id: &str) -> Result<Box<dyn Game>, Error> {
    let path = PathBuf::from(format!("{id}.ron"));
    let bytes = SAMPLES.get_file(&path).ok_or_else(|| fault(&path, "no such game is shipped"))?.contents();
    Ok(Reader::from_bytes(&path, bytes)?.game)
}
