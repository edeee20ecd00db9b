//! A model that a program has in hand, which no `tots.toml` has a say in.

use std::path::Path;
use std::sync::Arc;

use super::Setup;
use super::workspace::check_range;
use crate::engine::explain::{Detail, Prediction};
use crate::engine::model::ScoreRange;
use crate::engine::parallel::try_map;
use crate::{Analyzer, Document, Model, Result};

impl Setup {
    /// `name` is what reports call the model. `want` and `range` may both be empty.
    pub fn standalone(model: Arc<Model>, name: &Path, want: &[String], range: ScoreRange) -> Result<Self> {
        let wanted = want.iter().map(|class| model.class_named(class)).collect::<Result<_>>()?;
        if range.is_set() {
            check_range(&model, want, range)?;
        }
        Ok(Self {
            model_path: name.into(),
            wanted,
            range,
            is_strict: false,
            lost_wish: None,
            warnings: model.warnings(),
            channels: Vec::new(),
            easy_words: Vec::new(),
            analyzers: Default::default(),
            model,
        })
    }

    /// On all cores, with the analyzers that this setup keeps.
    pub fn predict(&self, documents: &[Document]) -> Result<Vec<Prediction>> {
        try_map(documents, |document| self.with_analyzer(document, Detail::Verdict, Analyzer::predict))
    }
}
