//! An open document, and its analysis, which is worked out when first asked for.

use std::path::PathBuf;
use std::sync::Arc;

use crate::engine::explain::{Detail, Extent, Region, TOP_REGIONS};
use crate::engine::features::Features;
use crate::engine::limits::{self, megabytes};
use crate::engine::phrases::count;
use crate::files::formats::markup_in_editor;
use crate::files::settings::Setup;
use crate::{Analysis, Analyzer, Markup};
use tower_lsp_server::ls_types::{DidChangeTextDocumentParams, TextDocumentItem};

use super::buffer::{Buffer, Encoding};
use super::settings::path_of;

/// How many channels are shown where nobody has chosen any.
pub const DEFAULT_CHANNELS: usize = 3;
/// A text this short is measured afresh in a few milliseconds, so its analyzer need not be kept.
const SHORT_BYTES: usize = 64_000;
/// Steps embedded at a time. Between batches, those that an edit has removed are dropped.
const BATCH_STEPS: usize = 256;
/// A verdict is shown while at most one step in this many awaits its embedding, so that it does not flicker.
const STEPS_PER_PENDING: usize = 5;

/// Nothing for a file that its project leaves out, and a message where the settings or the model are broken.
pub type Resolved = Result<Option<Arc<Setup>>, String>;

/// How much of an analysis an answer needs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Depth {
    /// Enough for the values and the status line. Regions lack their words and advice.
    Glance,
    Full,
}

#[derive(Default)]
struct Reading {
    analyzer: Option<Analyzer>,
    analysis: Option<Result<Analysis, String>>,
}

pub enum Obstacle {
    /// The settings, the model or the text's size would stop `tots classify` too.
    Broken(String),
    Waiting(String),
}

pub struct Document {
    pub path: Option<PathBuf>,
    pub version: i32,
    pub buffer: Buffer,
    /// Whether the client's diagnostics, or those on their way, are of this version and these settings.
    pub is_published: bool,
    markup: Markup,
    setup: Resolved,
    /// By [`Depth`].
    readings: [Reading; 2],
    /// How many steps were pending when the last batch of this version was sent to be embedded.
    last_pending: Option<usize>,
    embedding_failure: Option<String>,
}

/// All that is shown of a document.
pub struct View<'a> {
    pub version: i32,
    pub buffer: &'a Buffer,
    pub markup: Markup,
    pub setup: Option<&'a Setup>,
    pub analysis: Option<&'a Analysis>,
    /// Why there is no verdict to show, apart from the analysis's own reasons.
    pub obstacle: Option<Obstacle>,
    /// Every finding, or else the strongest regions. The strongest come first.
    pub regions: &'a [Region],
}

impl View<'_> {
    pub fn has_wish(&self) -> bool {
        self.setup.is_some_and(Setup::has_wish)
    }
}

impl Document {
    pub fn new(item: TextDocumentItem, encoding: Encoding) -> Self {
        let path = path_of(&item.uri);
        Self {
            markup: markup_in_editor(&item.language_id, path.as_deref()),
            path,
            version: item.version,
            buffer: Buffer::new(item.text, encoding),
            is_published: false,
            setup: Ok(None),
            readings: Default::default(),
            last_pending: None,
            embedding_failure: None,
        }
    }

    pub fn edit(&mut self, params: DidChangeTextDocumentParams) {
        params.content_changes.into_iter().for_each(|change| self.buffer.apply(change));
        (self.version, self.last_pending) = (params.text_document.version, None);
        self.forget_analysis();
    }

    pub fn setup(&self) -> Option<&Setup> {
        self.setup.as_ref().ok()?.as_deref()
    }

    pub fn has_setup(&self, setup: &Resolved) -> bool {
        matches!((&self.setup, setup), (Ok(Some(own)), Ok(Some(other))) if Arc::ptr_eq(own, other))
    }

    pub fn use_setup(&mut self, setup: Resolved) {
        // The client may now show more regions.
        self.forget_analysis();
        if !self.has_setup(&setup) {
            (self.setup, self.last_pending, self.embedding_failure) = (setup, None, None);
            self.readings = Default::default();
        }
    }

    fn forget_analysis(&mut self) {
        self.readings.iter_mut().for_each(|reading| reading.analysis = None);
        self.is_published = false;
    }

    pub fn is_analysed(&self) -> bool {
        self.readings.iter().any(|reading| reading.analysis.is_some())
    }

    /// Frees the tables that only speed up the next edit, unless they would be slow to make again.
    pub fn rest(&mut self) {
        if self.buffer.text().len() <= SHORT_BYTES {
            self.readings.iter_mut().for_each(|reading| reading.analyzer = None);
        }
    }

