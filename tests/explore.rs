//! `tots motifs`, `similar` and `cluster`.

mod common;

use common::{EASY, HARD, Scratch, sentence};
use serde_json::{Value, json};
use tots::explore::{MotifOptions, Motifs};
use tots::{Markup, Unit};

const CHORUS: &str = "Carry me over, carry me home\nUnder the lantern, out on the foam\n\
    Nobody waiting, nobody calls\nOnly the rain on the harbour walls\nOh, carry me home";
const ODD: &str = "Notwithstanding 47 methodological, epidemiological (and jurisdictional) discrepancies: TERRIBLE?";

fn lines(random: &mut fastrand::Rng, count: usize, lengths: std::ops::Range<usize>, special: &str) -> String {
    let line = |_| {
        let length = random.usize(lengths.clone());
        sentence(random, length, special).replace('.', "")
    };
    (0..count).map(line).collect::<Vec<_>>().join("\n")
}

/// Its chorus is at lines 8, 21 and 36, and its odd line is line 30.
fn song() -> String {
    let mut random = fastrand::Rng::with_seed(1);
    let mut verse = |count| lines(&mut random, count, 4..10, "café river évening morning window yellow travel");
    format!("{}\n\n{CHORUS}\n\n{}\n\n{CHORUS}\n\n{}\n{ODD}\n{}\n\n{CHORUS}\n", verse(6), verse(6), verse(3), verse(4))
}

fn quoted<'a>(text: &'a str, region: &Value) -> &'a str {
    &text[region["start"].as_u64().unwrap() as usize..region["end"].as_u64().unwrap() as usize]
}

fn ids(rows: &[Value]) -> Vec<&str> {
    rows.iter().map(|row| row["id"].as_str().unwrap()).collect()
}

#[test]
fn motifs_finds_a_planted_chorus_and_an_odd_line() {
    let (scratch, song) = (Scratch::new(), song());
    scratch.write("song.txt", &song);
    let found = &scratch.rows("motifs song.txt")[0];
    let [chorus] = &found["motifs"].as_array().unwrap()[..] else { panic!("{found}") };
    let regions = chorus["regions"].as_array().unwrap();
    assert_eq!(regions.iter().map(|region| quoted(&song, region)).collect::<Vec<_>>(), [CHORUS; 3]);
    assert!(quoted(&song, &found["unusual"]["region"]).contains(ODD), "{found}");

    let page = scratch.output("motifs song.txt");
    assert!(page.contains("Recurs at lines 8–12, 21–25 and 36–40: 5 lines, 3 times"), "{page}");
    let table = scratch.output("motifs song.txt --format csv");
    let kinds = csv::Reader::from_reader(table.as_bytes()).into_records().map(|row| row.unwrap()[1].to_owned());
    assert_eq!(kinds.collect::<Vec<_>>(), ["recurring", "recurring", "recurring", "unusual"]);
}

#[test]
fn a_chorus_with_a_word_changed_still_recurs() {
    let scratch = Scratch::new();
    scratch.write("song.txt", song().replacen("the rain", "the wind", 1));
    let chorus = &scratch.rows("motifs song.txt")[0]["motifs"][0];
    assert_eq!((&chorus["steps"], chorus["regions"].as_array().unwrap().len()), (&json!(5), 3));
}

#[test]
fn only_the_repeated_paragraphs_of_prose_are_a_motif() {
    let text = format!("{HARD}\n{EASY}\n{HARD}");
    let motifs = Motifs::of_text(&text, Markup::Plain, Unit::Sentence, &MotifOptions::default()).unwrap();
    let passages = motifs.recurring.iter().flat_map(|motif| &motif.occurrences);
    assert_eq!(passages.map(|passage| &text[passage.span.clone()]).collect::<Vec<_>>(), [HARD.trim(); 2]);
}

#[test]
fn motifs_goes_on_past_texts_that_are_empty_short_or_too_long() {
    let scratch = Scratch::new();
    scratch.write("a.txt", "");
    scratch.write("b.txt", "la\n".repeat(30_000));
    scratch.write("c.txt", "One line.");
    let output = scratch.fails("motifs a.txt b.txt c.txt --unit line", &["b.txt: 30,000 lines", "limit"]);
    assert_eq!(String::from_utf8_lossy(&output.stdout).matches("Too short").count(), 2);
    scratch.fails("motifs c.txt --closeness 2", &["from 0 to 1"]);
}

#[test]
fn nothing_in_a_text_or_its_name_is_obeyed() {
    let scratch = Scratch::new();
    let row = |at| {
        format!(
            "{}\n",
            json!({"id": format!("=\u{1b}[2J{at}"), "label": "\u{1b}[2J", "text": song().replace("Carry", &"\u{1b}[2J so ".repeat(at))})
        )
    };
    scratch.write("all.jsonl", (1..6).map(row).collect::<String>());
    scratch.write("song.txt", song());
    for command in ["motifs", "cluster", "similar song.txt"] {
        assert!(!scratch.output(&format!("{command} all.jsonl --color always")).contains("\u{1b}[2J"), "{command}");
        assert!(!scratch.output(&format!("{command} all.jsonl --format csv")).contains("\n="), "{command}");
    }
}

/// Short plain lines and long ornate ones, in turn.
fn two_styles(each: usize) -> Vec<(&'static str, String)> {
    let mut random = fastrand::Rng::with_seed(2);
    let text = |at: usize| match at % 2 {
        0 => ("plain", lines(&mut random, 16 + at % 7, 3..7, "dog cat")),
        _ => ("ornate", lines(&mut random, 16 + at % 7, 9..14, "labyrinthine phosphorescent")),
    };
    (0..2 * each).map(text).collect()
}

