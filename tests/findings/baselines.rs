//! A baseline lets old failures pass, and nothing else.

use std::fs;

use serde_json::{Value, json};

use crate::common::{EASY, Scratch, items, number};
use crate::sentences::HARD_SENTENCES;
use crate::{exits, project};

const A: &str = HARD_SENTENCES[0];
const B: &str = HARD_SENTENCES[1];
const C: &str = HARD_SENTENCES[2];
const D: &str = HARD_SENTENCES[3];
const PLAIN: &str = "The cat sat by the door.";
const WRITE: &str = "classify docs --write-baseline base.json";
const CHECK: &str = "classify docs --baseline base.json";

fn recorded() -> Scratch {
    let scratch = project(&[("docs/a.md", &[A, PLAIN, B]), ("docs/b.md", &[C, C]), ("docs/easy.md", &[EASY])]);
    exits(&scratch, "classify docs", 1);
    assert!(exits(&scratch, WRITE, 0).1.contains("4 findings in 2 texts"));
    scratch
}

fn read(scratch: &Scratch) -> String {
    fs::read_to_string(scratch.path("base.json")).unwrap()
}

/// The `file:line:column` of each finding that fails the run.
#[track_caller]
fn failures(scratch: &Scratch, line: &str) -> Vec<String> {
    let (_, told) = exits(scratch, line, 1);
    let places = told.lines().filter_map(|line| line.split(": ").next());
    places.filter(|place| place.matches(':').count() == 2).map(|place| place.replace('\\', "/")).collect()
}

#[test]
fn moving_wrapping_and_mending_make_nothing_new() {
    let scratch = recorded();
    let quoted = format!("> {}", A.replace(", ", ",\r\n> ").replace("chronic", "*chronic*"));
    let eased = A.replace("substantiates", "shows");
    for sentences in [
        &[A, PLAIN, B][..],
        &["# Title", B, PLAIN, A],
        &[&quoted, PLAIN, B],
        &[A, "The dog lay by the fire all day.", B],
        &[A, B],
        &[A, PLAIN],
        &[&eased, PLAIN, B],
    ] {
        scratch.write("docs/a.md", sentences.join("\n\n"));
        exits(&scratch, &format!("{CHECK} --strict"), 0);
    }
    scratch.write("docs/a.md", EASY);
    assert_eq!(
        exits(&scratch, CHECK, 0).1.lines().collect::<Vec<_>>(),
        [
            "2 findings covered by the baseline.",
            "2 findings fewer than in the baseline; --write-baseline keeps the gain.",
            "Checked 3 texts: 2 as wanted, 0 not; passed 1 by the baseline."
        ]
    );
}

#[test]
fn only_the_new_or_harder_passage_is_told() {
    let scratch = recorded();
    let harder = B.replace("disputed.", &format!("disputed, whereas {}", D.to_lowercase()));
    for (sentences, place) in [
        (&[A, PLAIN, B, D][..], "docs/a.md:7:1"),
        (&[D, PLAIN, B], "docs/a.md:1:1"),
        (&[A, A, PLAIN, B], "docs/a.md:3:1"),
        (&[A, C, PLAIN, B], "docs/a.md:3:1"),
        (&[A, PLAIN, &harder], "docs/a.md:5:1"),
    ] {
        scratch.write("docs/a.md", sentences.join("\n\n"));
        assert_eq!(failures(&scratch, CHECK), [place]);
        assert_eq!(exits(&scratch, &format!("{CHECK} --format github"), 1).0.lines().count(), 1);
    }
}

#[test]
fn padding_hides_nothing_under_strict() {
    let scratch = recorded();
    scratch.write("docs/a.md", [A, B, D, &EASY.repeat(30)].join("\n\n"));
    exits(&scratch, CHECK, 0);
    assert_eq!(failures(&scratch, &format!("{CHECK} --strict")), ["docs/a.md:5:1"]);
}

#[test]
fn a_page_or_a_passage_may_move_and_a_copy_is_new() {
    let scratch = recorded();
    fs::copy(scratch.path("docs/b.md"), scratch.path("docs/c.md")).unwrap();
    assert_eq!(failures(&scratch, CHECK), ["docs/c.md:1:1", "docs/c.md:3:1"]);
    fs::remove_file(scratch.path("docs/b.md")).unwrap();
    exits(&scratch, CHECK, 0);
    scratch.write("docs/a.md", [PLAIN, B].join("\n\n"));
    scratch.write("docs/c.md", [C, A, C].join("\n\n"));
    exits(&scratch, CHECK, 0);
    exits(&scratch, "classify docs/c.md --baseline base.json", 0);
}

#[test]
fn a_promoted_passage_fails_only_where_the_text_got_worse() {
    let middling: Vec<String> = ["council", "company", "museum", "hospital", "college", "airport", "agency", "library"]
        .map(|place| format!("The {place} said on Friday that it would review the plan before the end of the year."))
        .into();
    let page = |middle: usize, easy: usize| format!("{}\n\n{}", middling[..middle].join(" "), EASY.repeat(easy));
    let scratch = Scratch::new();
    let verdict = |text: String| {
        scratch.write("docs/a.md", text);
        let output = scratch.command("classify docs --format jsonl").output().unwrap();
        serde_json::from_slice::<Value>(&output.stdout).unwrap()
    };
    let most = number(&verdict(page(4, 2))["score"]) - 0.05;
    scratch.write("tots.toml", format!("max_score = {most}\nstrict = true"));
    let findings = items(&verdict(page(4, 2))["regions"]).len();
    exits(&scratch, WRITE, 0);

    assert!(items(&verdict(page(4, 1))["regions"]).len() > findings);
    exits(&scratch, CHECK, 0);
    verdict(page(8, 1));
    assert!(exits(&scratch, CHECK, 1).1.contains("it is worse than in the baseline"));
}

