//! The ids under which a labels file may know a text.

use std::collections::HashMap;
use std::path::{Component, Path, PathBuf};

use crate::files::replace::folder_of;

/// A text's ids, the one to write first.
pub type Names = Vec<String>;

/// Names the texts of a corpus, in their order.
pub struct Namer {
    /// The labels file's folder.
    home: PathBuf,
    inputs: Vec<PathBuf>,
    /// The way from `home` to each folder that has been met.
    routes: HashMap<PathBuf, PathBuf>,
    uses: HashMap<String, usize>,
}

impl Namer {
    pub fn new(labels_file: &Path, inputs: &[PathBuf]) -> Self {
        let (routes, uses) = Default::default();
        Self { home: resolved(folder_of(labels_file)), inputs: inputs.into(), routes, uses }
    }

    /// An id as it is shown: where several texts share one, the second is "id (2)".
    pub fn distinct(&mut self, mut id: String) -> String {
        while let uses @ 2.. = *self.uses.entry(id.clone()).and_modify(|uses| *uses += 1).or_insert(1) {
            id = format!("{id} ({uses})");
        }
        id
    }

    /// A path, or a table's name with a line, starts from the labels file, so that it holds in any current folder. It
    /// may also be as tots prints it, or start from the corpus's folder.
    pub fn names(&mut self, id: &str, is_file: bool) -> Names {
        let is_row_of = |table: &PathBuf| {
            id.strip_prefix(&*table.to_string_lossy()).is_some_and(|place| place.starts_with([':', '#']))
        };
        let path = Path::new(id);
        let Some(name) = path.file_name().filter(|_| is_file || self.inputs.iter().any(is_row_of)) else {
            return vec![id.into()];
        };
        let folder = folder_of(path);
        let route = self.routes.entry(folder.into()).or_insert_with(|| route(&self.home, &resolved(folder)));
        let inside =
            self.inputs.iter().filter_map(|input| path.strip_prefix(input.strip_prefix(".").unwrap_or(input)).ok());
        let mut names = vec![with_slashes(&route.join(name)), id.into()];
        names.extend(inside.map(with_slashes));
        names.dedup();
        names
    }
}

fn resolved(folder: &Path) -> PathBuf {
    folder.canonicalize().unwrap_or_else(|_| folder.into())
}

fn route(from: &Path, to: &Path) -> PathBuf {
    match from.components().zip(to.components()).take_while(|(a, b)| a == b).count() {
        0 => to.into(),
        shared => {
            from.components().skip(shared).map(|_| Component::ParentDir).chain(to.components().skip(shared)).collect()
        }
    }
}

fn with_slashes(path: &Path) -> String {
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}
