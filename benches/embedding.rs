//! Lines embedded per second on each runtime in this build.
//!
//! `cargo bench --bench embedding [--features libtorch] [-- FILE]` embeds the lines of FILE, or else made-up ones.

use std::collections::BTreeSet;
use std::time::Instant;

use tots::embedding::{Download, Embedder, Runtime};

const RUNTIMES: &[Runtime] = &[
    Runtime::Rten,
    #[cfg(feature = "libtorch")]
    Runtime::Libtorch,
];
/// Lines in one call: a corpus at once, a text at a time, and an edited line.
const CALL_SIZES: [usize; 3] = [2000, 50, 1];
const CALLS: usize = 20;
const ROUNDS: usize = 3;

fn main() -> anyhow::Result<()> {
    let text = match std::env::args().skip(1).find(|argument| !argument.starts_with('-')) {
        Some(path) => std::fs::read_to_string(path)?,
        None => made_up_lines(),
    };
    // A repeated line would measure the cache.
    let mut seen = BTreeSet::new();
    let lines: Vec<&str> = text.lines().filter(|&line| seen.insert(line)).take(CALL_SIZES[0]).collect();

    for call_size in CALL_SIZES {
        let lines = &lines[..lines.len().min(CALLS * call_size)];
        let mut best = [0.0_f64; RUNTIMES.len()];
        // Taking turns exposes both runtimes to the same background load.
        for _ in 0..ROUNDS {
            for (&runtime, best) in RUNTIMES.iter().zip(&mut best) {
                *best = best.max(lines_per_second(runtime, lines, call_size)?);
            }
        }
        print!("{call_size:>4} lines a call:");
        RUNTIMES.iter().zip(best).for_each(|(runtime, rate)| print!("  {runtime:?} {rate:.0} lines/s"));
        match *best.as_slice() {
            [rten, libtorch] => println!("  ratio {:.2}", rten / libtorch),
            _ => println!(),
        }
    }
    Ok(())
}

fn lines_per_second(runtime: Runtime, lines: &[&str], call_size: usize) -> anyhow::Result<f64> {
    let embedder = Embedder::open_on(runtime, Download::Allowed(&|_| {}))?;
    embedder.embed(&["This line warms the runtime up."])?;
    let start = Instant::now();
    for call in lines.chunks(call_size) {
        embedder.embed(call)?;
    }
    Ok(lines.len() as f64 / start.elapsed().as_secs_f64())
}

fn made_up_lines() -> String {
    let words: Vec<_> =
        "the a river night we walked never home slowly under bright cold and of remember".split(' ').collect();
    let mut random = fastrand::Rng::with_seed(0);
    let line = |_| (0..random.usize(4..=24)).map(|_| words[random.usize(..words.len())]).collect::<Vec<_>>().join(" ");
    (0..CALL_SIZES[0]).map(line).collect::<Vec<_>>().join("\n")
}
