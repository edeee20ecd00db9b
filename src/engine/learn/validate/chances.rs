//! Each class's chance for each training text, by a scorecard that was fitted without its fold.

use crate::engine::learn::propose::Sample;
use crate::engine::numeric::{mean, softmax};

/// `log_odds` are those of the sample's texts, or none. A document that was cut up gets the mean of its chunks'.
pub fn by_document(sample: &Sample, log_odds: &[Vec<f32>], documents: usize) -> Vec<Option<Vec<f32>>> {
    let mut chunks = vec![Vec::new(); documents];
    for (row, log_odds) in log_odds.iter().enumerate() {
        chunks[sample.example(row).piece.source].push(log_odds);
    }
    let chances = |chunks: Vec<&Vec<f32>>| {
        let of_class = |class| mean(&chunks.iter().map(|log_odds| log_odds[class]).collect::<Vec<_>>());
        let mut chances: Vec<f32> = (0..chunks.first()?.len()).map(of_class).collect();
        softmax(&mut chances);
        Some(chances)
    };
    chunks.into_iter().map(chances).collect()
}
