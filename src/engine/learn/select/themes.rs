//! Parts a class's words into themes of words that belong together. The themes add up to the whole, so no verdict moves.

use multiversion::multiversion;

use super::usage;
use crate::engine::features::meaning::{self, Meaning};
use crate::engine::learn::prepare::Prepared;
use crate::engine::learn::prepare::terms::TermCorpus;
use crate::engine::model::{WordList, Words};
use crate::engine::numeric::{add_scaled, argmax, dot, normalise};
use crate::engine::order::Sort;
use crate::engine::parallel;
use crate::engine::text::tokens::{CODE, starts_word};

const DIMENSIONS: usize = meaning::DIMENSIONS + usage::DIMENSIONS;
type Vector = [f32; DIMENSIONS];

/// How much a word's use in the corpus counts beside its meaning in English, where that is known.
const USAGE_WEIGHT: f32 = 0.55;
/// Themes are formed from this many of a class's weightiest words. The others then join the nearest.
const CORE_WORDS: usize = 600;
/// Below 1, so that a few heavy words do not make a theme by themselves.
const MASS_POWER: f32 = 0.75;
const ROUNDS: usize = 8;
const TRIES: u64 = 4;
/// A word that is less like every theme than this is a leftover. One that does not itself speak for the class, and is
/// on its list only because it speaks less for another, has to be far more like one.
const LEAST_LIKENESS: f32 = 0.33;
const LEAST_WEAK_LIKENESS: f32 = 0.6;
/// A class has a theme for each this many of its weighty words, at most.
const WORDS_A_THEME: f32 = 5.0;

pub struct Themes<'a> {
    words: &'a Words,
    /// For each word; none for a mark.
    vectors: Vec<Option<Vector>>,
    /// For each term, the word by which it is placed: of a pair, the rarer.
    heads: Vec<Option<u32>>,
    /// Each term's mean weight over the classes. It speaks for a class only by what it has above that.
    middles: Vec<f32>,
}

impl<'a> Themes<'a> {
    pub fn new(data: &Prepared, corpus: &TermCorpus, words: &'a Words, classes: &[&WordList]) -> Self {
        let mut middles = vec![0.0; words.importance.len()];
        for (term, weight) in classes.iter().flat_map(|list| list.entries()) {
            middles[term as usize] += weight / classes.len() as f32;
        }
        let vector = |(word, usage): (usize, [f32; usage::DIMENSIONS])| {
            let spelling = words.vocabulary.word(word as u32);
            let mut vector = [0.0; DIMENSIONS];
            let meaning = Meaning::of(spelling)
                .filter(|_| data.features.is_english())
                .map_or([0.0; meaning::DIMENSIONS], Meaning::vector);
            vector[..meaning::DIMENSIONS].copy_from_slice(&meaning);
            add_scaled(&mut vector[meaning::DIMENSIONS..], USAGE_WEIGHT, &usage);
            normalise(&mut vector);
            spelling.starts_with(|c| c != CODE && starts_word(c)).then_some(vector)
        };
        let usage = usage::vectors(data, corpus, &words.importance);
        let vectors = parallel::map(usage.into_iter().enumerate(), vector);
        let is_placed: Vec<bool> = vectors.iter().map(Option::is_some).collect();
        let head = |term| words.vocabulary.words_of(term).into_iter().filter(|&word| is_placed[word as usize]).max();
        Self { words, heads: (0..middles.len() as u32).map(head).collect(), middles, vectors }
    }

    fn head(&self, term: u32) -> Option<usize> {
        self.heads[term as usize].map(|word| word as usize)
    }

