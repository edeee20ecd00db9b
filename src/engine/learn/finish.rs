//! Turns the draft that was learned from all texts into the model that people read.

use std::sync::Arc;

use super::prepare::Prepared;
use super::prepare::examples::Example;
use super::run::Draft;
use super::select::themes::Themes;
use crate::engine::features::valence;
use crate::engine::model::{
    AtLength, Courses, Decision, Learned, Matcher, Model, Node, Pattern, Summary, Weigher, WordList,
};
use crate::engine::numeric::{add_scaled, dot, mean_and_spread};
use crate::engine::order::Sort;
use crate::engine::parallel;

/// Where words give all of the points, a class has up to this many themes.
const THEMES_A_CLASS: f32 = 7.0;

pub fn finish(draft: Draft, data: &Prepared, most_rows: usize) -> Model {
    let Draft { mut model, word_rows, word_share, .. } = draft;
    name_words(&mut model, word_rows);
    model.word_index.take();
    let themes = split_words(&mut model, data, word_rows, word_share, most_rows);
    let decisions = decide(&model, data.examples.sampled());
    let labels: Vec<usize> = data.sampled_inside(!0).into_iter().map(|text| data.plan.labels[text]).collect();
    count_leaves(&mut model, &decisions, &labels);
    centre_themes(&mut model, data, themes, &decisions);
    put_weightiest_first(&mut model);
    find_sources(&mut model, data);
    model
}

fn name_words(model: &mut Model, first: usize) {
    let Some(words) = &model.words else { return };
    for pattern in &mut model.patterns[first..] {
        let Matcher::Learned(Learned { words: Some(list), curves, .. }, summary) = &mut pattern.matcher else {
            continue;
        };
        let mut named = (**list).clone().named(words, |_| 1.0);
        let [low, high] = named
            .leading
            .each_ref()
            .map(|terms| terms.iter().map(|&term| valence(&words.vocabulary.text(term))).sum::<i32>());
        // An arc is the same with both its channel and its shape turned over, and readers expect praise to be up.
        if let Summary::Arc(shape) = summary
            && curves.is_empty()
            && high < low
        {
            shape.iter_mut().for_each(|height| *height = -*height);
            named = named.upside_down();
        }
        *list = Arc::new(named);
    }
}

/// Puts themes in place of the first `word_rows`, and returns their number. They count from zero, not from the usual.
fn split_words(model: &mut Model, data: &Prepared, word_rows: usize, word_share: f32, most_rows: usize) -> usize {
    let (Some(card), Some(words), Some(corpus), 1..) = (&mut model.scorecard, &model.words, &data.terms, word_rows)
    else {
        return 0;
    };
    let room = most_rows.saturating_sub(card.rows());
    let lists: Vec<_> =
        model.patterns[..word_rows].iter().filter_map(|pattern| pattern.matcher.learned()?.words.as_deref()).collect();
    let (themes, wanted) = (Themes::new(data, corpus, words, &lists), (THEMES_A_CLASS * word_share).round() as usize);
    let mut by_size: Vec<usize> = (0..word_rows).collect();
    by_size.sort_falling(|&class| model.report.class_sizes[class]);
    let split = |(class, list): (usize, &&WordList)| {
        let count = room / word_rows + usize::from(by_size[..room % word_rows].contains(&class));
        themes.split(list, count.min(wanted)).into_iter().map(move |theme| (class, theme))
    };
    let (classes, lists): (Vec<usize>, Vec<_>) =
        parallel::flat_map(lists.iter().enumerate(), split).into_iter().unzip();
    let pattern =
        |list| Pattern { matcher: Matcher::Learned(Learned::of_words(list), Summary::Mean), usual: 0.0, spread: 0.0 };
    model.patterns.splice(..word_rows, lists.into_iter().map(pattern));
    for length in &mut card.lengths {
        (0..word_rows).for_each(|row| move_usual(length, &card.weights, row, 0.0));
        length.usual.splice(..word_rows, vec![0.0; classes.len()]);
        length.factors.splice(..word_rows, vec![length.factors[0]; classes.len()]);
    }
    card.weights.splice(..word_rows, classes.iter().map(|&class| card.weights[class].clone()).collect::<Vec<_>>());
    model.word_index.take();
    classes.len()
}

