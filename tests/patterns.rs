//! Each form of pattern is learned where it tells the classes apart, is named, and marks its whole match.

mod common;

use common::{Scratch, items, number, sentence, topics, trained};
use fastrand::Rng;
use serde_json::Value;

type Texts = Vec<(&'static str, String)>;

const SEA: &str = "wave sail gull harbour anchor tide";
const FARM: &str = "barn goat wheat plough hay sheep";

fn explain(scratch: &Scratch, texts: &Texts) -> Vec<Value> {
    scratch.write_corpus("new.jsonl", texts);
    scratch.rows("explain new.jsonl -m model.tots")
}

/// The explanations of the texts of one class, of which nearly all must be right.
fn right_for(class: &str, scratch: &Scratch, texts: &Texts) -> Vec<(usize, Value)> {
    let rows = explain(scratch, texts);
    let right: Vec<_> = rows.into_iter().enumerate().filter(|(at, row)| row["label"] == texts[*at].0).collect();
    assert!(right.len() * 10 >= texts.len() * 9, "{} of {}", right.len(), texts.len());
    right.into_iter().filter(|(_, row)| row["label"] == class).collect()
}

fn pattern_of<'a>(rules: &'a Value, holder: &Value) -> &'a Value {
    &rules["shapelets"][number(&holder["shapelet"]) as usize - 1]
}

fn lines_of(region: &Value) -> (usize, usize) {
    (number(&region["first_line"]) as usize, number(&region["last_line"]) as usize)
}

/// Twelve sentences about the sea and twelve about a farm, in one order or the other.
fn journeys(seed: u64) -> Texts {
    let mut random = Rng::with_seed(seed);
    let text = |at: usize| {
        let (label, order) = [("inland", [SEA, FARM]), ("seaward", [FARM, SEA])][at % 2];
        (label, (0..24).map(|step| sentence(&mut random, 10, order[step / 12])).collect::<Vec<_>>().join("\n"))
    };
    (0..80).map(text).collect()
}

#[test]
fn an_arc_tells_two_orders_of_the_same_words_apart_and_marks_both_phases() {
    let (scratch, rules) = trained(&journeys(1), "--features words");
    for (_, row) in right_for("inland", &scratch, &journeys(2)) {
        let [first, second] = [&row["regions"][0], &row["regions"][1]];
        assert_eq!(pattern_of(&rules, first)["form"], "arc");
        assert_eq!((lines_of(first).0, lines_of(second).1), (1, 24));
        let has_one_of =
            |region: &Value, words: &str| words.split(' ').any(|word| region["reasons"][0].to_string().contains(word));
        assert!(has_one_of(first, SEA) && has_one_of(second, FARM), "{}", row["regions"]);
    }
    let page = scratch.output("explain new.jsonl -m model.tots");
    assert!(page.contains("the text, start to end") && page.contains("the arc"), "{page}");
}

/// Every text has three sentences about the sea. In a `digressing` one they stand together, from the line returned.
fn digressions(seed: u64) -> (Texts, Vec<usize>) {
    let mut random = Rng::with_seed(seed);
    let text = |at: usize| {
        let (label, gap) = [("digressing", 1), ("steady", 7)][at % 2];
        let first = random.usize(..24 - 2 * gap);
        let mut line = |step: usize| match [first, first + gap, first + 2 * gap].contains(&step) {
            true => format!(
                "The {} and the {}",
                ["wave", "gull", "tide"][step % 3],
                sentence(&mut random, 7, SEA).to_lowercase()
            ),
            false => sentence(&mut random, 10, FARM),
        };
        ((label, (0..24).map(&mut line).collect::<Vec<_>>().join("\n")), first + 1)
    };
    (0..160).map(text).unzip()
}

#[test]
fn a_passage_is_found_where_no_label_said_it_was() {
    let (scratch, rules) = trained(&digressions(1).0, "--features words");
    let (texts, firsts) = digressions(2);
    let right = right_for("digressing", &scratch, &texts);
    let is_located = |(at, row): &&(usize, Value)| {
        let (region, (first, last)) = (&row["regions"][0], lines_of(&row["regions"][0]));
        pattern_of(&rules, region)["form"] == "passage" && first <= firsts[*at] + 1 && last > firsts[*at]
    };
    assert!(right.iter().filter(is_located).count() * 10 >= right.len() * 9);
}

/// Three quatrains, whose lines end in the same words under either scheme.
fn poems(seed: u64) -> Texts {
    const RHYMES: [[&str; 2]; 6] =
        [["night", "light"], ["day", "way"], ["stone", "bone"], ["tree", "sea"], ["hand", "land"], ["cold", "gold"]];
    let mut random = Rng::with_seed(seed);
    let poem = |at: usize| {
        let (label, scheme) = [("alternate", [0, 2, 1, 3]), ("paired", [0, 1, 2, 3])][at % 2];
        let mut rhymes = RHYMES;
        random.shuffle(&mut rhymes);
        let stanza = |sounds: &[[&str; 2]]| {
            let mut line = |end: usize| {
                format!("{} {}", sentence(&mut random, 5, FARM).trim_end_matches('.'), sounds[end / 2][end % 2])
            };
            scheme.map(&mut line).join(",\n") + "."
        };
        (label, rhymes.chunks(2).map(stanza).collect::<Vec<_>>().join("\n\n"))
    };
    (0..60).map(poem).collect()
}

