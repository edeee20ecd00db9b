//! A model's tree and shapelets in words.

use super::wording::beside_words;
use crate::Model;
use crate::engine::features::Channel;
use crate::engine::model::{Curve, Leaf, Node, Pattern, Shapelet, Source, Split, Track};
use crate::engine::numeric::mean;
use crate::engine::phrases::percent;
use crate::engine::series::distance::Matching;
use crate::engine::series::scale::height_at;

/// Words or channels that give less than this share of the evidence are not what it is made of.
const MINOR: f32 = 0.2;
const TYPICAL_WORDS: usize = 6;
const TYPICAL_CHANNELS: usize = 3;

/// The way to one leaf.
#[derive(Debug, Clone, PartialEq)]
pub struct Rule {
    pub leaf: Leaf,
    pub conditions: Vec<Condition>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Condition {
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
        match &model.tree.nodes[node] {
            Node::Leaf(leaf) => rules.push(Rule { leaf: leaf.clone(), conditions }),
            Node::Split(split) => waiting.extend([false, true].map(|present| {
                let condition = Condition {
                    shapelet: model.tree.shapelet_at(node),
                    present,
                    text: condition(model, split, present),
                };
                (split.next(present), [&conditions[..], &[condition]].concat())
            })),
        }
    }
    rules
}

/// What it takes for a split's pattern to be present, or absent.
pub fn condition(model: &Model, split: &Split, present: bool) -> String {
    let share = format!("{} {}", if present { "at least" } else { "under" }, percent(split.threshold));
    match &split.pattern {
        Pattern::Nearest(shapelet) => format!(
            "{} {}",
            if present { "some passage has" } else { "no passage has" },
            describe(model, shapelet, split.threshold)
        ),
        Pattern::Share { shapelet, radius } => {
            format!("{share} of the text has {}", describe(model, shapelet, *radius))
        }
        Pattern::Evidence { class } => format!("{share} of the evidence favours {}", model.classes[*class]),
    }
}

/// What a passage within `radius` of the shapelet has, as in "long sentences (28–60 words)".
pub(super) fn describe(model: &Model, shapelet: &Shapelet, radius: f32) -> String {
    let (steps, unit) = (shapelet.steps(), model.unit);
    // With one value the radius is simply a range of the channel.
    let reach = (steps == 1 && shapelet.tracks.len() == 1).then_some(radius);
    let tracks: Vec<_> =
        shapelet.tracks.iter().map(|track| describe_track(model, track, shapelet.matching, reach)).collect();
    if steps == 1 { tracks.join(" with ") } else { format!("{steps} {unit}s in a row with {}", tracks.join(" and ")) }
}

fn describe_track(model: &Model, track: &Track, matching: Matching, reach: Option<f32>) -> String {
    let (channel, scale, unit) = (model.channel(track.channel), model.scale(track.channel), model.unit);
    let number = |percentile: f32| channel.number(scale.value_at(percentile));
    let (low, high) =
        track.values.iter().fold((1.0_f32, 0.0_f32), |(low, high), &value| (low.min(value), high.max(value)));
    if high - low > 0.2 || matching == Matching::Shape {
        let course = track.values.iter().map(|&value| number(value)).collect::<Vec<_>>().join(" → ");
        let going = if matching == Matching::Shape { "shaped like" } else { "going about" };
        return format!("{} {going} {course}", channel.noun(unit));
    }
    let (level, ends) = (mean(&track.values), scale.percentiles());
    let (values, bound) = match reach {
        // A gap between knots narrower than the radius holds no value that a step could have.
        Some(reach) if reach < 0.01 || number(level - reach) == number(level + reach) => (number(level), ""),
        Some(reach) if level + reach >= ends[ends.len() - 1] => (number(level - reach), " or more"),
        Some(reach) if level - reach <= ends[0] => (number(level + reach), " or less"),
        Some(reach) => (span(&number(level - reach), &number(level + reach)), ""),
        None => (format!("about {}", number(level)), ""),
    };
    let (is_high, quantity) = (level > 0.65 || level >= ends[ends.len() - 1], channel.quantity(&values, unit));
    let phrase = channel.phrase(is_high, unit);
    match () {
        () if !is_high && level >= 0.35 => format!("{quantity}{bound}"),
        () if phrase.contains(&channel.noun(unit)) => format!("{phrase} ({values}{bound})"),
        () => format!("{phrase} ({quantity}{bound})"),
    }
}

/// "9–17", "5–20%" or "-1 to 2".
pub fn span(low: &str, high: &str) -> String {
    match low {
        _ if low == high => low.into(),
        _ if low.starts_with('-') => format!("{low} to {high}"),
        _ => format!("{}–{high}", low.trim_end_matches('%')),
    }
}

pub(super) fn evidence_name(model: &Model, class: usize) -> String {
    format!("evidence for {}", model.classes[class])
}

/// A shapelet, ready to list and draw.
#[derive(Debug, Clone, PartialEq)]
pub struct Sketch {
    pub shapelet: usize,
    pub supports: usize,
    pub text: String,
    /// Each channel's name and heights, from 0 to 1. For evidence these are the channels that most make it up, and
    /// the heights are the evidence that each gives as its value rises.
    pub tracks: Vec<(String, Vec<f32>)>,
    pub source: Option<Source>,
}

