//! The passages that are tinted: regions, a shapelet's matches, or motifs.

use std::ops::Range;

use crate::engine::explain::Region;
use crate::engine::explore::{MotifOptions, Motifs};
use crate::{Analysis, Document};

/// Which passages are marked.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Marking {
    #[default]
    TopRegions,
    AllRegions,
    Matches(usize),
    Motifs,
}

pub struct Mark {
    pub steps: Range<usize>,
    /// A region's rank, or a motif's letter. It tells marks apart where colour cannot.
    pub tag: String,
    /// A place in the palette.
    pub colour: usize,
    pub meaning: Meaning,
}

pub enum Meaning {
    Region(Region),
    /// A region that matches a shapelet, which need not be on this text's path.
    Match(Region, usize),
    Motif {
        kind: &'static str,
        message: String,
    },
}

impl Mark {
    pub fn region(&self) -> Option<&Region> {
        match &self.meaning {
            Meaning::Region(region) | Meaning::Match(region, _) => Some(region),
            Meaning::Motif { .. } => None,
        }
    }
}

impl Marking {
    /// Whether finding the marks takes longer than a frame may.
    pub fn is_slow(self) -> bool {
        matches!(self, Self::Matches(_) | Self::Motifs)
    }

    /// Strongest first.
    pub fn marks(self, document: &Document, analysis: &Analysis) -> Result<Vec<Mark>, String> {
        let ranked = |regions: &[Region], meaning: &dyn Fn(Region) -> Meaning| {
            let mark = |(rank, region): (usize, &Region)| Mark {
                steps: region.steps.clone(),
                tag: rank.to_string(),
                colour: region.supports,
                meaning: meaning(region.clone()),
            };
            Ok((1..).zip(regions).map(mark).collect())
        };
        match self {
            Self::TopRegions => ranked(analysis.top_regions(), &Meaning::Region),
            Self::AllRegions => ranked(&analysis.regions, &Meaning::Region),
            Self::Matches(shapelet) => ranked(&analysis.matches(shapelet), &|region| Meaning::Match(region, shapelet)),
            Self::Motifs => motifs(document, analysis).map_err(|error| error.to_string()),
        }
    }
}

/// Their colours follow those of the classes, so that a motif is not taken for a class.
fn motifs(document: &Document, analysis: &Analysis) -> crate::Result<Vec<Mark>> {
    let Motifs { unit, recurring, unusual, .. } =
        Motifs::of_text(&document.text, document.markup, analysis.model.unit(), &MotifOptions::default())?;
    let (mut marks, first_colour) = (Vec::new(), analysis.model.classes().len());
    for ((letter, colour), motif) in ('A'..).zip(first_colour + 1..).zip(recurring) {
        marks.extend(motif.occurrences.iter().map(|passage| Mark {
            steps: passage.steps.clone(),
            tag: letter.into(),
            colour,
            meaning: Meaning::Motif { kind: "recurs", message: motif.message(unit) },
        }));
    }
    marks.extend(unusual.map(|unusual| Mark {
        meaning: Meaning::Motif { kind: "most unusual", message: unusual.message() },
        steps: unusual.passage.steps,
        tag: "!".into(),
        colour: first_colour,
    }));
    Ok(marks)
}
