//! The viewer's screens.

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Screen {
    Corpus,
    Text,
    Why,
    Rules,
}

impl Screen {
    pub const ALL: [Self; 4] = [Self::Corpus, Self::Text, Self::Why, Self::Rules];

    pub fn shows_text(self) -> bool {
        matches!(self, Self::Text | Self::Why)
    }
}
