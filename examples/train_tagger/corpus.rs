//! Tagged sentences, cut into the pieces that tots would cut them into.

use std::collections::HashMap;
use std::fs;
use std::io::Result;
use std::path::Path;

use crate::perceptron::{Piece, Tag, split};
use crate::tokens::{fold, spans, starts_word};

/// MASC tags most of these as nouns, verbs or adjectives.
const INTERJECTIONS: &str = "ah aha alas alright amen aw bye ha haha hello hey hi hm hmm huh lol mm mmm nah nope oh ooh \
    oops ouch please ugh uh um whoa woah woo wow yay yeah yep yes yo";
/// These are interjections where they open a sentence and a mark follows.
const OPENERS: &str = "well ok okay no sorry";
/// These are adverbs before an adjective or another adverb, where MASC often has them otherwise.
const DEGREES: &str = "more most less least much so";

#[derive(Default)]
pub struct Sentence {
    pub pieces: Vec<Piece>,
    /// Nothing where the corpus does not tell.
    pub tags: Vec<Option<Tag>>,
}

impl Sentence {
    /// A corpus's token may be several of ours, as "well-known" is. The last word among them gets its tag.
    fn push(&mut self, token: &str, tag: Option<Tag>) {
        let whole = fold(token);
        let is_ending = whole.starts_with('\'') && split(&format!("a{whole}")).1 == Some(&whole);
        let tokens = if is_ending { vec![whole] } else { spans(token).map(|span| fold(&token[span])).collect() };
        let head = tokens.iter().rposition(|token| token.starts_with(starts_word)).unwrap_or(0);
        for (at, token) in tokens.iter().enumerate() {
            let (word, ending) = split(token);
            self.pieces.push(Piece::new(word));
            self.tags.push(tag.filter(|_| at == head));
            self.pieces.extend(ending.map(Piece::new));
            self.tags.extend(ending.map(|_| None));
        }
    }
}

/// The sentences of each file of MASC as NLTK has it: a sentence a line, each token as `word_TAG`.
pub fn read_masc(folder: &Path) -> Result<Vec<Vec<Sentence>>> {
    let mut paths = Vec::new();
    for part in ["spoken", "written"] {
        for entry in fs::read_dir(folder.join(part))? {
            paths.push(entry?.path());
        }
    }
    paths.sort();
    let texts: Vec<String> =
        paths.iter().map(|path| Ok(String::from_utf8_lossy(&fs::read(path)?).into())).collect::<Result<_>>()?;
    let nouns = noun_shares(&texts);
    Ok(texts.iter().map(|text| text.lines().map(|line| masc_sentence(line, &nouns)).collect()).collect())
}

/// MASC has few of them, or none.
pub fn interjections() -> Vec<Sentence> {
    let uses =
        |word| ["{}_UH", "{}_UH ,_, I_PRP know_VBP", "we_PRP won_VBD {}_UH"].map(|line| line.replace("{}", word));
    INTERJECTIONS.split_whitespace().flat_map(uses).map(|line| masc_sentence(&line, &HashMap::new())).collect()
}

fn tagged(line: &str) -> impl Iterator<Item = (&str, &str)> {
    line.split_whitespace().filter_map(|token| token.rsplit_once('_'))
}

/// For each word in lower case: how often it is a noun, and how often it is used.
fn noun_shares(texts: &[String]) -> HashMap<&str, (u32, u32)> {
    let mut counts = HashMap::<_, (u32, u32)>::new();
    for (word, tag) in texts.iter().flat_map(|text| tagged(text)) {
        let (nouns, uses) = counts.entry(word).or_default();
        *nouns += u32::from(tag.starts_with("NN"));
        *uses += 1;
    }
    counts
}

