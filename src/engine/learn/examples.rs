//! The training texts, measured once.

use std::sync::{Arc, Mutex, PoisonError};

use rustc_hash::FxHashMap;

use super::chunks::Piece;
use super::progress::{Listener, run_stage};
use crate::Result;
use crate::engine::features::{Features, Measured, Measurer, PerWord};
use crate::engine::parallel::Pool;
use crate::engine::text::Unit;

/// A measured text. Its `words` replace the tokens, whose numbers belonged to one thread.
pub(super) struct Example<'a> {
    pub piece: Piece<'a>,
    pub measured: Measured,
    /// Each token's place in [`Examples::spellings`].
    pub words: Vec<u32>,
}

impl Example<'_> {
    pub fn steps(&self) -> usize {
        self.measured.steps.len()
    }

    pub fn words_by_step(&self) -> impl Iterator<Item = &[u32]> {
        self.measured.token_starts.windows(2).map(|span| &self.words[span[0]..span[1]])
    }
}

pub(super) struct Examples<'a> {
    /// Those that have steps.
    pub all: Vec<Example<'a>>,
    /// In an order that depends on the threads, so nothing that is kept may depend on it.
    pub spellings: Vec<Box<str>>,
}

pub(super) fn measure<'a>(
    pieces: &[Piece<'a>],
    features: &Features,
    unit: Unit,
    listener: Listener,
) -> Result<Examples<'a>> {
    measure_columns(pieces, features, &(0..features.count()).collect::<Vec<_>>(), unit, listener)
}

/// Leaves the other columns zero.
pub(super) fn measure_columns<'a>(
    pieces: &[Piece<'a>],
    features: &Features,
    columns: &[usize],
    unit: Unit,
    listener: Listener,
) -> Result<Examples<'a>> {
    let features = Arc::new(features.clone());
    let numbers = Mutex::new(FxHashMap::<Box<str>, u32>::default());
    let number_of = |word: &str| {
        let mut numbers = numbers.lock().unwrap_or_else(PoisonError::into_inner);
        let next = numbers.len() as u32;
        *numbers.entry(word.into()).or_insert(next)
    };
    let workers = Pool::default();
    let new_worker = || (Measurer::new(features.clone()).only(columns), PerWord::default());
    let examples = run_stage("Measuring texts", pieces, listener, |&piece| {
        workers.with(new_worker, |(measurer, known)| {
            let numbering = measurer.numbering();
            let mut measured = measurer
                .measure(piece.text, piece.document.markup, unit)
                .map_err(|error| error.at(&piece.document.id))?;
            if measurer.numbering() != numbering {
                *known = PerWord::default();
            }
            let tokens = std::mem::take(&mut measured.tokens);
            let words = tokens.iter().map(|&id| *known.get(id, || number_of(measurer.interner().text(id)))).collect();
            Ok(Example { piece, measured, words })
        })
    });
    let mut all = examples.into_iter().collect::<Result<Vec<_>>>()?;
    all.retain(|example| example.steps() > 0);
    let numbers = numbers.into_inner().unwrap_or_else(PoisonError::into_inner);
    let mut spellings = vec![Box::default(); numbers.len()];
    numbers.into_iter().for_each(|(word, number)| spellings[number as usize] = word);
    Ok(Examples { all, spellings })
}
