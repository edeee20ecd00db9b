//! Under a wish, the regions are all that there is to mend, and no more.

mod common;

use common::{EASY, HARD, topics};
use tots::features::Features;
use tots::model::ScoreRange;
use tots::{Analysis, Analyzer, Corpus, Document, Markup, Model, learn};

const HARD_SENTENCES: [&str; 8] = [
    "The committee deferred its decision pending a comprehensive reassessment of the regulatory implications.",
    "Misconfigured authentication parameters precipitate intermittent failures.",
    "Notwithstanding these constraints, the implementation facilitates asynchronous reconciliation of divergent replicas.",
    "Applicants must furnish documentation substantiating their eligibility prior to the commencement of adjudication.",
    "The utilization of heterogeneous methodologies necessitates careful interpretation.",
    "Economists warn that persistent inflation could undermine consumer confidence and discourage investment.",
    "Jurisdictional fragmentation has impeded interventions whose efficacy is scarcely disputed.",
    "We went to the shop and then we went to the park and then we sat down by the lake and ate our lunch and talked \
    about all the things that we would do when the summer came and the days were long and there was no school and no \
    work for any of us to do at all.",
];
const MIDDLING: &str = "The council published its report on the future of local transport last week. \
    Officials said that several routes would probably close because of a shortage of money. \
    Many residents criticised the plan at a public meeting, which continued late into the evening. \
    A final decision is expected after the regional election in October. The bus was red. ";

fn wanting(model: Model, class: &str) -> Analyzer {
    let class = model.class_named(class).unwrap();
    Analyzer::new(model).wanting(&[class])
}

fn plainly() -> Analyzer {
    wanting(Model::open("reading-level").unwrap(), "elementary")
}

fn analyse(analyzer: &mut Analyzer, text: &str) -> Analysis {
    analyzer.analyse(text, Markup::Plain).unwrap()
}

/// In the order of the text.
fn found<'a>(analyzer: &mut Analyzer, text: &'a str) -> Vec<&'a str> {
    let mut spans: Vec<_> = analyse(analyzer, text).findings().iter().map(|finding| finding.span.clone()).collect();
    spans.sort_by_key(|span| span.start);
    spans.into_iter().map(|span| &text[span]).collect()
}

/// The text fails, and passes without its findings.
#[track_caller]
fn check_enough(analyzer: &mut Analyzer, text: &str) {
    let analysis = analyse(analyzer, text);
    assert!(analysis.is_unwanted() && !analysis.findings().is_empty());
    let is_kept = |at: &usize| !analysis.findings().iter().any(|finding| finding.span.contains(at));
    let left: String = text.char_indices().filter(|(at, _)| is_kept(at)).map(|(_, c)| c).collect();
    assert!(!analyse(analyzer, &left).is_unwanted(), "{left}");
}

#[test]
fn a_clean_text_has_none_and_eight_hard_sentences_are_eight_however_they_are_padded() {
    let mut analyzer = plainly();
    assert_eq!(found(&mut analyzer, &EASY.repeat(20)), [""; 0]);
    for padding in [1, 30] {
        let text: String = HARD_SENTENCES.map(|hard| format!("{hard}\n\n{}\n", EASY.repeat(padding))).concat();
        assert_eq!(found(&mut analyzer, &text), HARD_SENTENCES);
    }
    let side_by_side = format!("{}\n\n{}", HARD_SENTENCES.join(" "), EASY.repeat(9));
    assert_eq!(found(&mut analyzer, &side_by_side), HARD_SENTENCES);
}

#[test]
fn a_failing_text_has_the_fewest_findings_that_are_enough() {
    let mut analyzer = plainly();
    check_enough(&mut analyzer, HARD);
    let text = MIDDLING.repeat(3);
    let mut strict = Analyzer::new(Model::open("reading-level").unwrap());
    let score = analyse(&mut strict, &text).score().unwrap();
    let mut strict = strict.scoring(ScoreRange { min: None, max: Some(score - 0.01) });
    check_enough(&mut strict, &text);
    assert_eq!(found(&mut strict, &text).len(), 1);
}

