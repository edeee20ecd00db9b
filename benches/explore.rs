//! Seconds that `similar`, `motifs`, `cluster` and `eval` take, from start to exit.
//!
//! `cargo bench --bench explore [-- CORPUS.jsonl [COMMAND…]]` runs them on that corpus, or else on a made-up one.
//! `TOTS_BIN` names another binary to time.

use std::io::BufRead;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

fn main() -> Result<()> {
    let scratch = tempfile::tempdir()?;
    let mut arguments = std::env::args().skip(1).filter(|argument| !argument.starts_with('-'));
    let corpus = arguments.next().map_or_else(|| made_up_corpus(scratch.path()), |path| Ok(path.into()))?;
    let chosen: Vec<String> = arguments.collect();
    let first_row =
        std::io::BufReader::new(std::fs::File::open(&corpus)?).lines().next().context("the corpus is empty")??;
    let query = scratch.path().join("query.txt");
    std::fs::write(&query, serde_json::from_str::<Value>(&first_row)?["text"].as_str().context("no text column")?)?;
    let query = query.to_string_lossy();

    let runs: [(&str, &[&str], usize); 6] = [
        ("similar", &["similar", &query], 5),
        ("motifs", &["motifs"], 3),
        ("arcs", &["arcs"], 3),
        ("cluster", &["cluster"], 3),
        ("conversion", &["eval", "--conversion"], 3),
        ("eval", &["eval"], 1),
    ];
    for (name, arguments, rounds) in runs {
        if chosen.is_empty() || chosen.iter().any(|chosen| chosen == name) {
            let mut seconds = (0..rounds).map(|_| time(arguments, &corpus)).collect::<Result<Vec<_>>>()?;
            seconds.sort_by(f64::total_cmp);
            println!("{name:12}{:7.2} s  (median of {rounds})", seconds[rounds / 2]);
        }
    }
    Ok(())
}

fn time(arguments: &[&str], corpus: &Path) -> Result<f64> {
    let binary = std::env::var_os("TOTS_BIN").unwrap_or_else(|| env!("CARGO_BIN_EXE_tots").into());
    let start = Instant::now();
    let output = Command::new(binary).args(arguments).arg(corpus).stdout(Stdio::null()).output()?;
    ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    Ok(start.elapsed().as_secs_f64())
}

/// 2,000 texts of 50 lines, in two classes that differ in the length of their lines.
fn made_up_corpus(folder: &Path) -> Result<PathBuf> {
    let words: Vec<_> =
        "the a we you never again river window yellow remember carry slowly over and night".split(' ').collect();
    let mut random = fastrand::Rng::with_seed(0);
    let row = |at: usize| {
        let line = |_| {
            (0..random.usize(3..9 + at % 2)).map(|_| words[random.usize(..words.len())]).collect::<Vec<_>>().join(" ")
        };
        format!(
            "{}\n",
            json!({"label": (["short", "long"][at % 2]), "text": (0..50).map(line).collect::<Vec<_>>().join("\n")})
        )
    };
    let path = folder.join("corpus.jsonl");
    std::fs::write(&path, (0..2000).map(row).collect::<String>())?;
    Ok(path)
}
