//! From a text to its series.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::channel::Row;
use super::flow::{Flow, steps_in_whole_stanzas};
use super::step::{StepFacts, StepMeasurer};
use super::vocabulary::{Terms, Vocabulary};
use super::{Builtin, Features, Interner, PerWord, WordId, language, transformers};
use crate::engine::limits;
use crate::engine::series::Series;
use crate::engine::series::aggregate::Aggregator;
use crate::engine::text::{Markup, Prose, Step, Unit};
use crate::{Error, Result};

/// A measurer starts afresh once it knows this many words, so that an endless stream takes bounded memory.
const MOST_WORDS: usize = 200_000;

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

    pub(crate) fn tokens_of(&self, step: usize) -> &[WordId] {
        &self.tokens[self.token_span(step..step + 1)]
    }

    /// Each token's terms in `vocabulary`.
    pub(crate) fn terms(&self, vocabulary: &Vocabulary, interner: &Interner, known: &mut PerWord<u32>) -> Vec<Terms> {
        let mut terms = Vec::with_capacity(self.tokens.len());
        (0..self.steps.len()).for_each(|step| vocabulary.find(self.tokens_of(step), interner, known, &mut terms));
        terms
    }

    /// The text of only some of its steps. Their values stay as they were measured among the others.
    pub(crate) fn excerpt(&self, steps: &[usize]) -> Self {
        let words = steps.iter().map(|&step| self.step_words[step]).sum();
        let (mut tokens, mut token_starts) = (Vec::new(), vec![0]);
        for &step in steps {
            tokens.extend_from_slice(self.tokens_of(step));
            token_starts.push(tokens.len());
        }
        Self {
            unit: self.unit,
            steps: steps.iter().map(|&step| self.steps[step]).collect(),
            series: self.series.at_steps(steps),
            embedding: self.embedding.as_ref().map(|embedding| embedding.at_steps(steps)),
            stats: ProseStats { words, steps: steps.len() as u32, ..self.stats },
            pending: Vec::new(),
            tokens,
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
    wanted: Vec<Builtin>,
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
    flow: Flow,
    markov_terms: PerWord<u32>,
    /// The steps of the last text, while editing.
    steps: FxHashMap<Box<str>, Remembered>,
    /// The interner's size past which the memory is dropped.
    most_words: usize,
}

struct Remembered {
    facts: StepFacts,
    tokens: Box<[WordId]>,
    in_use: bool,
}

impl Measurer {
    pub fn new(features: Arc<Features>) -> Self {
        let wanted = features.builtin.clone();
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
        self.wanted = columns.iter().filter_map(|&column| self.features.builtin.get(column).copied()).collect();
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
        let mut measured = self.measure_prose(&Prose::new(&rest.text, markup), unit)?;
        rest.restore(&mut measured.steps);
        Ok(measured)
    }

    /// For a text from which the ignored phrases have been cut already.
    pub(crate) fn measure_prose(&mut self, prose: &Prose, unit: Unit) -> Result<Measured> {
        let steps: Vec<Step> = prose.steps(unit).take(limits::STEPS + 1).collect();
        if steps.len() > limits::STEPS {
            return Err(Error::Options(format!("more than the limit of {} {unit}s; split the text up", limits::STEPS)));
        }
        if self.memory.interner.count() > self.memory.most_words {
            self.restart();
        }
        let is_fresh = self.memory.interner.count() == 0;
        let mut measured = Measured {
            unit,
            series: Series::zeros(steps.len(), self.features.count()),
            embedding: None,
            stats: ProseStats::default(),
            pending: Vec::new(),
            tokens: Vec::with_capacity(steps.last().map_or(0, |last| last.end / 4)),
            token_starts: Vec::with_capacity(steps.len() + 1),
            step_words: Vec::with_capacity(steps.len()),
            steps_in_whole_stanzas: 0,
            steps,
        };
        let mut facts = self.memory.measure_steps(prose, &mut measured, self.editing);
        if is_fresh && self.editing {
            // Room for the text's own words, and for the half-typed ones of many edits.
            self.memory.most_words = 2 * self.memory.interner.count() + 2000;
        }
        self.memory.flow.measure(&self.wanted, &measured, &self.memory.interner, &mut facts);
        measured.steps_in_whole_stanzas = steps_in_whole_stanzas(&measured, &facts);
        self.measure_with_models(prose, &mut measured, &mut facts)?;
        self.fill_series(&mut measured, &facts);
        let expected = self.features.language.as_ref().and_then(language::Language::known);
        measured.stats.language = language::of(&measured.stats, prose, &measured.steps, expected);
        measured.stats.is_prose = prose.is_prose();
        Ok(measured)
    }

    fn measure_with_models(&mut self, prose: &Prose, measured: &mut Measured, facts: &mut [StepFacts]) -> Result<()> {
        if let Some(markov) = self.features.markov.as_ref().filter(|_| self.wanted.contains(&Builtin::Surprisal)) {
            let terms = measured.terms(&markov.vocabulary, &self.memory.interner, &mut self.memory.markov_terms);
            for (step, facts) in facts.iter_mut().enumerate() {
                facts.row[Builtin::Surprisal] = markov.surprisal(&terms[measured.token_span(step..step + 1)]);
            }
        }
        if transformers::needed_by(&self.features) {
            let texts: Vec<_> = measured.steps.iter().map(|step| prose.spoken_text_of(step)).collect();
            let readings = transformers::measure(&self.features, &texts, !self.editing)?;
            facts
                .iter_mut()
                .zip(readings.sentiment)
                .for_each(|(facts, score)| facts.row[Builtin::TransformerSentiment] = score);
            (measured.embedding, measured.pending) = (readings.embedding, readings.pending);
        }
        Ok(())
    }

    fn fill_series(&self, measured: &mut Measured, facts: &[StepFacts]) {
        let mut wanted = Row::default();
        self.wanted.iter().for_each(|&channel| wanted[channel] = 1.0);
        // A few steps at a time, so that their rows stay in the cache from column to column.
        for (chunk, facts) in facts.chunks(64).enumerate() {
            for (column, &channel) in
                self.features.builtin.iter().enumerate().filter(|(_, channel)| wanted[**channel] > 0.0)
            {
                let values = &mut measured.series.column_mut(column)[chunk * 64..];
                values.iter_mut().zip(facts).for_each(|(value, facts)| *value = facts.row[channel]);
            }
        }
        for (column, lexicon) in (self.features.builtin.len()..).zip(&self.features.lexicons) {
            for step in 0..facts.len() {
                measured.series.column_mut(column)[step] = lexicon.measure(measured.tokens_of(step), self.interner());
            }
        }
        measured.stats.steps = facts.len() as u32;
        for StepFacts { stats, .. } in facts {
            measured.step_words.push(stats.words);
            measured.stats.words += stats.words;
            measured.stats.plain_words += stats.plain_words;
            measured.stats.unknown_words += stats.unknown_words;
            measured.stats.code_marks += stats.code_marks;
            measured.stats.little_words += stats.little_words;
            measured.stats.little_english_words += stats.little_english_words;
        }
    }
}

impl Memory {
    fn new(wanted: &[Builtin], easy_words: &[String]) -> Self {
        Self {
            interner: Interner::new(easy_words, wanted.contains(&Builtin::Abstractness)),
            step_measurer: StepMeasurer::new(wanted),
            flow: Flow::default(),
            markov_terms: PerWord::default(),
            steps: FxHashMap::default(),
            most_words: MOST_WORDS,
        }
    }

    fn measure_steps(&mut self, prose: &Prose, measured: &mut Measured, remember: bool) -> Vec<StepFacts> {
        let Measured { steps, tokens, token_starts, .. } = measured;
        let measure = |step| {
            let (text, start) = (prose.text_of(step), tokens.len());
            token_starts.push(start);
            if let Some(known) = self.steps.get_mut(&*text) {
                known.in_use = true;
                tokens.extend_from_slice(&known.tokens);
                return known.facts;
            }
            let facts = self.step_measurer.measure(&text, &mut self.interner, tokens);
            if remember {
                self.steps.insert(text.into(), Remembered { facts, tokens: tokens[start..].into(), in_use: true });
            }
            facts
        };
        let facts = steps.iter().map(measure).collect();
        token_starts.push(tokens.len());
        self.steps.retain(|_, known| std::mem::take(&mut known.in_use));
        facts
    }
}
