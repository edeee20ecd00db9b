//! Finds the setup of each text.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard};

use super::cache::{Cache, cached, without_dots};
use super::project::{FILE_NAME, Project};
use super::{Choices, Setup};
use crate::engine::model::{ScoreRange, bundled};
use crate::engine::parallel::lock;
use crate::engine::phrases::list;
use crate::{Error, Model, Result};

/// The user's own choices, over those of each text's nearest `tots.toml`. Any thread may ask it.
pub struct Workspace {
    own: Choices,
    /// The user's model when they named their wanted classes.
    first_model: Option<PathBuf>,
    /// Where relative paths start, and where the settings of a text with no path are looked for.
    home: PathBuf,
    cache: Mutex<Cache>,
}

/// Whether something is wanted of a path's texts.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Wish {
    None,
    /// Only of other texts of its project.
    Elsewhere,
    Here,
}

impl Workspace {
    /// Relative paths start at `home`.
    pub fn new(own: Choices, home: &Path) -> Self {
        let home = without_dots(&std::path::absolute(home).unwrap_or_else(|_| home.into()));
        Self { first_model: own.model.clone(), own, home, cache: Mutex::default() }
    }

    /// The same, after the user has picked another model, or left it to the project.
    pub fn with_model(&self, model: Option<PathBuf>) -> Self {
        Self { first_model: self.first_model.clone(), ..Self::new(Choices { model, ..self.own.clone() }, &self.home) }
    }

    /// As an absolute path.
    pub fn home(&self) -> &Path {
        &self.home
    }

