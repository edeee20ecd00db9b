//! Tells what is new or worse from what a baseline knows.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::OnceLock;

use super::file::{BaselineFile, Clear, Name, Passage, Record};
use super::measure::{Current, fingerprints_of_steps};
use crate::app::cli::findings::fingerprint::are_alike;
use crate::engine::text::Prose;
use crate::files::decode::Encoding;
use crate::{Document, Unit};

/// A distance may grow by this much, or by this share of itself, and be no worse.
const TOLERANCE: f32 = 0.1;

/// How a whole text stands to the baseline.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Change {
    /// It passes, or fails by no more than it did.
    NoWorse,
    Worse,
    /// It fails, and did not before.
    NewFailure,
}

pub struct Comparison {
    pub change: Change,
    /// For each finding, whether the baseline fails to cover it.
    pub is_new: Vec<bool>,
    /// The clear findings that have gone.
    pub mended: usize,
    pub warning: Option<String>,
}

pub struct Known {
    pub file: BaselineFile,
    records: Vec<Record>,
    by_name: HashMap<Name, Vec<usize>>,
    /// The records that hold each fingerprint.
    by_passage: HashMap<String, Vec<usize>>,
    /// For each record, the passages that its file holds now. It is read only when one turns up elsewhere.
    passages_now: Vec<OnceLock<HashSet<String>>>,
    encoding: &'static Encoding,
}

fn has_grown(old: f32, new: f32) -> bool {
    new > old + TOLERANCE * old.max(1.0)
}

impl Known {
    pub fn read(file: BaselineFile, encoding: &'static Encoding) -> anyhow::Result<Self> {
        let records = file.read()?;
        let (mut by_name, mut by_passage) = (HashMap::<_, Vec<_>>::new(), HashMap::<_, Vec<_>>::new());
        for (at, record) in records.iter().enumerate() {
            by_name.entry(record.name.clone()).or_default().push(at);
            for passage in &record.findings {
                by_passage.entry(passage.fingerprint.clone()).or_default().push(at);
            }
        }
        let passages_now = records.iter().map(|_| OnceLock::new()).collect();
        Ok(Self { file, records, by_name, by_passage, passages_now, encoding })
    }

    pub fn compare(&self, text: &Current, unit: Unit) -> Comparison {
        let (own, now) = (self.record_of(text), &text.record);
        let old = own.map(|own| &self.records[own]);
        let old_findings = old.map_or(&[][..], |old| &old.findings);
        let mut unclaimed: HashMap<&str, usize> = HashMap::new();
        old_findings.iter().for_each(|passage| *unclaimed.entry(&passage.fingerprint).or_default() += 1);
        let gone = old_findings.iter().filter(|passage| !text.passages.contains(&passage.fingerprint));
        let gone: Vec<&Clear> = gone.filter_map(|passage| passage.clear.as_ref()).collect();

        let (mut is_unknown, mut moved_in) = (Vec::new(), 0.0);
        for (passage, part) in now.findings.iter().zip(&text.parts) {
            let is_known = match unclaimed.get_mut(&*passage.fingerprint) {
                Some(0) => false,
                Some(left) => {
                    *left -= 1;
                    true
                }
                None if self.has_moved(passage, unit) => {
                    moved_in += part;
                    true
                }
                None => passage.clear.as_ref().is_some_and(|new| {
                    gone.iter().any(|old| are_alike(&old.sketch, &new.sketch) && !has_grown(old.distance, new.distance))
                }),
            };
            is_unknown.push(!is_known);
        }

        let change = match old.filter(|old| old.fails) {
            _ if !now.fails => Change::NoWorse,
            None => Change::NewFailure,
            // Cutting easy steps raises only the distance, and adding more of the same raises only the total.
            Some(old) if has_grown(old.distance, now.distance) && now.total - moved_in > old.total + TOLERANCE => {
                Change::Worse
            }
            Some(_) => Change::NoWorse,
        };
        let is_new = match change {
            // A finding that is not clear comes and goes with edits to other passages.
            Change::NoWorse => is_unknown
                .iter()
                .zip(&now.findings)
                .map(|(&unknown, passage)| unknown && passage.clear.is_some())
                .collect(),
            Change::Worse if is_unknown.contains(&true) => is_unknown,
            Change::Worse | Change::NewFailure => vec![true; now.findings.len()],
        };
        let clear = |findings: &[Passage]| findings.iter().filter(|passage| passage.clear.is_some()).count();
        let warning = old.filter(|old| old.wish != now.wish).map(|old| {
            format!("the baseline was written for “{}”, and the wish is now “{}”; write it again", old.wish, now.wish)
        });
        Comparison { change, is_new, mended: clear(old_findings).saturating_sub(clear(&now.findings)), warning }
    }

    /// The record of that name, or of a text that has since been renamed to it: the one that shares most findings.
    fn record_of(&self, text: &Current) -> Option<usize> {
        let name = &text.record.name;
        let named = self.by_name.get(name).map_or(&[][..], Vec::as_slice);
        // A row that is named by its line is renamed by each row that is put above it.
        if let (Name::File(_), &[only]) = (name, named) {
            return Some(only);
        }
        let mut shared: BTreeMap<usize, usize> = named.iter().map(|&at| (at, 0)).collect();
        for &at in text.passages.iter().filter_map(|passage| self.by_passage.get(passage)).flatten() {
            *shared.entry(at).or_default() += 1;
        }
        let could_be_it = |&(at, shared): &(usize, usize)| {
            let old = &self.records[at];
            old.name == *name || (2 * shared >= old.findings.len() && self.file.file_named(&old.name).is_none())
        };
        let best = shared.into_iter().filter(could_be_it).max_by_key(|&(at, shared)| (shared, named.contains(&at)));
        best.map(|(at, _)| at)
    }

    /// Whether a file that had this finding has it no longer. A copy is new.
    fn has_moved(&self, passage: &Passage, unit: Unit) -> bool {
        let has_lost_it = |&at: &usize| {
            let name = &self.records[at].name;
            let now = || self.passages_now[at].get_or_init(|| self.read_passages(name, unit).unwrap_or_default());
            matches!(name, Name::File(_)) && !now().contains(&passage.fingerprint)
        };
        self.by_passage.get(&passage.fingerprint).is_some_and(|holders| holders.iter().any(has_lost_it))
    }

    fn read_passages(&self, name: &Name, unit: Unit) -> Option<HashSet<String>> {
        let document = Document::read(&self.file.file_named(name)?, self.encoding).ok()?;
        let prose = Prose::new(&document.text, document.markup);
        Some(fingerprints_of_steps(&prose, &prose.steps(unit).collect::<Vec<_>>()))
    }
}