    /// A copy for another thread to view in full. It borrows the analyzer for that, until [`Document::take_back`].
    pub fn lend(&mut self) -> Self {
        let own = &mut self.readings[Depth::Full as usize];
        let analyzer = own.analyzer.take_if(|_| own.analysis.is_none());
        Self {
            readings: [Reading::default(), Reading { analyzer, analysis: own.analysis.clone() }],
            path: None,
            buffer: self.buffer.clone(),
            setup: self.setup.clone(),
            embedding_failure: self.embedding_failure.clone(),
            ..*self
        }
    }

    /// Keeps what still holds of the work that was done on a copy.
    pub fn take_back(&mut self, copy: Self) {
        if !self.has_setup(&copy.setup) {
            return;
        }
        let ([_, theirs], own) = (copy.readings, &mut self.readings[Depth::Full as usize]);
        own.analyzer = own.analyzer.take().or(theirs.analyzer);
        own.analysis = own.analysis.take().or(theirs.analysis.filter(|_| self.is_published));
    }

    /// Nothing for a file that is left out.
    pub fn view(&mut self, depth: Depth, max_regions: usize) -> Option<View<'_>> {
        let setup = self.setup.as_ref().map(Option::as_deref).transpose()?;
        let has_wish = setup.is_ok_and(Setup::has_wish);
        let is_read_in_full = self.readings[Depth::Full as usize].analysis.is_some();
        let depth = if is_read_in_full { Depth::Full } else { depth };
        let extent = if max_regions > TOP_REGIONS { Extent::All } else { Extent::TopRegions };
        let Reading { analyzer, analysis } = &mut self.readings[depth as usize];
        let analysis = match setup {
            Ok(setup) => {
                let analyse = || analyse(setup, depth, extent, analyzer, self.buffer.text(), self.markup);
                analysis.get_or_insert_with(analyse).as_ref()
            }
            Err(problem) => Err(problem),
        };
        let obstacle = match analysis {
            Ok(analysis) => {
                self.embedding_failure.clone().map(Obstacle::Broken).or_else(|| wait_for_embedding(analysis))
            }
            Err(problem) => Some(Obstacle::Broken(problem.clone())),
        };
        let analysis = analysis.ok();
        let regions = analysis.filter(|_| obstacle.is_none()).map_or(&[][..], |analysis| &analysis.regions);
        let regions = if has_wish { regions } else { &regions[..regions.len().min(max_regions)] };
        let (version, buffer, markup) = (self.version, &self.buffer, self.markup);
        Some(View { version, buffer, markup, setup: setup.ok(), analysis, obstacle, regions })
    }

    /// The next steps to embed. The cache of embeddings is bounded, so this stops once a batch has brought no progress.
    pub fn next_batch(&mut self) -> Option<(Arc<Features>, Vec<String>)> {
        let Analysis { pending, model, .. } =
            self.readings.iter().find_map(|reading| reading.analysis.as_ref())?.as_ref().ok()?;
        if pending.is_empty() || self.last_pending.is_some_and(|last| pending.len() >= last) {
            return None;
        }
        self.last_pending = Some(pending.len());
        // A long text is analysed again after each batch, so its batches are larger.
        let batch = pending.iter().take(BATCH_STEPS.max(pending.len() / 8));
        Some((model.features().clone(), batch.cloned().collect()))
    }

    /// Says whether the batch was for the model that is still in use.
    pub fn finish_batch(&mut self, features: &Arc<Features>, failure: Option<String>) -> bool {
        let is_in_use = self.setup().is_some_and(|setup| Arc::ptr_eq(setup.model.features(), features));
        if is_in_use {
            self.embedding_failure = failure;
            self.forget_analysis();
        }
        is_in_use
    }

    /// What is wrong with its settings or its model.
    pub fn problem(&self) -> Option<&String> {
        self.setup.as_ref().err().or(self.embedding_failure.as_ref())
    }
}

fn analyse(
    setup: &Setup,
    depth: Depth,
    extent: Extent,
    kept: &mut Option<Analyzer>,
    text: &str,
    markup: Markup,
) -> Result<Analysis, String> {
    if text.len() > limits::TEXT_BYTES {
        return Err(format!("larger than the limit of {}; split the text up", megabytes(limits::TEXT_BYTES)));
    }
    let detail = if depth == Depth::Full { Detail::Full } else { Detail::Verdict };
    // Taken out, so that a panic leaves no half-updated analyzer behind.
    let fresh = || setup.analyzer(detail).showing(&setup.shown_channels(DEFAULT_CHANNELS)).for_editing();
    let mut analyzer = kept.take().unwrap_or_else(fresh);
    let analysis = analyzer.analyse_for(extent, text, markup);
    *kept = Some(analyzer);
    analysis.map_err(|error| error.to_string())
}

fn wait_for_embedding(analysis: &Analysis) -> Option<Obstacle> {
    let pending = analysis.pending.len();
    (pending * STEPS_PER_PENDING > analysis.steps.len())
        .then(|| format!("the embedding model has yet to read {}", count(pending, &analysis.model.unit().to_string())))
        .map(Obstacle::Waiting)
}
