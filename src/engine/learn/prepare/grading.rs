//! The numbers to learn, where the classes are grades.

use super::examples::Examples;
use crate::engine::learn::{Options, Tests};
use crate::engine::order::Sort;
use crate::engine::phrases::list;
use crate::{Corpus, Error, Result};

pub struct Grading {
    /// The classes, from the lowest up.
    pub order: Vec<usize>,
    /// For each text: its own score, or the place of its class, from 1.
    pub targets: Vec<f32>,
    /// Whether they are the texts' own.
    pub has_scores: bool,
}

/// Nothing where the classes are not grades.
pub fn order(corpus: &Corpus, options: &Options) -> Result<Option<Vec<usize>>> {
    let order = if !options.order.is_empty() {
        named_order(corpus, &options.order)?
    } else if has_scores(corpus) {
        let mut lowest = vec![f32::MAX; corpus.classes().len()];
        for document in corpus.documents() {
            let class = corpus.class_of(document);
            lowest[class] = lowest[class].min(document.score.unwrap_or_default());
        }
        let mut order: Vec<usize> = (0..lowest.len()).collect();
        order.sort_rising(|&at| lowest[at]);
        order
    } else {
        return Ok(None);
    };
    if matches!(options.effective_tests(), Tests::Shapelets | Tests::Channels) {
        return Err(Error::Options("a score needs a scorecard, and these options make a plain tree".into()));
    }
    Ok(Some(order))
}

fn has_scores(corpus: &Corpus) -> bool {
    corpus.documents().iter().all(|document| document.score.is_some())
}

fn named_order(corpus: &Corpus, names: &[String]) -> Result<Vec<usize>> {
    let order = names.iter().map(|name| corpus.class_named(name)).collect::<Result<Vec<_>>>()?;
    let uses = |class: usize| order.iter().filter(|&&other| other == class).count();
    let amiss = corpus.classes().iter().enumerate().filter(|&(class, _)| uses(class) != 1);
    match amiss.map(|(_, name)| name).collect::<Vec<_>>() {
        amiss if amiss.is_empty() => Ok(order),
        amiss => Err(Error::Options(format!(
            "the order must name each class once, and does not for {}",
            list(&amiss, "and")
        ))),
    }
}

impl Grading {
    pub fn new(order: Vec<usize>, corpus: &Corpus, examples: &Examples) -> Self {
        let has_scores = has_scores(corpus);
        let target = |document: &crate::Document| {
            let place = order.iter().position(|&class| class == corpus.class_of(document)).unwrap_or_default() + 1;
            document.score.filter(|_| has_scores).unwrap_or(place as f32)
        };
        Self { targets: examples.all.iter().map(|example| target(example.piece.document)).collect(), order, has_scores }
    }
}
