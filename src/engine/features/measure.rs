//! From a text to its series.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;

use super::columns::{Columns, Wanted};
use super::flow::{self, Flow, steps_in_whole_stanzas};
use super::refrains::{Refrains, SONG_STEPS};
use super::remembered::Remembered;
use super::step::{BATCH_STEPS, Outline, StepFacts, StepMeasurer};
use super::vocabulary::{Terms, Vocabulary};
use super::{Builtin, EveryWord, Features, Interner, WordId, language, transformers};
use crate::engine::limits;
use crate::engine::loops::with_later;
use crate::engine::series::Series;
use crate::engine::series::aggregate::Aggregator;
use crate::engine::text::{Markup, Prose, Step, Unit};
use crate::{Error, Result};

/// A measurer starts afresh once it knows this many words, or bytes of them, so that an endless stream takes bounded memory.
const MOST_WORDS: usize = 200_000;
const MOST_BYTES: usize = 20_000_000;
/// Room is made for a step in each line or in so many bytes, so that the list of a book's steps is seldom moved.
const STEP_BYTES: usize = 64;

/// Counts that tell English prose from other languages and from source code.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct ProseStats {
    pub steps: u32,
    pub words: u32,
    /// Words in lower case: not names, numbers or code.
    pub plain_words: u32,
    /// Plain words that the dictionary lacks.
    pub unknown_words: u32,
    /// Marks placed as source code places them.
    pub code_marks: u32,
    /// Plain words of up to three letters, and those of them that are everyday English.
    pub(crate) little_words: u32,
    pub(crate) little_english_words: u32,
    pub(crate) language: Option<whatlang::Lang>,
    /// Whether the lines are plainly those of prose, and not of verse.
    pub(crate) is_prose: bool,
}

impl ProseStats {
    #[inline]
    fn add(&mut self, other: &Self) {
        self.steps += other.steps;
        self.words += other.words;
        self.plain_words += other.plain_words;
        self.unknown_words += other.unknown_words;
        self.code_marks += other.code_marks;
        self.little_words += other.little_words;
        self.little_english_words += other.little_english_words;
    }
}

/// A text's steps and their values.
#[derive(Debug, Clone)]
pub struct Measured {
    pub unit: Unit,
    pub steps: Vec<Step>,
    /// A column for each of [`Features::channels`].
    pub series: Series,
    pub embedding: Option<Series>,
    pub stats: ProseStats,
    /// Steps that still await a downloaded model; see [`Measurer::for_editing`].
    pub pending: Vec<String>,
    /// Numbered by the measurer's interner, and valid until it measures another text.
    pub(crate) tokens: Vec<WordId>,
    /// Where each step's tokens start, and where the last one's end.
    pub(crate) token_starts: Vec<usize>,
    pub(crate) step_words: Vec<u32>,
    steps_in_whole_stanzas: usize,
}

impl Measured {
    /// The steps at which a column has a true value. The others, such as a rhyme with the line before the first, are
    /// missing, whatever number the series holds.
    pub(crate) fn known(&self, features: &Features, column: usize) -> Range<usize> {
        let end = match features.builtin.get(column) {
            Some(Builtin::Stanza) => self.steps_in_whole_stanzas,
            Some(Builtin::Period) if self.steps_in_whole_stanzas < self.steps.len() => 0,
            _ => self.steps.len(),
        };
        features.reach(column).min(end)..end
    }

    /// Where the tokens of some steps lie.
    pub(crate) fn token_span(&self, steps: Range<usize>) -> Range<usize> {
        self.token_starts[steps.start]..self.token_starts[steps.end]
    }

    /// Empty where they were not kept.
    pub(crate) fn tokens_of(&self, step: usize) -> &[WordId] {
        if self.tokens.is_empty() { &[] } else { &self.tokens[self.token_span(step..step + 1)] }
    }

    /// A step's tokens, each with a later one of the text, whose data is worth prefetching.
    #[inline(always)]
    pub(super) fn tokens_with_later(&self, step: usize) -> impl Iterator<Item = (WordId, WordId)> {
        with_later(&self.tokens, self.token_span(step..step + 1))
    }

