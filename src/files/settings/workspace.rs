//! Finds and caches the setup of each text.

use std::fs;
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::SystemTime;

use rustc_hash::FxHashMap;

use super::project::{FILE_NAME, Project};
use super::{Choices, Setup};
use crate::engine::model::bundled;
use crate::{Error, Model, Result};

/// A failure is kept too, as its message, so that it is found once and told alike each time.
type Cached<T> = std::result::Result<Arc<T>, String>;

/// When a file was changed, and its size; nothing while it does not exist.
type Stamp = Option<(SystemTime, u64)>;

/// The user's own choices, over those of each text's nearest `tots.toml`. Any thread may ask it.
pub struct Workspace {
    own: Choices,
    /// Where relative paths start, and where the settings of a text with no path are looked for.
    home: PathBuf,
    cache: Mutex<Cache>,
}

#[derive(Default)]
struct Cache {
    /// By folder.
    projects: FxHashMap<PathBuf, Option<Cached<Project>>>,
    models: FxHashMap<PathBuf, Cached<Model>>,
    setups: FxHashMap<Choices, Cached<Setup>>,
    stamps: FxHashMap<PathBuf, Stamp>,
}

fn stamp(path: &Path) -> Stamp {
    fs::metadata(path).ok().and_then(|file| Some((file.modified().ok()?, file.len())))
}

fn cached<T>(result: Result<T>) -> Cached<T> {
    result.map(Arc::new).map_err(|error| error.to_string())
}

impl Workspace {
    pub fn new(own: Choices, home: &Path) -> Self {
        let home = without_dots(&std::path::absolute(home).unwrap_or_else(|_| home.into()));
        Self { own, home, cache: Mutex::default() }
    }

    fn cache(&self) -> MutexGuard<'_, Cache> {
        self.cache.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The setup of a text with no file, such as a row of a table.
    pub fn general_setup(&self) -> Result<Arc<Setup>> {
        self.setup_for(None)?.ok_or_else(|| Error::Options("only a file can be left out".into()))
    }

    /// Nothing for a file that its project leaves out. An error is the project's or the model's, and not the file's.
    pub fn setup_for(&self, file: Option<&Path>) -> Result<Option<Arc<Setup>>> {
        let file = file.map(|file| without_dots(&self.home.join(file)));
        let mut cache = self.cache();
        let folder = file.as_deref().and_then(Path::parent).unwrap_or(&self.home);
        let project = cache.project(folder).transpose().map_err(Error::Options)?;
        let Some(theirs) =
            project.as_ref().map_or(Some(Choices::default()), |project| project.choices_for(file.as_deref()))
        else {
            return Ok(None);
        };
        let either = |own: &Vec<String>, theirs| if own.is_empty() { theirs } else { own.clone() };
        let their_want = self.fitting(theirs.want, theirs.model.as_deref(), &mut cache);
        let choices = Choices {
            model: self.own.model.clone().or(theirs.model),
            want: either(&self.own.want, their_want),
            channels: either(&self.own.channels, theirs.channels),
            easy_words: [&self.own.easy_words[..], &theirs.easy_words].concat(),
        };
        if !cache.setups.contains_key(&choices) {
            let setup = self.resolve(&choices, project.as_deref(), &mut cache);
            cache.setups.insert(choices.clone(), cached(setup));
        }
        cache.setups[&choices].clone().map(Some).map_err(Error::Options)
    }

    /// Where the user has put another model in place of the project's, only the wanted classes that it has too.
    fn fitting(&self, mut want: Vec<String>, their_model: Option<&Path>, cache: &mut Cache) -> Vec<String> {
        let locate = |model: &Path| without_dots(&self.home.join(model));
        if let Some(own) = self.own.model.as_deref().filter(|_| !want.is_empty())
            && locate(own) != locate(their_model.unwrap_or(Path::new(bundled::DEFAULT)))
            && let Ok(model) = cache.model(own, &self.home)
        {
            want.retain(|name| model.class_named(name).is_ok());
        }
        want
    }

    fn resolve(&self, choices: &Choices, project: Option<&Project>, cache: &mut Cache) -> Result<Setup> {
        let model_path = choices.model.clone().unwrap_or_else(|| bundled::DEFAULT.into());
        // A fault in what the user did not choose is the project's.
        let blame = |error: Error, is_theirs: bool| match project.filter(|_| is_theirs) {
            Some(project) => error.at(&project.path.display().to_string()),
            None => error,
        };
        let model = cache.model(&model_path, &self.home);
        let model = model.map_err(|error| blame(Error::Options(error), self.own.model.is_none()))?;
        let wanted = choices.want.iter().map(|name| model.class_named(name)).collect::<Result<_>>();
        let unknown = choices.channels.iter().filter(|name| model.channel_named(name).is_none()).map(|name| {
            let problem = format!("the model has no channel {name:?} to show; `tots channels` lists the names");
            blame(Error::Options(problem), self.own.channels.is_empty()).to_string()
        });
        Ok(Setup {
            model_path,
            wanted: wanted.map_err(|error| blame(error, self.own.want.is_empty()))?,
            warnings: model.warnings().into_iter().chain(unknown).collect(),
            channels: choices.channels.iter().filter_map(|name| model.channel_named(name)).collect(),
            easy_words: choices.easy_words.clone(),
            analyzers: Default::default(),
            model,
        })
    }

    /// The model and settings files that were read or looked for. A change to one makes setups stale.
    pub fn sources(&self) -> Vec<PathBuf> {
        self.cache().stamps.keys().cloned().collect()
    }

    /// Forgets every setup if one of [`Workspace::sources`] has changed, and says whether one had.
    pub fn refresh(&self) -> bool {
        let mut cache = self.cache();
        let stale = cache.stamps.iter().any(|(path, old)| stamp(path) != *old);
        if stale {
            *cache = Cache::default();
        }
        stale
    }
}

impl Cache {
    fn project(&mut self, folder: &Path) -> Option<Cached<Project>> {
        if let Some(known) = self.projects.get(folder) {
            return known.clone();
        }
        let path = folder.join(FILE_NAME);
        self.stamps.insert(path.clone(), stamp(&path));
        let project = if path.is_file() {
            Some(cached(Project::read(&path)))
        } else {
            folder.parent().and_then(|above| self.project(above))
        };
        self.projects.insert(folder.into(), project.clone());
        project
    }

    fn model(&mut self, name: &Path, home: &Path) -> Cached<Model> {
        let open = || {
            if bundled::named(name).is_some() {
                return cached(Model::open(name));
            }
            let path = home.join(name);
            self.stamps.insert(without_dots(&path), stamp(&path));
            cached(Model::open(&path))
        };
        self.models.entry(name.into()).or_insert_with(open).clone()
    }
}

/// Resolves `..` by name, so that a file's folders are those that it appears to be in.
fn without_dots(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for part in path.components() {
        if part != Component::ParentDir || !plain.pop() {
            plain.push(part);
        }
    }
    plain
}
