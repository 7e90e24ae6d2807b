//! Makes sure that what was written is on the disk.

use std::fs::File;
use std::io;

/// Syncs a file's contents and its length.
pub(super) fn sync(file: &File) -> io::Result<()> {
    file.sync_data().or_else(|error| sync_plainly_if_refused(file, error))
}

/// On macOS the standard library asks for `F_FULLFSYNC`, which network and FUSE volumes do not offer.
///
/// Any other error stands: after a write has been lost, a second sync may well report success.
#[cfg(unix)]
pub fn sync_plainly_if_refused(file: &File, error: io::Error) -> io::Result<()> {
    use rustix::io::Errno;

    let refusals = [Errno::NOTSUP, Errno::OPNOTSUPP, Errno::NOTTY, Errno::INVAL];
    match Errno::from_io_error(&error) {
        Some(code) if refusals.contains(&code) => Ok(rustix::fs::fsync(file)?),
        _ => Err(error),
    }
}

#[cfg(not(unix))]
fn sync_plainly_if_refused(_: &File, error: io::Error) -> io::Result<()> {
    Err(error)
}