    /// Each token's terms in `vocabulary`.
    pub(crate) fn terms(&self, vocabulary: &Vocabulary, interner: &Interner, known: &mut EveryWord<u32>) -> Vec<Terms> {
        vocabulary.find(&self.tokens, &self.token_starts, interner, known)
    }

    /// The text of only some of its steps. Their values stay as they were measured among the others. It knows only how
    /// many tokens they have.
    pub(crate) fn excerpt(&self, steps: &[usize]) -> Self {
        let words = steps.iter().map(|&step| self.step_words[step]).sum();
        let mut token_starts = vec![0];
        if !self.token_starts.is_empty() {
            for &step in steps {
                token_starts.push(token_starts[token_starts.len() - 1] + self.token_span(step..step + 1).len());
            }
        }
        Self {
            unit: self.unit,
            steps: steps.iter().map(|&step| self.steps[step]).collect(),
            series: self.series.at_steps(steps),
            embedding: self.embedding.as_ref().map(|embedding| embedding.at_steps(steps)),
            stats: ProseStats { words, steps: steps.len() as u32, ..self.stats },
            pending: Vec::new(),
            tokens: Vec::new(),
            token_starts,
            step_words: steps.iter().map(|&step| self.step_words[step]).collect(),
            steps_in_whole_stanzas: steps.partition_point(|&step| step < self.steps_in_whole_stanzas),
        }
    }

    /// The series with the embedding's columns after its own.
    pub fn full_series(&self) -> Cow<'_, Series> {
        let mut series = Cow::Borrowed(&self.series);
        self.embedding.iter().flat_map(Series::columns).for_each(|column| series.to_mut().push_column(column));
        series
    }

    /// Adds the aggregate of the full series as a last column.
    pub fn add_aggregate(&mut self, aggregator: &Aggregator) {
        let aggregate = aggregator.apply(&self.full_series());
        self.series.push_column(&aggregate);
    }

    /// Moves the series out, with the aggregate of the full series as a last column.
    pub fn take_series(&mut self, aggregator: Option<&Aggregator>) -> Series {
        if let Some(aggregator) = aggregator {
            self.add_aggregate(aggregator);
        }
        std::mem::take(&mut self.series)
    }
}

/// Measures one text after another, and gets faster as it meets more words. Use one for each thread.
pub struct Measurer {
    features: Arc<Features>,
    /// The built-in channels that are measured; the others read as zeros.
    wanted: Wanted,
    easy_words: Vec<String>,
    editing: bool,
    memory: Memory,
    /// How often the memory has been dropped.
    restarts: u32,
}

/// All that rests on the interner's numbering.
struct Memory {
    interner: Interner,
    step_measurer: StepMeasurer,
    /// The wanted channels that it measures, each with its column.
    of_steps: Vec<(Builtin, usize)>,
    flow: Flow,
    has_flow: bool,
    markov_terms: EveryWord<u32>,
    /// Only where a channel of repeats is wanted, since other texts have too few to pay for the search.
    refrains: Option<Refrains>,
    /// The steps of the last text, while editing.
    remembered: Remembered,
    /// The interner's size past which the memory is dropped.
    most_words: usize,
}

impl Measurer {
    pub fn new(features: Arc<Features>) -> Self {
        let wanted = Wanted::new(&features.builtin, 0..features.builtin.len());
        Self {
            memory: Memory::new(&wanted, &[]),
            features,
            wanted,
            easy_words: Vec::new(),
            editing: false,
            restarts: 0,
        }
    }

    /// Spares the work of all but these columns.
    pub(crate) fn only(mut self, columns: &[usize]) -> Self {
        self.wanted = Wanted::new(&self.features.builtin, columns.iter().copied());
        self.restart();
        self
    }

    /// Counts these words as familiar.
    pub fn with_easy_words(mut self, words: &[String]) -> Self {
        self.easy_words = words.to_vec();
        self.restart();
        self
    }

    /// For versions of one text: remembers steps from one version to the next, and never waits for a downloaded model.
    /// Pass [`Measured::pending`] to [`transformers::catch_up`], then measure again.
    pub fn for_editing(mut self) -> Self {
        self.editing = true;
        self
    }

