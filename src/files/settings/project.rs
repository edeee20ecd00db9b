//! One `tots.toml`. It names models, classes, words and files, and nothing that could be run or fetched.

use std::path::{Path, PathBuf};

use ignore::gitignore::{Gitignore, GitignoreBuilder};
use serde::Deserialize;

use super::Choices;
use crate::engine::limits;
use crate::engine::model::bundled;
use crate::engine::text::LineIndex;
use crate::files::decode::{decode, read_bytes};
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
}

pub(super) struct Project {
    pub path: PathBuf,
    general: Choices,
    excluded: Gitignore,
    /// For some files, a model and wanted classes of their own.
    files: Vec<(Gitignore, Option<PathBuf>, Option<Vec<String>>)>,
}

impl Project {
    /// `path` is absolute.
    pub fn read(path: &Path) -> Result<Self> {
        let text = decode(&read_bytes(path, limits::SETTINGS_BYTES)?, encoding_rs::UTF_8, &path.display().to_string())
            .map_err(|_| Error::input(path.display(), "not UTF-8 text; save it as UTF-8"))?;
        let file: ProjectFile = toml::from_str(&text).map_err(|error| {
            let line = LineIndex::new(&text).line_of(error.span().map_or(0, |span| span.start));
            Error::input(format!("{}:{line}", path.display()), error.message())
        })?;
        let folder = path.parent().unwrap_or(path);
        let locate = |model: PathBuf| if bundled::named(&model).is_some() { model } else { folder.join(model) };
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
            Ok((matcher(listed(Some(table.glob)))?, table.model.map(locate), table.want.map(|want| listed(Some(want)))))
        };
        Ok(Self {
            path: path.into(),
            general: Choices {
                model: file.model.map(locate),
                want: listed(file.want),
                channels: listed(file.channels),
                easy_words: listed(file.easy_words),
            },
            excluded: matcher(listed(file.exclude))?,
            files: file.files.into_iter().map(table).collect::<Result<_>>()?,
        })
    }

    /// What applies to a file in the project's folder, or to a text with no file. Nothing for a file left out.
    pub fn choices_for(&self, file: Option<&Path>) -> Option<Choices> {
        let file = file.and_then(|file| file.strip_prefix(self.path.parent()?).ok());
        let matches =
            |globs: &Gitignore| file.is_some_and(|file| globs.matched_path_or_any_parents(file, false).is_ignore());
        let mut choices = self.general.clone();
        for (_, model, want) in self.files.iter().filter(|(globs, ..)| matches(globs)) {
            // The classes wanted of one model mean nothing to another.
            if model.is_some() && *model != choices.model {
                (choices.model, choices.want) = (model.clone(), Vec::new());
            }
            choices.want = want.clone().unwrap_or(choices.want);
        }
        (!matches(&self.excluded)).then_some(choices)
    }
}