    /// At most `count` themes, and then the leftovers, if there are any.
    pub fn split(&self, list: &WordList, count: usize) -> Vec<WordList> {
        let (mut masses, mut leads) = (vec![0.0; self.vectors.len()], vec![0.0; self.middles.len()]);
        for (term, weight) in list.entries() {
            let lead = (weight - self.middles[term as usize]).max(0.0);
            leads[term as usize] = lead / weight;
            if let Some(head) = self.head(term) {
                masses[head] += (lead * self.words.reach(term)).powi(2);
            }
        }
        let mut core: Vec<usize> = (0..masses.len()).filter(|&word| masses[word] > 0.0).collect();
        core.sort_falling(|&at| masses[at]);
        core.truncate(CORE_WORDS);
        let points: Vec<_> =
            core.iter().filter_map(|&word| Some((self.vectors[word]?, masses[word].powf(MASS_POWER)))).collect();
        // A class that a few words speak for has few themes, however many others it has by chance.
        let (mass, squares) =
            core.iter().fold((0.0, 0.0), |sums, &word| (sums.0 + masses[word], sums.1 + masses[word].powi(2)));
        let count = count
            .min((mass * mass / f32::max(squares, f32::MIN_POSITIVE) / WORDS_A_THEME).ceil() as usize)
            .min(points.len());
        let tries = (0..TRIES).map(|seed| cluster(&points, count, seed));
        let centres = tries.max_by(|a, b| a.1.total_cmp(&b.1)).map(|(centres, _)| centres).unwrap_or_default();

        let places: Vec<_> =
            self.vectors.iter().map(|vector| vector.map(|vector| nearest(&centres, &vector))).collect();
        let place = |term: u32| {
            let least = if leads[term as usize] > 0.0 { LEAST_LIKENESS } else { LEAST_WEAK_LIKENESS };
            self.head(term)
                .and_then(|head| places[head])
                .filter(|place| place.1 >= least)
                .unwrap_or((centres.len(), 0.0))
        };
        let mut entries = vec![Vec::new(); centres.len() + 1];
        list.entries().for_each(|entry| entries[place(entry.0).0].push(entry));
        let theme = |(at, entries): (usize, &Vec<(u32, f32)>)| {
            let mut theme = WordList::new(list.weighing, entries.iter().copied());
            theme.is_leftover = at == centres.len();
            let is_leftover = theme.is_leftover;
            theme.named(self.words, |term| leads[term as usize] * if is_leftover { 1.0 } else { place(term).1.powi(2) })
        };
        entries.iter().enumerate().filter(|(_, entries)| !entries.is_empty()).map(theme).collect()
    }
}

/// The centre most like a vector, and how like it is.
#[multiversion(targets = "simd")]
fn nearest(centres: &[Vector], vector: &Vector) -> (usize, f32) {
    let mut best = (0, -1.0);
    for (at, centre) in centres.iter().enumerate() {
        let likeness = dot(centre, vector);
        if likeness > best.1 {
            best = (at, likeness);
        }
    }
    best
}

/// Spherical k-means of weighted points, from a k-means++ start. Also returns how well the centres fit.
fn cluster(points: &[(Vector, f32)], count: usize, seed: u64) -> (Vec<Vector>, f32) {
    let (mut random, mut centres) = (fastrand::Rng::with_seed(seed), Vec::new());
    while centres.len() < count {
        // The largest of these draws falls to each point in proportion to its weight and its squared distance.
        let draw = |(vector, weight): &(Vector, f32)| weight * (1.0 - nearest(&centres, vector).1) / -random.f32().ln();
        centres.push(points[argmax(points.iter().map(draw))].0);
    }
    let mut fit = 0.0;
    for _ in (0..ROUNDS).filter(|_| count > 0) {
        let mut sums = vec![[0.0; DIMENSIONS]; count];
        fit = 0.0;
        for (vector, weight) in points {
            let (centre, likeness) = nearest(&centres, vector);
            add_scaled(&mut sums[centre], *weight, vector);
            fit += weight * likeness;
        }
        sums.iter_mut().for_each(|sum| normalise(sum));
        centres = sums;
    }
    (centres, fit)
}
