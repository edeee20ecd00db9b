//! A baseline on disk: sorted JSON with a line for each finding, and none of the texts' words.

use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};
use serde::{Deserialize, Serialize};

use crate::Document;
use crate::app::cli::findings::repository::{portable, resolved};
use crate::app::output::warn;
use crate::engine::limits;
use crate::files::decode::read_bytes;
use crate::files::replace::replace;

const FORMAT: u32 = 1;
const FORMAT_KEY: &str = "\"tots_baseline\"";

#[derive(Serialize, Deserialize)]
struct Contents {
    tots_baseline: u32,
    texts: Vec<Record>,
}

/// Read first, since the rest may differ in a later format.
#[derive(Deserialize)]
struct Version {
    tots_baseline: u32,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Name {
    /// From the baseline's folder.
    File(String),
    /// Of a row, or of standard input.
    Id(String),
}

/// One text that has findings. Distances are in [the model's unit](super::measure::unit).
#[derive(Debug, Clone, PartialEq, PartialOrd, Serialize, Deserialize)]
pub struct Record {
    #[serde(flatten)]
    pub name: Name,
    /// The model, and what was wanted.
    pub wish: String,
    /// Whether the verdict was not as wanted.
    pub fails: bool,
    /// How far the whole text was from what is wanted.
    pub distance: f32,
    /// The sum of the distances of the steps that fall short. Easy steps do not lower it.
    pub total: f32,
    pub findings: Vec<Passage>,
}

/// One finding, written as `FINGERPRINT`, or as `FINGERPRINT SKETCH DISTANCE` where it is clear.
#[derive(Debug, Clone, PartialEq, PartialOrd, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Passage {
    pub fingerprint: String,
    pub clear: Option<Clear>,
}

/// What is kept of a passage that would be a finding in any text.
#[derive(Debug, Clone, PartialEq, PartialOrd)]
pub struct Clear {
    pub sketch: String,
    pub distance: f32,
}

impl From<Passage> for String {
    fn from(Passage { fingerprint, clear }: Passage) -> Self {
        match clear {
            Some(Clear { sketch, distance }) => format!("{fingerprint} {sketch} {distance:.2}"),
            None => fingerprint,
        }
    }
}

impl TryFrom<String> for Passage {
    type Error = anyhow::Error;

    fn try_from(line: String) -> Result<Self> {
        let (fingerprint, clear) = match line.split(' ').collect::<Vec<_>>()[..] {
            [fingerprint] => (fingerprint, None),
            [fingerprint, sketch, distance] => {
                (fingerprint, Some(Clear { sketch: sketch.into(), distance: distance.parse()? }))
            }
            _ => bail!("not a finding"),
        };
        Ok(Self { fingerprint: fingerprint.into(), clear })
    }
}

pub struct BaselineFile {
    /// As the user named it.
    pub path: PathBuf,
    resolved: PathBuf,
}

impl BaselineFile {
    pub fn at(path: &Path) -> Self {
        Self { path: path.into(), resolved: resolved(path) }
    }

    fn folder(&self) -> &Path {
        self.resolved.parent().unwrap_or(&self.resolved)
    }

    /// Whether a text that was found in a folder is this very file.
    pub fn is(&self, document: &Document) -> bool {
        let is_named_alike = |path: &&Path| path.file_name() == self.resolved.file_name();
        document.path.as_deref().filter(is_named_alike).is_some_and(|path| resolved(path) == self.resolved)
    }

    pub fn name_of(&self, document: &Document) -> Name {
        let Some(file) = document.path.as_deref().map(resolved) else { return Name::Id(document.id.clone()) };
        let shared = file.components().zip(self.folder().components()).take_while(|(one, other)| one == other).count();
        let upwards = self.folder().components().skip(shared).map(|_| Component::ParentDir);
        Name::File(portable(&upwards.chain(file.components().skip(shared)).collect::<PathBuf>()))
    }

    /// Nothing unless the text is a file that is still there.
    pub fn file_named(&self, name: &Name) -> Option<PathBuf> {
        let Name::File(file) = name else { return None };
        Some(resolved(&self.folder().join(file))).filter(|file| file.is_file())
    }

    pub fn read(&self) -> Result<Vec<Record>> {
        let place = self.path.display();
        ensure!(self.path.exists(), "{place}: no such baseline; make one with --write-baseline");
        let text = self.text()?;
        ensure!(text.contains(FORMAT_KEY), "{place}: not a tots baseline; make one with --write-baseline");
        let damaged = |cause| anyhow!("{place}: a damaged baseline ({cause}); write it again with --write-baseline");
        let Version { tots_baseline } = serde_json::from_str(&text).map_err(damaged)?;
        ensure!(tots_baseline == FORMAT, "{place}: a baseline of another version of tots; write it again");
        Ok(serde_json::from_str::<Contents>(&text).map_err(damaged)?.texts)
    }

    fn text(&self) -> crate::Result<String> {
        Ok(String::from_utf8_lossy(&read_bytes(&self.path, limits::TEXT_BYTES)?).trim_start_matches('\u{feff}').into())
    }

    /// The records that writing would replace. Refuses a path at which it would fail, or destroy something else.
    pub fn read_to_replace(&self) -> Result<Vec<Record>> {
        let place = self.path.display();
        ensure!(self.folder().is_dir(), "{place}: its folder does not exist; make it first");
        let Ok(old) = self.path.metadata() else { return Ok(Vec::new()) };
        ensure!(old.is_file(), "{place}: not a plain file; name the baseline's file, as in .tots-baseline.json");
        let text = self.text()?;
        if text.trim().is_empty() {
            return Ok(Vec::new());
        }
        let is_baseline =
            text.trim_start().strip_prefix('{').is_some_and(|rest| rest.trim_start().starts_with(FORMAT_KEY));
        ensure!(is_baseline, "{place}: exists and is not a tots baseline; choose another path, or remove it first");
        Ok(self.read().unwrap_or_else(|_| {
            warn(&format!("{place} cannot be read, so it will hold only the texts of this run"));
            Vec::new()
        }))
    }

    /// Writes it whole, or leaves the old one untouched.
    pub fn write(&self, mut texts: Vec<Record>) -> Result<()> {
        for record in &mut texts {
            record.findings.sort_by(|a, b| a.partial_cmp(b).unwrap_or(std::cmp::Ordering::Equal));
        }
        texts.sort_by(|a, b| a.partial_cmp(b).unwrap_or(std::cmp::Ordering::Equal));
        let json = serde_json::to_string_pretty(&Contents { tots_baseline: FORMAT, texts })? + "\n";
        replace(&self.path, json.as_bytes()).context("the baseline was not written")
    }
}
