//! Mending a corpus: its labels, the words to ignore, and training on them again. The corpus itself is only read.

mod comparison;
mod notebook;
mod trainer;

pub use comparison::Comparison;
pub use notebook::{Notebook, Paths};
pub use trainer::{Retrained, Trainer};

use std::collections::BTreeMap;

use crate::engine::corpus::label_key;

use super::corpus::Row;

pub struct Review {
    pub notebook: Notebook,
    pub trainer: Trainer,
    /// Whether the digits give labels.
    pub is_labelling: bool,
    /// In the order of their keys, which stay as they are when a class is added.
    pub classes: Vec<Offered>,
}

/// A class that a key gives.
pub struct Offered {
    pub name: String,
    pub texts: usize,
    key: String,
}

impl Review {
    pub fn new(notebook: Notebook) -> Self {
        Self { notebook, trainer: Trainer::default(), is_labelling: false, classes: Vec::new() }
    }

    /// The spelling in use for a name that was typed.
    pub fn spelling_of(&self, typed: &str) -> String {
        let key = label_key(typed);
        self.classes.iter().find(|class| class.key == key).map_or(typed, |class| &class.name).into()
    }

    /// Offers every label, and the classes of a model that the user chose. One that has neither goes if it is last, as
    /// after a misspelled name was undone.
    pub fn count_classes(&mut self, rows: &[Row]) {
        let mut found = BTreeMap::<String, (&str, usize)>::new();
        for (name, key) in rows.iter().filter_map(|row| Some((row.label.name.as_deref()?, &row.label.key))) {
            found.entry(key.clone()).or_insert((name, 0)).1 += 1;
        }
        let chosen =
            rows.iter().filter(|row| !row.item.has_default_model()).find_map(|row| row.item.setup.as_ref().ok());
        for name in chosen.iter().flat_map(|setup| setup.model.classes()) {
            found.entry(label_key(name)).or_insert((name, 0));
        }
        while self.classes.pop_if(|last| !found.contains_key(&last.key)).is_some() {}
        for class in &mut self.classes {
            class.texts = found.remove(&class.key).map_or(0, |(_, texts)| texts);
        }
        self.classes.extend(found.into_iter().map(|(key, (name, texts))| Offered { name: name.into(), texts, key }));
    }
}
