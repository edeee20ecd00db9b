//! Times the command line on a corpus: `cargo bench --bench engine -- CORPUS`, a table or a folder of classes.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Arc;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use tots::corpus::{ReadOptions, entries};
use tots::features::{Features, Measurer};
use tots::{Corpus, Model, Unit};

/// That of the program.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Each job is timed this often, and the least time counts.
const RUNS: usize = 5;
/// Texts are repeated up to this many words, so that start-up does not decide a rate.
const BULK_WORDS: usize = 1_000_000;
const PAGE_WORDS: usize = 500;

fn least_seconds(job: impl Fn() -> Result<()>) -> Result<f64> {
    (0..RUNS).try_fold(f64::INFINITY, |least, _| {
        let start = Instant::now();
        job()?;
        Ok(least.min(start.elapsed().as_secs_f64()))
    })
}

fn seconds(folder: &Path, arguments: &[&str]) -> Result<f64> {
    let tots = std::env::var_os("TOTS_BIN").map_or(env!("CARGO_BIN_EXE_tots").into(), PathBuf::from);
    least_seconds(|| {
        let output = Command::new(&tots).current_dir(folder).args(arguments).stdout(Stdio::null()).output()?;
        ensure!(output.status.success(), "tots {arguments:?}: {}", String::from_utf8_lossy(&output.stderr));
        Ok(())
    })
}

/// What any model needs: the texts read, cut into steps and tokens, and each token numbered.
fn read_and_tokenise(table: PathBuf, unit: Unit) -> Result<()> {
    let (options, mut measurer) = (ReadOptions::default(), Measurer::new(Arc::new(Features::default())));
    for entry in entries(&[table], &options) {
        let document = entry?.load(&options)?;
        std::hint::black_box(measurer.measure(&document.text, document.markup, unit)?);
    }
    Ok(())
}

fn main() -> Result<()> {
    let Some(path) = std::env::args().skip(1).find(|argument| !argument.starts_with('-')) else {
        println!("engine: name a corpus to time, as in `cargo bench --bench engine -- CORPUS`");
        return Ok(());
    };
    let path = std::path::absolute(path)?;
    let corpus = Corpus::read(&path, &ReadOptions::default())?;
    let texts: Vec<&str> = corpus.documents().iter().map(|document| document.text.as_str()).collect();
    let words: usize = texts.iter().map(|text| text.split_whitespace().count()).sum();
    let copies = BULK_WORDS.div_ceil(words);

    let scratch = tempfile::tempdir()?;
    let folder = scratch.path();
    let rows: String = texts.iter().map(|text| format!("{}\n", serde_json::json!({"text": text}))).collect();
    std::fs::write(folder.join("bulk.jsonl"), rows.repeat(copies))?;
    let book = texts.join("\n\n");
    std::fs::write(folder.join("page.txt"), book.split_inclusive(' ').take(PAGE_WORDS).collect::<String>())?;
    let tenth: String = book.split_inclusive(' ').take(words.min(BULK_WORDS) / 10).collect();
    std::fs::write(folder.join("long.txt"), &tenth)?;
    std::fs::write(folder.join("longer.txt"), [tenth.as_str(); 10].join("\n\n"))?;

    let train =
        seconds(folder, &["train", path.to_str().context("the corpus's path is not UTF-8")?, "-o", "model.tots"])?;
    println!("train on {} texts, {words} words: {train:.2} s", texts.len());
    let time = |line: &str| seconds(folder, &line.split(' ').collect::<Vec<_>>());
    for line in ["classify page.txt", "classify page.txt -m model.tots", "explain page.txt -m model.tots"] {
        println!("{line}: {:.1} ms", 1e3 * time(line)?);
    }
    let (millions, unit) = ((words * copies) as f64 / 1e6, Model::open(folder.join("model.tots"))?.unit());
    let floor = least_seconds(|| read_and_tokenise(folder.join("bulk.jsonl"), unit))?;
    println!("only reading and tokenising, on one thread: {:.2} M words/s", millions / floor);
    let bulk = ["classify --threads 1", "classify", "classify --format jsonl", "explain", "explain --format jsonl"];
    for command in bulk.into_iter().chain(["series --format csv", "series --format jsonl"]) {
        println!("{command}: {:.2} M words/s", millions / time(&format!("{command} bulk.jsonl -m model.tots"))?);
    }
    for command in ["classify", "explain", "series"] {
        let [long, longer] = ["long.txt", "longer.txt"].map(|file| time(&format!("{command} {file} -m model.tots")));
        let (long, longer) = (long?, longer?);
        println!(
            "{command} of one text, and of ten times its length: {long:.3} s, {longer:.3} s ({:.1}×)",
            longer / long
        );
    }
    Ok(())
}
