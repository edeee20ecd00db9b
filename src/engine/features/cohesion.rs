//! How closely a step follows on from those before it.
//!
//! Each value is set against what the same steps would give in any order, so it averages 0 in a shuffled text of any
//! length and on any subject.

use std::ops::Range;

use multiversion::multiversion;
use rustc_hash::FxHashMap;

use super::channel::Builtin as B;
use super::interner::{Interner, PerWord};
use super::meaning::{DIMENSIONS, Meaning};
use super::step::StepFacts;
use super::{Measured, dictionary};
use crate::engine::numeric::{add_scaled, dot, mean, normalise};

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

#[derive(Clone, Copy)]
struct Entry {
    stem: u32,
    is_content: bool,
    weight: f32,
    meaning: Option<Meaning>,
}

#[derive(Default)]
pub(super) struct Cohesion {
    entries: PerWord<Entry>,
    stems: FxHashMap<String, u32>,
    /// For each stem, a bit for each step of the part that has it.
    holders: Vec<u64>,
    /// The entry of each token of the part.
    tokens: Vec<Entry>,
}

impl Cohesion {
    pub(super) fn measure(&mut self, wanted: &[B], text: &Measured, interner: &Interner, steps: &mut [StepFacts]) {
        let (count, parts) = (steps.len(), (steps.len() / PART).max(1));
        for part in (0..parts).map(|part| count * part / parts..count * (part + 1) / parts) {
            if part.len() < 3 {
                continue;
            }
            let spans = self.look_up(text, part.clone(), interner);
            if B::any_of(&[B::Cohesion, B::Stray], wanted) {
                self.measure_words(&spans, &mut steps[part.clone()]);
            }
            if wanted.contains(&B::Continuity) {
                measure_continuity(&self.tokens, &spans, &mut steps[part]);
            }
        }
    }

    /// Fills in `tokens`, and returns where each step's lie.
    fn look_up(&mut self, text: &Measured, part: Range<usize>, interner: &Interner) -> Vec<Range<usize>> {
        let all = text.token_span(part.clone());
        self.tokens.clear();
        for &id in &text.tokens[all.clone()] {
            let work_out = || Entry::of(interner.text(id), interner.word(id).is_mark(), &mut self.stems);
            self.tokens.push(*self.entries.get(id, work_out));
        }
        self.holders.resize(self.stems.len(), 0);
        part.map(|step| text.token_starts[step] - all.start..text.token_starts[step + 1] - all.start).collect()
    }

    fn measure_words(&mut self, spans: &[Range<usize>], steps: &mut [StepFacts]) {
        for (step, span) in spans.iter().enumerate() {
            self.tokens[span.clone()].iter().for_each(|token| self.holders[token.stem as usize] |= 1 << step);
        }
        let strays: Vec<f32> = spans.iter().map(|span| self.stray_share(span.clone())).collect();
        let (mut sums, mut variances) = (vec![0.0; steps.len()], vec![0.0; steps.len()]);
        for token in &self.tokens {
            let holders = std::mem::take(&mut self.holders[token.stem as usize]);
            if holders & holders.wrapping_sub(1) != 0 {
                add_stem(holders, &mut sums, &mut variances);
            }
        }
        let (usual_variance, usual_stray) = (mean(&variances) + 1e-6, mean(&strays));
        for (at, step) in steps.iter_mut().enumerate() {
            step.row[B::Cohesion] = sums[at] / (variances[at] + usual_variance).sqrt();
            step.row[B::Stray] = strays[at] - usual_stray;
        }
    }

    /// The share of a step's content words that no other step has, drawn a little towards the usual.
    fn stray_share(&self, span: Range<usize>) -> f32 {
        let (mut content, mut strays) = (1.0, 0.7);
        for token in &self.tokens[span] {
            content += f32::from(token.is_content);
            strays += f32::from(token.is_content & self.holders[token.stem as usize].is_power_of_two());
        }
        strays / content
    }
}

impl Entry {
    fn of(word: &str, is_mark: bool, stems: &mut FxHashMap<String, u32>) -> Self {
        let head = word.split('\'').next().unwrap_or(word);
        let stem = match head.char_indices().nth(STEM_LETTERS) {
            Some((end, _)) => &head[..end],
            None => head.strip_suffix('s').filter(|stem| stem.len() >= 3).unwrap_or(head),
        };
        let next = stems.len() as u32;
        let frequency = dictionary::look_up(word).map_or(0, |entry| entry.spoken.max(entry.written));
        Self {
            stem: *stems.entry(stem.into()).or_insert(next),
            is_content: !is_mark && frequency < FUNCTION_WORD,
            weight: f32::from(COMMONEST.saturating_sub(frequency).clamp(2, MOST_WEIGHT)),
            meaning: Meaning::of(word),
        }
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

/// Adds, for each step that has a stem, how much nearer its other uses are than chance would put them.
#[inline]
fn add_stem(holders: u64, sums: &mut [f32], variances: &mut [f32]) {
    let near = |steps: u64, step: usize| NEARNESS_OF[((u128::from(steps) << 7) >> step) as usize & 127];
    let rate = (holders.count_ones() - 1) as f32 / (sums.len() - 1) as f32;
    // A word that is everywhere says little of order.
    let weight = 1.0 / (rate + 0.05);
    let mut rest = holders;
    while rest != 0 {
        let step = rest.trailing_zeros() as usize;
        rest &= rest - 1;
        sums[step] += weight * (near(holders, step) - rate * near(u64::MAX, step));
        variances[step] += weight * weight * rate * (1.0 - rate);
    }
}

#[multiversion(targets = "simd")]
fn measure_continuity(tokens: &[Entry], spans: &[Range<usize>], steps: &mut [StepFacts]) {
    let mut vectors = vec![[0.0; DIMENSIONS]; spans.len()];
    let mut centre = [0.0; DIMENSIONS];
    for (vector, span) in vectors.iter_mut().zip(spans) {
        let factor = (span.len() as f32).sqrt().recip();
        for token in &tokens[span.clone()] {
            if let Some(meaning) = token.meaning {
                meaning.add_to(vector, factor * token.weight);
            }
        }
        add_scaled(&mut centre, 1.0 / spans.len() as f32, vector);
    }
    for vector in &mut vectors {
        add_scaled(vector, -1.0, &centre);
        normalise(vector);
    }
    let (mut sum, mut squares, mut near) = (0.0, 0.0, vec![(0.0, 0.0); spans.len()]);
    for (step, vector) in vectors.iter().enumerate() {
        for (back, earlier) in vectors[..step].iter().rev().enumerate() {
            let (likeness, nearness) = (dot(vector, earlier), NEARNESS.get(back).copied().unwrap_or_default());
            (sum, squares) = (sum + likeness, squares + likeness * likeness);
            near[step] = (near[step].0 + nearness * likeness, near[step].1 + nearness);
        }
    }
    let pairs = (spans.len() * (spans.len() - 1) / 2) as f32;
    let usual = sum / pairs;
    let spread = (squares / pairs - usual * usual).max(1e-3).sqrt();
    for (step, (likeness, nearness)) in steps.iter_mut().zip(near) {
        step.row[B::Continuity] = (likeness - nearness * usual) / spread;
    }
}
