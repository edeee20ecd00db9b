//! An analysis as `--format jsonl` prints it. `docs/formats.md` describes the fields.

use serde::{Serialize, Serializer};

use super::Analysis;
use crate::engine::series::Series;

/// What `classify` prints, and `watch` within its events.
#[derive(Debug, Serialize)]
pub struct Classified<'a> {
    id: &'a str,
    label: Option<&'a str>,
    confidence: f32,
    /// Left out for a model without scores, and null for a text without a label.
    #[serde(skip_serializing_if = "Option::is_none")]
    score: Option<Option<f32>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<String>,
    regions: Vec<RegionRecord<'a>>,
}

#[derive(Debug, Serialize)]
struct RegionRecord<'a> {
    start: usize,
    end: usize,
    first_line: usize,
    last_line: usize,
    supports: &'a str,
    shapelet: usize,
    words: Vec<WordRecord>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    reasons: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    advice: Option<String>,
}

#[derive(Debug, Serialize)]
struct WordRecord {
    start: usize,
    end: usize,
}

impl<'a> Classified<'a> {
    pub fn new(id: &'a str, analysis: &'a Analysis) -> Self {
        let region = |region: &super::Region| RegionRecord {
            start: region.span.start,
            end: region.span.end,
            first_line: region.first_line,
            last_line: region.last_line,
            supports: analysis.class_name(region.supports),
            shapelet: region.shapelet,
            words: region.words.iter().map(|mark| WordRecord { start: mark.span.start, end: mark.span.end }).collect(),
            reasons: analysis.region_reasons(region),
            advice: (!region.attribution.patterns.is_empty()).then(|| analysis.region_advice(region)).flatten(),
        };
        Self {
            id,
            label: analysis.label(),
            confidence: analysis.verdict.map_or(0.0, |verdict| verdict.confidence),
            score: analysis.model.grades().map(|_| analysis.score()),
            reason: analysis.reason(),
            regions: analysis.regions.iter().map(region).collect(),
        }
    }
}

/// What `explain` prints.
#[derive(Serialize)]
pub struct Explained<'a> {
    #[serde(flatten)]
    classified: Classified<'a>,
    path: Vec<TestRecord>,
    scorecard: Option<TallyRecord<'a>>,
    margin: Option<String>,
    steps: Steps<'a>,
}

#[derive(Serialize)]
struct TallyRecord<'a> {
    against: &'a str,
    start: f32,
    lead: f32,
    rows: &'a [super::Points],
}

#[derive(Serialize)]
struct TestRecord {
    text: String,
    shapelet: usize,
    kind: &'static str,
    value: f32,
    threshold: f32,
    passed: bool,
}

impl<'a> Explained<'a> {
    pub fn new(id: &'a str, analysis: &'a Analysis) -> Self {
        let test = |test: &super::Test| TestRecord {
            text: analysis.test_text(test),
            shapelet: test.shapelet,
            kind: if test.is_scorecard { "evidence" } else { analysis.matcher(test.shapelet - 1).kind() },
            value: test.value,
            threshold: test.threshold,
            passed: test.passed,
        };
        let path = analysis.path.iter().map(test).collect();
        let scorecard = analysis.scorecard.as_ref().map(|tally| TallyRecord {
            against: analysis.class_name(tally.against),
            start: tally.start,
            lead: tally.lead,
            rows: &tally.rows,
        });
        Self {
            classified: Classified::new(id, analysis),
            path,
            scorecard,
            margin: analysis.margin_text(),
            steps: Steps(analysis),
        }
    }
}

/// Written as they are read, since a book has millions of values.
struct Steps<'a>(&'a Analysis);

#[derive(Serialize)]
struct StepRecord<'a> {
    start: usize,
    end: usize,
    line: usize,
    values: Row<'a>,
    evidence: Row<'a>,
}

/// One step of a series, by its columns' names.
struct Row<'a>(&'a [String], &'a Series, usize);

impl Serialize for Steps<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Analysis { model, steps, series, evidence, .. } = self.0;
        let channels: Vec<String> = model.channels().into_iter().map(|channel| channel.name.into()).collect();
        serializer.collect_seq(steps.iter().enumerate().map(|(at, step)| StepRecord {
            start: step.start,
            end: step.end,
            line: step.line,
            values: Row(&channels, series, at),
            evidence: Row(model.classes(), evidence, at),
        }))
    }
}

impl Serialize for Row<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().zip(self.1.row(self.2)))
    }
}
