//! A whole model in words: its rules, and its patterns ready to list and draw.

pub use super::names::{name, span};
use super::names::{rhyme_scheme, share_clause};
use crate::Model;
use crate::engine::features::Channel;
use crate::engine::model::{Band, Bands, Form, Leaf, Matcher, Node, Source, Split, Summary, stretched};
use crate::engine::numeric::{argmax, mean};
use crate::engine::order::Sort;
use crate::engine::phrases::{percent, points};

/// A rule of a scorecard names this many of the rows that give its class most.
const CHIEF_ROWS: usize = 3;
const ARC_CELLS: usize = 8;

/// The way to one leaf.
#[derive(Debug, Clone, PartialEq)]
pub struct Rule {
    pub node: usize,
    pub leaf: Leaf,
    pub conditions: Vec<Condition>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Condition {
    /// The number of its pattern; for a scorecard, of the row that gives the class most.
    pub shapelet: usize,
    pub present: bool,
    pub text: String,
}

impl Rule {
    /// Its conditions, as one clause.
    pub fn text(&self) -> String {
        let conditions: Vec<_> = self.conditions.iter().map(|condition| condition.text.as_str()).collect();
        if conditions.is_empty() {
            "every text: nothing told the classes apart".into()
        } else {
            conditions.join("; and ")
        }
    }
}

/// A rule for each leaf, the branch where a pattern is present first.
pub fn rules(model: &Model) -> Vec<Rule> {
    let (mut rules, mut waiting) = (Vec::new(), vec![(0, Vec::new())]);
    while let Some((node, conditions)) = waiting.pop() {
        if let Node::Leaf(leaf) = &model.tree.nodes[node] {
            rules.push(Rule { node, leaf: leaf.clone(), conditions: conditions.clone() });
        }
        for (branch, child) in model.tree.nodes[node].children().into_iter().enumerate().rev() {
            let own = match &model.tree.nodes[node] {
                Node::Split(split) => {
                    let present = branch == 0;
                    Some(Condition { shapelet: split.pattern + 1, present, text: condition(model, split, present) })
                }
                _ => winning(model, branch),
            };
            waiting.push((child, conditions.iter().cloned().chain(own).collect()));
        }
    }
    rules
}

/// Each class's points from a row, for a text that has one standard deviation more of it than usual.
fn row_points(model: &Model, row: usize) -> Option<Vec<f32>> {
    let weights = model.scorecard.as_ref()?.weights.get(row)?;
    Some(weights.iter().map(|weight| weight * model.patterns[row].spread).collect())
}

/// The rows that give a class most, each with those points. A level or an arc gives them by its reverse if negative.
pub(super) fn chief_rows(model: &Model, class: usize) -> Vec<(usize, f32)> {
    let mut rows: Vec<_> = (0..).map_while(|row| Some((row, row_points(model, row)?[class]))).collect();
    let worth = |&(row, points): &(usize, f32)| match &model.patterns[row].matcher {
        matcher if matcher.is_leftover() => 1e-3 * points,
        matcher if has_reverse(matcher) => points.abs(),
        _ => points,
    };
    rows.sort_falling(|row| worth(row));
    let speaking = rows.iter().take_while(|row| worth(row) > 0.0).count();
    rows.truncate(speaking.clamp(1, CHIEF_ROWS));
    rows
}

/// Whether having less of a pattern is something that a text shows, and not a mere absence.
pub(super) fn has_reverse(matcher: &Matcher) -> bool {
    let Matcher::Learned(channel, summary) = matcher else { return false };
    let is_two_sided = channel.words.as_ref().is_none_or(|list| !list.leading[0].is_empty());
    matches!(summary, Summary::Arc(_)) || (*summary == Summary::Mean && is_two_sided)
}

/// What wins a scorecard for a class.
fn winning(model: &Model, class: usize) -> Option<Condition> {
    let rows = chief_rows(model, class);
    let row_text = |&(row, given): &(usize, f32)| {
        let is_absence = given < 0.0 && !has_reverse(&model.patterns[row].matcher);
        let name = name(model, row, given > 0.0 || is_absence);
        format!("{}{name} ({})", if is_absence { "little of " } else { "" }, points(given.abs()))
    };
    let text = format!("points for {}", rows.iter().map(row_text).collect::<Vec<_>>().join("; "));
    Some(Condition { shapelet: rows.first()?.0 + 1, present: true, text })
}

/// What it takes for a split's pattern to be present, or absent.
pub fn condition(model: &Model, split: &Split, present: bool) -> String {
    let (matcher, name) = (&model.patterns[split.pattern].matcher, name(model, split.pattern, true));
    match matcher {
        Matcher::Figure(_) | Matcher::Share { .. } => {
            let amount = format!("{} {}", if present { "at least" } else { "under" }, share(split.threshold));
            share_clause(model, split.pattern, &amount)
        }
        _ if matcher.form() == Form::Passage => {
            format!(
                "the text has{}",
                if present { format!(" {name}") } else { name.replacen("somewhere,", " nowhere", 1) }
            )
        }
        _ => format!(
            "the text is {}in the top {} for {name}",
            if present { "" } else { "not " },
            share_passing(model, split)
        ),
    }
}

/// A share that is not nothing is not shown as nothing.
pub(super) fn share(share: f32) -> String {
    if share > 0.0 && share < 0.01 { format!("{:.1}%", (share * 100.0).max(0.1)) } else { percent(share) }
}

/// Of the training texts that come to a test, those that pass it.
pub(super) fn share_passing(model: &Model, split: &Split) -> String {
    let [present, absent] = [split.present, split.absent].map(|node| model.tree.counts(node).iter().sum::<f32>());
    share(present / (present + absent).max(1.0))
}

/// The class that a match of a pattern speaks for, and the one that it speaks most against.
pub(super) fn contest(model: &Model, pattern: usize) -> (usize, usize) {
    let gains = match (row_points(model, pattern), model.tree.split_on(pattern)) {
        (Some(points), _) => points,
        (None, Some(split)) => {
            let [present, absent] = [split.present, split.absent].map(|node| model.tree.class_at(node));
            let shares = model.tree.counts(split.present).into_iter().zip(model.tree.counts(split.absent));
            let gains = shares.map(|(present, absent)| (present - absent) / (present + absent + 1.0)).enumerate();
            gains.map(|(class, gain)| gain + 2.0 * (f32::from(class == present) - f32::from(class == absent))).collect()
        }
        (None, None) => vec![0.0; model.classes.len()],
    };
    let class = argmax(gains.iter().copied());
    (
        class,
        argmax(gains.iter().enumerate().map(|(other, gain)| if other == class { f32::NEG_INFINITY } else { -gain })),
    )
}

/// A pattern, ready to list and draw.
#[derive(Debug, Clone, PartialEq)]
pub struct Sketch {
    pub shapelet: usize,
    pub form: Form,
    pub supports: usize,
    pub name: String,
    /// Its shape in brief: heights from 0 to 1, for each step or along an arc.
    pub shape: Vec<f32>,
    /// Which of its lines rhyme, as in "abab".
    pub scheme: Option<String>,
    /// Each named channel, with its percentile at each step. One that looks back has none for the first steps.
    pub tracks: Vec<(usize, Vec<f32>)>,
    /// How many words and pairs of words it has.
    pub size: Option<usize>,
    /// In a scorecard, each class's points for one standard deviation more of it than usual.
    pub points: Option<Vec<f32>>,
    pub source: Option<Source>,
}

pub fn sketches(model: &Model) -> Vec<Sketch> {
    (0..model.patterns.len()).map(|pattern| sketch(model, pattern)).collect()
}

/// By its place in the model.
pub fn sketch(model: &Model, pattern: usize) -> Sketch {
    let matcher = &model.patterns[pattern].matcher;
    let (mut scheme, mut source) = (None, None);
    let (shape, tracks): (Vec<f32>, Vec<_>) = match matcher {
        Matcher::Learned(channel, summary) => {
            let shape =
                if let Summary::Arc(shape) = summary { outline(shape, ARC_CELLS) } else { vec![1.0; matcher.steps()] };
            let heights = |rises: bool| shape.iter().map(|&height| if rises { height } else { 1.0 - height }).collect();
            let tracks: Vec<(usize, Vec<f32>)> =
                channel.curves.iter().map(|curve| (curve.channel, heights(curve.rises()))).collect();
            (tracks.first().filter(|_| channel.words.is_none()).map_or(shape, |(_, heights)| heights.clone()), tracks)
        }
        Matcher::Figure(figure) => {
            scheme = rhyme_scheme(model, figure);
            source.clone_from(&figure.source);
            let tracks: Vec<_> =
                figure.tracks.iter().map(|track| (track.channel, band_heights(model, track))).collect();
            (tracks[0].1.clone(), tracks)
        }
        Matcher::Share { shapelet, .. } | Matcher::Nearest(shapelet) => {
            source.clone_from(&shapelet.source);
            (
                shapelet.tracks[0].values.clone(),
                shapelet.tracks.iter().map(|track| (track.channel, track.values.clone())).collect(),
            )
        }
    };
    Sketch {
        shapelet: pattern + 1,
        form: matcher.form(),
        supports: contest(model, pattern).0,
        name: name(model, pattern, true),
        size: matcher.learned().and_then(|channel| Some(channel.words.as_ref()?.entries().len())),
        points: row_points(model, pattern),
        shape,
        scheme,
        tracks,
        source,
    }
}

/// A shape over so many cells, from 0 at its lowest to 1 at its highest.
pub(super) fn outline(shape: &[f32], cells: usize) -> Vec<f32> {
    to_unit_range(stretched(shape, cells))
}

pub(super) fn to_unit_range(mut values: Vec<f32>) -> Vec<f32> {
    let (low, high) = values.iter().fold((f32::MAX, f32::MIN), |(low, high), &value| (low.min(value), high.max(value)));
    values.iter_mut().for_each(|value| *value = if high - low > 1e-9 { (*value - low) / (high - low) } else { 0.5 });
    values
}

/// The percentile in the middle of each band.
fn band_heights(model: &Model, track: &Bands) -> Vec<f32> {
    let scale = model.scale(track.channel);
    let (first, last) = (scale.knots()[0], scale.knots()[scale.knots().len() - 1]);
    let height = |band: &Band| mean(&scale.apply(&[band.low.max(first).min(last), band.high.min(last).max(first)]));
    track.bands.iter().map(height).collect()
}

/// All the words of a pattern, by its number, each with its weight; those that say most of it first.
pub fn words(model: &Model, shapelet: usize) -> Vec<(String, f32)> {
    let list =
        model.patterns.get(shapelet.wrapping_sub(1)).and_then(|pattern| pattern.matcher.learned()?.words.as_ref());
    let Some((list, words)) = list.zip(model.words.as_ref()) else { return Vec::new() };
    let mut entries: Vec<_> = list.entries().map(|(term, weight)| (term, weight, weight * words.reach(term))).collect();
    entries.sort_falling(|&(.., effect)| effect);
    entries.into_iter().map(|(term, weight, _)| (words.vocabulary.text(term), weight)).collect()
}

/// The heaviest channels of an aggregate, as in "pca = 0.42 length + 0.40 syllables − …".
pub fn loadings_text(name: &str, channels: &[Channel], loadings: &[f32]) -> String {
    let mut weighted: Vec<_> = loadings.iter().zip(channels).filter(|&(&loading, _)| loading != 0.0).collect();
    weighted.sort_falling(|(loading, _)| loading.abs());
    let term = |&(&loading, channel): &(&f32, &Channel)| {
        format!("{} {:.2} {}", if loading < 0.0 { '−' } else { '+' }, loading.abs(), channel.name)
    };
    let terms: Vec<_> = weighted.iter().take(8).map(term).chain((weighted.len() > 8).then(|| "+ …".into())).collect();
    format!("{name} = {}", terms.join(" ").trim_start_matches("+ "))
}
