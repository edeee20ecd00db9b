//! What reviewing adds to a text: its label as it is now, and what the last training said of it.

use std::sync::Arc;

use crate::engine::corpus::label_key;
use crate::engine::numeric::argmax;
use crate::files::labels::Labels;

use super::{Class, Item};

/// A text's label, from the labels file or else from its corpus.
#[derive(Clone, Default)]
pub struct Label {
    pub name: Option<String>,
    /// What its spellings have in common.
    pub key: String,
    /// The class of that name, if the text's model has one.
    pub class: Option<Class>,
    /// Whether the labels file gives it.
    pub is_set: bool,
}

impl Label {
    pub fn of(item: &Item, labels: &Labels) -> Self {
        let name = labels.label_for(&item.names, item.own_label());
        let model = item.setup.as_ref().ok().map(|setup| &setup.model);
        let class = name.zip(model).and_then(|(name, model)| Some(Class::of(model, model.class_named(name).ok()?)));
        Self {
            name: name.map(String::from),
            key: name.map(label_key).unwrap_or_default(),
            class,
            is_set: labels.row_for(&item.names).is_some(),
        }
    }
}

/// Each class's chance for a training text, by a scorecard that was fitted without the text's group.
#[derive(Clone)]
pub struct Chances {
    /// Each with its key.
    pub classes: Arc<[(Class, String)]>,
    pub chances: Vec<f32>,
}

impl Chances {
    pub fn of(&self, label: &Label) -> Option<f32> {
        Some(self.chances[self.classes.iter().position(|(_, key)| *key == label.key)?])
    }

    pub fn likeliest(&self) -> (&Class, f32) {
        let best = argmax(self.chances.iter().copied());
        (&self.classes[best].0, self.chances[best])
    }
}

/// It outlasts changes to the text and to its model.
#[derive(Clone, Default)]
pub struct History {
    pub held_out: Option<Chances>,
    /// Its verdict before the last training, if that model knew any of the classes.
    pub was: Option<Class>,
    /// Its label when the queue was drawn up. Labelling a text must not reorder the queue.
    pub queued: Label,
}
