//! How texts are read, whatever their layout and language.

#[path = "../common/mod.rs"]
mod common;
mod languages;
mod layout;

use tots::model::NoLabel;
use tots::{Analyzer, Corpus, Document, Markup, learn};

/// A model of two classes, each with texts of its own.
fn train(classes: [Vec<String>; 2]) -> Analyzer {
    let mut documents = Vec::new();
    for (label, texts) in ["one", "two"].into_iter().zip(classes) {
        let document = |(at, text)| Document::new(format!("{label}-{at}"), text).labelled(label);
        documents.extend(texts.into_iter().enumerate().map(document));
    }
    let corpus = Corpus::new(documents).unwrap();
    Analyzer::new(learn::train(&corpus, &learn::Options::default(), &|_| {}).unwrap().model)
}

fn refusal(analyzer: &mut Analyzer, text: &str) -> Option<NoLabel> {
    analyzer.analyse(text, Markup::Plain).unwrap().verdict.err()
}