    fn restart(&mut self) {
        self.memory = Memory::new(&self.wanted, &self.easy_words);
        self.restarts += 1;
    }

    pub(crate) fn interner(&self) -> &Interner {
        &self.memory.interner
    }

    /// Changes whenever the interner numbers its words anew.
    pub(crate) fn numbering(&self) -> u32 {
        self.restarts
    }

    /// The steps' spans are in `text`, and may have ignored phrases inside them that are none of their tokens.
    pub fn measure(&mut self, text: &str, markup: Markup, unit: Unit) -> Result<Measured> {
        let rest = self.features.ignored.cut_from(text);
        let mut measured = self.measure_prose(&Prose::new(&rest.text, markup), unit, true)?;
        rest.restore(&mut measured.steps);
        Ok(measured)
    }

    /// For a text from which the ignored phrases have been cut already. Unless the caller `needs_tokens`, it may get none.
    pub(crate) fn measure_prose(&mut self, prose: &Prose, unit: Unit, needs_tokens: bool) -> Result<Measured> {
        let mut steps = Vec::with_capacity((prose.bytes() / STEP_BYTES).max(prose.lines()).min(limits::STEPS));
        steps.extend(prose.steps(unit).take(limits::STEPS + 1));
        if steps.len() > limits::STEPS {
            return Err(Error::Options(format!("more than the limit of {} {unit}s; split the text up", limits::STEPS)));
        }
        if self.memory.interner.count() > self.memory.most_words || self.memory.interner.bytes() > MOST_BYTES {
            self.restart();
        }
        let keeps_tokens = needs_tokens
            || self.memory.has_flow
            || self.features.markov.is_some()
            || !self.features.lexicons.is_empty();
        let is_fresh = self.memory.interner.count() == 0;
        let mut measured = Measured {
            unit,
            series: Series::sparse(
                steps.len(),
                self.features.count(),
                self.wanted.count() + self.features.lexicons.len(),
            ),
            embedding: None,
            stats: ProseStats::default(),
            pending: Vec::new(),
            tokens: Vec::new(),
            token_starts: Vec::new(),
            step_words: Vec::with_capacity(steps.len()),
            steps_in_whole_stanzas: 0,
            steps,
        };
        let outlines = self.memory.measure_steps(prose, &mut measured, self.editing, keeps_tokens);
        if is_fresh && self.editing {
            // Room for the text's own words, and for the half-typed ones of many edits.
            self.memory.most_words = 2 * self.memory.interner.count() + 2000;
        }
        let mut series = std::mem::take(&mut measured.series);
        let mut columns = Columns { wanted: &self.wanted, series: &mut series };
        if self.memory.has_flow {
            self.memory.flow.measure(&measured, &outlines, &self.memory.interner, &mut columns);
        }
        measured.steps_in_whole_stanzas = steps_in_whole_stanzas(&measured, outlines.last());
        if let Some((markov, column)) = self.features.markov.as_ref().zip(columns.get(Builtin::Surprisal)) {
            let terms = measured.terms(&markov.vocabulary, &self.memory.interner, &mut self.memory.markov_terms);
            for (step, bits) in column.iter_mut().enumerate() {
                *bits = markov.surprisal(&terms[measured.token_span(step..step + 1)]);
            }
        }
        if transformers::needed_by(&self.features) {
            let texts: Vec<_> = measured.steps.iter().map(|step| prose.spoken_text_of(step)).collect();
            let readings = transformers::measure(&self.features, &texts, !self.editing)?;
            columns.fill(Builtin::TransformerSentiment, 0, readings.sentiment.into_iter());
            (measured.embedding, measured.pending) = (readings.embedding, readings.pending);
        }
        for (column, lexicon) in (self.features.builtin.len()..).zip(&self.features.lexicons) {
            for (step, weight) in series.column_mut(column).iter_mut().enumerate() {
                *weight = lexicon.measure(measured.tokens_of(step), self.interner());
            }
        }
        measured.series = series;
        let expected = self.features.language.as_ref().and_then(language::Language::known);
        measured.stats.language = language::of(&measured.stats, prose, &measured.steps, expected);
        measured.stats.is_prose = prose.is_prose();
        Ok(measured)
    }
}