pub fn sketches(model: &Model) -> Vec<Sketch> {
    let sketch = |(number, split): (usize, &Split)| {
        let supports = model.tree.class_supported(split);
        let name = |channel| model.channel(channel).noun(model.unit);
        let (text, tracks) = match &split.pattern {
            Pattern::Evidence { class } => {
                (format!("{}: {}", evidence_name(model, *class), typical(model, *class)), curve_tracks(model, *class))
            }
            Pattern::Nearest(shapelet) | Pattern::Share { shapelet, .. } => {
                let radius = if let Pattern::Share { radius, .. } = split.pattern { radius } else { split.threshold };
                (
                    describe(model, shapelet, radius),
                    shapelet.tracks.iter().map(|track| (name(track.channel), track.values.clone())).collect(),
                )
            }
        };
        let source = split.pattern.shapelet().and_then(|shapelet| shapelet.source.clone());
        Sketch { shapelet: number, supports, text, tracks, source }
    };
    model.tree.splits().map(sketch).collect()
}

/// The curves of a class's typical channels, read at even steps of value and drawn to one scale.
fn curve_tracks(model: &Model, class: usize) -> Vec<(String, Vec<f32>)> {
    const POINTS: usize = 8;
    let curve_of =
        |channel| model.evidence.iter().flat_map(|evidence| &evidence.curves).find(|curve| curve.channel == channel);
    let read = |curve: &Curve| {
        let (channel, scale) = (model.channel(curve.channel), model.scale(curve.channel));
        let (low, high) = (scale.knots()[0], scale.knots()[scale.knots().len() - 1]);
        let values: [f32; POINTS] = std::array::from_fn(|at| low + (high - low) * at as f32 / (POINTS - 1) as f32);
        let mut places = [0.0; POINTS];
        scale.locate(&values, &mut places);
        let heights = places.map(|place| height_at(&curve.heights[class], place));
        let name = format!("{}, {} to {}", channel.noun(model.unit), channel.number(low), channel.number(high));
        (name, heights.map(|height| height - mean(&heights)))
    };
    let tracks: Vec<_> = typical_channels(model, class).into_iter().filter_map(curve_of).map(read).collect();
    let reach = tracks.iter().flat_map(|(_, heights)| heights).fold(1e-6_f32, |reach, height| reach.max(height.abs()));
    tracks
        .into_iter()
        .map(|(name, heights)| (name, heights.map(|height| 0.5 + 0.5 * height / reach).to_vec()))
        .collect()
}

/// What most makes up the evidence for a class, in general. Empty where the model has no evidence.
pub fn typical(model: &Model, class: usize) -> String {
    let Some(evidence) = &model.evidence else { return String::new() };
    let is_high = |channel| model.usual(channel, class).percentile > usual_elsewhere(model, channel, class);
    let phrases = typical_channels(model, class)
        .into_iter()
        .map(|channel| model.channel(channel).phrase(is_high(channel), model.unit));
    let word_share = evidence.words.as_ref().map_or(0.0, |words| words.share);
    let words = evidence.words.as_ref().filter(|_| word_share > MINOR);
    let words = words.map(|words| words.scorer.typical_terms(class, TYPICAL_WORDS)).unwrap_or_default();
    let meaning = (!evidence.embedding.is_empty()).then(|| format!("{}s of similar meaning", model.unit));
    let phrases: Vec<_> = phrases.chain(meaning).collect();
    let text = beside_words(&phrases, &words, word_share > 0.5);
    if text.is_empty() { "small differences in many channels".into() } else { text }
}

fn usual_elsewhere(model: &Model, channel: usize, class: usize) -> f32 {
    let others = (0..model.classes.len()).filter(|&other| other != class);
    mean(&others.map(|other| model.usual(channel, other).percentile).collect::<Vec<_>>())
}

/// The channels whose curves give a class most where its texts differ from the others.
fn typical_channels(model: &Model, class: usize) -> Vec<usize> {
    let worth = |curve: &Curve| {
        let (heights, channel) = (&curve.heights[class], curve.channel);
        let (lower, upper) = heights.split_at(heights.len() / 2);
        (
            channel,
            (mean(upper) - mean(lower))
                * (model.usual(channel, class).percentile - usual_elsewhere(model, channel, class)),
        )
    };
    let evidence = model
        .evidence
        .as_ref()
        .filter(|evidence| evidence.words.as_ref().is_none_or(|words| words.share < 1.0 - MINOR));
    let mut ranked: Vec<(usize, f32)> = evidence.into_iter().flat_map(|evidence| &evidence.curves).map(worth).collect();
    ranked.sort_by(|a, b| b.1.total_cmp(&a.1));
    let mut chosen: Vec<usize> = Vec::new();
    for &(channel, _) in ranked.iter().take_while(|&&(_, worth)| worth > 0.0 && worth >= 0.1 * ranked[0].1) {
        if chosen.len() < TYPICAL_CHANNELS && !chosen.iter().any(|&other| model.say_the_same(other, channel)) {
            chosen.push(channel);
        }
    }
    chosen
}

/// The heaviest channels of an aggregate, as in "pca = 0.42 length + 0.40 syllables − …".
pub fn loadings_text(name: &str, channels: &[Channel], loadings: &[f32]) -> String {
    let mut weighted: Vec<_> = loadings.iter().zip(channels).filter(|&(&loading, _)| loading != 0.0).collect();
    weighted.sort_by(|a, b| b.0.abs().total_cmp(&a.0.abs()));
    let term = |&(&loading, channel): &(&f32, &Channel)| {
        format!("{} {:.2} {}", if loading < 0.0 { '−' } else { '+' }, loading.abs(), channel.name)
    };
    let terms: Vec<_> = weighted.iter().take(8).map(term).chain((weighted.len() > 8).then(|| "+ …".into())).collect();
    format!("{name} = {}", terms.join(" ").trim_start_matches("+ "))
}
