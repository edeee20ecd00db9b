//! The real binary in a real pseudo-terminal, with an emulator that sees only whole frames.
#![allow(dead_code, reason = "the tests and the benchmark each use their own part of this")]

use std::io::{Read, Write};
use std::num::NonZeroU16;
use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::time::{Duration, Instant};

use portable_pty::{Child, CommandBuilder, ExitStatus, MasterPty, PtySize, native_pty_system};

/// Only a hang takes this long.
const PATIENCE: Duration = Duration::from_secs(180);
const FRAME_END: &[u8] = b"\x1b[?2026l";

pub const ENTER: &str = "\r";
/// As the kitty protocol sends it, which cannot run into the key that follows.
pub const ESC: &str = "\x1b[27u";
pub const DOWN: &str = "\x1b[B";

pub struct Terminal {
    pub master: Box<dyn MasterPty + Send>,
    pub child: Box<dyn Child + Send + Sync>,
    /// Every byte that was written.
    pub output: Vec<u8>,
    /// How many of them the emulator has had.
    seen: usize,
    parser: vt100::Parser,
    keyboard: Box<dyn Write + Send>,
    chunks: Receiver<Vec<u8>>,
}

fn size(cols: u16, rows: u16) -> PtySize {
    PtySize { rows, cols, ..PtySize::default() }
}

/// The emulator needs room for a wide character, and for a line to wrap.
fn at_least_two(cells: u16) -> NonZeroU16 {
    NonZeroU16::new(cells.max(2)).unwrap()
}

impl Terminal {
    pub fn start(command: CommandBuilder, columns: u16, rows: u16) -> Self {
        let pty = native_pty_system().openpty(size(columns, rows)).unwrap();
        let (mut reader, (sender, chunks)) = (pty.master.try_clone_reader().unwrap(), channel());
        let child = pty.slave.spawn_command(command).unwrap();
        std::thread::spawn(move || {
            let mut buffer = [0; 1 << 16];
            while let Ok(length @ 1..) = reader.read(&mut buffer) {
                sender.send(buffer[..length].to_vec()).ok();
            }
        });
        let (keyboard, mut parser) = (pty.master.take_writer().unwrap(), vt100::Parser::default());
        parser.set_size(at_least_two(rows), at_least_two(columns));
        Self { master: pty.master, child, output: Vec::new(), seen: 0, parser, keyboard, chunks }
    }

    pub fn screen(&self) -> &vt100::Screen {
        self.parser.screen()
    }

    /// The screen's rows, without the spaces at their ends.
    pub fn text(&self) -> String {
        self.screen().rows(0, u16::MAX).map(|row| format!("{}\n", row.trim_end())).collect()
    }

    pub fn press(&mut self, keys: &str) -> &mut Self {
        self.keyboard.write_all(keys.as_bytes()).and_then(|()| self.keyboard.flush()).unwrap();
        self
    }

    /// Presses a mouse button, from 0 at the top left. 0 is the left one, and 64 and 65 are the wheel.
    pub fn mouse(&mut self, button: u8, column: u16, row: u16) -> &mut Self {
        self.press(&format!("\x1b[<{button};{};{}M", column + 1, row + 1))
    }

    pub fn resize(&mut self, columns: u16, rows: u16) -> &mut Self {
        self.master.resize(size(columns, rows)).unwrap();
        self.parser.set_size(at_least_two(rows), at_least_two(columns));
        self
    }

    /// Says whether the program still holds the terminal.
    fn receive(&mut self, deadline: Instant) -> bool {
        match self.chunks.recv_timeout(deadline.saturating_duration_since(Instant::now())) {
            Err(RecvTimeoutError::Timeout) => panic!("the screen stayed like this:\n{}", self.text()),
            chunk => chunk.map(|chunk| self.output.extend(chunk)).is_ok(),
        }
    }

    fn show(&mut self, end: usize) {
        self.parser.process(&self.output[self.seen..end]);
        self.seen = end;
    }

    pub fn next_frame(&mut self) {
        let deadline = Instant::now() + PATIENCE;
        loop {
            if let Some(at) = memchr::memmem::find(&self.output[self.seen..], FRAME_END) {
                return self.show(self.seen + at + FRAME_END.len());
            }
            assert!(self.receive(deadline), "it ended with:\n{}", String::from_utf8_lossy(&self.output[self.seen..]));
        }
    }

    /// Goes on to the first frame, from this one on, whose text passes the test.
    pub fn until(&mut self, is_ready: impl Fn(&str) -> bool) -> &mut Self {
        while !is_ready(&self.text()) {
            self.next_frame();
        }
        self
    }

    /// Waits for a frame that has `phrase`, and no work in progress.
    pub fn sees(&mut self, phrase: &str) -> &mut Self {
        let is_busy = |text: &str| {
            text.lines()
                .take(1)
                .any(|tabs| ["analysing", "searching", "training…"].iter().any(|work| tabs.contains(work)))
        };
        self.until(|text| text.contains(phrase) && !is_busy(text))
    }

    /// The row that the cursor is on.
    pub fn selected(&self) -> String {
        self.text().lines().find(|row| row.contains('❯')).unwrap_or_default().into()
    }

    /// Waits until the row that the cursor is on has `phrase`.
    pub fn selects(&mut self, phrase: &str) -> &mut Self {
        self.until(|text| text.lines().any(|row| row.contains('❯') && row.contains(phrase)))
    }

    pub fn exit(&mut self) -> ExitStatus {
        let deadline = Instant::now() + PATIENCE;
        while self.receive(deadline) {}
        self.show(self.output.len());
        self.child.wait().unwrap()
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        if let Ok(None) = self.child.try_wait() {
            self.child.kill().ok();
        }
    }
}
