//! Texts as series of the same channels, for other tools to learn from.

use std::num::NonZeroUsize;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::outline;
use crate::engine::corpus::{suit_to_language, suited_unit};
use crate::engine::features::{Builtin, Channel, Features, Measurer};
use crate::engine::parallel::{Pool, try_map};
use crate::engine::series::Series;
use crate::engine::series::aggregate::{Aggregation, Aggregator};
use crate::{Document, Error, Result, Unit};

/// What is settled on some texts, so that later ones are measured alike: the unit, the channels and any aggregate.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Extractor {
    features: Arc<Features>,
    unit: Unit,
    aggregator: Option<Aggregator>,
}

impl Extractor {
    /// Also returns a note for the user, where the texts are not in English.
    pub fn fit(
        documents: &[Document],
        mut features: Features,
        unit: Option<Unit>,
        aggregation: Option<Aggregation>,
    ) -> Result<(Self, Option<String>)> {
        if features.has(Builtin::Surprisal) {
            return Err(Error::Options("surprisal is measured only by a model that was trained with it".into()));
        }
        let note = suit_to_language(&mut features, documents);
        if features.channels_with_embedding().is_empty() {
            let cause = note.map(|note| format!(": {note}")).unwrap_or_default();
            return Err(Error::Options(format!("these features have no channels{cause}; choose others")));
        }
        let unit = unit.unwrap_or_else(|| suited_unit(documents));
        let mut extractor = Self { features: Arc::new(features), unit, aggregator: None };
        if let Some(aggregation) = aggregation {
            let series = extractor.extract(documents, None)?;
            extractor.aggregator = Some(Aggregator::fit(aggregation, &series.iter().collect::<Vec<_>>()));
        }
        Ok((extractor, note))
    }

    pub fn features(&self) -> &Features {
        &self.features
    }

    pub fn unit(&self) -> Unit {
        self.unit
    }

    pub fn channels(&self) -> Vec<Channel> {
        match &self.aggregator {
            Some(aggregator) => vec![Channel::of_aggregate(aggregator.aggregation)],
            None => self.features.channels_with_embedding(),
        }
    }

    /// On all cores. With a `length`, each text that has steps is stretched or squeezed to so many.
    pub fn extract(&self, documents: &[Document], length: Option<NonZeroUsize>) -> Result<Vec<Series>> {
        let measurers = Pool::default();
        try_map(documents, |document| {
            let measure = |measurer: &mut Measurer| measurer.measure(&document.text, document.markup, self.unit);
            let measured = measurers.with(|| Measurer::new(self.features.clone()), measure);
            let mut series = measured.map_err(|error| error.at(&document.id))?.full_series().into_owned();
            if let Some(aggregator) = &self.aggregator {
                series = Series::from_columns(vec![aggregator.apply(&series)]);
            }
            if let Some(length) = length.filter(|_| series.steps() > 0) {
                series = outline(&series, length.get());
            }
            Ok(series)
        })
    }
}
