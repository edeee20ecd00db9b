//! How a new model differs from the one before it.

use crate::Model;
use crate::engine::explain::rules::{self, Sketch};
use crate::engine::model::{Form, Report};

use crate::app::tui::corpus::Class;
use crate::app::tui::rulebook::first_words;

/// A word is news if it is among so many first words of a theme, and was not even among so many of any.
const LEADING_WORDS: usize = 4;
const KNOWN_WORDS: usize = 30;

pub struct Comparison {
    /// Nothing where no model knew these classes.
    pub before: Option<Report>,
    pub gained: Vec<Difference>,
    pub lost: Vec<Difference>,
    /// What training had to say.
    pub notes: Vec<String>,
}

/// A pattern, or some words of themes, that only one model has.
pub struct Difference {
    pub class: Class,
    pub text: String,
}

impl Comparison {
    pub fn new(before: Option<&Model>, after: &Model, notes: Vec<String>) -> Self {
        Self {
            before: before.map(|model| model.report().clone()),
            gained: only_in(after, before),
            lost: before.map(|before| only_in(before, Some(after))).unwrap_or_default(),
            notes: [after.warnings(), notes].concat(),
        }
    }
}

/// Any change regroups a class's words into other themes, so those are compared word by word.
fn only_in(model: &Model, other: Option<&Model>) -> Vec<Difference> {
    let mut differences = Vec::new();
    let (sketches, other_sketches) = (rules::sketches(model), other.map(rules::sketches).unwrap_or_default());
    for (place, name) in model.classes().iter().enumerate() {
        let other_place = other.and_then(|other| other.class_named(name).ok());
        let is_named = |sketch: &&Sketch| !model.patterns()[sketch.shapelet - 1].matcher.is_leftover();
        let own: Vec<_> = sketches.iter().filter(|sketch| sketch.supports == place).filter(is_named).collect();
        let theirs: Vec<_> = other_sketches.iter().filter(|sketch| Some(sketch.supports) == other_place).collect();
        let known = other.map(|other| theme_words(other, &theirs, KNOWN_WORDS)).unwrap_or_default();
        let mut words = theme_words(model, &own, LEADING_WORDS);
        words.retain(|word| !known.contains(word));
        let patterns = own.iter().filter(|own| own.form != Form::Theme && theirs.iter().all(|it| it.name != own.name));
        let texts = (!words.is_empty()).then(|| format!("words: {}", words.join(" · ")));
        let texts = texts.into_iter().chain(patterns.map(|sketch| sketch.name.clone()));
        differences.extend(texts.map(|text| Difference { class: Class::of(model, place), text }));
    }
    differences
}

fn theme_words(model: &Model, sketches: &[&Sketch], each: usize) -> Vec<String> {
    let themes = sketches.iter().filter(|sketch| sketch.form == Form::Theme);
    themes.flat_map(|theme| first_words(model, theme.shapelet, each)).collect()
}
