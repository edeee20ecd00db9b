//! Save to verdict in a large tree, and the time and memory that a million short texts take.
//!
//! `cargo bench --bench watch` measures this build, or the program at `TOTS_BIN`. Memory and CPU need Linux.

use std::fs;
use std::io::{BufRead, BufReader, BufWriter, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

const FILES: usize = 10_000;
const FOLDERS: usize = 500;
const SAVES: usize = 200;
const IDLE: Duration = Duration::from_secs(3);
const WORDS: &str = "the of and a to in we they was had saw found said went near with after before small old new good \
    day time place water people house morning considerable government particularly investigation nevertheless";

fn main() -> Result<()> {
    watch()?;
    stream("classify", 1_000_000)?;
    stream("series", 100_000)
}

fn start(arguments: &[&str], folder: &Path) -> Result<Child> {
    let program = std::path::absolute(std::env::var_os("TOTS_BIN").unwrap_or(env!("CARGO_BIN_EXE_tots").into()))?;
    let mut command = Command::new(program);
    command.args(arguments).args(["--format", "jsonl"]).current_dir(folder);
    Ok(command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?)
}

/// One word in forty is made up, so that whatever is remembered of words has to keep growing or forget.
fn text(random: &mut fastrand::Rng, sentences: usize) -> String {
    let words: Vec<_> = WORDS.split_whitespace().collect();
    let mut word = || match random.usize(..40) {
        0 => (0..7).map(|_| random.lowercase()).collect(),
        _ => words[random.usize(..words.len())].to_owned(),
    };
    (0..sentences).map(|_| format!("Then {}. ", (0..14).map(|_| word()).collect::<Vec<_>>().join(" "))).collect()
}

/// A line of what Linux tells of a process, such as `VmHWM`.
fn status(child: &Child, field: &str) -> Option<String> {
    let status = fs::read_to_string(format!("/proc/{}/status", child.id())).ok()?;
    status.lines().find_map(|line| Some(line.strip_prefix(field)?.trim_start_matches(':').trim().into()))
}

fn peak_memory(child: &Child) -> String {
    let kibibytes = status(child, "VmHWM").and_then(|peak| peak.trim_end_matches(" kB").parse::<f64>().ok());
    kibibytes.map_or("unknown".into(), |kibibytes| format!("{:.0} MB", kibibytes * 1024.0 / 1e6))
}

/// Over all its threads.
fn cpu_time(child: &Child) -> Option<Duration> {
    let threads = fs::read_dir(format!("/proc/{}/task", child.id())).ok()?.flatten();
    let time = |path: &Path| fs::read_to_string(path.join("schedstat")).ok()?.split(' ').next()?.parse().ok();
    threads.map(|thread| time(&thread.path()).map(Duration::from_nanos)).sum()
}

fn watch() -> Result<()> {
    let (tree, mut random) = (tempfile::tempdir()?, fastrand::Rng::with_seed(1));
    let name = |file: usize| Path::new(&(file % FOLDERS).to_string()).join(format!("{file}.md"));
    (0..FOLDERS).try_for_each(|folder| fs::create_dir(tree.path().join(folder.to_string())))?;
    (0..FILES).try_for_each(|file| fs::write(tree.path().join(name(file)), text(&mut random, 60)))?;

    let (started, mut child) = (Instant::now(), start(&["watch"], tree.path())?);
    let mut events = BufReader::new(child.stdout.take().context("no output")?).lines();
    ensure!(events.by_ref().take(FILES).count() == FILES, "tots watch stopped");
    println!("watch: first pass over {FILES} files of 900 words in {:.2?}", started.elapsed());
    let mut waits = Vec::new();
    for save in 0..SAVES {
        let (file, text) = (name(random.usize(..FILES)), text(&mut random, 60));
        let (path, temporary, started) = (tree.path().join(&file), tree.path().join("saving.tmp"), Instant::now());
        if save % 2 == 0 {
            fs::write(path, text)?;
        } else {
            fs::write(&temporary, text).and_then(|()| fs::rename(&temporary, path))?;
        }
        let event: Value = serde_json::from_str(&events.next().context("tots watch stopped")??)?;
        waits.push(started.elapsed());
        ensure!(event["id"].as_str() == file.to_str(), "not the file that was saved: {event}");
    }
    waits.sort();
    let [median, high, most] = [SAVES / 2, SAVES * 95 / 100, SAVES - 1].map(|rank| waits[rank]);
    println!("watch: save to verdict {median:.1?} median, {high:.1?} at 95%, {most:.1?} at most, over {SAVES} saves");
    let before = cpu_time(&child);
    std::thread::sleep(IDLE);
    let idle = cpu_time(&child).zip(before).map(|(after, before)| format!("{:.1?}", after.saturating_sub(before)));
    println!(
        "watch: CPU in {IDLE:?} idle {}, peak memory {}",
        idle.as_deref().unwrap_or("unknown"),
        peak_memory(&child)
    );
    child.kill()?;
    Ok(child.wait().map(drop)?)
}

fn stream(command: &str, texts: usize) -> Result<()> {
    let (mut rows, mut random) = (Vec::new(), fastrand::Rng::with_seed(2));
    (0..texts).try_for_each(|id| writeln!(rows, "{}", json!({"id": id, "text": text(&mut random, 2)})))?;
    let (folder, started) = (tempfile::tempdir()?, Instant::now());
    let mut child = start(&[command, "-", "--input-format", "jsonl"], folder.path())?;
    let mut input = BufWriter::new(child.stdin.take().context("no input")?);
    // Its input stays open until its memory has been read.
    let feeder = std::thread::spawn(move || input.write_all(&rows).and_then(|()| input.flush()).map(|()| input));
    let answers = BufReader::new(child.stdout.take().context("no output")?).split(b'\n').take(texts).count();
    println!(
        "{command}: {answers} texts of 30 words in {:.1?}, peak memory {}",
        started.elapsed(),
        peak_memory(&child)
    );
    drop(feeder.join());
    ensure!(child.wait()?.success() && answers == texts, "tots {command} failed");
    Ok(())
}
