//! Turns a model of format 1 into today's. Its evidence becomes a scorecard that gives the same log-odds.

use std::sync::Arc;

use serde::Deserialize;

use super::{
    AtLength, Calibration, Curve, Domain, DriftCheck, Leaf, Learned, Matcher, Model, Node, Pattern, Report, Scorecard,
    Shapelet, Split, Summary, Tree, Usual, Weighing, WordList, Words,
};
use crate::engine::features::Features;
use crate::engine::features::word_scorer::{Repeats, WordScorer};
use crate::engine::numeric::{add_scaled, argmax, dot, mean, mean_and_spread, normalise};
use crate::engine::series::aggregate::Aggregator;
use crate::engine::series::scale::Scale;
use crate::engine::text::Unit;

/// Format 1 did not record how far a pattern's values vary. This only sets the size in which `rules` prints points.
const SPREAD: f32 = 0.5;
/// What is left of a curve is dropped once it is this small, in log-odds.
const NEGLIGIBLE: f32 = 1e-3;

#[derive(Deserialize)]
pub(super) struct Stored {
    classes: Vec<String>,
    unit: Unit,
    features: Arc<Features>,
    aggregator: Option<Aggregator>,
    scales: Vec<Scale>,
    usual: Vec<Vec<Usual>>,
    evidence: Option<Evidence>,
    tree: StoredTree,
    calibration: StoredCalibration,
    domain: Domain,
    report: Report,
    probe: DriftCheck,
}

#[derive(Deserialize)]
struct StoredCalibration {
    weights: [f32; 3],
    most: f32,
}

#[derive(Deserialize)]
struct Evidence {
    intercepts: Vec<f32>,
    words: Option<WordEvidence>,
    curves: Vec<Curves>,
    embedding: Vec<Vec<f32>>,
}

#[derive(Deserialize)]
struct WordEvidence {
    scorer: WordScorer,
    longest: usize,
    typical: usize,
    /// A word counted (1 + emphasis × t²) / (1 + emphasis / 3) times, t being its place from 0 to 1.
    emphasis: f32,
}

#[derive(Deserialize)]
struct Curves {
    channel: usize,
    /// For each class.
    heights: Vec<Vec<f32>>,
}