#[test]
fn a_rhyme_scheme_is_named_as_a_reader_would_and_marks_all_its_lines() {
    let (scratch, rules) = trained(&poems(1), "");
    for (_, row) in right_for("alternate", &scratch, &poems(2)) {
        let (region, pattern) = (&row["regions"][0], pattern_of(&rules, &row["regions"][0]));
        let (first, last) = lines_of(region);
        assert_eq!((&pattern["form"], last + 1 - first), (&"figure".into(), number(&pattern["steps"]) as usize));
        assert!(region["reasons"][0].as_str().unwrap().contains("lines that rhyme aba"), "{region}");
    }
}

#[test]
fn prose_has_no_pattern_of_verse_or_of_position() {
    let as_prose: Texts =
        poems(1).into_iter().map(|(label, text)| (label, text.replace(",\n", ". ").replace("\n\n", " "))).collect();
    let (_, rules) = trained(&as_prose, "--tests evidence");
    let channels = items(&rules["shapelets"]).iter().flat_map(|pattern| items(&pattern["tracks"]));
    for channel in channels.map(|track| track["channel"].as_str().unwrap()) {
        assert!(
            !["rhyme", "meter", "stanza", "period", "position"].iter().any(|name| channel.starts_with(name)),
            "{channel}"
        );
    }
}

#[test]
fn themes_gather_words_that_belong_together() {
    let kinds = [
        ("outdoors", ["horse dog cow sheep goat rabbit", "rain snow storm wind cloud thunder"]),
        ("indoors", ["bread cheese soup butter cake pasta", "violin piano guitar flute drum trumpet"]),
    ];
    let mut random = Rng::with_seed(1);
    let text = |at: usize| {
        let (label, words) = kinds[at % 2];
        (label, (0..8).map(|_| sentence(&mut random, 10, words[at / 2 % 2])).collect::<Vec<_>>().join(" "))
    };
    let (scratch, _) = trained(&(0..120).map(text).collect::<Texts>(), "--features words");
    let rules = scratch.rows("rules -m model.tots --words").remove(0);
    for theme in
        items(&rules["shapelets"]).iter().filter(|pattern| pattern["form"] == "theme" && pattern["leftover"] == false)
    {
        assert_eq!(items(&theme["words"]).len() as f64, number(&theme["size"]));
        let is_named =
            |words: &&&str| words.split(' ').any(|word| theme["name"].to_string().contains(&format!("“{word}”")));
        assert!(kinds.iter().flat_map(|(_, words)| words).filter(is_named).count() <= 1, "{}", theme["name"]);
    }
    let page = scratch.output("rules -m model.tots");
    assert!(
        kinds.iter().flat_map(|(_, words)| words).all(|words| words.split(' ').any(|word| page.contains(word))),
        "{page}"
    );
}

#[test]
fn the_printed_rows_add_up_to_the_log_odds_at_any_length() {
    let (scratch, rules) = trained(&[topics(3, 30, 12, 1), journeys(1)].concat(), "--tests evidence");
    assert!(items(&rules["shapelets"]).len() <= 30);
    let whole = items(&rules["lengths"]).last().unwrap();
    for row in explain(&scratch, &[topics(3, 3, 3, 2), topics(3, 3, 20, 2), journeys(2)[..4].to_vec()].concat()) {
        let card = &row["scorecard"];
        let [class, rival] = [&row["label"], &card["against"]].map(|class| class.as_str().unwrap());
        let lead_of = |by_class: &Value| number(&by_class[class]) - number(&by_class[rival]);
        let sum = number(&card["start"]) + items(&card["rows"]).iter().map(|row| number(&row["points"])).sum::<f64>();
        let steps = items(&row["steps"]);
        let mean = steps.iter().map(|step| lead_of(&step["evidence"])).sum::<f64>() / steps.len() as f64;
        for other in [sum, mean, number(&row["path"][0]["value"])] {
            assert!((other - number(&card["lead"])).abs() < 1e-3, "{other} against {card}");
        }
        // In a text of ordinary length, each row's points follow from what `rules` prints.
        for own in items(&card["rows"]).iter().filter(|_| steps.len() >= 20) {
            let pattern = pattern_of(&rules, own);
            let deviations = (number(&own["value"]) - number(&pattern["usual"])) / number(&pattern["spread"]);
            assert!((deviations * lead_of(&pattern["points"]) - number(&own["points"])).abs() < 1e-3, "{own}");
            assert!((lead_of(&whole["start"]) - number(&card["start"])).abs() < 1e-4);
        }
    }
}

#[test]
fn a_plain_tree_has_no_scorecard_and_can_read_words() {
    let (scratch, rules) = trained(&topics(3, 25, 8, 1), "--tests shapelets");
    assert!(rules["lengths"].is_null() && items(&rules["rules"]).len() >= 3);
    for (_, row) in right_for("sea", &scratch, &topics(3, 10, 8, 2)) {
        assert!(row["scorecard"].is_null() && !items(&row["regions"]).is_empty(), "{row}");
    }
}

#[test]
fn a_model_has_no_more_patterns_than_asked_for() {
    for flags in ["--patterns 4", "--patterns 4 --tests channels"] {
        assert!(
            items(&trained(&[topics(2, 20, 8, 1), journeys(1)].concat(), flags).1["shapelets"]).len() <= 4,
            "{flags}"
        );
    }
}

#[test]
fn a_class_that_is_a_number_is_called_a_class() {
    let numbered: Texts =
        topics(2, 20, 6, 1).into_iter().map(|(label, text)| (if label == "sea" { "3" } else { "1" }, text)).collect();
    let (scratch, _) = trained(&numbered, "");
    scratch.write("new.txt", &topics(2, 1, 8, 2)[1].1);
    let page = scratch.output("explain new.txt -m model.tots");
    assert!(page.contains("Verdict: class 3,") && page.contains("for class 3 over class 1"), "{page}");
}
