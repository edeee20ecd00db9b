//! A model's tree as a list to move through, with each shapelet's source quoted from the corpus.

use std::sync::Arc;

use crate::Model;
use crate::engine::explain::Detail;
use crate::engine::explain::rules::{self, Sketch};
use crate::engine::model::Node;
use crate::engine::text::LineIndex;
use crate::files::settings::Setup;

use super::corpus::{Item, Library};
use super::scroll::Cursor;
use super::tasks::{Task, Waker};

const QUOTED_BYTES: usize = 600;

/// One node of the tree.
pub struct Branch {
    pub node: usize,
    /// The lines that join it to its parent.
    pub stem: String,
    /// Its parent's shapelet, and whether that is present here.
    pub answers: Option<(usize, bool)>,
    /// A split's condition, or every condition on the way to a leaf.
    pub text: String,
}

pub struct Rulebook {
    pub setup: Arc<Setup>,
    pub branches: Vec<Branch>,
    /// In the order of their numbers, each with its source's lines if the corpus has them.
    pub sketches: Vec<(Sketch, Vec<String>)>,
    /// What makes up each class's evidence.
    pub typical: Vec<String>,
}

#[derive(Default)]
pub struct RulesPane {
    pub book: Option<Result<Rulebook, String>>,
    pub cursor: Cursor,
    writing: Task<Result<Rulebook, String>>,
}

impl RulesPane {
    pub fn book(&self) -> Option<&Rulebook> {
        self.book.as_ref()?.as_ref().ok()
    }

    pub fn is_busy(&self) -> bool {
        self.writing.is_running()
    }

    /// Shows the rules of an item's model, or else the folder's.
    pub fn open(&mut self, item: Option<&Item>, library: &Library, waker: &Waker) {
        let (setup, workspace) = (item.map(|item| item.setup.clone()), library.workspace.clone());
        let items: Vec<_> = library.rows.iter().map(|row| row.item.clone()).collect();
        self.writing = waker.compute(move || {
            let setup = setup.unwrap_or_else(|| workspace.general_setup().map_err(|error| error.to_string()))?;
            Ok(Rulebook::new(setup, &items))
        });
    }

    pub fn catch_up(&mut self) {
        self.book = self.writing.results().pop().or(self.book.take());
    }
}

impl Rulebook {
    fn new(setup: Arc<Setup>, items: &[Arc<Item>]) -> Self {
        let model = &setup.model;
        let with_quote = |sketch: Sketch| {
            let quote = quote(model, &sketch, items);
            (sketch, quote.unwrap_or_default())
        };
        Self {
            branches: branches(model),
            sketches: rules::sketches(model).into_iter().map(with_quote).collect(),
            typical: (0..model.classes().len()).map(|class| rules::typical(model, class)).collect(),
            setup,
        }
    }
}

/// Depth first, with the branch where a pattern is present first, as [`rules::rules`] has its leaves.
fn branches(model: &Model) -> Vec<Branch> {
    let (mut branches, mut leaves) = (Vec::new(), rules::rules(model).into_iter());
    let mut waiting = vec![(0, String::new(), None)];
    while let Some((node, indent, answers)) = waiting.pop() {
        let (fork, below) = match answers {
            None => ("", ""),
            Some((_, true)) => ("├ yes ", "│ "),
            Some((_, false)) => ("└ no  ", "  "),
        };
        let text = match &model.tree().nodes[node] {
            Node::Leaf(_) => leaves.next().map(|rule| rule.text()).unwrap_or_default(),
            Node::Split(split) => {
                let child = |present| {
                    (split.next(present), format!("{indent}{below}"), Some((model.tree().shapelet_at(node), present)))
                };
                waiting.extend([false, true].map(child));
                rules::condition(model, split, true)
            }
        };
        branches.push(Branch { node, stem: format!("{indent}{fork}"), answers, text });
    }
    branches
}

/// The corpus may have been named from another folder. A text that merely shares the name has no label of this model.
fn quote(model: &Arc<Model>, sketch: &Sketch, items: &[Arc<Item>]) -> Option<Vec<String>> {
    let source = sketch.source.as_ref()?;
    let shared_parts = |item: &&Arc<Item>| {
        let parts = item.id.rsplit(['/', '\\']).zip(source.id.rsplit(['/', '\\']));
        parts.take_while(|(ours, theirs)| ours == theirs).count()
    };
    let item = items.iter().max_by_key(shared_parts).filter(|item| item.id == source.id || shared_parts(item) > 1)?;
    let document = item.load().ok()?;
    model.class_named(document.label.as_ref()?).ok()?;
    let (text, lines) = (&document.text, LineIndex::new(&document.text));
    let span = lines.start_of(source.first_line)..lines.span(text, source.last_line.max(source.first_line)).end;
    // A line of prose may be a whole paragraph, of which only a few sentences are the shapelet.
    let matches = item.analyse(&document, Detail::Verdict).ok().filter(|analysis| Arc::ptr_eq(&analysis.model, model));
    let mut matches =
        matches.into_iter().flat_map(|analysis| analysis.matches(sketch.shapelet)).map(|region| region.span);
    let span = matches.find(|found| span.start <= found.start && found.end <= span.end).unwrap_or(span);
    let end = span.end.min(text.floor_char_boundary(span.start + QUOTED_BYTES));
    let quote = format!("{}{}", &text[span.start..end], if end < span.end { "…" } else { "" });
    Some(quote.lines().map(|line| line.trim().into()).collect())
}
