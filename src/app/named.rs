//! The values of the command's flags by their names, for a program that offers the same choices.

use clap::ValueEnum;

use crate::engine::phrases::list;
use crate::{Error, InputFormat, Markup, Result};

/// `setting` is what the caller calls the choice.
pub fn choice<T: ValueEnum>(setting: &str, name: &str) -> Result<T> {
    among(setting, name, |value: &T| Some(value.clone()))
}

/// By its name as an `--input-format`.
pub fn markup(name: &str) -> Result<Markup> {
    among("markup", name, |format: &InputFormat| format.markup())
}

fn among<T: ValueEnum, R>(setting: &str, name: &str, meaning: impl Fn(&T) -> Option<R>) -> Result<R> {
    T::from_str(name, true).ok().and_then(|value| meaning(&value)).ok_or_else(|| {
        let values = T::value_variants().iter().filter(|value| meaning(value).is_some());
        let names: Vec<_> =
            values.filter_map(T::to_possible_value).map(|value| format!("{:?}", value.get_name())).collect();
        Error::Options(format!("{setting} cannot be {name:?}; choose {}", list(&names, "or")))
    })
}
