//! A model, with the settings that go with it for some texts.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::engine::explain::{Detail, Extent};
use crate::engine::model::ScoreRange;
use crate::engine::parallel::Pool;
use crate::{Analysis, Analyzer, Document, Markup, Model, Result};

/// No report draws more channels than this, unless they are named.
const MOST_SHOWN: usize = 4;

/// What a user or a project has chosen, by name. What is empty is left to the next level.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct Choices {
    /// A bundled name or a path.
    pub model: Option<PathBuf>,
    pub want: Vec<String>,
    pub range: ScoreRange,
    /// Whether a text fails on any finding, whatever its verdict.
    pub strict: bool,
    pub channels: Vec<String>,
    pub easy_words: Vec<String>,
}

impl Choices {
    pub fn has_wish(&self) -> bool {
        !self.want.is_empty() || self.range.is_set()
    }
}

/// Choices, resolved against their model. Any thread may analyse with it.
pub struct Setup {
    pub model: Arc<Model>,
    /// The bundled name or the path.
    pub model_path: PathBuf,
    pub wanted: Vec<usize>,
    pub range: ScoreRange,
    pub is_strict: bool,
    /// Where the user has chosen a model that has none of the wanted classes, or no scores to hold to a range, says so.
    /// Nothing is then wanted.
    pub lost_wish: Option<String>,
    /// What a user should hear once about this model.
    pub warnings: Vec<String>,
    pub(super) channels: Vec<usize>,
    pub easy_words: Vec<String>,
    pub(super) analyzers: Analyzers,
}

#[derive(Default)]
pub(super) struct Analyzers {
    by_detail: [Pool<Analyzer>; 3],
    for_drawing: Pool<Analyzer>,
}

impl Setup {
    /// The bundled name, or the file's name without its folder and extension.
    pub fn model_name(&self) -> String {
        Path::file_stem(&self.model_path).unwrap_or_default().to_string_lossy().into()
    }

    /// Whether some classes, or some scores, are wanted.
    pub fn has_wish(&self) -> bool {
        !self.wanted.is_empty() || self.range.is_set()
    }

    /// The channels that were chosen to be shown, or else `count` that the model leans on.
    pub fn shown_channels(&self, count: usize) -> Vec<usize> {
        if self.channels.is_empty() { self.model.leading_channels(count) } else { self.channels.clone() }
    }

    /// A new analyzer with these settings.
    pub fn analyzer(&self, detail: Detail) -> Analyzer {
        Analyzer::with_detail(self.model.clone(), detail)
            .wanting(&self.wanted)
            .scoring(self.range)
            .with_easy_words(&self.easy_words)
    }

    /// Analyses with one of the analyzers that this setup keeps.
    pub fn analyse(&self, document: &Document, detail: Detail) -> Result<Analysis> {
        self.analyse_for(Extent::All, document, detail)
    }

    pub(crate) fn analyse_for(&self, shown: Extent, document: &Document, detail: Detail) -> Result<Analysis> {
        self.with_analyzer(document, detail, |analyzer, text, markup| analyzer.analyse_for(shown, text, markup))
    }

    /// As with [`Detail::Full`], but it measures only the channels that the model reads, and those that may be shown.
    pub(crate) fn analyse_for_drawing(&self, extent: Extent, document: &Document) -> Result<Analysis> {
        let shown = || [self.model.leading_channels(MOST_SHOWN), self.channels.clone()].concat();
        let make = || self.analyzer(Detail::Full).showing(&shown());
        let analyse = |analyzer: &mut Analyzer| analyzer.analyse_for(extent, &document.text, document.markup);
        self.analyzers.for_drawing.with(make, analyse).map_err(|error| error.at(&document.id))
    }

    pub(super) fn with_analyzer<T>(
        &self,
        document: &Document,
        detail: Detail,
        apply: impl FnOnce(&mut Analyzer, &str, Markup) -> Result<T>,
    ) -> Result<T> {
        let apply = |analyzer: &mut Analyzer| apply(analyzer, &document.text, document.markup);
        self.analyzers.by_detail[detail as usize]
            .with(|| self.analyzer(detail), apply)
            .map_err(|error| error.at(&document.id))
    }
}
