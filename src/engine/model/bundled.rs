//! The models inside the binary.

use std::path::Path;

/// The name of the model that is used where none is chosen.
pub const DEFAULT: &str = "reading-level";

#[derive(Debug, Clone, Copy)]
pub struct Bundled {
    pub name: &'static str,
    /// Its data, credit, accuracy and limits, in Markdown.
    pub card: &'static str,
    /// For [`Model::from_bytes`](super::Model::from_bytes).
    pub bytes: &'static [u8],
}

macro_rules! bundled {
    ($name:literal) => {
        Bundled {
            name: $name,
            card: include_str!(concat!("../../../models/", $name, ".md")),
            bytes: include_bytes!(concat!("../../../models/", $name, ".tots")),
        }
    };
}

pub static ALL: [Bundled; 4] = [bundled!("reading-level"), bundled!("tone"), bundled!("verse"), bundled!("lyrics")];

/// The bundled model of that name.
pub fn named(name: &Path) -> Option<Bundled> {
    ALL.into_iter().find(|bundled| name.as_os_str() == bundled.name)
}

impl Bundled {
    /// The first line under its card's heading.
    pub fn description(&self) -> &'static str {
        self.card.lines().skip(1).find(|line| !line.is_empty()).unwrap_or_default()
    }
}
