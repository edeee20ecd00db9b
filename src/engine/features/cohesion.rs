//! How closely a step follows on from those before it.
//!
//! Each value is set against what the same steps would give in any order, so it averages 0 in a shuffled text of any
//! length and on any subject.

use std::hint::select_unpredictable;
use std::ops::Range;

use multiversion::multiversion;
use prefetch_index::prefetch_index;

use super::builtin::Builtin as B;
use super::columns::Columns;
use super::interner::{EveryWord, Interner};
use super::meaning::{DIMENSIONS, Meaning};
use super::spellings::Spellings;
use super::word::Word;
use super::{Measured, dictionary};
use crate::engine::numeric::{add_scaled, mean, normalise, sum};

/// A text is measured in parts of this many steps, or up to twice as many, so that a book's chapters are not set
/// against one another.
const PART: usize = 32;
/// What a likeness counts for with the step before, the one before that, and so on.
const NEARNESS: [f32; 7] = [1.0, 0.65, 0.45, 0.35, 0.25, 0.18, 0.1];
/// Words with this many first letters in common count as one.
const STEM_LETTERS: usize = 5;
/// On the dictionary's scale: the commonest word, and the frequency from which a word says nothing of the subject.
const COMMONEST: u8 = 78;
const FUNCTION_WORD: u8 = 62;
const MOST_WEIGHT: u8 = 50;

/// Its number, above a bit that says whether it is a content word.
#[derive(Clone, Copy)]
struct Stem(u32);

#[derive(Default)]
pub(super) struct Cohesion {
    stems: EveryWord<Stem>,
    numbers: Spellings<u32>,
    /// For each stem, a bit for each step of the part that has it.
    holders: Vec<u64>,
    /// The stem of each token of the part, and whether it is the first with that stem in its step.
    tokens: Vec<(Stem, bool)>,
    /// With its weight.
    meanings: EveryWord<(Meaning, f32)>,
}

impl Cohesion {
    pub(super) fn measure(&mut self, text: &Measured, interner: &Interner, out: &mut Columns) {
        let (count, parts) = (text.steps.len(), (text.steps.len() / PART).max(1));
        let parts =
            (0..parts).map(|part| count * part / parts..count * (part + 1) / parts).filter(|part| part.len() >= 3);
        if out.wanted.any(&[B::Cohesion, B::Stray]) {
            self.numbers.prefetch(self.stems.lacking(interner).map(stem_of));
            let stems = self.stems.all(interner, |id| {
                let text = interner.text(id);
                let number = self.numbers.get(stem_of(text)).unwrap_or_else(|| {
                    self.numbers.insert(stem_of(text), self.holders.len() as u32);
                    self.holders.push(0);
                    self.holders.len() as u32 - 1
                });
                Stem(number << 1 | u32::from(is_content(text, interner.word(id))))
            });
            for part in parts.clone() {
                measure_words(text, part, stems, &mut self.holders, &mut self.tokens, out);
            }
        }
        if let Some(column) = out.get(B::Continuity) {
            let meanings = self.meanings.all(interner, |id| {
                let word = interner.text(id);
                let weight = || f32::from(COMMONEST.saturating_sub(frequency(word)).clamp(2, MOST_WEIGHT));
                Meaning::of(word).map_or((Meaning::NONE, 0.0), |meaning| (meaning, weight()))
            });
            parts.for_each(|part| measure_continuity(text, part.clone(), meanings, &mut column[part]));
        }
    }
}

fn frequency(word: &str) -> u8 {
    dictionary::look_up(word).map_or(0, |entry| entry.spoken.max(entry.written))
}

fn is_content(text: &str, word: &Word) -> bool {
    // Any rarity rules out a function word, and spares a look-up.
    !word.is_mark() && (word.spoken_rarity.min(word.written_rarity) > 0 || frequency(text) < FUNCTION_WORD)
}

/// A word's first letters, up to any apostrophe. A short plural loses its ending.
fn stem_of(word: &str) -> &str {
    let head = &word[..word.bytes().position(|byte| byte == b'\'').unwrap_or(word.len())];
    match head.char_indices().nth(STEM_LETTERS) {
        Some((end, _)) => &head[..end],
        None => head.strip_suffix('s').filter(|_| head.len() > 3).unwrap_or(head),
    }
}

impl Stem {
    #[inline(always)]
    fn number(self) -> usize {
        self.0 as usize >> 1
    }

    #[inline(always)]
    fn is_content(self) -> bool {
        self.0 & 1 == 1
    }
}

/// For each set of the seven steps before, the nearest as the highest bit, their summed nearness.
static NEARNESS_OF: [f32; 128] = {
    let mut table = [0.0; 128];
    let mut set = 1_usize;
    while set < table.len() {
        table[set] = table[set & (set - 1)] + NEARNESS[6 - set.trailing_zeros() as usize];
        set += 1;
    }
    table
};

#[inline(always)]
fn nearness_of(steps: u64, step: usize) -> f32 {
    NEARNESS_OF[(steps << 1 << (63 - step % 64) >> 57) as usize]
}