#[test]
fn a_model_of_words_has_baselines_too() {
    use crate::common::project::{FARM, SEA};
    let scratch = crate::common::project::project();
    scratch.write("tots.toml", "model = 'topics.tots'\nwant = 'farm'");
    scratch.write("docs/sea.md", SEA);
    scratch.write("docs/farm.md", FARM);
    exits(&scratch, WRITE, 0);
    scratch.write("docs/sea.md", format!("We saw the goat.\n\n{SEA}"));
    exits(&scratch, CHECK, 0);
    scratch.write("docs/farm.md", SEA);
    assert!(exits(&scratch, CHECK, 1).1.contains("it did not fail in the baseline"));
}

#[test]
fn the_file_is_the_same_from_anywhere_and_holds_no_words() {
    let scratch = recorded();
    let first = read(&scratch);
    assert!(first.contains("\"docs/a.md\""));
    let mut words = HARD_SENTENCES.iter().flat_map(|sentence| sentence.split(' ')).filter(|word| word.len() > 5);
    assert!(words.all(|word| !first.contains(word)), "{first}");
    scratch.write("docs/a.md", [B, A, PLAIN].join("\n\n"));
    for line in ["--baseline ../base.json .", "--write-baseline ../base.json b.md ../docs/./a.md --threads 1"] {
        scratch.command(&format!("classify {line}")).current_dir(scratch.path("docs")).assert().success();
    }
    assert_eq!(read(&scratch), first);
    scratch.write("base.json", format!("\u{feff}{}", first.replace('\n', "\r\n")));
    exits(&scratch, CHECK, 0);
}

#[test]
fn writing_keeps_other_pages_and_drops_those_that_are_gone() {
    let scratch = recorded();
    scratch.write("docs/a.md", EASY);
    exits(&scratch, "classify docs/a.md --write-baseline base.json", 0);
    assert!(!read(&scratch).contains("a.md") && read(&scratch).contains("b.md"));
    fs::remove_file(scratch.path("docs/b.md")).unwrap();
    exits(&scratch, "classify docs/a.md --write-baseline base.json", 0);
    assert!(!read(&scratch).contains("b.md"));
}

#[test]
fn a_run_that_fails_leaves_the_baseline_as_it_was() {
    let scratch = recorded();
    let first = read(&scratch);
    scratch.write("docs/new.md", [D, D].join(" "));
    assert!(exits(&scratch, &format!("{CHECK} --write-baseline base.json"), 1).1.contains("was not written"));
    scratch.fails(&format!("{WRITE} missing.md"), &["was not written"]);
    assert_eq!(read(&scratch), first);
}

#[test]
fn rows_are_known_wherever_they_stand() {
    let scratch = project(&[]);
    let table = |texts: &[&str]| {
        texts.iter().map(|text| format!("{}\n", json!({"text": format!("{text} {text}")}))).collect::<String>()
    };
    scratch.write("t.jsonl", table(&[A, B]));
    exits(&scratch, "classify t.jsonl --write-baseline base.json", 0);
    scratch.write("t.jsonl", table(&[EASY, A, B]));
    exits(&scratch, "classify t.jsonl --baseline base.json", 0);
    scratch.write("t.jsonl", table(&[C, A, B]));
    assert!(exits(&scratch, "classify t.jsonl --baseline base.json", 1).1.contains("1 not; passed 2 by the baseline"));
}

#[test]
fn a_wrong_file_is_named_and_never_replaced() {
    let scratch = recorded();
    for (flag, phrase) in [
        ("--baseline gone.json", "no such baseline"),
        ("--baseline docs/a.md", "not a tots baseline"),
        ("--write-baseline docs/a.md", "not a tots baseline"),
        ("--write-baseline docs", "not a plain file"),
        ("--write-baseline no/base.json", "folder does not exist"),
    ] {
        scratch.fails(&format!("classify docs {flag}"), &[phrase]);
    }
    assert!(exits(&scratch, &format!("{CHECK} --expect elementary"), 1).1.contains("the wish is now"));
    let first = read(&scratch);
    scratch.write("base.json", first.replace("\"tots_baseline\": 1", "\"tots_baseline\": 2"));
    scratch.fails(CHECK, &["another version"]);
    scratch.write("base.json", first.replacen("      \"fails\"", "<<<<<<< HEAD\n\"fails\"", 1));
    scratch.fails(CHECK, &["damaged baseline", "line 7"]);
    exits(&scratch, WRITE, 0);
    assert_eq!(read(&scratch), first);
    for flag in ["--write-baseline", "--baseline"] {
        assert!(exits(&scratch, &format!("classify docs {flag} docs/known.txt"), 0).1.contains("Checked 3 texts"));
    }
}
