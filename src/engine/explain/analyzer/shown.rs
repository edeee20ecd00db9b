//! For a front end that draws only a few channels.

use super::Analyzer;

impl Analyzer {
    /// Measures only these channels and those that the model reads. The others read as zeros; the verdict, the regions
    /// and their grounds are unchanged.
    pub fn showing(self, shown: &[usize]) -> Self {
        let read = self.model.channels_read();
        let is_needed = |channel: &usize| shown.contains(channel) || read.contains(channel);
        let channels: Vec<usize> = (0..self.model.scales.len()).filter(is_needed).collect();
        Self { measurer: self.measurer.only(&channels), channels, word_terms: Default::default(), ..self }
    }
}

#[cfg(test)]
mod tests {
    use crate::engine::model::bundled;
    use crate::{Analyzer, Markup, Model};

    #[test]
    fn what_is_shown_equals_a_full_analysis() {
        for bundled in bundled::ALL {
            let model = std::sync::Arc::new(Model::open(bundled.name).unwrap());
            let (text, shown) =
                ("I loved the sea, and she did not.\nWhat a dreadful, unforgettable night!\n".repeat(3), 1);
            let full = Analyzer::new(model.clone()).analyse(&text, Markup::Plain).unwrap();
            let narrow = Analyzer::new(model).showing(&[shown]).analyse(&text, Markup::Plain).unwrap();
            assert!(full.verdict.is_ok());
            assert_eq!(narrow.percentiles.column(shown), full.percentiles.column(shown));
            assert_eq!((narrow.verdict, narrow.path, narrow.regions), (full.verdict, full.path, full.regions));
        }
    }
}
