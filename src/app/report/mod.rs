//! Explanations, rules, evaluations and arcs, laid out for people: on a terminal, as a web page, and as pictures.

pub mod arcs;
mod bars;
pub mod dot;
mod drawing;
pub mod html;
mod markup;
mod plots;
pub mod rules;
pub mod svg;
pub mod terminal;

use crate::app::present::{lines, on_one_line, quoted};
use crate::engine::explain::rules::loadings_text;
use crate::engine::explain::{Region, TOP_REGIONS, TallyLine, Test};
use crate::engine::phrases::percent;
use crate::engine::text::Prose;
use crate::files::settings::Setup;
use crate::{Analysis, Document, Step, Unit};

/// A scorecard's sum shows this many of its rows, unless all passages are marked.
const TALLY_ROWS: usize = 6;

/// One text's analysis, with the words that every layout of it shares.
pub struct Explanation<'a> {
    pub document: &'a Document,
    /// Its text less the markup, which is all that may be quoted.
    pub prose: Prose<'a>,
    pub setup: &'a Setup,
    pub analysis: &'a Analysis,
    /// Those that are marked, strongest first.
    pub regions: &'a [Region],
    /// For each step, the place of the first of those that holds it.
    marked_by: Vec<Option<usize>>,
}

impl<'a> Explanation<'a> {
    pub fn new(document: &'a Document, setup: &'a Setup, analysis: &'a Analysis, regions: &'a [Region]) -> Self {
        let mut marked_by = vec![None; analysis.steps.len()];
        regions.iter().enumerate().rev().for_each(|(at, region)| marked_by[region.steps.clone()].fill(Some(at)));
        Self { document, prose: Prose::new(&document.text, document.markup), setup, analysis, regions, marked_by }
    }

    /// The marked region that holds a step, after its rank from 1.
    fn region_at(&self, step: usize) -> Option<(usize, &Region)> {
        self.marked_by.get(step)?.map(|at| (at + 1, &self.regions[at]))
    }

    /// The start of a region's text.
    fn quote(&self, region: &Region, cells: usize) -> String {
        self.quote_steps(&self.analysis.steps[region.steps.clone()], cells)
    }

    /// Slashes part lines of verse.
    fn quote_steps(&self, steps: &[Step], cells: usize) -> String {
        let rows = steps.iter().map(|step| self.prose.spoken_text_of(step));
        let joint = if self.analysis.model.unit() == Unit::Line { " / " } else { " " };
        quoted(&rows.collect::<Vec<_>>().join(joint), cells)
    }

    /// A step as it is read, in pieces, each with whether it is a word that puts a region there.
    fn marked_pieces(&self, at: usize) -> Vec<(String, bool)> {
        let text = self.prose.spoken_text_of(&self.analysis.steps[at]);
        let step = &self.analysis.steps[at];
        let marks = self.region_at(at).into_iter().flat_map(|(_, region)| &region.words);
        let (mut pieces, mut done) = (Vec::new(), 0);
        for mark in marks.filter(|mark| (step.start..step.end).contains(&mark.span.start)) {
            let word = self.prose.spoken_text_of(&Step { start: mark.span.start, end: mark.span.end, ..*step });
            let before =
                self.prose.spoken_text_of(&Step { end: mark.span.end, ..*step }).len().saturating_sub(word.len());
            if before >= done && text.get(before..before + word.len()) == Some(&word) {
                pieces.extend([(text[done..before].to_owned(), false), (word.clone(), true)]);
                done = before + word.len();
            }
        }
        pieces.push((text[done..].to_owned(), false));
        pieces
    }

    fn passages_heading(&self) -> String {
        if !self.analysis.has_wish() {
            "Passages that decide it".into()
        } else {
            format!("To mend, for {}", self.analysis.wish_text())
        }
    }

    /// "Points for advanced over elementary", and the lines of that sum.
    fn tally(&self) -> Option<(String, Vec<TallyLine>, f32)> {
        let (analysis, tally) = (self.analysis, self.analysis.scorecard.as_ref()?);
        Some((
            analysis.tally_title()?,
            analysis.tally_lines(if self.regions.len() > TOP_REGIONS { usize::MAX } else { TALLY_ROWS }),
            tally.lead,
        ))
    }

    /// The path, less the scorecard.
    fn tests(&self) -> Vec<&Test> {
        self.analysis.path.iter().filter(|test| !test.is_scorecard).collect()
    }

    /// What follows the verdict's label: "82% sure; wanted elementary".
    fn certainty(&self, confidence: f32) -> String {
        let wanted = match () {
            () if !self.analysis.has_wish() => String::new(),
            () if self.analysis.is_unwanted() => format!("; wanted {}", self.analysis.wish_text()),
            () => ", as wanted".into(),
        };
        let score = self.analysis.score_text().map(|score| format!(", score {score}")).unwrap_or_default();
        format!("{} sure{score}{wanted}", percent(confidence))
    }

    /// What follows the tests: how an aggregate is made, and how far the verdict is from changing.
    fn afterthoughts(&self) -> impl Iterator<Item = String> {
        let Analysis { model, loadings, .. } = self.analysis;
        let aggregate = model.aggregator().map(|aggregator| {
            loadings_text(aggregator.aggregation.name(), &model.features().channels_with_embedding(), loadings)
        });
        aggregate.into_iter().chain(self.analysis.margin_text())
    }
}
