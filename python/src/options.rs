//! The estimators' parameters, as the library's options.

use pyo3::prelude::*;
use tots::embedding::{self, Download};
use tots::features::{Features, Lexicon};
use tots::learn::{Options, Recipe};
use tots::named::choice;
use tots::series::aggregate::Aggregation;
use tots::{Result, Unit};

#[derive(FromPyObject)]
pub struct Measuring {
    unit: Option<String>,
    features: Option<Vec<String>>,
    /// Each one's name, and its list as a file would hold it.
    lexicons: Vec<(String, String)>,
    aggregate: Option<String>,
}

#[derive(FromPyObject)]
pub struct Learning {
    recipe: String,
    tests: String,
    curves: String,
    order: Vec<String>,
    z_normalise: bool,
    chunk: Option<usize>,
    patterns: Option<usize>,
    seed: u64,
}

/// Opens the pretrained models that some features need, and downloads any that is missing.
pub fn open_pretrained(features: &Features) -> Result<()> {
    embedding::open(features, Download::Allowed(&|_| {}))
}

impl Measuring {
    pub fn unit(&self) -> Result<Option<Unit>> {
        self.unit.as_deref().map(|name| choice("unit", name)).transpose()
    }

    pub fn aggregation(&self) -> Result<Option<Aggregation>> {
        self.aggregate.as_deref().map(|name| choice("aggregate", name)).transpose()
    }

    pub fn features(&self, default: Features) -> Result<Features> {
        let mut features = self.features.as_deref().map_or(Ok(default), Features::named)?;
        for (name, list) in &self.lexicons {
            features.add_lexicon(Lexicon::parse(name, list, &format!("the lexicon {name}"))?)?;
        }
        open_pretrained(&features)?;
        Ok(features)
    }
}

impl Learning {
    pub fn options(self, measuring: &Measuring) -> Result<Options> {
        let recipe: Recipe = choice("recipe", &self.recipe)?;
        Ok(Options {
            unit: measuring.unit()?,
            aggregation: measuring.aggregation()?,
            recipe,
            tests: choice("tests", &self.tests)?,
            curves: choice("curves", &self.curves)?,
            features: Some(measuring.features(recipe.features())?),
            order: self.order,
            z_normalise: self.z_normalise,
            chunk: self.chunk,
            patterns: self.patterns,
            seed: self.seed,
        })
    }
}
