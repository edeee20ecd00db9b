//! Applies a model to one text after another.

mod shown;

use std::sync::Arc;

use super::grounds::Sources;
use super::{Analysis, Verdict, decision, regions};
use crate::engine::features::{Measurer, ProseStats};
use crate::engine::model::{Calibration, Leaf, NoLabel, Scored, WordMemory};
use crate::engine::numeric::{argmax, mean, softmax};
use crate::engine::series::Series;
use crate::engine::series::scale::height_at;
use crate::engine::text::Markup;
use crate::{Model, Result};

/// How much of an analysis is worked out.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Detail {
    /// The verdict, its path and its regions, from only the channels that the model reads.
    Verdict,
    /// Also every channel, and the words and channels behind each test and region.
    Full,
}

/// Keeps what it learns of words from text to text, so reuse it. Use one for each thread.
pub struct Analyzer {
    model: Arc<Model>,
    detail: Detail,
    wanted: Vec<usize>,
    /// The channels that are measured and scaled.
    channels: Vec<usize>,
    measurer: Measurer,
    words: WordMemory,
}

impl Analyzer {
    /// Gives [`Detail::Full`].
    pub fn new(model: impl Into<Arc<Model>>) -> Self {
        Self::with_detail(model.into(), Detail::Full)
    }

    pub fn with_detail(model: Arc<Model>, detail: Detail) -> Self {
        let channels = match detail {
            Detail::Verdict => model.channels_read(),
            Detail::Full => (0..model.scales.len()).collect(),
        };
        let measurer = Measurer::new(model.features.clone()).only(&channels);
        Self { model, detail, wanted: Vec::new(), channels, measurer, words: WordMemory::default() }
    }

    /// Gives only the regions that pull away from these classes.
    pub fn wanting(self, classes: &[usize]) -> Self {
        Self { wanted: classes.iter().copied().filter(|&class| class < self.model.classes.len()).collect(), ..self }
    }

    /// Counts these words as familiar.
    pub fn with_easy_words(self, words: &[String]) -> Self {
        Self { measurer: self.measurer.with_easy_words(words), words: WordMemory::default(), ..self }
    }

    /// For versions of one text: measures only the steps that changed, and never waits for a downloaded model. Pass
    /// [`Analysis::pending`] to [`catch_up`](crate::engine::features::transformers::catch_up), then analyse again.
    pub fn for_editing(self) -> Self {
        Self { measurer: self.measurer.for_editing(), ..self }
    }

    /// Fails only past a limit, or where a downloaded model is needed and missing.
    pub fn analyse(&mut self, text: &str, markup: Markup) -> Result<Analysis> {
        let (model, numbering) = (&*self.model, self.measurer.numbering());
        let mut measured = self.measurer.measure(text, markup, model.unit)?;
        if self.measurer.numbering() != numbering {
            self.words = WordMemory::default();
        }
        let loadings =
            model.aggregator().map(|aggregator| aggregator.loadings(&measured.full_series())).unwrap_or_default();
        let series = measured.take_series(model.aggregator());
        let (places, percentiles) = self.scale(&series);
        let is_full = self.detail == Detail::Full;
        let score = |evidence: &crate::engine::model::Evidence| {
            evidence.score(&measured, &places, self.measurer.interner(), &mut self.words, is_full)
        };
        let mut scored: Scored = model.evidence.as_ref().map(score).unwrap_or_default();
        let mut analysis = Analysis {
            model: self.model.clone(),
            steps: std::mem::take(&mut measured.steps),
            series,
            percentiles,
            evidence: std::mem::take(&mut scored.evidence),
            loadings,
            verdict: Err(NoLabel::Empty),
            path: Vec::new(),
            regions: Vec::new(),
            wanted: self.wanted.clone(),
            pending: std::mem::take(&mut measured.pending),
        };
        if let Err(reason) = model.domain.check(&measured.stats) {
            return Ok(Analysis { verdict: Err(reason), ..analysis });
        }
        let decision = decision::decide(model, &analysis.percentiles, &analysis.evidence);
        let verdict = verdict(model, decision.leaf, &analysis.evidence, &measured.stats);
        analysis.regions = regions::find(&analysis, verdict, &decision);
        (analysis.verdict, analysis.path) = (Ok(verdict), decision.path);
        if is_full {
            Sources::new(model, &measured, &places, &scored).explain(&mut analysis);
        }
        Ok(analysis)
    }

    /// Each value's place on its channel's scale, and its percentile.
    fn scale(&self, series: &Series) -> (Series, Series) {
        let mut places = Series::zeros(series.steps(), series.channels());
        let mut percentiles = places.clone();
        for &channel in &self.channels {
            let scale = self.model.scale(channel);
            scale.locate(series.column(channel), places.column_mut(channel));
            let values = percentiles.column_mut(channel).iter_mut().zip(places.column(channel));
            values.for_each(|(percentile, &place)| *percentile = height_at(scale.percentiles(), place));
        }
        (places, percentiles)
    }
}

fn verdict(model: &Model, leaf: &Leaf, evidence: &Series, stats: &ProseStats) -> Verdict {
    let mut odds: Vec<f32> = evidence.columns().map(|column| mean(column) * model.domain.trust(stats)).collect();
    let support = |class: usize| odds.get(class).copied().unwrap_or(leaf.counts[class] as f32);
    let rival = argmax(
        (0..leaf.counts.len()).map(|class| if class == leaf.class { f32::NEG_INFINITY } else { support(class) }),
    );
    softmax(&mut odds);
    let confidence = model.calibration.confidence(Calibration::inputs(odds.get(leaf.class).copied(), leaf.purity()));
    Verdict { class: leaf.class, confidence, rival }
}
