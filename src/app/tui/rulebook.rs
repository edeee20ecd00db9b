//! A model's tree as a list to move through, with each shapelet's source quoted from the corpus.

use std::sync::Arc;

use crate::Model;
use crate::engine::explain::Detail;
use crate::engine::explain::rules::{self, Sketch};
use crate::engine::model::{Node, Source};
use crate::engine::text::LineIndex;
use crate::files::settings::Setup;

use super::corpus::{Item, Library, Subject};
use super::scroll::Cursor;
use super::tasks::{Task, Waker};

const LISTED_WORDS: usize = 60;
const QUOTED_BYTES: usize = 600;

/// One row of the list: a test, a row of the scorecard, or a leaf.
pub struct Branch {
    pub subject: Subject,
    /// The node of the tree that it belongs to.
    pub node: usize,
    /// The lines that join it to its parent.
    pub stem: String,
    /// A test's condition, a row's name, or every condition on the way to a leaf.
    pub text: String,
}

pub struct Rulebook {
    pub setup: Arc<Setup>,
    pub branches: Vec<Branch>,
    /// In the order of their numbers, each with its source's lines if the corpus has them.
    pub sketches: Vec<(Sketch, Vec<String>)>,
    /// The first words of each.
    pub words: Vec<Vec<String>>,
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
            words: (1..=model.patterns().len()).map(|shapelet| first_words(model, shapelet, LISTED_WORDS)).collect(),
            setup,
        }
    }
}

/// The words and pairs that say most of a pattern, by its number.
pub fn first_words(model: &Model, shapelet: usize, count: usize) -> Vec<String> {
    rules::words(model, shapelet).into_iter().take(count).map(|(word, _)| word).collect()
}

/// Depth first, with the branch where a pattern is present first, as [`rules::rules`] has its leaves.
fn branches(model: &Model) -> Vec<Branch> {
    let (mut branches, mut leaves) = (Vec::new(), rules::rules(model).into_iter());
    let mut waiting = vec![(0, String::new(), ("", ""))];
    while let Some((node, indent, (fork, below))) = waiting.pop() {
        let branch = |subject, text| Branch { subject, node, stem: format!("{indent}{fork}"), text };
        match &model.tree().nodes[node] {
            Node::Leaf(_) => {
                branches.push(branch(Subject::Leaf(node), leaves.next().map(|rule| rule.text()).unwrap_or_default()))
            }
            Node::Split(split) => {
                branches.push(branch(Subject::Pattern(split.pattern + 1), rules::condition(model, split, true)));
                waiting.push((split.absent, format!("{indent}{below}"), ("└ no  ", "  ")));
                waiting.push((split.present, format!("{indent}{below}"), ("├ yes ", "│ ")));
            }
            Node::Scorecard(next) => {
                let rows = 0..model.scorecard().map_or(0, |card| card.rows());
                branches.extend(rows.map(|row| branch(Subject::Pattern(row + 1), rules::name(model, row, true))));
                waiting.extend(next.iter().rev().map(|&child| (child, String::new(), ("most points ", "  "))));
            }
        }
    }
    branches
}

/// A source is only a file's name. A text that merely shares it is not one that the model was trained on.
fn quote(model: &Arc<Model>, sketch: &Sketch, items: &[Arc<Item>]) -> Option<Vec<String>> {
    let source = sketch.source.as_ref()?;
    let mut named = items.iter().filter(|item| item.id.rsplit(['/', '\\']).next() == Some(&source.id));
    let is_alone = named.clone().count() == 1;
    named.find_map(|item| quote_from(model, sketch, source, item, is_alone))
}

fn quote_from(
    model: &Arc<Model>,
    sketch: &Sketch,
    source: &Source,
    item: &Item,
    is_alone: bool,
) -> Option<Vec<String>> {
    let document = item.load().ok()?;
    model.report().held_out_verdict(&document.text)?;
    let (text, lines) = (&document.text, LineIndex::new(&document.text));
    let span = lines.start_of(source.first_line)..lines.span(text, source.last_line.max(source.first_line)).end;
    // A line of prose may be a whole paragraph, of which only a few sentences are the shapelet.
    let matches = item.analyse(&document, Detail::Verdict).ok().filter(|analysis| Arc::ptr_eq(&analysis.model, model));
    let mut matches =
        matches.into_iter().flat_map(|analysis| analysis.matches(sketch.shapelet)).map(|region| region.span);
    // Texts of several folders may have that name, and only the true source matches there.
    let span = matches.find(|found| span.start <= found.start && found.end <= span.end).or(is_alone.then_some(span))?;
    let end = span.end.min(text.floor_char_boundary(span.start + QUOTED_BYTES));
    let quote = format!("{}{}", &text[span.start..end], if end < span.end { "…" } else { "" });
    Some(quote.lines().map(|line| line.trim().into()).collect())
}
