//! Mangled texts, through analysis and wording.

use fastrand::Rng;
use tots::{Analysis, Analyzer, Markup, Model};

use crate::common::{EASY, HARD};
use crate::exercise::{MODELS, word_analysis};
use crate::fuzz;

pub const MARKDOWN: &str = "---\ntitle: A day\n---\n# The sea\n\nWe saw *the gull* and `a.b()` near [the deck](http://x.y) \
    &amp; left.[^1]\n\n- one old sail\n- [ ] two\n  > the tide was good\n\n| a | b |\n|---|---|\n| c | d |\n\n\
    ```\ncode\n```\n\n<!-- tots: off -->\nHidden.\n<!-- tots: on -->\n\n[^1]: It was a good day.\n\n[x]: y 'z'\n";
const VERSE: &str = "The kettle hums,\nThe window weeps,\nThe morning comes,\nThe baby sleeps.\n\n\
    “Don't go!” said Dr. Lee; he paid 3.50,\nAnd wasn't very GLAD, but kind of thrifty.\n";
#[rustfmt::skip]
pub const PIECES: &[&str] = &[
    "\n", "\n\n", "\r", "\r\n", "\t", " ", "    ", "\0", "\u{1}", "\u{b}", "\u{c}", "\u{1b}[2J", "\u{85}", "\u{a0}",
    "\u{ad}", "\u{200b}", "\u{200d}", "\u{2028}", "\u{202e}", "\u{feff}", "\u{301}", "\u{345}", "\u{10ffff}", "é", "ß",
    "İ", "ǅ", "ﬁ", "ʼ", "Σ", "½", "٣", "日本語", "😀", "👩‍👩‍👧", "’", "“", "”", "…", "—", "'", "\"", "n't", "'s", "in'", "'d",
    "eth", "ed", "es", "ing", "ly", "le", "y", "a", "I", "not ", "but ", "very ", "no ", ".", ". ", "...", "!", "?", ",",
    ":", "://", "1", "1.", "1,0", "Mr.", "e.g.", "-", "- ", "* ", "1. ", "• ", "> ", "# ", "*", "**", "_", "~~", "`",
    "```", "[", "]", "](", ")", "![", "[^1]", "[^1]: ", "[x]", "[x]: ", "- [ ] ", "> [!NOTE]\n", "<", ">", "<br>", "<div>",
    "<!--", "-->", "<a@b.c>", "<http://x>", "&", "&#0;", "&nGt;", "&#x1F600;", "\\", "\\\n", "  \n", "|", "|-|\n", "---\n",
    "+++\n", "===\n",
];

/// `pieces` are what is put in, besides random letters.
pub fn mutate(text: &mut String, pieces: &[&str], random: &mut Rng) {
    let start = text.floor_char_boundary(random.usize(..=text.len()));
    let end = text.floor_char_boundary(start + random.usize(..40));
    let piece = |random: &mut Rng| *random.choice(pieces).unwrap();
    let (span, new) = match random.u8(..20) {
        0 => (start..text.len(), String::new()),
        1 => (start..start, piece(random).repeat(random.usize(..300))),
        2 => (start..start, text[start..end].repeat(random.usize(..20))),
        3 => (start..end, text[start..end].to_uppercase()),
        4 => (start..start, random.char(..).into()),
        5 => (start..start, (0..random.usize(..12)).map(|_| random.lowercase()).collect()),
        6..=8 => (start..end, piece(random).into()),
        9..=12 => (start..start, (0..random.usize(2..10)).map(|_| piece(random)).collect()),
        _ => (start..start, piece(random).into()),
    };
    text.replace_range(span, &new);
}

fn check(analysis: &Analysis, text: &str) -> Vec<String> {
    assert!(analysis.steps.iter().all(|step| text.get(step.start..step.end).is_some()), "{text:?}");
    assert!(analysis.steps.is_sorted_by(|a, b| a.end <= b.start), "{text:?}");
    let tables = [&analysis.series, &analysis.percentiles, &analysis.evidence];
    assert!(tables.iter().flat_map(|table| table.columns()).flatten().all(|value| value.is_finite()), "{text:?}");
    assert!(analysis.verdict.iter().all(|verdict| (0.0..=1.0).contains(&verdict.confidence)), "{text:?}");
    word_analysis(analysis, text)
}

#[test]
fn the_apostrophe_that_unicode_calls_a_letter_is_no_word() {
    let analyse = |text| Analyzer::new(MODELS[0].clone()).analyse(text, Markup::Plain).unwrap();
    let (letter, straight) =
        (analyse("We donʼt sail.\n\nʼ\n\nʼTis late."), analyse("We don't sail.\n\n'\n\n'Tis late."));
    assert_eq!(letter.steps.len(), 2);
    assert!(letter.series.columns().eq(straight.series.columns()));
}

#[test]
fn a_long_text_has_the_same_findings_edited_as_read_afresh() {
    let (model, mut random) = (Model::open("tone").unwrap(), fastrand::Rng::with_seed(1));
    let words = ["dull", "superb", "plot", "the", "is", "not", "a", "mess", "film", "great", "boring", "cast."];
    let mut text: Vec<&str> = (0..8000).map(|_| random.choice(words).unwrap()).collect();
    let analyzer = || Analyzer::new(model.clone()).wanting(&[1]);
    let mut editor = analyzer().for_editing();
    for _ in 0..8 {
        text.insert(random.usize(..text.len()), random.choice(words).unwrap());
        let [edited, fresh] =
            [&mut editor, &mut analyzer()].map(|analyzer| analyzer.analyse(&text.join(" "), Markup::Plain).unwrap());
        assert!(!fresh.regions.is_empty());
        assert!(edited.evidence == fresh.evidence && edited.regions == fresh.regions);
    }
}

#[test]
fn fuzz_texts() {
    let models = [&MODELS[..], &[Model::open("reading-level").unwrap().into()]].concat();
    fuzz::run(300, |random| {
        let model = random.choice(&models).unwrap();
        let markup = if random.bool() { Markup::Plain } else { Markup::Markdown };
        let parts = (0..random.usize(..3)).map(|_| random.choice([EASY, HARD, MARKDOWN, VERSE]).unwrap());
        let mut text: String = parts.collect();
        let mut editor = Analyzer::new(model.clone()).for_editing();
        editor.analyse(&text, markup).unwrap();
        (0..random.usize(1..25)).for_each(|_| mutate(&mut text, PIECES, random));
        let fresh = Analyzer::new(model.clone()).analyse(&text, markup).unwrap();
        let edited = editor.analyse(&text, markup).unwrap();
        assert!(check(&fresh, &text) == check(&edited, &text), "an edit and a fresh start differ on {text:?}");
        fresh.verdict.is_ok()
    });
}
