//! Measures a step once, however often a text repeats it. More than a quarter of a song's lines are repeats.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::interner::{Interner, WordId};
use super::step::{StepFacts, StepMeasurer};
use crate::engine::text::{Prose, Step};

/// Repeats are sought among so many steps, which hold nearly any song.
pub(super) const SONG_STEPS: usize = 128;
/// Two steps that fall to one slot may hide a repeat, which is then measured again.
const SLOTS: usize = 4 * SONG_STEPS;

#[derive(Default)]
pub(super) struct Refrains {
    distinct: Vec<Step>,
    /// For each step, its place among those.
    places: Vec<usize>,
    /// Where the tokens of each distinct step start, and where the last one's end.
    starts: Vec<usize>,
    facts: Vec<StepFacts>,
    tokens: Vec<WordId>,
}

impl Refrains {
    /// Gives what [`StepMeasurer::measure`] does, for up to [`SONG_STEPS`].
    pub fn measure(
        &mut self,
        prose: &Prose,
        steps: &[Step],
        measurer: &mut StepMeasurer,
        interner: &mut Interner,
    ) -> (&[StepFacts], &[WordId]) {
        self.find_distinct(prose, steps);
        let (facts, tokens) = measurer.measure(prose, &self.distinct, interner);
        self.starts.resize(facts.len() + 1, 0);
        (0..facts.len()).for_each(|place| self.starts[place + 1] = self.starts[place] + facts[place].tokens);
        self.facts.clear();
        self.tokens.clear();
        for run in self.places.chunk_by(|place, next| place + 1 == *next) {
            let (first, end) = (run[0], run[0] + run.len());
            self.facts.extend_from_slice(&facts[first..end]);
            self.tokens.extend_from_slice(&tokens[self.starts[first]..self.starts[end]]);
        }
        (&self.facts, &self.tokens)
    }

    fn find_distinct(&mut self, prose: &Prose, steps: &[Step]) {
        self.distinct.clear();
        self.places.clear();
        let mut slots = [u8::MAX; SLOTS];
        for step in steps {
            let text = prose.masked_text_of(step);
            let slot = &mut slots[FxBuildHasher.hash_one(text) as usize % SLOTS];
            if self.distinct.get(usize::from(*slot)).is_none_or(|earlier| prose.masked_text_of(earlier) != text) {
                *slot = self.distinct.len() as u8;
                self.distinct.push(*step);
            }
            self.places.push(usize::from(*slot));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::features::Builtin;
    use crate::engine::features::columns::Wanted;
    use crate::{Markup, Unit};

    #[test]
    fn a_repeat_gets_what_measuring_it_would_give() {
        let (wanted, mut random) = (Wanted::new(Builtin::ALL, 0..Builtin::COUNT), fastrand::Rng::with_seed(1));
        let (mut measurer, mut interner) = (StepMeasurer::new(&wanted), Interner::new(&[], &wanted));
        let mut refrains = Refrains::default();
        for kinds in [1, 5, 40, 500] {
            let mut line = || format!("{} \"love\", not {}!\n", ["Oh", "oh"][random.usize(..2)], random.usize(..kinds));
            let song: String = (0..SONG_STEPS).map(|_| line()).collect();
            let prose = Prose::new(&song, Markup::Plain);
            let steps: Vec<_> = prose.steps(Unit::Line).collect();
            let plainly = format!("{:?}", measurer.measure(&prose, &steps, &mut interner));
            assert_eq!(format!("{:?}", refrains.measure(&prose, &steps, &mut measurer, &mut interner)), plainly);
            assert!(kinds > 1 || refrains.distinct.len() == 2);
        }
    }
}
