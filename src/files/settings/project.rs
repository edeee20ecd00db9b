//! One `tots.toml`. It names models, classes, words and files, and nothing that could be run or fetched.

use std::path::{Path, PathBuf};

use ignore::gitignore::{Gitignore, GitignoreBuilder};
use serde::Deserialize;

use super::Choices;
use crate::engine::limits;
use crate::engine::model::{ScoreRange, bundled};
use crate::engine::text::LineIndex;
use crate::files::decode::{decode, read_bytes};
use crate::files::model_file;
use crate::{Error, Result};

pub const FILE_NAME: &str = "tots.toml";

/// One value, or a list of them.
#[derive(Debug, Clone, Deserialize)]
#[serde(untagged, expecting = "expected a name in quotes, or a list of them")]
enum Names {
    One(String),
    Many(Vec<String>),
}

fn listed(names: Option<Names>) -> Vec<String> {
    match names {
        None => Vec::new(),
        Some(Names::One(name)) => vec![name],
        Some(Names::Many(names)) => names,
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ProjectFile {
    model: Option<PathBuf>,
    want: Option<Names>,
    #[serde(alias = "min-score")]
    min_score: Option<f32>,
    #[serde(alias = "max-score")]
    max_score: Option<f32>,
    #[serde(default)]
    strict: bool,
    channels: Option<Names>,
    #[serde(alias = "easy-words")]
    easy_words: Option<Names>,
    exclude: Option<Names>,
    #[serde(default)]
    files: Vec<FilesTable>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct FilesTable {
    glob: Names,
    model: Option<PathBuf>,
    want: Option<Names>,
    #[serde(alias = "min-score")]
    min_score: Option<f32>,
    #[serde(alias = "max-score")]
    max_score: Option<f32>,
    strict: Option<bool>,
}

/// For some files, a model and a wish of their own.
struct Override {
    globs: Gitignore,
    model: Option<PathBuf>,
    /// The classes and the scores go together, so `want = []` asks for nothing at all.
    wish: Option<(Vec<String>, ScoreRange)>,
    strict: Option<bool>,
}

pub(super) struct Project {
    pub path: PathBuf,
    /// Where each model that it names is, or would be if it were a file.
    pub model_files: Vec<PathBuf>,
    general: Choices,
    excluded: Gitignore,
    overrides: Vec<Override>,
}

impl Project {
    /// `path` is absolute.
    pub fn read(path: &Path) -> Result<Self> {
        let text = decode(read_bytes(path, limits::SETTINGS_BYTES)?, encoding_rs::UTF_8, &path.display().to_string())
            .map_err(|_| Error::input(path.display(), "not UTF-8 text; save it as UTF-8"))?;
        let file: ProjectFile = toml::from_str(&text).map_err(|error| {
            let line = LineIndex::new(&text).line_of(error.span().map_or(0, |span| span.start));
            Error::input(format!("{}:{line}", path.display()), error.message())
        })?;
        let folder = path.parent().unwrap_or(path);
        let named = file.model.iter().chain(file.files.iter().flat_map(|table| &table.model));
        let model_files = named.map(|name| folder.join(name)).collect();
        let locate = |name: PathBuf| model_file::locate(&name, folder);
        let matcher = |globs: Vec<String>| {
            let mut builder = GitignoreBuilder::new(".");
            let added = globs.iter().try_for_each(|glob| {
                builder
                    .add_line(None, glob.strip_prefix('.').filter(|rest| rest.starts_with('/')).unwrap_or(glob))
                    .map(drop)
            });
            added.and_then(|()| builder.build()).map_err(|error| Error::input(path.display(), error))
        };
        let table = |table: FilesTable| {
            let range = ScoreRange { min: table.min_score, max: table.max_score };
            let wish = (table.want.is_some() || range.is_set()).then(|| (listed(table.want), range));
            let (globs, model) = (matcher(listed(Some(table.glob)))?, table.model.map(locate));
            Ok(Override { globs, model, wish, strict: table.strict })
        };
        Ok(Self {
            path: path.into(),
            model_files,
            general: Choices {
                model: file.model.map(locate),
                want: listed(file.want),
                range: ScoreRange { min: file.min_score, max: file.max_score },
                strict: file.strict,
                channels: listed(file.channels),
                easy_words: listed(file.easy_words),
            },
            excluded: matcher(listed(file.exclude))?,
            overrides: file.files.into_iter().map(table).collect::<Result<_>>()?,
        })
    }

    fn matches(&self, globs: &Gitignore, path: Option<&Path>, is_folder: bool) -> bool {
        let inside = path.and_then(|path| path.strip_prefix(self.path.parent()?).ok());
        inside.is_some_and(|path| globs.matched_path_or_any_parents(path, is_folder).is_ignore())
    }

    pub fn excludes(&self, file: Option<&Path>) -> bool {
        self.matches(&self.excluded, file, false)
    }

    /// Whether it wants something of any text.
    pub fn has_wish(&self) -> bool {
        let mut wishes = self.overrides.iter().flat_map(|table| &table.wish);
        self.general.has_wish() || wishes.any(|(want, range)| !want.is_empty() || range.is_set())
    }

    /// What applies to a path in the project's folder, or to a text with no file.
    pub fn choices_for(&self, path: Option<&Path>, is_folder: bool) -> Choices {
        let (mut model, mut strict) = (&self.general.model, self.general.strict);
        let mut wishes = vec![(model, &self.general.want, self.general.range)];
        for table in self.overrides.iter().filter(|table| self.matches(&table.globs, path, is_folder)) {
            if table.model.is_some() {
                model = &table.model;
            }
            strict = table.strict.unwrap_or(strict);
            wishes.extend(table.wish.as_ref().map(|(want, range)| (model, want, *range)));
        }
        // What is wanted of one model means nothing to another.
        let wish = wishes.into_iter().rfind(|&(other, ..)| other == model || identity(other) == identity(model));
        let (want, range) = wish.map(|(_, want, range)| (want.clone(), range)).unwrap_or_default();
        Choices { model: model.clone(), want, range, strict, ..self.general.clone() }
    }
}

/// The same for every way to name one model.
fn identity(model: &Option<PathBuf>) -> PathBuf {
    match model {
        None => bundled::DEFAULT.into(),
        Some(name) if bundled::named(name).is_some() => name.clone(),
        Some(file) => file.canonicalize().unwrap_or_else(|_| file.clone()),
    }
}
