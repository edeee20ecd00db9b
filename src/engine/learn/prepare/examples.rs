//! The training texts, measured once.

use std::ops::Range;
use std::sync::{Arc, Mutex, PoisonError};

use rustc_hash::FxHashMap;

use super::chunks::Piece;
use super::private;
use crate::Result;
use crate::engine::features::vocabulary::Terms;
use crate::engine::features::{Features, Measured, Measurer, PerWord};
use crate::engine::learn::progress::{Listener, run_stage};
use crate::engine::model::Source;
use crate::engine::parallel::Pool;
use crate::engine::text::{Prose, Unit};

/// A measured text. Its `words` replace the tokens, whose numbers belonged to one thread.
pub struct Example<'a> {
    pub piece: Piece<'a>,
    pub measured: Measured,
    /// Each token's place in [`Examples::spellings`].
    pub words: Vec<u32>,
    /// The tokens that no model may hold.
    pub private: Vec<usize>,
    /// Each token's terms, once there is a vocabulary.
    pub terms: Vec<Terms>,
}

impl Example<'_> {
    pub fn steps(&self) -> usize {
        self.measured.steps.len()
    }

    /// Where some of its steps lie, as a model may record it.
    pub fn source(&self, steps: Range<usize>) -> Source {
        let (own, before) = (&self.measured.steps[steps], self.piece.lines_before);
        Source {
            id: private::public_name(&self.piece.document.id, self.piece.source + 1),
            first_line: before + own[0].line,
            last_line: before + own[own.len() - 1].last_line,
        }
    }

    pub fn terms_by_step(&self) -> impl Iterator<Item = &[Terms]> {
        self.measured.token_starts.windows(2).map(|span| self.terms.get(span[0]..span[1]).unwrap_or_default())
    }

    pub fn words_by_step(&self) -> impl Iterator<Item = &[u32]> {
        self.measured.token_starts.windows(2).map(|span| &self.words[span[0]..span[1]])
    }
}

pub struct Examples<'a> {
    /// Those that have steps.
    pub all: Vec<Example<'a>>,
    /// In an order that depends on the threads, so nothing that is kept may depend on it.
    pub spellings: Vec<Box<str>>,
}

pub fn measure<'a>(pieces: &[Piece<'a>], features: &Features, unit: Unit, listener: Listener) -> Result<Examples<'a>> {
    measure_columns(pieces, features, &(0..features.count()).collect::<Vec<_>>(), unit, listener)
}

/// Leaves the other columns zero.
pub fn measure_columns<'a>(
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
            let private = private::tokens_in(&Prose::new(piece.text, piece.document.markup), &measured);
            Ok(Example { piece, measured, words, private, terms: Vec::new() })
        })
    });
    let mut all = examples.into_iter().collect::<Result<Vec<_>>>()?;
    all.retain(|example| example.steps() > 0);
    let numbers = numbers.into_inner().unwrap_or_else(PoisonError::into_inner);
    let mut spellings = vec![Box::default(); numbers.len()];
    numbers.into_iter().for_each(|(word, number)| spellings[number as usize] = word);
    Ok(Examples { all, spellings })
}
