//! The paper's check of a conversion from text to series: is an altered copy of a text nearer to it than another text?

use std::sync::Arc;

use serde::Serialize;

use super::Provenance;
use super::cross_validation::features_of;
use super::rewrite::Script;
use crate::engine::explore::{BAND, clipped};
use crate::engine::features::{Channel, Features, Group, Measurer};
use crate::engine::learn::{self, Options, Progress};
use crate::engine::numeric::{mean, wilson_interval};
use crate::engine::parallel::{self, Pool};
use crate::engine::series::aggregate::{Aggregation, Aggregator, Standardiser};
use crate::engine::series::{Series, dtw};
use crate::{Corpus, Error, Markup, Result, Unit};

/// The check reads at most this many texts, drawn at random, and this many steps of each.
const MOST_TEXTS: usize = 1000;
const MOST_STEPS: usize = 200;

#[derive(Debug, Clone)]
pub struct Conversion {
    pub unit: Unit,
    pub texts: usize,
    /// For each group of channels: unreduced, then under each aggregation.
    pub results: Vec<Fidelity>,
    pub provenance: Provenance,
}

/// How well one conversion keeps a text recognisable.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Fidelity {
    /// A group of channels, `lexicons` or `all`.
    pub features: String,
    pub aggregate: Option<Aggregation>,
    /// The share of texts whose altered copy was the nearer. A tie counts half, so chance is 0.5.
    pub share: f32,
    /// At 95%.
    pub interval: [f32; 2],
}

impl Conversion {
    /// Checks each group among the options' features, with their aggregation or else with each one.
    pub fn new(corpus: &Corpus, options: &Options, listener: &(dyn Fn(Progress) + Sync)) -> Result<Self> {
        let (unit, features) = (learn::unit_for(corpus, options), Arc::new(features_of(options)));
        let selections = selections(&features)?;
        let mut random = fastrand::Rng::with_seed(options.seed);
        let mut documents: Vec<_> = corpus.documents().iter().collect();
        random.shuffle(&mut documents);
        let scripts = documents.into_iter().map(|document| Script::new(document, unit, MOST_STEPS));
        let scripts: Vec<_> = scripts.filter(|script| !script.is_empty()).take(MOST_TEXTS).collect();
        if scripts.len() < 2 {
            return Err(Error::Corpus("the check needs at least two texts with prose in them; add more".into()));
        }
        let copies: Vec<_> = scripts.iter().map(|script| script.altered(&mut random)).collect();
        listener(Progress { stage: "Measuring texts", done: 0, total: 1 });
        let (originals, copies) = (measure(&scripts, &features, unit)?, measure(&copies, &features, unit)?);

        let reductions = options.aggregation.as_ref().map_or(&Aggregation::ALL[..], std::slice::from_ref);
        let mut results = Vec::new();
        for (done, (name, columns)) in selections.iter().enumerate() {
            listener(Progress { stage: "Warping texts", done, total: selections.len() });
            let select = |all: &[Series]| all.iter().map(|series| series.select(columns)).collect::<Vec<_>>();
            let (originals, copies) = (select(&originals), select(&copies));
            for aggregate in [None].into_iter().chain(reductions.iter().copied().map(Some)) {
                let share = share_recognised(&originals, &copies, aggregate);
                let interval = wilson_interval(share, scripts.len());
                results.push(Fidelity { features: name.clone(), aggregate, share, interval });
            }
        }
        Ok(Self { unit, texts: scripts.len(), results, provenance: Provenance::new(corpus, options, unit) })
    }
}

/// The columns of each group, and of all groups where there are several.
fn selections(features: &Features) -> Result<Vec<(String, Vec<usize>)>> {
    let channels = features.channels_with_embedding();
    // Surprisal exists only in a trained model.
    let all: Vec<usize> = (0..channels.len()).filter(|&at| channels[at].group != Some(Group::Surprisal)).collect();
    let name = |channel: &Channel| channel.group.map_or("lexicons".into(), |group| group.to_string());
    let groups = all.chunk_by(|&a, &b| channels[a].group == channels[b].group);
    let mut selections: Vec<_> = groups.map(|columns| (name(&channels[columns[0]]), columns.to_vec())).collect();
    match selections.len() {
        0 => return Err(Error::Options("words and surprisal need training; choose other features to check".into())),
        1 => {}
        _ => selections.push(("all".into(), all)),
    }
    Ok(selections)
}

fn measure(scripts: &[Script], features: &Arc<Features>, unit: Unit) -> Result<Vec<Series>> {
    let measurers = Pool::default();
    let measure = |script: &Script| {
        let measured = measurers.with(
            || Measurer::new(features.clone()),
            |measurer| measurer.measure(&script.text(), Markup::Plain, unit),
        )?;
        Ok(measured.full_series().into_owned())
    };
    parallel::try_map(scripts, measure)
}

/// The texts are in random order, so each one's rival is simply the next.
fn share_recognised(originals: &[Series], copies: &[Series], aggregate: Option<Aggregation>) -> f32 {
    let corpus: Vec<&Series> = originals.iter().collect();
    let (standardiser, aggregator) = (Standardiser::fit(&corpus), aggregate.map(|how| Aggregator::fit(how, &corpus)));
    let convert = |series: &Series| match &aggregator {
        Some(aggregator) => Series::from_columns(vec![aggregator.apply(series)]),
        None => clipped(standardiser.apply(series)),
    };
    let originals = parallel::map(originals, convert);
    let score = |(text, copy): (usize, &Series)| {
        let distance = |other: &Series| dtw::distance(&originals[text], other, BAND).unwrap_or(f32::INFINITY);
        let (to_copy, to_rival) = (distance(&convert(copy)), distance(&originals[(text + 1) % originals.len()]));
        f32::from(to_copy < to_rival) + 0.5 * f32::from(to_copy == to_rival)
    };
    mean(&parallel::map(copies.iter().enumerate(), score))
}