fn masc_sentence(line: &str, nouns: &HashMap<&str, (u32, u32)>) -> Sentence {
    let tokens: Vec<_> = tagged(line).collect();
    let mut sentence = Sentence::default();
    for (at, &(token, penn)) in tokens.iter().enumerate() {
        let word = fold(token);
        let among = |list: &str| list.split_whitespace().any(|entry| entry == word);
        let stands_alone = at == 0 && tokens.get(1).is_none_or(|(next, _)| !next.starts_with(starts_word));
        // MASC calls many words names for their capital alone, and the tagger sees no capitals.
        let is_no_name = penn.starts_with("NNP") && nouns.get(&*word).is_some_and(|&(nouns, uses)| nouns * 4 < uses);
        // As in "more young people".
        let precedes_noun = tokens.get(at + 2).is_some_and(|(_, after)| *after == "NNS");
        let tag = if among(INTERJECTIONS) || (stands_alone && among(OPENERS)) {
            Some(Tag::Interjection)
        } else if among(DEGREES)
            && tokens.get(at + 1).is_some_and(|(_, next)| ["JJ", "JJR", "RB"].contains(next))
            && !precedes_noun
        {
            Some(Tag::Adverb)
        } else if word == "up" && tokens[at.saturating_sub(2)..at].iter().any(|(_, before)| before.starts_with("VB")) {
            // A verb's particle.
            Some(Tag::Preposition)
        } else if is_no_name || split(&word).1.is_some() {
            None
        } else {
            from_penn(&word, penn)
        };
        sentence.push(token, tag);
    }
    sentence
}

/// Parts of speech as Universal Dependencies draws them: "not" is no adverb, and "something" is no noun.
fn from_penn(word: &str, penn: &str) -> Option<Tag> {
    let is_indefinite = ["some", "any", "every", "no"]
        .iter()
        .any(|start| word.strip_prefix(start).is_some_and(|end| ["thing", "one", "body", "ne"].contains(&end)));
    Some(match penn {
        _ if matches!(word, "not" | "n't") => Tag::Other,
        _ if is_indefinite => Tag::Pronoun,
        "POS" | "PRP$" | "WP$" | "DT" | "PDT" => Tag::Determiner,
        _ if !word.contains(char::is_alphanumeric) => Tag::Other,
        _ if !word.contains(char::is_alphabetic) => Tag::Number,
        "NN" | "NNS" | "NNP" | "NNPS" => Tag::Noun,
        "VB" | "VBD" | "VBP" | "VBZ" => Tag::Verb,
        "VBG" | "VBN" => Tag::Participle,
        "MD" => Tag::Modal,
        "JJ" | "JJR" | "JJS" => Tag::Adjective,
        "RB" | "RBR" | "RBS" | "WRB" => Tag::Adverb,
        "UH" => Tag::Interjection,
        "PRP" | "WP" | "WDT" | "EX" => Tag::Pronoun,
        "IN" | "RP" => Tag::Preposition,
        "TO" => Tag::To,
        "CC" => Tag::Conjunction,
        "CD" => Tag::Number,
        _ => return None,
    })
}

/// A treebank of Universal Dependencies, with only the classes that the channels count told apart.
pub fn read_conllu(path: &Path) -> Result<Vec<Sentence>> {
    let mut sentences = Vec::new();
    for block in fs::read_to_string(path)?.split("\n\n") {
        let mut sentence = Sentence::default();
        for line in block.lines() {
            let [id, word, _, universal, ..] = line.split('\t').collect::<Vec<_>>()[..] else { continue };
            let tag = match universal {
                "VERB" | "AUX" => Tag::Verb,
                "NOUN" | "PROPN" => Tag::Noun,
                "ADJ" => Tag::Adjective,
                "ADV" => Tag::Adverb,
                "INTJ" => Tag::Interjection,
                _ => Tag::Other,
            };
            // The other rows stand for several words, or for one that is left unsaid.
            if id.parse::<u32>().is_ok() {
                sentence.push(word, Some(tag));
            }
        }
        sentences.push(sentence);
    }
    Ok(sentences)
}
