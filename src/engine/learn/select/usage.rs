//! A vector for each word from the corpus itself: words that the same texts use point the same way.

use multiversion::multiversion;

use crate::engine::learn::prepare::Prepared;
use crate::engine::learn::prepare::terms::TermCorpus;
use crate::engine::numeric::{add_scaled, dot, normalise};

pub const DIMENSIONS: usize = 16;
const MOST_TEXTS: usize = 1500;
const ROUNDS: usize = 2;

type Vector = [f32; DIMENSIONS];

/// The leading singular vectors of the texts' TF-IDF, by subspace iteration. Each word's has length 1, or none.
pub fn vectors(data: &Prepared, corpus: &TermCorpus, importance: &[u8]) -> Vec<Vector> {
    let words = corpus.vocabulary.word_count();
    let weighted = |&text: &usize| {
        let own = corpus.texts[text].values().filter(|&(term, _)| term < words);
        let (terms, mut values): (Vec<u32>, Vec<f32>) =
            own.map(|(term, count)| (term as u32, count * f32::from(importance[term]))).unzip();
        normalise(&mut values);
        terms.into_iter().zip(values).collect::<Vec<_>>()
    };
    let texts: Vec<_> = data.shuffled.iter().take(MOST_TEXTS).map(weighted).collect();
    let mut random = fastrand::Rng::with_seed(0);
    let mut of_texts: Vec<Vector> = texts.iter().map(|_| std::array::from_fn(|_| random.f32() - 0.5)).collect();
    for _ in 0..ROUNDS {
        of_texts = gather(&texts, &scatter(&texts, &of_texts, words));
        orthonormalise(&mut of_texts);
    }
    let mut of_words = scatter(&texts, &of_texts, words);
    of_words.iter_mut().for_each(|vector| normalise(vector));
    of_words
}

#[multiversion(targets = "simd")]
fn scatter(texts: &[Vec<(u32, f32)>], of_texts: &[Vector], words: usize) -> Vec<Vector> {
    let mut of_words = vec![[0.0; DIMENSIONS]; words];
    for (text, vector) in texts.iter().zip(of_texts) {
        for &(word, value) in text {
            add_scaled(&mut of_words[word as usize], value, vector);
        }
    }
    of_words
}

#[multiversion(targets = "simd")]
fn gather(texts: &[Vec<(u32, f32)>], of_words: &[Vector]) -> Vec<Vector> {
    let mut of_texts = vec![[0.0; DIMENSIONS]; texts.len()];
    for (text, vector) in texts.iter().zip(&mut of_texts) {
        for &(word, value) in text {
            add_scaled(vector, value, &of_words[word as usize]);
        }
    }
    of_texts
}

/// Also takes out what all texts share, which is only how common a word is.
fn orthonormalise(rows: &mut [Vector]) {
    let mut done = vec![vec![(rows.len() as f32).sqrt().recip(); rows.len()]];
    for dimension in 0..DIMENSIONS {
        let mut column: Vec<f32> = rows.iter().map(|row| row[dimension]).collect();
        for earlier in &done {
            let along = dot(earlier, &column);
            add_scaled(&mut column, -along, earlier);
        }
        normalise(&mut column);
        rows.iter_mut().zip(&column).for_each(|(row, &value)| row[dimension] = value);
        done.push(column);
    }
}
