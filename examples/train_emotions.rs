//! Trains `models/emotions.bin`: `cargo run --release --example train_emotions -- TABLE models/emotions.bin`.

use std::path::PathBuf;

use anyhow::Context;
use tots::corpus::ReadOptions;
use tots::{Corpus, learn};

fn main() -> anyhow::Result<()> {
    let mut paths = std::env::args_os().skip(1).map(PathBuf::from);
    let (table, output) =
        paths.next().zip(paths.next()).context("give a table of labelled texts, and the file to write")?;
    let corpus = Corpus::read(&table, &ReadOptions::default())?;
    Ok(std::fs::write(output, learn::emotions::train(&corpus)?)?)
}
