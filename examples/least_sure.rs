//! Simulates the viewer's queue of unlabelled texts, least sure first, against labelling at random.
//!
//! `cargo run --release --example least_sure -- TABLE.jsonl` needs `text`, `label`, `group` and a `fold` from 0 to 4 in
//! each row. Each fold in turn is the test set, and a sample of the others is the pool that gets labelled.

use std::error::Error;
use std::sync::Arc;

use serde::Deserialize;
use tots::analysis::{Detail, Verdict};
use tots::{Analyzer, Corpus, Document, Markup, Model, learn};

const FOLDS: u64 = 5;
const POOL: usize = 600;
/// The model is trained again after so many labels, this many times.
const BATCH: usize = 30;
const ROUNDS: usize = 8;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

#[derive(Deserialize)]
struct Row {
    text: String,
    label: String,
    group: String,
    fold: u64,
}

fn main() -> Result<()> {
    let table = std::fs::read_to_string(std::env::args().nth(1).ok_or("name a table")?)?;
    let rows: Vec<Row> = table.lines().map(serde_json::from_str).collect::<serde_json::Result<_>>()?;
    let mut means = [[0.0; 2]; ROUNDS];
    for fold in 0..FOLDS {
        let (test, mut pool): (Vec<&Row>, Vec<&Row>) = rows.iter().partition(|row| row.fold == fold);
        fastrand::Rng::with_seed(fold).shuffle(&mut pool);
        pool.truncate(POOL);
        for (column, is_queued) in [false, true].into_iter().enumerate() {
            let accuracies = accuracies(pool.clone(), &test, is_queued)?;
            eprintln!("fold {fold}, {}: {accuracies:.3?}", ["at random", "least sure"][column]);
            means.iter_mut().zip(accuracies).for_each(|(means, accuracy)| means[column] += accuracy / FOLDS as f32);
        }
    }
    println!("labels  at random  least sure");
    for (round, [random, queued]) in (1..).zip(means) {
        println!("{:6}  {random:9.3}  {queued:10.3}", round * BATCH);
    }
    Ok(())
}

/// After each batch. The first batch is at random either way.
fn accuracies(mut pool: Vec<&Row>, test: &[&Row], is_queued: bool) -> Result<Vec<f32>> {
    let mut accuracies = Vec::new();
    for labelled in (1..=ROUNDS).map(|round| round * BATCH) {
        let model = Arc::new(train(pool.get(..labelled).ok_or("the table is too small")?)?);
        let mut analyzer = Analyzer::with_detail(model.clone(), Detail::Verdict);
        let mut verdict =
            |row: &Row| -> Option<Verdict> { analyzer.analyse(&row.text, Markup::Plain).ok()?.verdict.ok() };
        let right = test.iter().filter(|row| verdict(row).is_some_and(|it| model.classes()[it.class] == row.label));
        accuracies.push(right.count() as f32 / test.len() as f32);
        if is_queued {
            // Positive floats are in the order of their bits.
            pool[labelled..].sort_by_cached_key(|row| verdict(row).map_or(1.0, |it| it.confidence).to_bits());
        }
    }
    Ok(accuracies)
}

/// A class cannot be learned from one text, so it waits for its second.
fn train(rows: &[&Row]) -> Result<Model> {
    let has_kin = |row: &&&Row| rows.iter().filter(|other| other.label == row.label).count() > 1;
    let document =
        |row: &&Row| Document { group: Some(row.group.clone()), ..Document::new("", &row.text).labelled(&row.label) };
    let corpus = Corpus::new(rows.iter().filter(has_kin).map(document).collect())?;
    Ok(learn::train(&corpus, &learn::Options::default(), &|_| {})?.model)
}