/// `cohesion`: how much nearer the other uses of a step's stems are than chance would put them. `stray`: the share of its
/// content words that no other step has, drawn a little towards the usual.
#[multiversion(targets = "simd")]
fn measure_words(
    text: &Measured,
    part: Range<usize>,
    stems: &[Stem],
    holders: &mut [u64],
    tokens: &mut Vec<(Stem, bool)>,
    out: &mut Columns,
) {
    let span = text.token_span(part.clone());
    let (ids, starts) = (&text.tokens[span.clone()], &text.token_starts[part.start..=part.end]);
    let steps = || starts.array_windows().map(|[start, end]| start - span.start..end - span.start).enumerate();
    tokens.clear();
    tokens.extend(ids.iter().map(|id| stems[id.index()]).map(|stem| {
        prefetch_index(&*holders, stem.number());
        (stem, false)
    }));
    let tokens = &mut tokens[..];
    for (step, own) in steps() {
        for (stem, is_first) in &mut tokens[own] {
            let (holders, bit) = (&mut holders[stem.number()], 1 << step);
            *is_first = std::mem::replace(holders, *holders | bit) & bit == 0;
        }
    }
    // For a stem that so many other steps have: its weight, that times its rate, and its variance.
    let mut by_others = [[0.0; 4]; 2 * PART];
    for (others, factors) in by_others.iter_mut().enumerate().take(part.len()).skip(1) {
        let rate = others as f32 / (part.len() - 1) as f32;
        // A word that is everywhere says little of order.
        let weight = 1.0 / (rate + 0.05);
        *factors = [weight, weight * rate, weight * weight * rate * (1.0 - rate), 0.0];
    }
    let (mut sums, mut variances, mut strays) = ([0.0; 2 * PART], [0.0; 2 * PART], [0.0; 2 * PART]);
    for (step, own) in steps() {
        let (mut near, mut expected, mut variance, mut content, mut alone) = (0.0, 0.0, 0.0, 0_u32, 0_u32);
        for &(stem, is_first) in &tokens[own] {
            let holders = holders[stem.number()];
            let others = holders.count_ones() as usize - 1;
            let [weight, rate, spread, _] = by_others[select_unpredictable(is_first, others, 0) % (2 * PART)];
            near += weight * nearness_of(holders, step);
            expected += rate;
            variance += spread;
            content += u32::from(stem.is_content());
            alone += u32::from(stem.is_content() & (others == 0));
        }
        (sums[step], variances[step]) = (near - expected * nearness_of(u64::MAX, step), variance);
        strays[step] = (0.7 + alone as f32) / (1 + content) as f32;
    }
    tokens.iter().for_each(|(stem, _)| holders[stem.number()] = 0);
    let [sums, variances, strays] = [&sums, &variances, &strays].map(|values| &values[..part.len()]);
    let (usual_variance, usual_stray) = (mean(variances) + 1e-6, mean(strays));
    let cohesion = sums.iter().zip(variances).map(|(sum, variance)| sum / (variance + usual_variance).sqrt());
    out.fill(B::Cohesion, part.start, cohesion);
    out.fill(B::Stray, part.start, strays.iter().map(|stray| stray - usual_stray));
}

#[multiversion(targets = "simd")]
fn measure_continuity(text: &Measured, part: Range<usize>, meanings: &[(Meaning, f32)], out: &mut [f32]) {
    let mut vectors = vec![[0.0; DIMENSIONS]; part.len()];
    let mut centre = [0.0; DIMENSIONS];
    for (vector, step) in vectors.iter_mut().zip(part.clone()) {
        let (tokens, mut own) = (text.tokens_of(step), [0.0; DIMENSIONS]);
        for (id, later) in text.tokens_with_later(step) {
            meanings[later.index()].0.prefetch();
            let (meaning, weight) = meanings[id.index()];
            meaning.add_to(&mut own, weight);
        }
        add_scaled(vector, (tokens.len() as f32).sqrt().recip(), &own);
        add_scaled(&mut centre, 1.0 / part.len() as f32, vector);
    }
    // Each dimension's values side by side, so that a step is compared with many others at once.
    let mut across = [[[0.0; PART]; DIMENSIONS]; 2];
    for (step, vector) in vectors.iter_mut().enumerate() {
        add_scaled(vector, -1.0, &centre);
        normalise(vector);
        across[step / PART].iter_mut().zip(&*vector).for_each(|(values, &value)| values[step % PART] = value);
    }
    let (mut sums, mut squares) = ([0.0; PART], [0.0; PART]);
    for (step, vector) in vectors.iter().enumerate() {
        let mut likenesses = [[0.0; PART]; 2];
        for (half, (likenesses, across)) in likenesses.iter_mut().zip(&across).enumerate().take(step.div_ceil(PART)) {
            let mut own = [0.0; PART];
            vector.iter().zip(across).for_each(|(&value, others)| add_scaled(&mut own, value, others));
            for other in 0..PART {
                let likeness = if half * PART + other < step { own[other] } else { 0.0 };
                (sums[other], squares[other]) = (sums[other] + likeness, squares[other] + likeness * likeness);
            }
            *likenesses = own;
        }
        let earlier = likenesses.as_flattened()[..step].iter().rev();
        out[step] = earlier.zip(NEARNESS).map(|(likeness, nearness)| likeness * nearness).sum();
    }
    let pairs = (part.len() * (part.len() - 1) / 2) as f32;
    let usual = sum(&sums) / pairs;
    let spread = (sum(&squares) / pairs - usual * usual).max(1e-3).sqrt();
    for (step, likeness) in out.iter_mut().enumerate() {
        *likeness = (*likeness - nearness_of(u64::MAX, step) * usual) / spread + 0.0;
    }
}
