//! The measurements that depend on a step's neighbours or on the whole text: one pass over measured steps.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Measured;
use super::channel::Builtin as B;
use super::cohesion::Cohesion;
use super::interner::{Interner, PerWord, WordId};
use super::rhyme::Ending;
use super::step::StepFacts;
use crate::engine::text::Unit;

const RHYME_REACH: usize = 4;
const ECHO_REACH: u32 = 8;
/// Steps this far back show what neighbours would share by chance.
const FAR: std::ops::Range<usize> = 5..13;
/// Longer stanzas read alike, so that a text with no blank line does not give its own length away.
pub const LONGEST_STANZA: usize = 24;

#[derive(Default)]
pub(super) struct Flow {
    endings: PerWord<Ending>,
    /// The serial number of the last step that held each word. Numbers run on from text to text.
    /// Beside it is a bit for that step and for each one before it, set where the word was in it.
    seen_in: PerWord<(u64, u32)>,
    serial: u64,
    counts: PerWord<u32>,
    cohesion: Cohesion,
}

impl Flow {
    pub(super) fn measure(&mut self, wanted: &[B], text: &Measured, interner: &Interner, steps: &mut [StepFacts]) {
        let any = |channels: &[B]| B::any_of(channels, wanted);
        measure_places(text, steps);
        if any(&[B::Rhyme1, B::Rhyme2, B::Rhyme3, B::Rhymed, B::RhymeFar]) {
            self.measure_rhymes(interner, steps);
        }
        if any(&[B::Recurrence, B::LastSeen, B::SameLead, B::NewLead, B::SameLink]) {
            measure_repeats(steps);
        }
        let words_of = |step| text.tokens_of(step).iter().copied().filter(|&id| !interner.word(id).is_mark());
        if any(&[B::Overlap, B::Overlap2, B::OverlapFar, B::Echo]) {
            self.measure_overlap(words_of, steps);
        }
        if any(&[B::WordRepeats, B::WordCounts]) {
            self.measure_word_counts(words_of, steps);
        }
        if any(&[B::Cohesion, B::Continuity, B::Stray]) {
            self.cohesion.measure(wanted, text, interner, steps);
        }
    }

    fn measure_rhymes(&mut self, interner: &Interner, steps: &mut [StepFacts]) {
        let ending = |step: &StepFacts| *self.endings.get(step.last_word, || Ending::of(interner.text(step.last_word)));
        let endings: Vec<_> = steps.iter().map(ending).collect();
        for at in 0..steps.len() {
            let distant = &endings[at.saturating_sub(FAR.end - 1)..at.saturating_sub(FAR.start - 1)];
            steps[at].row[B::RhymeFar] = distant.iter().fold(0.0, |sum, other| sum + endings[at].rhyme_with(other))
                / distant.len().max(1) as f32;
            for back in 1..=RHYME_REACH.min(at) {
                let rhyme = endings[at].rhyme_with(&endings[at - back]);
                if let Some(&channel) = [B::Rhyme1, B::Rhyme2, B::Rhyme3].get(back - 1) {
                    steps[at].row[channel] = rhyme;
                }
                for partner in [at, at - back] {
                    steps[partner].row[B::Rhymed] = steps[partner].row[B::Rhymed].max(rhyme);
                }
            }
        }
    }

    fn measure_overlap<I: Iterator<Item = WordId>>(&mut self, words_of: impl Fn(usize) -> I, steps: &mut [StepFacts]) {
        self.serial += u64::from(u32::BITS);
        let far_steps = (1_u32 << FAR.end) - (1 << FAR.start);
        for (at, step) in steps.iter_mut().enumerate() {
            self.serial += 1;
            let mut counts = [0; 4];
            for id in words_of(at) {
                let (serial, steps) = self.seen_in.get(id, || (0, 0));
                let held = *steps << (self.serial - *serial).min(u64::from(u32::BITS - 1));
                (*serial, *steps) = (self.serial, held | 1);
                let recent = held & ((2 << ECHO_REACH) - 2) != 0;
                let found = [held >> 1 & 1, held >> 2 & 1, u32::from(recent), (held & far_steps).count_ones()];
                counts = std::array::from_fn(|kind| counts[kind] + found[kind]);
            }
            let words = step.row[B::Words].max(1.0);
            for (channel, count) in [B::Overlap, B::Overlap2, B::Echo, B::OverlapFar].into_iter().zip(counts) {
                step.row[channel] = count as f32 / words;
            }
            step.row[B::OverlapFar] /= at.saturating_sub(FAR.start - 1).clamp(1, FAR.len()) as f32;
        }
    }

