//! Which of a text's own words lie behind its regions and its points.

use std::iter::successors;
use std::ops::Range;

use super::{Analysis, Region};
use crate::engine::features::vocabulary::{Terms, UNKNOWN};
use crate::engine::features::{Interner, Measured, TextTerms};
use crate::engine::model::{Form, Matcher, Pattern, Summary, Weighing, Words, stretched};
use crate::engine::numeric::mean;
use crate::engine::order::Sort;
use crate::engine::text::tokens::starts_word;

const MOST_WORDS: usize = 4;
/// They are chosen from this many terms.
const CONTENDERS: usize = 8 * MOST_WORDS;
/// So few tokens are quicker to sort than to tick off in the vocabulary.
const FEW_TOKENS: usize = 200;
const MOST_PATTERNS: usize = 3;
/// A word or pattern goes unnamed if it gives less than this share of what the largest one gives.
const NEGLIGIBLE: f32 = 0.35;

/// The patterns that put a region there, its own first.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Attribution {
    pub patterns: Vec<Shown>,
}

/// A pattern as some steps show it.
#[derive(Debug, Clone, PartialEq)]
pub struct Shown {
    /// Its place in the model.
    pub pattern: usize,
    /// Whether they have more of it than usual, or less.
    pub is_high: bool,
    /// Their words that count most in it; for a rhyme, the last of each line.
    pub words: Vec<String>,
}

impl Attribution {
    pub fn words(&self) -> impl Iterator<Item = &String> {
        self.patterns.iter().flat_map(|shown| &shown.words)
    }
}

/// A text's tokens.
pub(super) struct Tokens<'a> {
    pub measured: &'a Measured,
    pub terms: TextTerms<'a>,
    pub interner: &'a Interner,
    /// How many of the regions get their words.
    pub worded: usize,
}

impl Tokens<'_> {
    /// Fills in each region's attribution, and the words behind each pattern that took part.
    pub fn attribute(&self, analysis: &mut Analysis) {
        let attributions: Vec<_> =
            analysis.regions[..self.worded].iter().map(|region| self.of_region(analysis, region)).collect();
        analysis.regions.iter_mut().zip(attributions).for_each(|(region, own)| region.attribution = own);
        let Ok(verdict) = analysis.verdict else { return };
        let mut sides = vec![None; analysis.model.patterns.len()];
        for vote in analysis.votes.iter().filter(|vote| analysis.matcher(vote.pattern).form() == Form::Theme) {
            sides[vote.pattern] = Some(vote.amount > 0.0);
        }
        let mut strongest = vec![Strongest::default(); sides.len()];
        let all = 0..analysis.steps.len();
        self.weigh(analysis, all, [verdict.class, verdict.rival], |pattern, term, weight| {
            if let Some((is_high, words)) = sides[pattern].zip(analysis.model.words.as_deref()) {
                strongest[pattern].offer(words, term, if is_high { weight } else { -weight });
            }
        });
        analysis.theme_words = strongest.into_iter().map(|strongest| strongest.words(analysis)).collect();
    }

    fn of_region(&self, analysis: &Analysis, region: &Region) -> Attribution {
        let (own, steps) = (region.shapelet - 1, &region.own_steps);
        let mut weighted = Vec::new();
        self.weigh(analysis, steps.clone(), [region.supports, region.against], |pattern, term, weight| {
            weighted.push((pattern, term, weight));
        });
        let shown = |pattern: usize, is_high: bool| {
            let mut strongest = Strongest::default();
            if let Some(words) = &analysis.model.words {
                for &(_, term, weight) in weighted.iter().filter(|own| own.0 == pattern) {
                    strongest.offer(words, term, if is_high { weight } else { -weight });
                }
            }
            Shown { pattern, is_high, words: strongest.words(analysis) }
        };
        let first = match analysis.matcher(own) {
            Matcher::Learned(_, Summary::Arc(shape)) => {
                shown(own, (stretched(shape, analysis.steps.len())[steps.start] > 0.0) == region.is_high)
            }
            Matcher::Figure(figure)
                if region.is_high && super::names::rhyme_scheme(&analysis.model, figure).is_some() =>
            {
                Shown {
                    pattern: own,
                    is_high: true,
                    words: steps.clone().filter_map(|step| self.last_word(step)).collect(),
                }
            }
            _ => shown(own, region.is_high),
        };
        let mut patterns = vec![first];
        let is_stepwise = |pattern: usize| analysis.matcher(pattern).form().is_stepwise();
        let (class, against) = (region.supports, region.against);
        let mut others: Vec<_> =
            analysis.votes.iter().filter(|vote| is_stepwise(own) && is_stepwise(vote.pattern)).collect();
        let lead = |vote: &super::votes::Vote| vote.lean(class, against) * mean(&vote.parts[steps.clone()]);
        others.sort_falling(|other| lead(other));
        for vote in others.iter().take_while(|vote| lead(vote) > NEGLIGIBLE * lead(others[0])) {
            let (matcher, other) =
                (analysis.matcher(vote.pattern), shown(vote.pattern, vote.lean(class, against) > 0.0));
            let repeats = patterns.iter().any(|earlier| {
                let channels = (analysis.matcher(earlier.pattern).channels(), matcher.channels());
                earlier.pattern == vote.pattern
                    || channels
                        .0
                        .first()
                        .zip(channels.1.first())
                        .is_some_and(|(&a, &b)| analysis.model.say_the_same(a, b))
            });
            let has_something = matcher.form() == Form::Level || !other.words.is_empty();
            if patterns.len() < MOST_PATTERNS
                && !repeats
                && has_something
                && !matcher.is_leftover()
                && analysis.shows(vote, steps, class, against)
            {
                patterns.push(other);
            }
        }
        Attribution { patterns }
    }

    /// Visits each pattern with each distinct term of some steps that it has, and what that counts for. A word may be in
    /// themes of both classes, and counts only for what is left of it then.
    fn weigh(
        &self,
        analysis: &Analysis,
        steps: Range<usize>,
        [class, against]: [usize; 2],
        mut visit: impl FnMut(usize, u32, f32),
    ) {
        let model = &analysis.model;
        let mut leans = vec![None; model.patterns.len()];
        for vote in analysis.votes.iter().filter(|vote| analysis.matcher(vote.pattern).form() == Form::Theme) {
            leans[vote.pattern] = Some(vote.lean(class, against));
        }
        let Some(words) = &model.words else { return };
        let is_in_text = |pattern: &Pattern| {
            let list = pattern.matcher.learned().and_then(|channel| channel.words.as_ref());
            list.is_some_and(|list| list.weighing == Weighing::InText)
        };
        let (is_in_text, mut entries): (Vec<bool>, _) = (model.patterns.iter().map(is_in_text).collect(), Vec::new());
        let terms = self.terms.of(steps, self.measured, &words.vocabulary);
        for term in distinct(&terms, words.importance.len()) {
            entries.clear();
            model.word_index().visit(term, |pattern, weight| entries.push((pattern, weight)));
            let net: f32 = entries.iter().map(|&(pattern, weight)| weight * leans[pattern].unwrap_or_default()).sum();
            for &(pattern, weight) in &entries {
                let left = leans[pattern].map_or(1.0, |lean| (net / (weight * lean)).clamp(0.0, 1.0));
                let importance = if is_in_text[pattern] { f32::from(words.importance[term as usize]) } else { 1.0 };
                visit(pattern, term, left * weight * importance);
            }
        }
    }

    fn last_word(&self, step: usize) -> Option<String> {
        let words = self.measured.tokens_of(step).iter().map(|&id| self.interner.text(id));
        words.rev().find(|word| word.starts_with(starts_word)).map(String::from)
    }
}

