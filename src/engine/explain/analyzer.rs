//! Applies a model to one text after another.

mod prediction;
mod shown;

use std::borrow::Cow;
use std::sync::Arc;

pub use prediction::Prediction;

use super::attribution::Tokens;
use super::findings::{self, Rereading};
use super::{Analysis, Points, Tally, Test, Verdict, regions, rules, votes};
use crate::engine::features::{EveryWord, Measured, Measurer, TextTerms};
use crate::engine::model::{Courses, Decision, NoLabel, Node, ScoreRange, Weigher};
use crate::engine::numeric::{argmax, mean};
use crate::engine::series::Series;
use crate::engine::text::{Markup, Prose};
use crate::{Model, Result};

/// How much of an analysis is worked out.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Detail {
    /// The verdict, its path and its regions, from only the channels that the model reads.
    Verdict,
    /// Also where the words that put each region there stand.
    Words,
    /// Also every channel, and the words and channels behind each test and region.
    Full,
}

/// What a caller will show of an analysis.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Extent {
    /// The verdict and the steps.
    Label,
    /// All but the percentiles.
    Regions,
    /// All but the words and the attribution of the regions after [`Analysis::top_regions`].
    TopRegions,
    All,
}

/// A text as the model takes it in.
struct Read<'a> {
    /// The text with its markup masked, where words are to be marked.
    masked: Option<Cow<'a, str>>,
    measured: Measured,
    loadings: Vec<f32>,
}

/// Keeps what it learns of words from text to text, so reuse it. Use one for each thread.
pub struct Analyzer {
    model: Arc<Model>,
    detail: Detail,
    wanted: Vec<usize>,
    range: ScoreRange,
    /// The channels that are measured and scaled.
    channels: Vec<usize>,
    measurer: Measurer,
    /// Each word's term, in the measurer's present numbering.
    word_terms: EveryWord<u32>,
    weigher: Weigher,
}

impl Analyzer {
    /// Gives [`Detail::Full`].
    pub fn new(model: impl Into<Arc<Model>>) -> Self {
        Self::with_detail(model.into(), Detail::Full)
    }

    pub fn with_detail(model: Arc<Model>, detail: Detail) -> Self {
        let channels = match detail {
            Detail::Verdict | Detail::Words => model.channels_read(),
            Detail::Full => (0..model.scales.len()).collect(),
        };
        let measurer = Measurer::new(model.features.clone()).only(&channels);
        Self {
            model,
            detail,
            wanted: Vec::new(),
            range: ScoreRange::default(),
            channels,
            measurer,
            word_terms: EveryWord::default(),
            weigher: Weigher::default(),
        }
    }

    /// Gives as regions the findings: the passages to mend, for a text that should be of one of these classes.
    pub fn wanting(self, classes: &[usize]) -> Self {
        Self { wanted: classes.iter().copied().filter(|&class| class < self.model.classes.len()).collect(), ..self }
    }

    /// The same, for a text whose score should be in this range. A model without scores pays it no heed.
    pub fn scoring(self, range: ScoreRange) -> Self {
        Self { range: if self.model.grades.is_some() { range } else { ScoreRange::default() }, ..self }
    }

    /// Counts these words as familiar.
    pub fn with_easy_words(self, words: &[String]) -> Self {
        Self { measurer: self.measurer.with_easy_words(words), word_terms: EveryWord::default(), ..self }
    }

    /// For versions of one text: measures only the steps that changed, and never waits for a downloaded model. Pass
    /// [`Analysis::pending`] to [`catch_up`](crate::engine::features::transformers::catch_up), then analyse again.
    pub fn for_editing(self) -> Self {
        Self { measurer: self.measurer.for_editing(), weigher: Weigher::for_editing(), ..self }
    }

