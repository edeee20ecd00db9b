//! An evaluation as data. `docs/evaluating.md` describes the fields.

use crate::Unit;
use crate::engine::evaluate::{
    Conversion, Difference, Evaluation, Fidelity, Method, Outcome, Provenance, Reliability, Scores,
};
use serde::Serialize;

use crate::app::args::Format;
use crate::app::output::{csv_row, json_line};

const PROVENANCE: [&str; 4] = ["version", "seed", "corpus_sha256", "options"];

fn provenance_cells(provenance: &Provenance) -> [String; 4] {
    let Provenance { version, seed, corpus_sha256, options } = provenance;
    [(*version).into(), seed.to_string(), corpus_sha256.clone(), options.to_string()]
}

#[derive(Serialize)]
struct Record<'a> {
    classes: &'a [String],
    unit: Unit,
    texts: usize,
    groups: usize,
    folds: usize,
    order_mattered: Option<bool>,
    #[serde(flatten)]
    provenance: &'a Provenance,
    methods: Vec<MethodRecord<'a>>,
    calibration: Reliability,
    suspects: Vec<&'a str>,
    predictions: Vec<TextRecord<'a>>,
}

#[derive(Serialize)]
struct MethodRecord<'a> {
    method: Method,
    #[serde(flatten)]
    scores: &'a Scores,
    against_tots: Difference,
}

#[derive(Serialize)]
struct TextRecord<'a> {
    id: &'a str,
    label: &'a str,
    group: usize,
    fold: usize,
    confidence: Option<f32>,
    label_chance: Option<f32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    score: Option<f32>,
    predicted: std::collections::BTreeMap<Method, Option<&'a str>>,
}

fn text_records(evaluation: &Evaluation) -> impl Iterator<Item = TextRecord<'_>> {
    let name = |class: usize| evaluation.classes[class].as_str();
    evaluation.texts.iter().enumerate().map(move |(at, text)| TextRecord {
        id: &text.id,
        label: name(text.class),
        group: text.group + 1,
        fold: text.fold + 1,
        confidence: evaluation.outcomes[0].predictions[at].confidence,
        label_chance: evaluation.outcomes[0].predictions[at].support.map(|support| support.chance),
        score: evaluation.outcomes[0].predictions[at].score.map(|score| score.given),
        predicted: evaluation
            .outcomes
            .iter()
            .map(|outcome| (outcome.method, outcome.predictions[at].class.map(name)))
            .collect(),
    })
}

/// Everything, as one object.
pub fn record(evaluation: &Evaluation) -> String {
    let methods = evaluation.outcomes.iter().map(|outcome| MethodRecord {
        method: outcome.method,
        scores: &outcome.scores,
        against_tots: outcome.difference,
    });
    json_line(&Record {
        classes: &evaluation.classes,
        unit: evaluation.unit,
        texts: evaluation.texts.len(),
        groups: evaluation.groups,
        folds: evaluation.folds,
        order_mattered: evaluation.order_mattered(),
        provenance: &evaluation.provenance,
        methods: methods.collect(),
        calibration: evaluation.reliability(),
        suspects: evaluation.suspects.iter().map(|suspect| suspect.id.as_str()).collect(),
        predictions: text_records(evaluation).collect(),
    })
}

/// CSV, with a row for each method.
pub fn scores(evaluation: &Evaluation) -> String {
    let headings = ["method", "accuracy", "low", "high", "macro_f1", "difference", "difference_low", "difference_high"];
    let folds = (1..=evaluation.folds).map(|fold| format!("fold_{fold}"));
    let heading = csv_row(headings.map(String::from).into_iter().chain(folds).chain(PROVENANCE.map(String::from)));
    let row = |Outcome { method, scores, difference, .. }: &Outcome| {
        let figures = [
            &[scores.accuracy][..],
            &scores.interval,
            &[scores.macro_f1, difference.accuracy],
            &difference.interval,
            &scores.folds,
        ]
        .concat();
        let cells = [method.name()].into_iter().chain(figures.iter().map(f32::to_string));
        csv_row(cells.chain(provenance_cells(&evaluation.provenance)))
    };
    heading + &evaluation.outcomes.iter().map(row).collect::<String>()
}

/// A row or an object for each text.
pub fn predictions(evaluation: &Evaluation, format: Format) -> String {
    if format == Format::Jsonl {
        return text_records(evaluation).map(|record| json_line(&record)).collect();
    }
    let methods = evaluation.outcomes.iter().map(|outcome| outcome.method.name());
    let heading = csv_row(["id", "label", "group", "fold", "confidence"].map(String::from).into_iter().chain(methods));
    let row = |record: TextRecord| {
        let confidence = record.confidence.map(|confidence| confidence.to_string()).unwrap_or_default();
        let cells = [record.id, record.label, &record.group.to_string(), &record.fold.to_string(), &confidence];
        csv_row(cells.into_iter().chain(record.predicted.values().map(|label| label.unwrap_or_default())))
    };
    heading + &text_records(evaluation).map(row).collect::<String>()
}

#[derive(Serialize)]
struct FidelityRecord<'a> {
    #[serde(flatten)]
    fidelity: &'a Fidelity,
    texts: usize,
    #[serde(flatten)]
    provenance: &'a Provenance,
}

/// A row or an object for each group of channels and aggregation.
pub fn conversion(conversion: &Conversion, format: Format) -> String {
    let Conversion { texts, results, provenance, .. } = conversion;
    if format == Format::Jsonl {
        return results
            .iter()
            .map(|fidelity| json_line(&FidelityRecord { fidelity, texts: *texts, provenance }))
            .collect();
    }
    let row = |Fidelity { features, aggregate, share, interval: [low, high] }: &Fidelity| {
        let names = [features.clone(), aggregate.map_or("none", |how| how.name()).into()];
        let figures = [share, low, high].map(f32::to_string).into_iter().chain([texts.to_string()]);
        csv_row(names.into_iter().chain(figures).chain(provenance_cells(provenance)))
    };
    let heading = csv_row(["features", "aggregate", "share", "low", "high", "texts"].into_iter().chain(PROVENANCE));
    heading + &results.iter().map(row).collect::<String>()
}