/// The known terms, each once, in the order of a vocabulary of so many. That is how their weights lie in memory.
fn distinct(terms: &[Terms], vocabulary: usize) -> Vec<u32> {
    let known = terms.as_flattened().iter().copied().filter(|&term| term != UNKNOWN);
    if terms.len() <= FEW_TOKENS {
        let mut known: Vec<u32> = known.collect();
        known.sort_unstable();
        known.dedup();
        return known;
    }
    let mut seen = vec![0_u64; vocabulary / 64 + 1];
    known.for_each(|term| seen[term as usize / 64] |= 1 << (term % 64));
    let of_block = |(first, bits): (u32, u64)| {
        let rests = successors(Some(bits), |bits| Some(bits & bits.wrapping_sub(1)));
        rests.take_while(|&bits| bits != 0).map(move |bits| first + bits.trailing_zeros())
    };
    (0..).step_by(64).zip(seen).flat_map(of_block).collect()
}

/// The terms that count most, of those that it is offered in rising order.
#[derive(Clone, Default)]
struct Strongest {
    ranked: Vec<(u32, f32)>,
    /// No term that counts for this little can still be among them.
    bar: f32,
}

impl Strongest {
    #[inline]
    fn offer(&mut self, words: &Words, term: u32, weight: f32) {
        if weight <= self.bar {
            return;
        }
        // Many pairs, such as "and as", tell a reader nothing.
        let weight = words.wholeness(term, 0.5) * weight;
        self.ranked.extend((weight > self.bar).then_some((term, weight)));
        if self.ranked.len() == 2 * CONTENDERS {
            self.rank();
            self.bar = self.ranked[CONTENDERS - 1].1;
        }
    }

    fn rank(&mut self) {
        self.ranked.sort_unstable_by(|a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0)));
        self.ranked.truncate(CONTENDERS);
    }

    /// As whole words with no repeats.
    fn words(mut self, analysis: &Analysis) -> Vec<String> {
        let Some(words) = &analysis.model.words else { return Vec::new() };
        self.rank();
        let mut named = self.ranked.into_iter().filter(|&(term, _)| words.can_name(term)).peekable();
        let least = NEGLIGIBLE * named.peek().map_or(0.0, |first| first.1);
        let weighty = named.take_while(|&(_, weight)| weight >= least).map(|(term, _)| term);
        words.distinct(weighty, MOST_WORDS).into_iter().map(|term| words.vocabulary.text(term)).collect()
    }
}