    fn measure_word_counts<I: Iterator<Item = WordId>>(
        &mut self,
        words_of: impl Fn(usize) -> I,
        steps: &mut [StepFacts],
    ) {
        let all_words = || (0..steps.len()).flat_map(&words_of);
        all_words().for_each(|id| *self.counts.get(id, || 0) = 0);
        all_words().for_each(|id| *self.counts.get(id, || 0) += 1);
        let length = all_words().count();
        for (at, step) in steps.iter_mut().enumerate() {
            let uses: u64 = words_of(at).map(|id| u64::from(*self.counts.get(id, || 0))).sum();
            step.row[B::WordCounts] = uses as f32 / step.row[B::Words].max(1.0);
            step.row[B::WordRepeats] = step.row[B::WordCounts] / length.max(1) as f32;
        }
    }
}

/// The steps whose stanza is whole. A text that breaks off in mid-sentence may have lost lines from its last one.
pub(super) fn steps_in_whole_stanzas(text: &Measured, steps: &[StepFacts]) -> usize {
    match text.steps.last().zip(steps.last()) {
        Some((last, facts)) if facts.row[B::EndStop] < 1.0 => {
            text.steps.partition_point(|step| step.block < last.block)
        }
        _ => steps.len(),
    }
}

/// Poems of one form have the same period alone and joined, so it does not measure length.
fn period(text: &Measured) -> usize {
    let mut stanzas: Vec<usize> = text.steps.chunk_by(|a, b| a.block == b.block).map(<[_]>::len).collect();
    // A line by itself among stanzas is a title, a number or a signature.
    if stanzas.iter().any(|&lines| lines > 1) {
        stanzas.retain(|&lines| lines > 1);
    }
    let is_period = |&lines: &usize| {
        let left = stanzas
            .iter()
            .try_fold(0, |filled, &stanza| (filled + stanza <= lines).then_some((filled + stanza) % lines));
        left == Some(0)
    };
    (1..LONGEST_STANZA).find(is_period).unwrap_or(LONGEST_STANZA)
}

fn measure_places(text: &Measured, steps: &mut [StepFacts]) {
    let last = steps.len().saturating_sub(1).max(1) as f32;
    let (mut at, period) = (0_usize, if text.unit == Unit::Line { period(text) } else { 0 });
    for block in text.steps.chunk_by(|a, b| a.block == b.block) {
        let stanza = if text.unit == Unit::Line { block.len().min(LONGEST_STANZA) } else { 0 };
        let mut in_quotation = false;
        for place in 0..block.len() {
            let previous =
                at.checked_sub(1).map(|previous| (steps[previous].first_word, steps[previous].row[B::Syllables]));
            let step = &mut steps[at];
            step.row[B::OpensBlock] = f32::from(place == 0);
            step.row[B::Stanza] = stanza as f32;
            step.row[B::Period] = period as f32;
            step.row[B::Position] = at as f32 / last;
            if let Some((first_word, syllables)) = previous {
                step.row[B::SameStart] = f32::from(first_word == step.first_word);
                step.row[B::LengthChange] = (step.row[B::Syllables] - syllables).abs();
            }
            match step.leaves_quote_open {
                Some(open) => in_quotation = open,
                None => step.row[B::Quoted] = f32::from(in_quotation),
            }
            at += 1;
        }
    }
}

fn measure_repeats(steps: &mut [StepFacts]) {
    // For each distinct step: its number of copies, and where it last stood.
    let mut copies = FxHashMap::with_capacity_and_hasher(steps.len(), Default::default());
    let mut pairs = FxHashSet::with_capacity_and_hasher(steps.len(), Default::default());
    let mut links = FxHashSet::with_capacity_and_hasher(steps.len(), Default::default());
    let (mut previous, mut previous_word) = (0, None);
    for (at, step) in steps.iter_mut().enumerate() {
        let (count, last) = copies.entry(step.fingerprint).or_insert((0_u32, at));
        let same_lead = !pairs.insert((previous, step.fingerprint));
        step.row[B::LastSeen] = (at - *last) as f32;
        step.row[B::SameLink] = f32::from(!links.insert((previous_word.replace(step.last_word), step.first_word)));
        step.row[B::SameLead] = f32::from(same_lead);
        step.row[B::NewLead] = f32::from(*count > 0 && !same_lead);
        (*count, *last, previous) = (*count + 1, at, step.fingerprint);
    }
    let total = steps.len() as f32;
    steps.iter_mut().for_each(|step| step.row[B::Recurrence] = copies[&step.fingerprint].0 as f32 / total);
}