/// The start makes up for it, so the log-odds stay as they are.
fn move_usual(length: &mut AtLength, weights: &[Vec<f32>], row: usize, usual: f32) {
    let amount = length.amount(row, Some(usual));
    add_scaled(&mut length.start, amount, &weights[row]);
    length.usual[row] = usual;
}

/// Only the leaves and the patterns' values are kept.
fn decide<'a>(model: &Model, examples: impl Iterator<Item = &'a Example<'a>>) -> Vec<(usize, Vec<f32>)> {
    let decide = |weigher: &mut Weigher, example: &Example| {
        let Decision { nodes, findings, .. } =
            model.decide(&example.measured, example.kept_terms(), weigher, Courses::Dropped);
        (nodes[nodes.len() - 1], findings.iter().map(|finding| finding.value.unwrap_or_default()).collect())
    };
    parallel::map_with(examples, decide)
}

fn count_leaves(model: &mut Model, decisions: &[(usize, Vec<f32>)], labels: &[usize]) {
    for (at, node) in model.tree.nodes.iter_mut().enumerate() {
        if let Node::Leaf(leaf) = node {
            leaf.counts.fill(0);
            decisions
                .iter()
                .zip(labels)
                .filter(|((end, _), _)| *end == at)
                .for_each(|(_, &label)| leaf.counts[label] += 1);
        }
    }
}

/// A theme gives no points to a text that has as much of it as is usual at its length.
fn centre_themes(model: &mut Model, data: &Prepared, themes: usize, whole: &[(usize, Vec<f32>)]) {
    let has_lengths = themes > 0 && model.grades.is_none();
    let short: Vec<_> =
        data.excerpts.iter().filter(|_| has_lengths).map(|excerpts| decide(model, excerpts.examples.iter())).collect();
    let Some(card) = &mut model.scorecard else { return };
    for (length, decisions) in card.lengths.iter_mut().zip(short.iter().map(Vec::as_slice).chain([whole])) {
        for (row, pattern) in model.patterns[..themes].iter_mut().enumerate() {
            (pattern.usual, pattern.spread) =
                mean_and_spread(&decisions.iter().map(|(_, values)| values[row]).collect::<Vec<_>>());
            move_usual(length, &card.weights, row, pattern.usual);
        }
    }
}

/// Points each figure that a tree tests for to a match in a text of the class that it leads to.
fn find_sources(model: &mut Model, data: &Prepared) {
    for (at, Pattern { matcher, .. }) in model.patterns.iter_mut().enumerate() {
        let Some(class) = model.tree.split_on(at).map(|split| model.tree.class_at(split.present)) else { continue };
        let mut texts =
            data.shuffled.iter().filter(|&&text| data.plan.labels[text] == class).map(|&text| &data.examples.all[text]);
        let first_match = |example: &Example| {
            Some(example.source(matcher.find(data.reading(example), &[]).windows.into_iter().next()?))
        };
        if let Some(source) = matches!(matcher, Matcher::Figure(_)).then(|| texts.find_map(first_match))
            && let Matcher::Figure(figure) = matcher
        {
            figure.source = source;
        }
    }
}

/// Leftovers come last.
fn put_weightiest_first(model: &mut Model) {
    let Some(card) = &mut model.scorecard else { return };
    let rank = |row: usize| {
        let (pattern, weights) = (&model.patterns[row], &card.weights[row]);
        if pattern.matcher.is_leftover() { 0.0 } else { pattern.spread * dot(weights, weights).sqrt() }
    };
    let mut order: Vec<usize> = (0..card.rows()).collect();
    order.sort_falling(|&at| rank(at));
    reorder(&mut model.patterns, &order);
    reorder(&mut card.weights, &order);
    for length in &mut card.lengths {
        reorder(&mut length.usual, &order);
        reorder(&mut length.factors, &order);
    }
    model.word_index.take();
}

fn reorder<T: Clone>(items: &mut Vec<T>, order: &[usize]) {
    *items = order.iter().map(|&at| items[at].clone()).collect();
}
