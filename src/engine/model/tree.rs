//! The decision tree, and the shapelets that it tests for.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::engine::phrases::count;
use crate::engine::series::Series;
use crate::engine::series::distance::{self, Matching};

/// A few consecutive values of one or more channels, as percentiles.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Shapelet {
    /// At least one, all of one length.
    pub tracks: Vec<Track>,
    pub matching: Matching,
    /// Where in the corpus it was found, unless it was learned by gradient descent.
    pub source: Option<Source>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Track {
    pub channel: usize,
    pub values: Vec<f32>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Source {
    pub id: String,
    pub first_line: usize,
    pub last_line: usize,
}

impl Shapelet {
    pub fn steps(&self) -> usize {
        self.tracks.first().map_or(0, |track| track.values.len())
    }

    /// The distance of each window in `steps` of a series of percentiles.
    pub(crate) fn profile(&self, percentiles: &Series, steps: Range<usize>, distances: &mut Vec<f32>) {
        let tracks =
            self.tracks.iter().map(|track| (&percentiles.column(track.channel)[steps.clone()], &track.values[..]));
        distance::profile(&tracks.collect::<Vec<_>>(), self.matching, distances);
    }
}

/// What a test looks for, and so what its value is.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Pattern {
    /// The distance of the window nearest to the shapelet.
    Nearest(Shapelet),
    /// The share of the windows that are within `radius` of the shapelet.
    Share { shapelet: Shapelet, radius: f32 },
    /// A one-step shapelet on evidence: a step that favours `class` over the text's strongest other class.
    /// The value is the share of such steps, with every step weighted by how far it leans either way.
    Evidence { class: usize },
}

impl Pattern {
    /// Its name in exports.
    pub fn kind(&self) -> &'static str {
        match self {
            Self::Nearest(_) => "nearest",
            Self::Share { .. } => "share",
            Self::Evidence { .. } => "evidence",
        }
    }

    /// Its shapelet over named channels.
    pub fn shapelet(&self) -> Option<&Shapelet> {
        match self {
            Self::Nearest(shapelet) | Self::Share { shapelet, .. } => Some(shapelet),
            Self::Evidence { .. } => None,
        }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Split {
    pub pattern: Pattern,
    pub threshold: f32,
    /// The nodes that follow where the pattern is present and absent. Both come after this one.
    pub present: usize,
    pub absent: usize,
}

impl Split {
    /// Whether a value of the pattern shows it to be present.
    pub fn passes(&self, value: f32) -> bool {
        if let Pattern::Nearest(_) = self.pattern { value <= self.threshold } else { value >= self.threshold }
    }

    pub fn next(&self, passed: bool) -> usize {
        if passed { self.present } else { self.absent }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Leaf {
    pub class: usize,
    /// The training texts of each class that end here.
    pub counts: Vec<u32>,
}

impl Leaf {
    pub fn texts(&self) -> usize {
        self.counts.iter().map(|&count| count as usize).sum()
    }

    /// How it did in training.
    pub fn record(&self) -> String {
        match self.texts() {
            0 => "no training text came here".into(),
            texts => format!("right on {} of {}", self.counts[self.class], count(texts, "training text")),
        }
    }

    /// The share of its texts that are of its class, drawn a little towards a half.
    pub fn purity(&self) -> f32 {
        (self.counts[self.class] as f32 + 1.0) / (self.texts() as f32 + 2.0)
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Node {
    Split(Split),
    Leaf(Leaf),
}

/// The root is the first node. Shapelets are numbered from 1, in the order of their splits.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Tree {
    pub nodes: Vec<Node>,
}

impl Tree {
    /// Each split, after the number of its shapelet.
    pub fn splits(&self) -> impl Iterator<Item = (usize, &Split)> {
        (1..).zip(self.nodes.iter().filter_map(|node| if let Node::Split(split) = node { Some(split) } else { None }))
    }

    /// The split whose shapelet has this number.
    pub fn split(&self, shapelet: usize) -> Option<&Split> {
        self.splits().nth(shapelet.checked_sub(1)?).map(|(_, split)| split)
    }

    /// The number of the shapelet that the split at `node` tests for.
    pub fn shapelet_at(&self, node: usize) -> usize {
        self.nodes[..=node].iter().filter(|node| matches!(node, Node::Split(_))).count()
    }

    /// The channels of its shapelets, from the root down.
    pub(crate) fn channels(&self) -> impl Iterator<Item = usize> {
        let shapelets = self.splits().filter_map(|(_, split)| split.pattern.shapelet());
        shapelets.flat_map(|shapelet| &shapelet.tracks).map(|track| track.channel)
    }

    /// The class that a match of the split's pattern speaks for: that of the largest leaf where it is present.
    pub fn class_supported(&self, split: &Split) -> usize {
        match split.pattern {
            Pattern::Evidence { class } => class,
            _ => self.largest_leaf(split.present).class,
        }
    }

    fn largest_leaf(&self, node: usize) -> &Leaf {
        match &self.nodes[node] {
            Node::Leaf(leaf) => leaf,
            Node::Split(split) => {
                let (absent, present) = (self.largest_leaf(split.absent), self.largest_leaf(split.present));
                std::cmp::max_by_key(absent, present, |leaf| leaf.counts[leaf.class])
            }
        }
    }

    pub(super) fn is_sound(&self, classes: usize, channels: usize, has_evidence: bool) -> bool {
        let mut parents = vec![0; self.nodes.len()];
        let mut is_sound = |(at, node): (usize, &Node)| match node {
            Node::Leaf(leaf) => leaf.class < classes && leaf.counts.len() == classes,
            Node::Split(split) => {
                let fits = |shapelet: &Shapelet| {
                    let fits = |track: &Track| track.channel < channels && track.values.len() == shapelet.steps();
                    (1..=1000).contains(&shapelet.steps()) && shapelet.tracks.iter().all(fits)
                };
                let mut adopt = |child: usize| {
                    child > at && parents.get_mut(child).is_some_and(|count| std::mem::replace(count, 1) == 0)
                };
                let pattern_fits = match &split.pattern {
                    Pattern::Evidence { class } => has_evidence && *class < classes,
                    pattern => pattern.shapelet().is_some_and(fits),
                };
                pattern_fits && adopt(split.present) && adopt(split.absent)
            }
        };
        (1..=4 * classes.max(4)).contains(&self.nodes.len()) && self.nodes.iter().enumerate().all(&mut is_sound)
    }
}
