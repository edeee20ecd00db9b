//! Opens and saves model files.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::replace::{folder_of, replace, target_of};
use crate::engine::limits::{self, megabytes};
use crate::engine::model::format::MAGIC;
use crate::engine::model::{Model, bundled};
use crate::engine::phrases::list;
use crate::files::decode::read_bytes;
use crate::{Error, Result};

const NOT_A_MODEL: &str = "not a tots model; make one with `tots train`";

impl Model {
    /// Opens a model file, or a bundled model by its name. A model file of the same name comes first.
    pub fn open(name_or_path: impl AsRef<Path>) -> Result<Self> {
        let path = name_or_path.as_ref();
        let place = path.display().to_string();
        if let Some(bundled) = bundled::named(path).filter(|_| !is_model(path)) {
            return Self::from_bytes(bundled.bytes, &place);
        }
        let file = path.metadata().map_err(|cause| match cause.kind() {
            io::ErrorKind::NotFound => {
                let names = list(&bundled::ALL.map(|bundled| bundled.name), "or");
                Error::input(&place, format!("no such model; give the path of a file from `tots train`, or {names}"))
            }
            _ => Error::io(path, cause),
        })?;
        // A project's settings may name any path, and reading a pipe or a device could wait for ever.
        if !file.is_file() || file.len() == 0 {
            return Err(Error::input(place, NOT_A_MODEL));
        }
        if file.len() > limits::MODEL_BYTES as u64 {
            let limit = megabytes(limits::MODEL_BYTES);
            return Err(Error::input(place, format!("larger than the limit of {limit}, so {NOT_A_MODEL}")));
        }
        #[cfg(feature = "embeddings")]
        super::embedding::open_on_demand();
        let bytes = read_bytes(path, limits::MODEL_BYTES)?;
        if !bytes.starts_with(MAGIC.as_bytes()) {
            return Err(Error::input(place, NOT_A_MODEL));
        }
        Self::from_bytes(&bytes, &place)
    }

    /// Refuses a path at which saving would fail or would destroy something that is not a model.
    pub fn check_destination(path: &Path) -> Result<()> {
        let is_replaceable = || start_of(path).map(|start| MAGIC.as_bytes().starts_with(&start));
        let problem = if !folder_of(path).is_dir() {
            "its folder does not exist; make it first"
        } else if path.is_dir() || path.to_string_lossy().ends_with(std::path::is_separator) {
            "names a folder; name the model's file, as in mine.tots"
        } else if path.exists() && !(path.is_file() && is_replaceable().map_err(|cause| Error::io(path, cause))?) {
            "exists and is not a tots model; choose another path, or remove it first"
        } else {
            return tempfile::tempfile_in(folder_of(&target_of(path)))
                .map(drop)
                .map_err(|cause| Error::io(path, cause));
        };
        Err(Error::input(path.display(), problem))
    }

    /// Writes the model whole, or leaves what was at `path` untouched.
    pub fn save(&self, path: &Path) -> Result<()> {
        Self::check_destination(path)?;
        replace(path, &self.to_bytes()?)
    }
}

/// What `name` means to someone in the absolute `folder`: a bundled name as it is, or else a file's absolute path.
pub(super) fn locate(name: &Path, folder: &Path) -> PathBuf {
    let file = folder.join(name);
    if bundled::named(name).is_some() && !is_model(&file) { name.into() } else { file }
}

fn is_model(path: &Path) -> bool {
    path.is_file() && start_of(path).is_ok_and(|start| start == MAGIC.as_bytes())
}

fn start_of(path: &Path) -> io::Result<Vec<u8>> {
    let mut start = Vec::new();
    File::open(path)?.take(MAGIC.len() as u64).read_to_end(&mut start)?;
    Ok(start)
}