#[test]
fn a_text_that_is_too_easy_has_its_easiest_sentences_found() {
    let mut analyzer =
        Analyzer::new(Model::open("reading-level").unwrap()).scoring(ScoreRange { min: Some(3.0), max: None });
    let text = format!("{HARD}\n{}", EASY.repeat(3));
    check_enough(&mut analyzer, &text);
    assert!(found(&mut analyzer, &text).iter().all(|finding| EASY.contains(finding)));
}

#[test]
fn a_finding_marks_its_words_in_the_source_and_says_what_would_help() {
    let text = format!(
        "{EASY}\nThe **utiliz**ation of `x.y` by Ann [necessitates](a.md) heterogeneous tools.\n\n{}",
        HARD_SENTENCES[7]
    );
    let advice = |analyzer: &mut Analyzer| {
        let analysis = analyzer.analyse(&text, Markup::Markdown).unwrap();
        let words = analysis.findings().iter().flat_map(|finding| &finding.words).map(|mark| &text[mark.span.clone()]);
        let advice = analysis.findings().iter().filter_map(|finding| analysis.region_advice(finding));
        (words.collect::<Vec<_>>(), advice.collect::<Vec<_>>())
    };
    let (words, said) = advice(&mut plainly());
    assert_eq!(words, ["utiliz**ation", "necessitates", "heterogeneous"]);
    assert_eq!(said[0], "use plainer words for “utilization”, “necessitates”, “heterogeneous”");
    assert!(said[1].starts_with("split this sentence (59 words; elementary is usually "), "{said:?}");
    let accepted = ["utilization", "necessitate", "heterogeneous"].map(String::from);
    assert_eq!(advice(&mut plainly().with_easy_words(&accepted)), (Vec::new(), said[1..].to_vec()));
}

#[test]
fn regions_have_their_words_with_no_wish_too() {
    let text =
        "The plot is a boring mess, and it goes on and on. The jokes are awful, and the cast is wasted on them all.";
    let analysis = analyse(&mut Analyzer::new(Model::open("tone").unwrap()), text);
    let words: Vec<_> =
        analysis.regions.iter().flat_map(|region| &region.words).map(|mark| &text[mark.span.clone()]).collect();
    assert!(
        words.iter().any(|word| ["boring", "awful", "wasted"].contains(word)) && !words.contains(&"and"),
        "{words:?}"
    );
}

#[test]
fn findings_are_enough_under_themes_and_under_a_plain_tree() {
    let documents = topics(2, 30, 12, 1)
        .into_iter()
        .enumerate()
        .map(|(at, (label, text))| Document::new(at.to_string(), text).labelled(label));
    let corpus = Corpus::new(documents.collect()).unwrap();
    let texts = topics(2, 6, 9, 2);
    for tests in [learn::Tests::Evidence, learn::Tests::Shapelets] {
        let model = learn::train(&corpus, &learn::Options { tests, ..Default::default() }, &|_| {}).unwrap().model;
        let mut analyzer = wanting(model, "farm");
        for three in texts.chunks(4) {
            check_enough(&mut analyzer, &[&*three[0].1, &three[1].1, &three[3].1].join(" "));
        }
    }
}

#[test]
fn no_writer_is_told_to_do_without_the() {
    let text = |at: usize| {
        let (label, little) = [("bare", "some"), ("fussy", "the")][at % 2];
        let mut random = fastrand::Rng::with_seed(at as u64);
        let mut noun = || ["goat", "barn", "gate", "field", "pond", "cart"][random.usize(..6)];
        let sentences = (0..6).map(|_| format!("We saw {little} {} near {little} {}. ", noun(), noun()));
        Document { group: Some(at.to_string()), ..Document::new(at.to_string(), sentences.collect::<String>()) }
            .labelled(label)
    };
    let options = learn::Options {
        features: Features::named(&["words"]).ok(),
        tests: learn::Tests::Evidence,
        ..Default::default()
    };
    let model = learn::train(&Corpus::new((0..24).map(text).collect()).unwrap(), &options, &|_| {}).unwrap().model;
    let analysis = analyse(&mut wanting(model, "bare"), &text(25).text);
    let mut words = analysis.findings().iter().flat_map(|finding| &finding.words);
    assert!(analysis.is_unwanted() && !analysis.findings().is_empty() && words.all(|mark| mark.word != "the"));
}
