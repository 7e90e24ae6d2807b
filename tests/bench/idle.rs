//! What the real program does in a real terminal while nobody touches it.

use std::io::Read;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;
use std::time::Duration;

use galloper::harness::store::Home;
use portable_pty::{CommandBuilder, PtySize, native_pty_system};

const WATCHED: Duration = Duration::from_secs(10);

pub fn watch(home: &Home) {
    let terminal = native_pty_system().openpty(PtySize::default()).unwrap();
    let mut command = CommandBuilder::new(env!("CARGO_BIN_EXE_galloper"));
    command.args(["play", "kuban"]);
    command.env("GALLOPER_HOME", &home.data);
    let mut child = terminal.slave.spawn_command(command).unwrap();
    let (mut output, drawn) = (terminal.master.try_clone_reader().unwrap(), Arc::new(AtomicUsize::new(0)));
    let counter = drawn.clone();
    thread::spawn(move || {
        while let Ok(bytes @ 1..) = output.read(&mut [0; 4096]) {
            counter.fetch_add(bytes, Ordering::Relaxed);
        }
    });
    let so_far =
        || (drawn.load(Ordering::Relaxed), child.process_id().and_then(nanoseconds_on_cpu).unwrap_or(f64::NAN));
    thread::sleep(Duration::from_secs(2));
    let before = so_far();
    thread::sleep(WATCHED);
    let after = so_far();
    child.kill().unwrap();
    assert!(before.0 > 0, "the game never appeared");
    println!(
        "An idle screen, for {WATCHED:?}: {} bytes drawn, {:.3} ms of CPU",
        after.0 - before.0,
        (after.1 - before.1) / 1e6
    );
}

/// Summed over its threads. Only Linux says.
fn nanoseconds_on_cpu(process: u32) -> Option<f64> {
    let threads = std::fs::read_dir(format!("/proc/{process}/task")).ok()?;
    threads
        .map(|thread| {
            std::fs::read_to_string(thread.ok()?.path().join("schedstat")).ok()?.split(' ').next()?.parse::<f64>().ok()
        })
        .sum()
}