#[test]
fn similar_puts_a_copy_first_then_a_stretched_one_and_leaves_out_the_text_itself() {
    let scratch = Scratch::new();
    scratch.write("texts/song.txt", song());
    scratch.write("texts/copy.txt", song());
    scratch.write("texts/longer.txt", format!("Hey\nHo\n{}", song()));
    scratch.write("texts/empty.txt", "");
    for (at, (_, text)) in two_styles(3).iter().enumerate() {
        scratch.write(&format!("texts/other{at}.txt"), text);
    }
    for flags in ["", "--aggregate pca", "--features length,commas --band 1"] {
        let rows = scratch.rows(&format!("similar ./texts/song.txt texts {flags}"));
        assert!(ids(&rows)[0].ends_with("copy.txt") && ids(&rows)[1].ends_with("longer.txt"), "{flags}: {rows:?}");
        let distances: Vec<f64> = rows.iter().map(|row| row["distance"].as_f64().unwrap()).collect();
        assert!(distances.len() == 8 && distances[0] == 0.0 && distances.is_sorted(), "{flags}: {distances:?}");
    }
    let piped = scratch.command("similar - texts -n 2 --format csv").write_stdin(song()).assert().success();
    assert_eq!(String::from_utf8_lossy(&piped.get_output().stdout).matches(".txt,0,").count(), 2);
}

#[test]
fn similar_takes_an_id_and_says_what_is_wrong_with_a_query() {
    let scratch = Scratch::new();
    scratch.write_corpus("all.jsonl", &two_styles(6));
    let rows = scratch.rows("similar t1 all.jsonl -n 5");
    assert!(rows.len() == 5 && rows.iter().all(|row| row["label"] == "ornate" && row["id"] != "t1"), "{rows:?}");
    scratch.write("empty.txt", "");
    scratch.fails("similar t99 all.jsonl", &["t99", "no text among the inputs"]);
    scratch.fails("similar all.jsonl all.jsonl", &["holds 12 texts"]);
    scratch.fails("similar empty.txt all.jsonl", &["empty.txt", "no prose"]);
    let output = scratch.fails("similar t1 missing.txt all.jsonl --format jsonl", &["missing.txt"]);
    assert_eq!(String::from_utf8_lossy(&output.stdout).lines().count(), 10);
}

fn recovers_labels(rows: &[Value]) -> bool {
    rows.iter().all(|row| (row["cluster"] == rows[0]["cluster"]) == (row["label"] == rows[0]["label"]))
        && rows.iter().all(|row| row["cluster"].as_u64() <= Some(2))
}

#[test]
fn cluster_finds_two_styles_unaided_and_describes_them() {
    let scratch = Scratch::new();
    scratch.write_corpus("all.jsonl", &two_styles(15));
    let rows = scratch.rows("cluster all.jsonl --threads 1");
    assert!(rows.len() == 30 && recovers_labels(&rows), "{rows:?}");
    assert_eq!(rows, scratch.rows("cluster all.jsonl --threads 4"));

    let groups = scratch.rows("cluster all.jsonl --describe");
    assert!(["dog", "cat"].contains(&groups[0]["words"][0].as_str().unwrap()), "{groups:?}");
    assert!(groups.iter().all(|group| group["texts"] == 15 && group["rules"][0].is_string()), "{groups:?}");
    let page = scratch.output("cluster all.jsonl");
    assert!(
        page.contains("30 texts in 2 groups") && page.contains("ornate 100%") && page.contains("→ group 2"),
        "{page}"
    );
    assert_eq!(scratch.rows("cluster all.jsonl -k 3 --describe --aggregate pca").len(), 3);
}

#[test]
fn cluster_tells_texts_apart_by_their_course_alone() {
    let mut random = fastrand::Rng::with_seed(3);
    let text = |at: usize| {
        let (short, long) = (lines(&mut random, 8, 3..6, "dog"), lines(&mut random, 8, 10..14, "dog"));
        if at.is_multiple_of(2) {
            ("growing", format!("{short}\n{long}"))
        } else {
            ("shrinking", format!("{long}\n{short}"))
        }
    };
    let scratch = Scratch::new();
    scratch.write_corpus("all.jsonl", &(0..20).map(text).collect::<Vec<_>>());
    assert!(recovers_labels(&scratch.rows("cluster all.jsonl")));
}

#[test]
fn one_odd_text_does_not_hide_the_groups() {
    let scratch = Scratch::new();
    scratch.write_corpus("all.jsonl", &[two_styles(10), vec![("odd", format!("{ODD}\n").repeat(20))]].concat());
    let rows = scratch.rows("cluster all.jsonl");
    assert_ne!(rows[0]["cluster"], rows[1]["cluster"]);
}

#[test]
fn cluster_says_why_there_are_no_groups() {
    let scratch = Scratch::new();
    scratch.write_corpus("few.jsonl", &two_styles(2));
    scratch.write_corpus("same.jsonl", &vec![("a", song()); 6]);
    scratch.fails("cluster few.jsonl -k 5", &["4 texts", "at least 5"]);
    scratch.fails("cluster same.jsonl", &["all measure the same"]);
    assert!(scratch.output("cluster few.jsonl -k 4").contains("4 texts in 4 groups"));
}

#[test]
fn a_search_past_the_limit_is_refused_before_any_text_is_measured() {
    // Measuring refuses this many steps too, with another message.
    let scratch = Scratch::new();
    scratch.write("a.txt", "la\n".repeat(tots::limits::STEPS + 1));
    scratch.write("b.txt", "la\n".repeat(100_000));
    scratch.fails("motifs a.txt --unit line", &["for motifs"]);
    scratch.fails("similar a.txt b.txt --unit line", &["limit on a search"]);
}
