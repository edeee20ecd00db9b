//! Trains `models/tagger.bin`: `cargo run --release --example train_tagger -- MASC models/tagger.bin [TEST.conllu]`.
//!
//! MASC is the folder `corpora/masc_tagged` of NLTK's data. The treebank is only scored, never learned from.

mod corpus;
#[path = "../../src/engine/features/tagger/perceptron.rs"]
mod perceptron;
#[allow(dead_code, reason = "only the cutting of words is needed here")]
#[path = "../../src/engine/text/scripts.rs"]
mod scripts;
#[allow(dead_code, reason = "only the cutting of words is needed here")]
#[path = "../../src/engine/text/tokens.rs"]
mod tokens;

use std::collections::HashMap;
use std::error::Error;
use std::path::PathBuf;

use corpus::Sentence;
use perceptron::{Feature, ROWS, Row, Scores, TAGS, Tag};

const PASSES: usize = 8;
/// Each feature is hidden once in so many times, so that the others learn to tag unknown words.
const DROPOUT: u8 = 4;
/// The right tag must win by this much.
const MARGIN: i32 = 12;

#[derive(Default)]
struct Weights {
    now: Scores,
    /// Each change times when it was made, from which the average follows.
    timed: [i64; TAGS.len()],
    uses: u32,
}

type Averages = HashMap<Feature, ([f32; TAGS.len()], u32)>;

fn main() -> Result<(), Box<dyn Error>> {
    let mut paths = std::env::args_os().skip(1).map(PathBuf::from);
    let (masc, output) = paths.next().zip(paths.next()).ok_or("give MASC's folder, and the file to write")?;
    let files = corpus::read_masc(&masc)?;
    let part = |held_out: bool| -> Vec<&Sentence> {
        files.iter().enumerate().filter(|(at, _)| (at % 10 == 0) == held_out).flat_map(|(_, file)| file).collect()
    };
    println!("{:.4} right on a tenth of MASC's files, held out", accuracy(&train(part(false)), part(true)));
    let interjections = corpus::interjections();
    let table = train(files.iter().flatten().chain(&interjections).collect());
    if let Some(path) = paths.next() {
        println!("{:.4} right on {}", accuracy(&table, corpus::read_conllu(&path)?.iter().collect()), path.display());
    }
    Ok(std::fs::write(output, table.as_flattened())?)
}

/// Learns with every feature, and then again with only those that won a row.
fn train(mut sentences: Vec<&Sentence>) -> Vec<Row> {
    let owners = owners(&learn(&mut sentences, |_| true));
    let averages = learn(&mut sentences, |feature| owners[perceptron::place(feature)] == Some(feature));
    let largest = averages.values().flat_map(|(weights, _)| weights).fold(0.0, |most, weight| weight.abs().max(most));
    let mut table = vec![Row::default(); ROWS];
    for (&feature, (weights, _)) in &averages {
        let row = &mut table[perceptron::place(feature)];
        row[..2].copy_from_slice(&perceptron::mark(feature));
        row[2..].copy_from_slice(&weights.map(|weight| ((weight / largest * 127.0).round() as i8).cast_unsigned()));
    }
    table
}

/// Each row goes to the strongest of the features that may have it.
fn owners(averages: &Averages) -> Vec<Option<Feature>> {
    let strength = |(weights, uses): &([f32; TAGS.len()], u32)| {
        weights.iter().map(|weight| weight * weight).sum::<f32>() * (*uses as f32).sqrt()
    };
    let mut features: Vec<(f32, Feature)> =
        averages.iter().map(|(&feature, found)| (strength(found), feature)).collect();
    features.sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
    let mut owners = vec![None; ROWS];
    for (_, feature) in features {
        owners[perceptron::place(feature)] = Some(feature);
    }
    owners
}

fn learn(sentences: &mut [&Sentence], is_allowed: impl Fn(Feature) -> bool) -> Averages {
    let mut random = fastrand::Rng::with_seed(1);
    let mut all = HashMap::<Feature, Weights>::new();
    let mut time = 0;
    for _ in 0..PASSES {
        random.shuffle(sentences);
        for sentence in sentences.iter() {
            let mut tags = Vec::new();
            for (at, &right) in sentence.tags.iter().enumerate() {
                let mut features = perceptron::features(&sentence.pieces, at, &tags).to_vec();
                features.retain(|&feature| random.u8(..DROPOUT) > 0 && is_allowed(feature));
                time += 1;
                tags.push(learn_piece(&mut all, &features, right, time));
            }
        }
    }
    let average = |weights: Weights| {
        let average = |tag: usize| weights.now[tag] as f32 - weights.timed[tag] as f32 / time as f32;
        (std::array::from_fn(average), weights.uses)
    };
    all.into_iter().map(|(feature, weights)| (feature, average(weights))).collect()
}

/// Gives the tag that the weights chose, so that the next piece learns from a history like the one it will meet.
fn learn_piece(all: &mut HashMap<Feature, Weights>, features: &[Feature], right: Option<Tag>, time: i64) -> Tag {
    let mut scores = Scores::default();
    for feature in features {
        if let Some(weights) = all.get_mut(feature) {
            weights.uses += 1;
            scores = std::array::from_fn(|tag| scores[tag] + weights.now[tag]);
        }
    }
    let chosen = perceptron::best(&scores);
    let Some(right) = right else { return chosen };
    scores[right as usize] -= MARGIN;
    let rival = perceptron::best(&scores);
    if rival != right {
        for &feature in features {
            let weights = all.entry(feature).or_default();
            for (tag, change) in [(right, 1), (rival, -1)] {
                weights.now[tag as usize] += change;
                weights.timed[tag as usize] += i64::from(change) * time;
            }
        }
    }
    chosen
}

/// Over verb, noun, adjective, adverb, interjection and other.
fn accuracy(table: &[Row], sentences: Vec<&Sentence>) -> f64 {
    let class = |tag| match tag {
        Tag::Verb | Tag::Participle | Tag::Modal => Tag::Verb,
        Tag::Noun | Tag::Adjective | Tag::Adverb | Tag::Interjection => tag,
        _ => Tag::Other,
    };
    let (mut right, mut all, mut tags) = (0, 0, Vec::new());
    for sentence in sentences {
        perceptron::tag(table, &sentence.pieces, &mut tags);
        for (&found, wanted) in tags.iter().zip(&sentence.tags) {
            all += u32::from(wanted.is_some());
            right += u32::from(wanted.map(class) == Some(class(found)));
        }
    }
    f64::from(right) / f64::from(all)
}
