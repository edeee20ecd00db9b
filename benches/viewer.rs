//! The viewer in a pseudo-terminal of 120×40: its first frame, key to frame, memory, and CPU when idle.
//!
//! `cargo bench --bench viewer [-- TABLE.jsonl]` cuts the table's texts, or else made-up ones, into a folder of 10,000
//! texts and one text of 100,000 lines. `TOTS_BIN` names another binary. Memory and CPU are read on Linux only.

#[path = "../tests/common/mod.rs"]
mod common;
#[path = "../tests/viewer/terminal.rs"]
mod terminal;

use std::time::{Duration, Instant};

use portable_pty::CommandBuilder;
use tots::corpus::ReadOptions;
use tots::{Corpus, Result};

use common::Scratch;
use terminal::{ENTER, ESC, Terminal};

const TEXTS: usize = 10_000;
const LINES: usize = 100_000;
const STARTS: usize = 11;
const PRESSES: usize = 200;
const IDLE: Duration = Duration::from_secs(5);

fn main() -> Result<()> {
    let texts: Vec<String> = match std::env::args().skip(1).find(|argument| !argument.starts_with('-')) {
        Some(table) => Corpus::read_documents(&[table.into()], &ReadOptions::default())?
            .into_iter()
            .map(|row| row.text.replace('\0', ""))
            .collect(),
        None => common::topics(3, 200, 60, 0).into_iter().map(|(_, text)| text).collect(),
    };
    let scratch = Scratch::new();
    for (at, text) in texts.iter().cycle().take(TEXTS).enumerate() {
        scratch.write(&format!("folder/{at:05}.txt"), text);
    }
    let lines = texts.iter().cycle().flat_map(|text| text.split_inclusive(['.', '\n'])).map(str::trim);
    scratch.write("long.txt", lines.filter(|line| !line.is_empty()).take(LINES).collect::<Vec<_>>().join("\n"));
    folder(&scratch);
    long_text(&scratch);
    Ok(())
}

fn start(scratch: &Scratch, input: &str) -> Terminal {
    let mut command = CommandBuilder::new(std::env::var_os("TOTS_BIN").unwrap_or(env!("CARGO_BIN_EXE_tots").into()));
    command.arg(input);
    command.cwd(scratch.root());
    command.env("TERM", "xterm-256color");
    Terminal::start(command, 120, 40)
}

fn report(what: &str, mut times: Vec<Duration>) {
    times.sort_unstable();
    let at = |share: f64| times[((times.len() - 1) as f64 * share) as usize].as_secs_f64() * 1000.0;
    println!("{what:42} median {:7.1} ms   95% {:7.1} ms   most {:7.1} ms", at(0.5), at(0.95), at(1.0));
}

/// From writing each key to the first whole frame that differs, the emulator's own work included.
fn time_keys(terminal: &mut Terminal, what: &str, keys: &[&str]) {
    let press = |key: &&str| {
        let below_tabs = |text: &str| text.split_once('\n').map(|(_, rest)| rest.lines().next().map(String::from));
        let (before, started) = (terminal.text(), Instant::now());
        terminal.press(key).next_frame();
        // While texts are analysed, a frame may be for progress alone; the title row tells.
        if before.contains("analysing") {
            terminal.until(|text| below_tabs(text) != below_tabs(&before));
        }
        started.elapsed()
    };
    report(what, keys.iter().cycle().take(PRESSES).map(press).collect());
}

fn folder(scratch: &Scratch) {
    let time_start = |_| {
        let (started, mut terminal) = (Instant::now(), start(scratch, "folder"));
        terminal.next_frame();
        let first = started.elapsed();
        terminal.until(|text| text.contains("00000.txt"));
        (first, started.elapsed())
    };
    let (first, listed): (Vec<_>, Vec<_>) = (0..STARTS).map(time_start).unzip();
    report("folder: first frame", first);
    report("folder: first frame with rows", listed);

    let (started, mut terminal) = (Instant::now(), start(scratch, "folder"));
    terminal.until(|text| text.contains("10,000 texts in"));
    time_keys(&mut terminal, "folder: j, while analysing", &["j"]);
    terminal.sees("10,000 texts in");
    println!("folder: all analysed after {:.1} s", started.elapsed().as_secs_f64());
    report_idle(&mut terminal, "folder");
    time_keys(&mut terminal, "folder: j, page, G, g", &["j", " ", "G", "g"]);
    terminal.press("sjjj").press(ENTER).sees("by confidence");
    time_keys(&mut terminal, "folder: reversing a sort", &["S"]);
    terminal.press("g+a").press(ENTER).sees("1 in folder.labels.csv");
    time_keys(&mut terminal, "folder: a label, written to disk", &["1"]);
}

fn long_text(scratch: &Scratch) {
    let (started, mut terminal) = (Instant::now(), start(scratch, "long.txt"));
    terminal.until(|text| text.contains("line 1/100,000"));
    let shown = started.elapsed();
    terminal.sees("top regions");
    println!(
        "long text: shown after {:.2} s, analysed after {:.2} s",
        shown.as_secs_f64(),
        started.elapsed().as_secs_f64()
    );
    report_idle(&mut terminal, "long text");
    time_keys(&mut terminal, "long text: j, page, G, g", &["j", " ", "G", "g"]);
    time_keys(&mut terminal, "long text: next region, why, back", &["]", "w", ESC]);
    terminal.press("2/no such phrase").press(ENTER).sees("is not in this text");
    time_keys(&mut terminal, "long text: a search that fails", &["n", "N"]);
}

fn report_idle(terminal: &mut Terminal, what: &str) {
    let process = terminal.child.process_id().unwrap_or_default();
    let field = |file: &str, find: fn(&str) -> Option<u64>| {
        find(&std::fs::read_to_string(format!("/proc/{process}/{file}")).ok()?)
    };
    let ticks = || {
        field("stat", |stat| {
            stat.rsplit(')').next()?.split_whitespace().skip(11).take(2).map(|ticks| ticks.parse::<u64>().ok()).sum()
        })
    };
    std::thread::sleep(Duration::from_secs(1));
    let before = ticks();
    std::thread::sleep(IDLE);
    let peak = field("status", |status| status.split("VmHWM:").nth(1)?.split_whitespace().next()?.parse().ok());
    if let (Some(before), Some(after), Some(kilobytes)) = (before, ticks(), peak) {
        println!(
            "{what}: peak memory {} MB, {} clock ticks of CPU in {IDLE:?} idle",
            kilobytes * 1024 / 1_000_000,
            after - before
        );
    }
    // Passes over the frames that came meanwhile, so that each key is timed to its own.
    terminal.press("?").sees("Help").press(ESC).until(|text| !text.contains("Help"));
}
