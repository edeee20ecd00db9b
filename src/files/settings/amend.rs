//! The changes that tots makes to a project's `tots.toml` when it is asked to.

use std::fs;
use std::path::{Path, PathBuf};

use toml::de::{DeTable, DeValue};

use super::draft::{Draft, Entry, quoted, quoted_names};
use super::project::{FILE_NAME, Project};
use crate::engine::model::{ScoreRange, bundled};
use crate::files::model_file;
use crate::files::replace::replace;
use crate::{Error, Model, Result};

/// The `tots.toml` of the texts in `folder`, or where there is none, the place for one: the innermost of `roots` that
/// holds the folder, or else its repository, or else the folder itself.
pub fn file_for(folder: &Path, roots: &[PathBuf]) -> PathBuf {
    let nearest = |is_it: &dyn Fn(&Path) -> bool| folder.ancestors().find(|above| is_it(above));
    let root = nearest(&|above| above.join(FILE_NAME).is_file())
        .or_else(|| nearest(&|above| roots.iter().any(|root| root == above)))
        .or_else(|| nearest(&|above| above.join(".git").exists()));
    root.unwrap_or(folder).join(FILE_NAME)
}

/// Adds a word to `easy_words`.
pub fn accept_word(file: &Path, word: &str) -> Result<()> {
    amend(file, |table, draft| match Entry::find(table, "easy_words") {
        Some(words) if words.names().iter().any(|known| known.to_lowercase() == word.to_lowercase()) => {}
        Some(words) => draft.append(&words, word),
        None => draft.set(table, "easy_words", &format!("[{}]", quoted(word))),
    })
}

/// Sets `model` to a model file, and `want` if a class is given. Returns what was wanted of the old model and cannot
/// be had of the new one, which is taken out or turned into a comment.
pub fn use_model(file: &Path, model_path: &Path, want: Option<&str>) -> Result<Vec<String>> {
    let (folder, model) = (file.parent().unwrap_or(file), Model::open(model_path)?);
    want.map(|class| model.class_named(class)).transpose()?;
    let name = name_from(folder, model_path)?;
    let mut dropped = Vec::new();
    amend(file, |table, draft| {
        let old_name = Entry::find(table, "model").and_then(|entry| entry.names().pop()).unwrap_or(bundled::DEFAULT);
        let old = Model::open(model_file::locate(Path::new(old_name), folder)).ok();
        let mut fitting = Fitting { model: &model, old: old.as_ref(), draft, dropped: &mut dropped };
        fitting.draft.set(table, "model", &quoted(&name));
        let classes = match want {
            Some(class) => {
                fitting.draft.set(table, "want", &quoted(class));
                model.class_named(class).into_iter().collect()
            }
            None => fitting.fit_classes(table),
        };
        fitting.fit_range(table, &classes);
        for table in tables_without_model(table).filter(|table| is_about(old.as_ref(), table)) {
            let classes = fitting.fit_classes(table);
            fitting.fit_range(table, &classes);
        }
    })?;
    Ok(dropped)
}

/// A model in the project is named by a path that holds in every checkout.
fn name_from(folder: &Path, model: &Path) -> Result<String> {
    let name = model.strip_prefix(folder).unwrap_or(model).to_str();
    let name = name.ok_or_else(|| Error::input(model.display(), "its path is not UTF-8; rename it"))?;
    Ok(name.replace(std::path::MAIN_SEPARATOR, "/"))
}

fn tables_without_model<'a>(top: &'a DeTable<'a>) -> impl Iterator<Item = &'a DeTable<'a>> {
    let tables = Entry::find(top, "files").and_then(|files| files.value.get_ref().as_array());
    let tables = tables.into_iter().flat_map(|tables| tables.iter()).map(|table| table.get_ref());
    tables.filter_map(DeValue::as_table).filter(|table| Entry::find(table, "model").is_none())
}

/// A table that wants none of the general model's classes was written for the model of an earlier table.
fn is_about(general: Option<&Model>, table: &DeTable) -> bool {
    let classes = Entry::find(table, "want").map(|want| want.names()).unwrap_or_default();
    classes.is_empty() || general.is_none_or(|model| classes.iter().any(|class| model.class_named(class).is_ok()))
}

/// Fits the wishes of a project to its new model.
struct Fitting<'a, 'text> {
    model: &'a Model,
    old: Option<&'a Model>,
    draft: &'a mut Draft<'text>,
    dropped: &'a mut Vec<String>,
}

impl Fitting<'_, '_> {
    /// Returns the classes that are still wanted.
    fn fit_classes(&mut self, table: &DeTable) -> Vec<usize> {
        let Some(want) = Entry::find(table, "want") else { return Vec::new() };
        let (kept, lost): (Vec<_>, Vec<_>) =
            want.names().into_iter().partition(|name| self.model.class_named(name).is_ok());
        match (kept.is_empty(), lost.is_empty()) {
            (_, true) => {}
            (true, false) => self.draft.comment_out(&want),
            (false, false) => self.draft.replace(&want, &quoted_names(&kept)),
        }
        lost.into_iter().for_each(|name| self.note_dropped(name.into()));
        kept.into_iter().filter_map(|name| self.model.class_named(name).ok()).collect()
    }

    fn fit_range(&mut self, table: &DeTable, classes: &[usize]) {
        let ends = ["min_score", "max_score"].map(|name| Entry::find(table, name));
        let [min, max] = ends.each_ref().map(|end| end.as_ref().and_then(Entry::number));
        let range = ScoreRange { min, max };
        let Some(scores) = range.text() else { return };
        // Each model has a scale of its own.
        let has_scale = self.model.grades().is_some() && self.old.is_none_or(|old| old.grades() == self.model.grades());
        if !has_scale || !self.model.can_give(classes, range) {
            ends.iter().flatten().for_each(|end| self.draft.comment_out(end));
            self.note_dropped(scores);
        }
    }

    fn note_dropped(&mut self, wish: String) {
        if !self.dropped.contains(&wish) {
            self.dropped.push(wish);
        }
    }
}

/// Makes the file if there is none. One that is broken, or would be, is left as it is.
fn amend(file: &Path, change: impl FnOnce(&DeTable, &mut Draft)) -> Result<()> {
    let exists = file.is_file();
    let mut text = String::new();
    if exists {
        Project::read(file)?;
        text = fs::read_to_string(file).map_err(|cause| Error::io(file, cause))?;
    }
    let table = DeTable::parse(&text).map_err(|error| Error::input(file.display(), error.message()))?;
    let mut draft = Draft::new(&text);
    change(table.get_ref(), &mut draft);
    let amended = draft.finish();
    if DeTable::parse(&amended).is_err() {
        return Err(Error::input(
            file.display(),
            "tots cannot make this change as the file is laid out; edit it by hand",
        ));
    }
    replace(file, amended.as_bytes())
}
