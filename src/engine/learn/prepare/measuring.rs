//! Measures texts on all cores, and gives their words one numbering.

use std::sync::{Arc, Mutex};

use rustc_hash::FxHashMap;

use super::chunks::Piece;
use super::examples::{Example, Examples};
use super::private;
use crate::Result;
use crate::engine::features::{Builtin, EveryWord, Features, Language, Measured, Measurer};
use crate::engine::learn::progress::{Listener, run_stage};
use crate::engine::parallel::{Pool, lock};
use crate::engine::series::Series;
use crate::engine::text::{Markup, Prose, Unit};

/// A measured text, its words and its private tokens.
type Reading = (Measured, Vec<u32>, Vec<u32>);
/// A text, and whether it is of the sample.
type Key = (Box<str>, Markup, bool);
/// What may differ between two corpora that are trained on with the same options.
type Setting = (Vec<Builtin>, Option<Language>, Vec<usize>, Unit);

#[derive(Default)]
pub struct Measuring {
    numbers: Mutex<FxHashMap<Box<str>, u32>>,
    remembered: Option<Mutex<FxHashMap<Key, Reading>>>,
    setting: Option<Setting>,
}

pub fn measure<'a>(pieces: &[Piece<'a>], features: &Features, unit: Unit, listener: Listener) -> Result<Examples<'a>> {
    Measuring::default().columns(pieces, features, &Vec::from_iter(0..features.count()), unit, listener)
}

impl Measuring {
    /// For training on overlapping corpora with the same options: it measures each text only once.
    pub fn remembering() -> Self {
        Self { remembered: Some(Mutex::default()), ..Self::default() }
    }

    /// Leaves the other columns zero. A text outside the sample keeps no steps.
    pub fn columns<'a>(
        &mut self,
        pieces: &[Piece<'a>],
        features: &Features,
        columns: &[usize],
        unit: Unit,
        listener: Listener,
    ) -> Result<Examples<'a>> {
        let setting = Some((features.builtin.clone(), features.language.clone(), columns.to_vec(), unit));
        if self.setting != setting {
            self.remembered.iter().for_each(|remembered| lock(remembered).clear());
            self.setting = setting;
        }
        let (features, of_sample, of_others) = (Arc::new(features.clone()), Pool::default(), Pool::default());
        let examples = run_stage("Measuring texts", pieces, listener, |&piece| {
            let (workers, columns) = if piece.is_sampled { (&of_sample, columns) } else { (&of_others, &[][..]) };
            let new_worker = || (Measurer::new(features.clone()).only(columns), EveryWord::default());
            let read =
                || workers.with(new_worker, |(measurer, known)| self.read(piece, &features, unit, measurer, known));
            let (measured, words, private) = self.recall(piece, read)?;
            Ok(Example { piece, measured, words, private, terms: Vec::new() })
        });
        let mut all = examples.into_iter().collect::<Result<Vec<_>>>()?;
        all.retain(|example| example.measured.stats.steps > 0);
        let numbers = lock(&self.numbers);
        let mut spellings = vec![Box::default(); numbers.len()];
        numbers.iter().for_each(|(word, &number)| spellings[number as usize] = word.clone());
        Ok(Examples { all, spellings })
    }

    fn recall(&self, piece: Piece, read: impl FnOnce() -> Result<Reading>) -> Result<Reading> {
        let Some(remembered) = &self.remembered else { return read() };
        let key = (piece.text.into(), piece.document.markup, piece.is_sampled);
        if let Some(reading) = lock(remembered).get(&key) {
            return Ok(reading.clone());
        }
        let reading = read()?;
        lock(remembered).insert(key, reading.clone());
        Ok(reading)
    }

    /// `known` has the shared number of each word that `measurer` has met.
    fn read(
        &self,
        piece: Piece,
        features: &Features,
        unit: Unit,
        measurer: &mut Measurer,
        known: &mut EveryWord<u32>,
    ) -> Result<Reading> {
        let (numbering, rest) = (measurer.numbering(), features.ignored.cut_from(piece.text));
        let prose = Prose::new(&rest.text, piece.document.markup);
        let mut measured = measurer.measure_prose(&prose, unit, true).map_err(|error| error.at(&piece.document.id))?;
        if measurer.numbering() != numbering {
            *known = EveryWord::default();
        }
        let (interner, mut held) = (measurer.interner(), None);
        let known = known.all(interner, |id| {
            let numbers = held.get_or_insert_with(|| lock(&self.numbers));
            let next = numbers.len() as u32;
            *numbers.entry(interner.text(id).into()).or_insert(next)
        });
        drop(held);
        let words = std::mem::take(&mut measured.tokens).iter().map(|id| known[id.index()]).collect();
        let mut private = private::tokens_in(&prose, &measured);
        private.shrink_to_fit();
        rest.restore(&mut measured.steps);
        if piece.is_sampled {
            measured.steps.shrink_to_fit();
            measured.series = measured.series.shrunk();
        } else {
            (measured.steps, measured.step_words) = (Vec::new(), Vec::new());
            measured.series = Series::zeros(0, features.count());
        }
        Ok((measured, words, private))
    }
}
