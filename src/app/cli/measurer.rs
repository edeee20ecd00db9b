//! Measures texts without classifying them, as the flags and `-m` ask.

use std::sync::Arc;

use crate::engine::corpus::suit_to_language;
use crate::engine::features::{Builtin, Features, Measured, Measurer};
use crate::engine::parallel::Pool;
use crate::engine::series::aggregate::Aggregator;
use crate::engine::text::Prose;
use crate::files::settings::Choices;
use crate::{Document, Unit};
use anyhow::{Result, bail};

use crate::app::args::{Measuring, Shared};
use crate::app::output::note;

/// Measures texts on any thread.
pub struct SharedMeasurer {
    pub features: Arc<Features>,
    /// Chosen for each text where it is not set.
    pub unit: Option<Unit>,
    /// The model's.
    pub aggregator: Option<Aggregator>,
    idle: Pool<Measurer>,
}

impl SharedMeasurer {
    /// The flags' features and unit, else those of the model named with `-m`, else the default groups.
    pub fn new(measuring: &Measuring, shared: &Shared) -> Result<Self> {
        let model = match shared.model {
            Some(_) => Some(shared.workspace(Choices::default())?.general_setup()?.model.clone()),
            None => None,
        };
        let mut features = measuring
            .features(model.as_ref().map_or_else(Features::standard, |model| (**model.features()).clone()), shared)?;
        features.markov = model.as_ref().and_then(|model| model.features().markov.clone());
        features.ignored = model.as_ref().map(|model| model.features().ignored.clone()).unwrap_or_default();
        if features.has(Builtin::Surprisal) && features.markov.is_none() {
            bail!("surprisal is measured against a corpus; train a model with it, and name that model with -m");
        }
        if features.count() == 0 && !features.embedding {
            bail!("these features have no channels; evidence from words is printed by `tots explain --format jsonl`");
        }
        let as_trained = measuring.features.is_empty() && measuring.lexicon.is_empty() && measuring.aggregate.is_none();
        let aggregator = model.as_ref().and_then(|model| model.aggregator().cloned()).filter(|_| as_trained);
        let unit = measuring.unit.or(model.map(|model| model.unit()));
        Ok(Self { features: Arc::new(features), unit, aggregator, idle: Pool::default() })
    }

    /// Of the default channels, keeps those that hold in the language of some texts.
    pub fn suit_to(&mut self, documents: &[Document]) {
        if self.features.thrifty {
            suit_to_language(Arc::make_mut(&mut self.features), documents).iter().for_each(|text| note(text));
        }
    }

    pub fn unit_for(&self, document: &Document) -> Unit {
        self.unit.unwrap_or_else(|| Unit::suited_to([(document.text.as_str(), document.markup)]))
    }

    /// Far quicker than measuring.
    pub fn count_steps(&self, document: &Document) -> usize {
        Prose::new(&document.text, document.markup).steps(self.unit_for(document)).count()
    }

    pub fn measure(&self, document: &Document) -> crate::Result<Measured> {
        let unit = self.unit_for(document);
        let measure = |measurer: &mut Measurer| measurer.measure(&document.text, document.markup, unit);
        self.idle.with(|| Measurer::new(self.features.clone()), measure).map_err(|error| error.at(&document.id))
    }
}