impl Memory {
    fn new(wanted: &Wanted, easy_words: &[String]) -> Self {
        Self {
            interner: Interner::new(easy_words, wanted),
            step_measurer: StepMeasurer::new(wanted),
            of_steps: wanted.channels().filter(|(channel, _)| channel.is_of_step_alone()).collect(),
            flow: Flow::default(),
            has_flow: flow::is_wanted(wanted),
            markov_terms: EveryWord::default(),
            refrains: wanted.any(&Builtin::REPEATS_OF_STEPS).then(Refrains::default),
            remembered: Remembered::default(),
            most_words: MOST_WORDS,
        }
    }

    /// Unless it `keeps_tokens`, it leaves none, and only the last step has its outline.
    fn measure_steps(
        &mut self,
        prose: &Prose,
        measured: &mut Measured,
        remember: bool,
        keeps_tokens: bool,
    ) -> Vec<Outline> {
        let Measured { unit, steps, series, stats, tokens, token_starts, step_words, .. } = measured;
        let mut outlines = Vec::new();
        if keeps_tokens {
            tokens.reserve_exact(prose.bytes() / 4);
            token_starts.reserve_exact(steps.len() + 1);
            token_starts.push(0);
            outlines.reserve_exact(steps.len());
        }
        let mut record = |facts: &[StepFacts], ids: &[WordId]| {
            for facts in facts.chunks(BATCH_STEPS) {
                for &(channel, column) in &self.of_steps {
                    let values = &mut series.column_mut(column)[step_words.len()..];
                    values.iter_mut().zip(facts).for_each(|(value, facts)| *value = facts.row[channel]);
                }
                step_words.extend(facts.iter().map(|facts| facts.stats.words));
                facts.iter().for_each(|facts| stats.add(&facts.stats));
            }
            if keeps_tokens {
                outlines.extend(facts.iter().map(|facts| facts.outline));
                for facts in facts {
                    token_starts.push(token_starts[token_starts.len() - 1] + facts.tokens);
                }
                tokens.extend_from_slice(ids);
            } else {
                outlines = Vec::from_iter(facts.last().map(|last| last.outline));
            }
        };
        if remember {
            self.remembered.update(prose, steps, &mut self.step_measurer, &mut self.interner);
            record(&self.remembered.facts, &self.remembered.tokens);
        } else if let Some(refrains) = self.refrains.as_mut().filter(|_| *unit == Unit::Line) {
            for steps in steps.chunks(SONG_STEPS) {
                let (facts, ids) = refrains.measure(prose, steps, &mut self.step_measurer, &mut self.interner);
                record(facts, ids);
            }
        } else {
            for steps in steps.chunks(BATCH_STEPS) {
                let (facts, ids) = self.step_measurer.measure(prose, steps, &mut self.interner);
                record(facts, ids);
            }
        }
        outlines
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_channel_misses_the_tokens_that_are_not_kept() {
        let text = "\"The cat sat by the door.\nThe dog sat by the cat.\nHe is wet,\" she swore.\n\n".repeat(5);
        let prose = Prose::new(&text, Markup::Plain);
        for &channel in Builtin::ALL.iter().filter(|&&channel| channel != Builtin::TransformerSentiment) {
            let mut measurer = Measurer::new(Arc::new(Features { builtin: vec![channel], ..Features::default() }));
            let [with, without] =
                [true, false].map(|needed| measurer.measure_prose(&prose, Unit::Line, needed).unwrap());
            assert_eq!(with.series, without.series, "{channel:?}");
            let all = Features { builtin: vec![channel, Builtin::Overlap], ..Features::default() };
            let beside_flow = Measurer::new(Arc::new(all)).measure_prose(&prose, Unit::Line, true).unwrap();
            assert!(
                channel == Builtin::Overlap || with.series.column(0) == beside_flow.series.column(0),
                "{channel:?}"
            );
        }
    }
}