    /// `text` has had the ignored phrases cut out.
    fn read<'a>(&mut self, text: &'a str, markup: Markup) -> Result<Read<'a>> {
        let (model, numbering, prose) = (&*self.model, self.measurer.numbering(), Prose::new(text, markup));
        let needs_tokens = model.words.is_some() || self.detail == Detail::Full;
        let mut measured = self.measurer.measure_prose(&prose, model.unit, needs_tokens)?;
        // A book's masked copy is large, so it goes as soon as it can.
        let masked = (self.detail != Detail::Verdict).then_some(prose.into_masked());
        if self.measurer.numbering() != numbering {
            self.word_terms = EveryWord::default();
        }
        self.weigher.start_text();
        let mut loadings = Vec::new();
        if let Some(aggregator) = model.aggregator() {
            if self.detail == Detail::Full {
                loadings = aggregator.loadings(&measured.full_series());
            }
            measured.add_aggregate(aggregator);
        }
        Ok(Read { masked, measured, loadings })
    }

    /// Fails only past a limit, or where a downloaded model is needed and missing.
    pub fn analyse(&mut self, text: &str, markup: Markup) -> Result<Analysis> {
        self.analyse_for(Extent::All, text, markup)
    }

    /// The same, but it spares the work of what is not shown. Findings are always worked out.
    pub(crate) fn analyse_for(&mut self, shown: Extent, text: &str, markup: Markup) -> Result<Analysis> {
        let has_wish = !self.wanted.is_empty() || self.range.is_set();
        let shown = if has_wish && shown == Extent::Label { Extent::Regions } else { shown };
        let rest = self.model.features.ignored.cut_from(text);
        let Read { masked, mut measured, loadings } = self.read(&rest.text, markup)?;
        let percentiles = match shown {
            Extent::Label | Extent::Regions => Series::default(),
            Extent::TopRegions | Extent::All => self.percentiles(&measured.series),
        };
        let (model, interner, weigher) = (&*self.model, self.measurer.interner(), &mut self.weigher);
        // Findings and attribution go through all the terms again.
        let words = model.words.as_ref().filter(|_| has_wish || self.detail == Detail::Full);
        let kept = words.map(|words| measured.terms(&words.vocabulary, interner, &mut self.word_terms));
        let known = model.terms_by_word(interner, &mut self.word_terms);
        let terms = kept.as_deref().map_or(TextTerms::ByWord(known), TextTerms::Kept);
        let courses = if shown == Extent::Label { Courses::Dropped } else { Courses::Kept };
        let decide = |()| model.decide(&measured, terms, weigher, courses);
        let decision = model.domain.check(&measured.stats, &model.features).map(decide);
        let is_read_again = has_wish || !rest.is_whole();
        let mut steps = if is_read_again { measured.steps.clone() } else { std::mem::take(&mut measured.steps) };
        rest.restore(&mut steps);
        let mut analysis = Analysis {
            model: self.model.clone(),
            steps,
            percentiles,
            // Findings are confirmed by reading the text again.
            series: if has_wish { measured.series.clone() } else { std::mem::take(&mut measured.series) },
            evidence: Series::default(),
            loadings,
            verdict: Err(decision.as_ref().err().copied().unwrap_or(NoLabel::Empty)),
            path: Vec::new(),
            scorecard: None,
            regions: Vec::new(),
            wanted: self.wanted.clone(),
            range: self.range,
            pending: std::mem::take(&mut measured.pending),
            decision: Decision::default(),
            start: Vec::new(),
            log_odds: Vec::new(),
            votes: Vec::new(),
            theme_words: Vec::new(),
        };
        if let Ok(decision) = decision {
            if shown == Extent::Label {
                analysis.verdict =
                    Ok(verdict(model, &decision, runner_up(&prediction::log_odds(model, &decision), decision.class)));
                return Ok(analysis);
            }
            let verdict = analysis.explain(decision);
            analysis.regions = if has_wish {
                findings::find(
                    &analysis,
                    &analysis.goal(),
                    &mut Rereading { measured: &measured, terms: kept.as_deref().unwrap_or_default(), weigher },
                )
            } else {
                regions::find(&analysis, verdict)
            };
            let worded = if shown == Extent::TopRegions { analysis.top_regions() } else { &analysis.regions }.len();
            let tokens = Tokens { measured: &measured, terms, interner, worded };
            if let Some(masked) = &masked {
                tokens.mark(&mut analysis, masked, &rest);
            }
            if self.detail == Detail::Full {
                tokens.attribute(&mut analysis);
            }
        }
        Ok(analysis)
    }

    fn percentiles(&self, series: &Series) -> Series {
        let mut percentiles = Series::sparse(series.steps(), series.channels(), self.channels.len());
        for &channel in &self.channels {
            self.model.scale(channel).apply_into(series.column(channel), percentiles.column_mut(channel));
        }
        percentiles
    }
}

impl Analysis {
    fn explain(&mut self, decision: Decision) -> Verdict {
        let model = &*self.model;
        (self.start, self.votes) = votes::cast(model, &decision);
        self.evidence = votes::evidence(&self.start, self.votes.iter(), self.steps.len());
        self.log_odds = self.evidence.columns().map(mean).collect();
        self.scorecard = tally(model, &decision);
        self.path = path(model, &decision, self.scorecard.as_ref());
        let rival = match &self.scorecard {
            Some(tally) if tally.winner == decision.class => tally.against,
            _ => runner_up(&self.log_odds, decision.class),
        };
        let verdict = verdict(model, &decision, rival);
        (self.verdict, self.decision) = (Ok(verdict), decision);
        verdict
    }
}

fn verdict(model: &Model, decision: &Decision, rival: usize) -> Verdict {
    let confidence = model.calibration.confidence(decision.grounds);
    Verdict { class: decision.class, confidence, rival, score: decision.score }
}

fn runner_up(points: &[f32], class: usize) -> usize {
    argmax(points.iter().enumerate().map(|(other, &points)| if other == class { f32::NEG_INFINITY } else { points }))
}

fn tally(model: &Model, decision: &Decision) -> Option<Tally> {
    let (card, (length, points)) = model.scorecard.as_ref().zip(decision.points.as_ref())?;
    let winner = argmax(points.iter().copied());
    let against = runner_up(points, winner);
    let row = |(row, weights): (usize, &Vec<f32>)| {
        let value = decision.findings[row].value;
        Points { shapelet: row + 1, points: length.amount(row, value) * (weights[winner] - weights[against]), value }
    };
    let (start, lead) = (length.start[winner] - length.start[against], points[winner] - points[against]);
    Some(Tally { winner, against, start, lead, rows: card.weights.iter().enumerate().map(row).collect() })
}

fn path(model: &Model, decision: &Decision, tally: Option<&Tally>) -> Vec<Test> {
    let test = |pair: &[usize]| match &model.tree.nodes[pair[0]] {
        Node::Split(split) => Some(Test {
            shapelet: split.pattern + 1,
            value: decision.findings[split.pattern].value.unwrap_or(model.patterns[split.pattern].usual),
            threshold: split.threshold,
            passed: pair[1] == split.present,
            is_scorecard: false,
        }),
        _ => {
            let shapelet = rules::chief_rows(model, tally?.winner).first()?.0 + 1;
            Some(Test { shapelet, value: tally?.lead, threshold: 0.0, passed: true, is_scorecard: true })
        }
    };
    decision.nodes.windows(2).filter_map(test).collect()
}
