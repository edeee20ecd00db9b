//! A text with all that is drawn of it, worked out once so that a frame costs little however long the text is.

use std::sync::Arc;

use crate::engine::explain::{Detail, TallyLine};
use crate::engine::features::transformers;
use crate::files::settings::Setup;
use crate::{Analysis, Document};

use super::pieces::{self, Piece, Wrapped};
use crate::app::tui::corpus::{Item, Outcome};
use crate::app::tui::search::fold;
use crate::app::tui::tasks::Outbox;

/// A longer text is shown while it is being analysed.
const SLOW_BYTES: usize = 200_000;
/// The rows of a scorecard that are shown.
const TALLY_ROWS: usize = 4;

pub struct Page {
    pub document: Arc<Document>,
    pub folded: Arc<str>,
    pub pieces: Vec<Piece>,
    pub findings: Option<Findings>,
}

pub struct Findings {
    pub analysis: Arc<Analysis>,
    pub setup: Arc<Setup>,
    pub outcome: Outcome,
    pub course: Vec<f32>,
    pub margin: Option<String>,
    pub tally: Vec<TallyLine>,
}

impl Page {
    /// Sends the analysed page. If that will be slow and nothing is on the screen, the bare text goes first.
    pub fn read(item: &Item, is_awaited: bool, outbox: &Outbox<Result<Self, String>>) -> Result<Self, String> {
        let (document, setup) = (Arc::new(item.load()?), item.setup.clone()?);
        let folded: Arc<str> = fold(&document.text).into();
        let page = |findings: Option<Findings>| Self {
            pieces: pieces::cut(&document.text, findings.as_ref().map_or(&[], |findings| &findings.analysis.steps)),
            document: document.clone(),
            folded: folded.clone(),
            findings,
        };
        if is_awaited && (document.text.len() > SLOW_BYTES || transformers::needed_by(setup.model.features())) {
            outbox.send(Ok(page(None)));
        }
        let analysis = Arc::new(item.analyse(&document, Detail::Full)?);
        let (outcome, course, margin) = (Outcome::of(&document, &analysis), analysis.course(), analysis.margin_text());
        let tally = analysis.tally_lines(TALLY_ROWS);
        Ok(page(Some(Findings { analysis, setup, outcome, course, margin, tally })))
    }

    pub fn wrapped(&self, width: usize) -> Wrapped<'_> {
        Wrapped { text: &self.document.text, pieces: &self.pieces, width }
    }

    pub fn words_of(&self, piece: &Piece) -> &str {
        self.document.text[piece.span.clone()].trim()
    }

    /// Where a piece of an earlier version is now: the nearest one with the same words, or else the one at its line.
    pub fn successor_of(&self, old: &Self, piece: usize) -> usize {
        let (piece, words) = (&old.pieces[piece], old.words_of(&old.pieces[piece]));
        let same = self.pieces.iter().enumerate().filter(|(_, new)| self.words_of(new) == words);
        let nearest = same.min_by_key(|(_, new)| new.span.start.abs_diff(piece.span.start)).map(|(at, _)| at);
        nearest.unwrap_or_else(|| {
            let place = |piece: &Piece| (piece.line, piece.span.start);
            let on_line = self.pieces.partition_point(|new| new.line < piece.line);
            let before = self.pieces.partition_point(|new| place(new) <= place(piece)).saturating_sub(1);
            before.max(on_line).min(self.pieces.len() - 1)
        })
    }
}
