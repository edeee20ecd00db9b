//! What tells groups of texts apart: their words, and rules over their series.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Cluster, Clustering};
use crate::engine::learn::{self, Progress, Tests};
use crate::engine::parallel;
use crate::engine::text::{Prose, Unit, tokens};
use crate::{Corpus, Document, Model, Result};

/// A cluster is described from at most this many of its texts.
const SAMPLE: usize = 500;

fn sample<'a>(cluster: &Cluster, documents: &'a [Document]) -> Vec<&'a Document> {
    let members = cluster.members.iter().step_by(cluster.members.len().div_ceil(SAMPLE));
    members.map(|member| &documents[member.text]).collect()
}

/// For each cluster, up to `count` words that many of its texts use and few of the others, the most telling first.
pub fn typical_words(clustering: &Clustering, documents: &[Document], count: usize) -> Vec<Vec<String>> {
    let users = parallel::map(&clustering.clusters, |cluster| word_users(&sample(cluster, documents)));
    let mut everywhere = FxHashMap::<&str, f32>::default();
    users.iter().flatten().for_each(|(word, texts)| *everywhere.entry(word).or_default() += texts);
    let words_in = |users: &FxHashMap<String, f32>| users.values().copied().map(f64::from).sum::<f64>() as f32;
    let texts_in = |cluster: &Cluster| sample(cluster, documents).len() as f32;
    let all_words: f32 = users.iter().map(words_in).sum();
    let all_texts: f32 = clustering.clusters.iter().map(texts_in).sum();
    let of_cluster = |(cluster, users): (&Cluster, &FxHashMap<String, f32>)| {
        // Counted by texts alone every word is typical of long texts, and by words alone "the" is typical of short ones.
        let against_rest = |own: f32, all: f32| own / (all - own).max(1.0);
        let size = against_rest(words_in(users), all_words).max(against_rest(texts_in(cluster), all_texts));
        let worth = |word: &str, texts: f32| texts.sqrt() * (texts / ((everywhere[word] - texts + 0.5) * size)).ln();
        let shared = users.iter().filter(|(_, texts)| **texts > 1.0);
        let mut words: Vec<_> = shared.map(|(word, &texts)| (word, worth(word, texts))).collect();
        words.retain(|&(_, worth)| worth > 0.0);
        words.sort_by(|a, b| b.1.total_cmp(&a.1).then(a.0.cmp(b.0)));
        words.into_iter().take(count).map(|(word, _)| word.clone()).collect()
    };
    clustering.clusters.iter().zip(&users).map(of_cluster).collect()
}

/// How many of the documents use each word.
fn word_users(documents: &[&Document]) -> FxHashMap<String, f32> {
    let mut users = FxHashMap::default();
    for document in documents {
        let prose = Prose::new(&document.text, document.markup);
        let mut words = FxHashSet::default();
        for text in prose.steps(Unit::Line).map(|step| prose.text_of(&step)) {
            words.extend(tokens::spans(&text).map(|span| tokens::fold(&text[span]).into_owned()));
        }
        words.retain(|word: &String| word.starts_with(char::is_alphabetic));
        words.into_iter().for_each(|word| *users.entry(word).or_default() += 1.0);
    }
    users
}

/// A model whose classes are the clusters, under their `names`, and whose rules test shapelets over named channels.
///
/// A cluster of one text gets no rule, so there is no model unless two clusters are larger.
pub fn learn_rules(
    clustering: &Clustering,
    documents: &[Document],
    names: &[String],
    options: &learn::Options,
    listener: &(dyn Fn(Progress) + Sync),
) -> Result<Option<Model>> {
    let learnable: Vec<_> =
        clustering.clusters.iter().zip(names).filter(|(cluster, _)| cluster.members.len() > 1).collect();
    if learnable.len() < 2 {
        return Ok(None);
    }
    let labelled = learnable.into_iter().flat_map(|(cluster, name)| {
        sample(cluster, documents).into_iter().map(move |document| document.clone().labelled(name))
    });
    let options = learn::Options { tests: Tests::Channels, ..options.clone() };
    Ok(Some(learn::train(&Corpus::new(labelled.collect())?, &options, listener)?.model))
}