#[derive(Deserialize)]
struct StoredTree {
    nodes: Vec<StoredNode>,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum StoredNode {
    Split { pattern: StoredPattern, threshold: f32, present: usize, absent: usize },
    Leaf { class: usize, counts: Vec<u32> },
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum StoredPattern {
    Nearest(Shapelet),
    Share { shapelet: Shapelet, radius: f32 },
    Evidence { class: usize },
}

/// A pattern, and each class's points for a unit of it.
type Row = (Matcher, Vec<f32>);

impl Stored {
    /// Nothing if its parts do not fit together.
    pub(super) fn migrate(self) -> Option<Model> {
        let classes = Some(self.classes.len()).filter(|&classes| classes <= crate::engine::limits::CLASSES)?;
        let is_scored =
            matches!(self.tree.nodes.first()?, StoredNode::Split { pattern: StoredPattern::Evidence { .. }, .. });
        // Under a plain tree, evidence took no part in the verdict.
        let evidence = self.evidence.filter(|_| is_scored);
        let (mut patterns, mut scorecard, mut words) = (Vec::new(), None, None);
        let mut nodes = Vec::new();
        let mut calibration = Calibration::expecting([0.0, 0.7, 0.0, 0.0, 0.0], self.calibration.most);
        if is_scored || self.calibration.weights[0] == 0.0 {
            calibration.weights[..3].copy_from_slice(&self.calibration.weights);
        }
        if let Some(evidence) = evidence {
            let mut rows = Vec::new();
            if let Some(stored) = evidence.words {
                words = Some(Arc::new(word_rows(stored, classes, &mut rows)?));
            }
            for curves in evidence.curves {
                curve_rows(curves, classes, &mut rows)?;
            }
            for (class, embedding) in evidence.embedding.into_iter().enumerate() {
                rows.push((
                    Matcher::Learned(Learned { embedding, ..Learned::default() }, Summary::Mean),
                    only(class, classes),
                ));
            }
            let (matchers, weights): (Vec<_>, Vec<_>) = rows.into_iter().unzip();
            patterns = matchers.into_iter().map(pattern).collect();
            let whole = AtLength::whole(self.domain.short_words(), evidence.intercepts, vec![0.0; weights.len()]);
            scorecard = Some(Scorecard { weights, lengths: vec![whole] });
            nodes.push(Node::Scorecard(Vec::new()));
            let next = (0..classes).map(|winner| self.tree.copy(0, winner, &mut nodes, &mut patterns));
            nodes[0] = Node::Scorecard(next.collect::<Option<_>>()?);
        } else {
            self.tree.copy(0, 0, &mut nodes, &mut patterns)?;
        }
        Some(Model {
            classes: self.classes,
            unit: self.unit,
            features: self.features,
            aggregator: self.aggregator,
            scales: self.scales,
            usual: self.usual,
            words,
            patterns,
            scorecard,
            grades: None,
            bars: Vec::new(),
            tree: Tree { nodes },
            calibration,
            domain: self.domain,
            report: self.report,
            drift_check: self.probe,
            word_index: Default::default(),
        })
    }
}

impl StoredTree {
    /// Copies what lies under `from` for a text in which `winner` has most evidence, and returns where it went.
    fn copy(&self, from: usize, winner: usize, nodes: &mut Vec<Node>, patterns: &mut Vec<Pattern>) -> Option<usize> {
        // No tree of format 1 was near this size.
        let at = Some(nodes.len()).filter(|&at| at < 1000 && from < 1000)?;
        let (stored, threshold, present, absent) = match self.nodes.get(from)? {
            StoredNode::Leaf { class, counts } => {
                nodes.push(Node::Leaf(Leaf::new(*class, counts.clone())));
                return Some(at);
            }
            StoredNode::Split { present, absent, .. } if *present.min(absent) <= from => return None,
            StoredNode::Split { pattern, threshold, present, absent } => (pattern, *threshold, *present, *absent),
        };
        patterns.push(pattern(match stored {
            StoredPattern::Evidence { class } => {
                return self.copy(if *class == winner { present } else { absent }, winner, nodes, patterns);
            }
            StoredPattern::Nearest(shapelet) => Matcher::Nearest(shapelet.clone()),
            StoredPattern::Share { shapelet, radius } => Matcher::Share { shapelet: shapelet.clone(), radius: *radius },
        }));
        let mut split = Split { pattern: patterns.len() - 1, threshold, present, absent };
        nodes.push(Node::Split(split));
        split.present = self.copy(present, winner, nodes, patterns)?;
        split.absent = self.copy(absent, winner, nodes, patterns)?;
        nodes[at] = Node::Split(split);
        Some(at)
    }
}

fn pattern(matcher: Matcher) -> Pattern {
    let curve = matcher.learned().and_then(|channel| channel.curves.first());
    Pattern { usual: 0.0, spread: SPREAD * curve.map_or(1.0, |curve| mean_and_spread(&curve.heights).1), matcher }
}

/// A point for one class against the others.
fn only(class: usize, classes: usize) -> Vec<f32> {
    (0..classes).map(|other| f32::from(other == class) - 1.0 / classes as f32).collect()
}

/// A theme for each class, and an arc for each where words counted for more towards the end.
fn word_rows(stored: WordEvidence, classes: usize, rows: &mut Vec<Row>) -> Option<Words> {
    let WordEvidence { scorer, longest, typical, emphasis } =
        Some(stored).filter(|stored| stored.scorer.is_sound(classes))?;
    let mut entries = vec![Vec::new(); classes];
    let mut sorted = Vec::new();
    for term in 0..scorer.vocabulary.count() as u32 {
        // Taking the same from every class changes no odds, and leaves a term with the classes that it speaks for.
        sorted.clear();
        sorted.extend_from_slice(scorer.weights(term));
        let middle = f32::from(*sorted.select_nth_unstable(classes.checked_sub(1)? / 2).1);
        for (entries, &weight) in entries.iter_mut().zip(scorer.weights(term)) {
            entries.push((term, scorer.weight_unit * (f32::from(weight) - middle)));
        }
    }
    let words = Words {
        vocabulary: scorer.vocabulary.into(),
        importance: scorer.importance,
        longest,
        typical,
        repeats: Repeats::Damped,
    };
    let late: Vec<f32> = (0..=16).map(|at| (at as f32 / 16.0).powi(2)).collect();
    for (class, entries) in entries.iter().enumerate() {
        let channel =
            Learned::of_words(WordList::new(Weighing::InText, entries.iter().copied()).named(&words, |_| 1.0));
        rows.push((Matcher::Learned(channel.clone(), Summary::Mean), only(class, classes)));
        if emphasis != 0.0 {
            let weights =
                only(class, classes).iter().map(|weight| weight * emphasis / (1.0 + emphasis / 3.0)).collect();
            rows.push((Matcher::Learned(channel, Summary::Arc(late.clone())), weights));
        }
    }
    Some(words)
}

/// The classes' curves of one channel, as few levels as add up to them.
fn curve_rows(Curves { channel, mut heights }: Curves, classes: usize, rows: &mut Vec<Row>) -> Option<()> {
    let knots = heights.first()?.len();
    if heights.len() != classes || heights.iter().any(|class| class.len() != knots) {
        return None;
    }
    let centre: Vec<f32> =
        (0..knots).map(|knot| mean(&heights.iter().map(|class| class[knot]).collect::<Vec<_>>())).collect();
    heights.iter_mut().for_each(|class| add_scaled(class, -1.0, &centre));
    for _ in 0..classes {
        let mut curve = Curve {
            channel,
            heights: heights[argmax(heights.iter().map(|class| dot(class, class)))].clone(),
            reads_missing: true,
        };
        if dot(&curve.heights, &curve.heights).sqrt() < NEGLIGIBLE {
            break;
        }
        normalise(&mut curve.heights);
        let weights: Vec<f32> = heights.iter().map(|class| dot(class, &curve.heights)).collect();
        heights.iter_mut().zip(&weights).for_each(|(class, weight)| add_scaled(class, -weight, &curve.heights));
        rows.push((Matcher::Learned(Learned::of_curve(curve), Summary::Mean), weights));
    }
    Some(())
}
