//! What a baseline keeps of a text, worked out from its analysis.

use std::collections::HashSet;

use super::file::{Clear, Name, Passage, Record};
use crate::app::cli::findings::fingerprint::{fingerprint, sketch};
use crate::engine::explain::Region;
use crate::engine::model::Goal;
use crate::engine::numeric::mean;
use crate::engine::text::Prose;
use crate::files::settings::Setup;
use crate::{Analysis, Document, Model, Step};

/// About as large a change in log-odds as one standard deviation is in a score.
const LOG_ODDS_UNIT: f32 = 2.5;

/// A text as it is now.
pub struct Current {
    /// Its findings are in the order of the analysis.
    pub record: Record,
    /// Each finding's part in the record's total.
    pub parts: Vec<f32>,
    /// The fingerprints of its steps and of its findings.
    pub passages: HashSet<String>,
}

/// What distances are measured in, so that one tolerance suits every model.
pub fn unit(model: &Model) -> f32 {
    model.grades().map_or(LOG_ODDS_UNIT, |grades| grades.spread)
}

pub fn fingerprints_of_steps(prose: &Prose, steps: &[Step]) -> HashSet<String> {
    steps.chunks(1).map(|step| fingerprint(prose, step)).collect()
}

impl Current {
    pub fn of(name: Name, document: &Document, analysis: &Analysis, setup: &Setup) -> Self {
        let (prose, goal) =
            (Prose::new(&document.text, document.markup), Goal::new(&setup.model, &setup.wanted, setup.range));
        let distance = |points: Vec<f32>| (goal.shortfall(&points) / unit(&setup.model)).max(0.0);
        let of_steps: Vec<f32> =
            (0..analysis.steps.len()).map(|step| distance(analysis.evidence.row(step).collect())).collect();
        let passage = |finding: &Region| {
            let steps = &analysis.steps[finding.steps.clone()];
            let clear = || Clear { sketch: sketch(&prose, steps), distance: finding.strength / unit(&setup.model) };
            Passage { fingerprint: fingerprint(&prose, steps), clear: finding.is_clear.then(clear) }
        };
        let rounded = |number: f32| (number * 100.0).round() / 100.0;
        let record = Record {
            name,
            wish: format!("{}: {}", setup.model_name(), analysis.wish_text()),
            fails: analysis.is_unwanted(),
            distance: rounded(distance(analysis.evidence.columns().map(mean).collect())),
            total: rounded(of_steps.iter().sum()),
            findings: analysis.findings().iter().map(passage).collect(),
        };
        let parts = analysis.findings().iter().map(|finding| of_steps[finding.steps.clone()].iter().sum()).collect();
        let mut passages = fingerprints_of_steps(&prose, &analysis.steps);
        passages.extend(record.findings.iter().map(|passage| passage.fingerprint.clone()));
        Self { record, parts, passages }
    }
}