    fn cache(&self) -> MutexGuard<'_, Cache> {
        lock(&self.cache)
    }

    fn absolute(&self, path: &Path) -> PathBuf {
        without_dots(&self.home.join(path))
    }

    fn folder_of<'a>(&'a self, file: Option<&'a Path>) -> &'a Path {
        file.and_then(Path::parent).unwrap_or(&self.home)
    }

    /// The setup of a text with no file, such as a row of a table.
    pub fn general_setup(&self) -> Result<Arc<Setup>> {
        self.setup_for(None)?.ok_or_else(|| Error::Options("only a file can be left out".into()))
    }

    /// Nothing for a file that its project leaves out. An error is the project's or the model's, and not the file's.
    pub fn setup_for(&self, file: Option<&Path>) -> Result<Option<Arc<Setup>>> {
        let file = file.map(|file| self.absolute(file));
        let (file, mut cache) = (file.as_deref(), self.cache());
        if file.is_none() && cache.general.is_some() {
            return Ok(cache.general.clone());
        }
        let folder = self.folder_of(file);
        if !cache.folders.contains(folder) {
            cache.folders.insert(folder.into());
        }
        let project = cache.project(folder).transpose().map_err(Error::Options)?;
        let theirs = match &project {
            Some(project) if project.excludes(file) => return Ok(None),
            Some(project) => project.choices_for(file, false),
            None => Choices::default(),
        };
        let their_model = theirs.model.unwrap_or_else(|| bundled::DEFAULT.into());
        let mut model_for = |own: &Option<PathBuf>| match own {
            Some(name) => cache.locate(name, &self.home),
            None => their_model.clone(),
        };
        let wished_of = if self.own.has_wish() { model_for(&self.first_model) } else { their_model.clone() };
        let (want, range) =
            if self.own.has_wish() { (self.own.want.clone(), self.own.range) } else { (theirs.want, theirs.range) };
        let either = |own: &Vec<String>, theirs| if own.is_empty() { theirs } else { own.clone() };
        let choices = Choices {
            model: Some(model_for(&self.own.model)),
            want,
            range,
            strict: self.own.strict || theirs.strict,
            channels: either(&self.own.channels, theirs.channels),
            easy_words: [&self.own.easy_words[..], &theirs.easy_words].concat(),
        };
        let key = (choices, wished_of);
        if !cache.setups.contains_key(&key) {
            let setup = self.resolve(&key.0, &key.1, project.as_deref(), &mut cache);
            cache.setups.insert(key.clone(), cached(setup));
        }
        let setup = cache.setups[&key].clone().map_err(Error::Options)?;
        if file.is_none() {
            cache.general = Some(setup.clone());
        }
        Ok(Some(setup))
    }

    /// The wanted classes were named for the model `wished_of`, and the user may have put another in its place.
    fn resolve(
        &self,
        choices: &Choices,
        wished_of: &Path,
        project: Option<&Project>,
        cache: &mut Cache,
    ) -> Result<Setup> {
        let model_path = choices.model.clone().unwrap_or_else(|| bundled::DEFAULT.into());
        // A fault in what the user did not choose is the project's.
        let blame = |error: Error, is_theirs: bool| match project.filter(|_| is_theirs) {
            Some(project) => error.at(&project.path.display().to_string()),
            None => error,
        };
        let model = cache.model(&model_path).map_err(|error| blame(Error::Options(error), self.own.model.is_none()))?;
        let mut wanted = Vec::new();
        for name in &choices.want {
            if let Ok(class) = model.class_named(name) {
                wanted.push(class);
            } else if let Ok(meant) = cache.model(wished_of) {
                meant.class_named(name).map_err(|error| blame(error, self.own.want.is_empty()))?;
            }
        }
        let (name, mut range) = (model_path.file_stem().unwrap_or_default().display(), choices.range);
        let mut lost_wish = (wanted.is_empty() && !choices.want.is_empty())
            .then(|| format!("the model {name} has none of the wanted classes ({})", list(&choices.want, "or")));
        if let Some(scores) = range.text() {
            let meant = cache.model(wished_of).unwrap_or_else(|_| model.clone());
            check_range(&meant, &choices.want, range).map_err(|error| blame(error, !self.own.has_wish()))?;
            // Each model has a scale of its own.
            if model.grades() != meant.grades() {
                lost_wish = Some(format!("the model {name} does not give the scores that are wanted ({scores})"));
            }
        }
        if lost_wish.is_some() {
            (wanted, range) = Default::default();
        }
        let mut warnings = model.warnings();
        warnings.extend(lost_wish.iter().map(|lost| format!("{lost}, so the wish is off")));
        if let Some(project) = project.filter(|project| !project.has_wish() && !self.own.has_wish())
            && choices.strict
            && !self.own.strict
        {
            let problem = "`strict` does nothing without `want`, `min_score` or `max_score`";
            warnings.push(format!("{}: {problem}", project.path.display()));
        }
        for name in choices.channels.iter().filter(|name| model.channel_named(name).is_none()) {
            let problem = format!("the model has no channel {name:?} to show; `tots channels` lists the names");
            warnings.push(blame(Error::Options(problem), self.own.channels.is_empty()).to_string());
        }
        Ok(Setup {
            model_path,
            wanted,
            range,
            is_strict: choices.strict,
            lost_wish,
            warnings,
            channels: choices.channels.iter().filter_map(|name| model.channel_named(name)).collect(),
            easy_words: choices.easy_words.clone(),
            analyzers: Default::default(),
            model,
        })
    }

    /// For a file, a folder or a text with no file, even one that is left out. Broken settings count as a wish.
    pub fn wish_for(&self, path: Option<&Path>) -> Wish {
        if self.own.has_wish() {
            return Wish::Here;
        }
        let path = path.map(|path| self.absolute(path));
        let path = path.as_deref();
        let folder = path.filter(|path| path.is_dir());
        match self.cache().project(folder.unwrap_or(self.folder_of(path))) {
            None => Wish::None,
            Some(Ok(project)) if !project.has_wish() => Wish::None,
            Some(Ok(project)) if folder == project.path.parent() => Wish::Here,
            Some(Ok(project)) if !project.choices_for(path, folder.is_some()).has_wish() => Wish::Elsewhere,
            Some(_) => Wish::Here,
        }
    }

    /// The files to watch for all the texts so far, which were found in `inputs`.
    pub fn dependencies(&self, inputs: &[PathBuf]) -> BTreeSet<PathBuf> {
        let folders = self.cache().folders.clone();
        let roots: Vec<_> = inputs.iter().map(|input| self.absolute(input)).collect();
        self.dependencies_in(folders, &roots)
    }

    /// The files to watch for just these texts.
    pub fn dependencies_of<'a>(&self, files: impl IntoIterator<Item = Option<&'a Path>>) -> BTreeSet<PathBuf> {
        let folder = |file: Option<&Path>| self.folder_of(file.map(|file| self.absolute(file)).as_deref()).into();
        self.dependencies_in(files.into_iter().map(folder), &[])
    }

    /// The models, and each place for a `tots.toml` up to the project's. Without a project, up to `roots` or home.
    fn dependencies_in(&self, folders: impl IntoIterator<Item = PathBuf>, roots: &[PathBuf]) -> BTreeSet<PathBuf> {
        let (mut cache, mut files) = (self.cache(), BTreeSet::new());
        let is_near =
            |folder: &Path| folder.starts_with(&self.home) || roots.iter().any(|root| folder.starts_with(root));
        for folder in folders {
            let project = cache.project(&folder);
            for above in folder.ancestors() {
                let file = above.join(FILE_NAME);
                if cache.has_found(&file) {
                    files.insert(file);
                    break;
                }
                if above.parent().is_some() && (above == folder || project.is_some() || is_near(above)) {
                    files.insert(file);
                }
            }
            let models = project.iter().flatten().flat_map(|project| &project.model_files).chain(&self.own.model);
            files.extend(models.map(|model| self.absolute(model)));
        }
        files
    }

    /// Forgets every setup if a model or a `tots.toml` has changed, and says whether one had.
    pub fn refresh(&self) -> bool {
        let mut cache = self.cache();
        let is_stale = cache.is_stale();
        if is_stale {
            *cache = Cache::default();
        }
        is_stale
    }
}

/// Refuses a range that no text could be in.
pub(super) fn check_range(model: &Model, want: &[String], range: ScoreRange) -> Result<()> {
    let classes: Vec<usize> = want.iter().filter_map(|name| model.class_named(name).ok()).collect();
    let scores = range.text().unwrap_or_default();
    let problem = match model.score_summary() {
        None => format!("{scores} is wanted, but the model gives no scores; train it with --order or --score-column"),
        Some(_) if [range.min, range.max].iter().flatten().any(|end| !end.is_finite()) => {
            "a score must be a number".into()
        }
        Some(_) if model.can_give(&classes, range) => return Ok(()),
        Some(summary) if want.is_empty() => format!("no text can have {scores}. {summary}"),
        Some(summary) => format!("no text can be {} and have {scores}. {summary}", list(want, "or")),
    };
    Err(Error::Options(problem))
}
