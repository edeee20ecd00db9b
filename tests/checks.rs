//! Under a wish, status 0 means that texts were checked and passed.

mod common;

use std::process::Command;

use common::project::{FARM, SEA, project};
use common::{EASY, HARD, Scratch};
use serde_json::json;

const FRENCH: &str = "Les enfants jouent dans le jardin pendant que leur grand-père répare la vieille barrière près de \
    l'étang. Leur mère prépare une soupe de légumes pour le dîner, puis elle appelle tout le monde à table.";

/// A project that wants `farm`, with `more` settings.
fn wishing(more: &str) -> Scratch {
    let scratch = project();
    scratch.write("tots.toml", format!("model = 'topics.tots'\nwant = 'farm'\n{more}"));
    scratch.write("docs/farm.md", FARM);
    scratch.write("sea.md", SEA);
    scratch
}

/// Gives standard error.
#[track_caller]
fn exits(scratch: &Scratch, line: &str, status: i32) -> String {
    String::from_utf8(scratch.command(line).assert().code(status).get_output().stderr.clone()).unwrap()
}

/// The status when nothing reads either stream.
fn status_unread(scratch: &Scratch, line: &str) -> i32 {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let mut tots = Command::new(env!("CARGO_BIN_EXE_tots"));
    tots.current_dir(scratch.root()).args(line.split(' ')).stdout(writer.try_clone().unwrap()).stderr(writer);
    tots.status().unwrap().code().unwrap()
}

#[test]
fn a_failure_outranks_a_closed_pipe() {
    let scratch = wishing("");
    let row = |text| format!("{}\n", json!({"text": text}));
    // The failing row comes several batches after the first write.
    scratch.write("late.jsonl", row(FARM).repeat(5000) + &row(SEA));
    for (line, status) in [
        ("classify late.jsonl", 1),
        ("classify sea.md --format csv", 1),
        ("explain . --format html", 1),
        ("explain sea.md --format svg", 1),
        ("watch --format csv", 1),
        ("classify docs", 0),
        ("watch docs", 0),
        ("classify missing.md docs", 2),
        ("series missing.md docs --format ts", 2),
        ("similar sea.md missing.md docs", 2),
    ] {
        assert_eq!(status_unread(&scratch, line), status, "{line}");
    }
    scratch.write("inner/tots.toml", "model = '../topics.tots'\nwant = 'farm'");
    scratch.write("inner/sea.md", SEA);
    scratch.write("tots.toml", "");
    assert_eq!(status_unread(&scratch, "classify late.jsonl ."), 1);
}

#[test]
fn a_check_of_no_text_fails_unless_its_files_were_named() {
    let scratch = wishing("exclude = 'old/'");
    scratch.write("old/sea.md", SEA);
    scratch.write("stubs/a.md", "# Soon");
    scratch.write("empty.csv", "text\n");
    scratch.write("empty.jsonl", "");
    scratch.write("short.csv", "text\nHi.\n");
    for command in ["classify", "explain"] {
        for (inputs, why) in [
            ("empty.csv", "hold no text"),
            ("empty.jsonl", "hold no text"),
            ("old", "excluded"),
            ("stubs", "too short"),
            ("short.csv", "too short"),
            ("-", "too short"),
            ("stubs/a.md old", "too short"),
        ] {
            scratch.fails(&format!("{command} {inputs}"), &["no text was checked", why]);
        }
        assert!(
            exits(&scratch, &format!("{command} -- old/sea.md stubs/a.md"), 0).contains("note: no text was checked")
        );
        exits(&scratch, &format!("{command} old stubs docs"), 0);
    }
}

#[test]
fn a_wish_that_fits_no_file_of_its_project_fails() {
    let scratch = wishing("");
    scratch.write("tots.toml", "model = 'topics.tots'\n[[files]]\nglob = 'dcos/'\nwant = 'farm'");
    scratch.fails("classify .", &["no text was checked"]);
    assert_eq!(exits(&scratch, "classify docs sea.md --min-confidence 0.5", 0), "");
}

#[test]
fn a_table_that_names_the_same_model_keeps_the_wish() {
    for tables in ["model = 'docs/../topics.tots'", "model = 'tone'\n[[files]]\nglob = 'sea*'\nmodel = './topics.tots'"]
    {
        exits(&wishing(&format!("[[files]]\nglob = '*.md'\n{tables}")), "classify sea.md", 1);
    }
    let scratch = Scratch::new();
    scratch.write("tots.toml", "want = 'elementary'\n[[files]]\nglob = '*.md'\nmodel = 'reading-level'");
    scratch.write("a.md", HARD);
    exits(&scratch, "classify a.md", 1);
}

#[test]
fn a_mistyped_class_is_an_error_under_any_model() {
    let scratch = wishing("");
    scratch.write("copy.tots", std::fs::read(scratch.path("topics.tots")).unwrap());
    for command in ["classify", "explain", "watch"] {
        scratch.fails(&format!("{command} docs --expect farm,see"), &["\"see\""]);
    }
    scratch.write("tots.toml", "model = 'topics.tots'\nwant = ['farm', 'see']");
    for model in ["topics.tots", "copy.tots", "tone"] {
        scratch.fails(&format!("classify docs -m {model}"), &["tots.toml", "\"see\""]);
    }
}

#[test]
fn a_model_with_no_wanted_class_fails_a_check_and_still_explains() {
    let scratch = wishing("");
    for command in ["classify", "watch"] {
        scratch.fails(&format!("{command} sea.md -m tone"), &["tone has none of the wanted classes (farm)"]);
    }
    assert!(exits(&scratch, "explain . -m tone", 0).contains("the wish is off"));
    assert!(scratch.rows("explain sea.md -m tone")[0]["label"].is_string());
}

#[test]
fn a_least_confidence_needs_a_wish() {
    let scratch = project();
    scratch.write("docs/sea.md", SEA);
    for line in ["classify docs", "classify docs/sea.md", "explain docs"] {
        scratch.fails(&format!("{line} --min-confidence 0.7"), &["--min-confidence needs wanted classes"]);
    }
}

#[test]
fn prose_with_no_label_is_named_and_fails_until_it_is_excluded() {
    let scratch = wishing("");
    scratch.write("docs/fr.md", FRENCH);
    scratch.write("docs/stub.md", "Bientôt disponible, veuillez patienter quelques jours.");
    for command in ["classify", "explain"] {
        let phrases =
            ["fr.md:1: cannot be checked (", "1 as wanted, 0 not; passed 1 with no label; could not check 1."];
        scratch.fails(&format!("{command} docs"), &phrases);
    }
    assert_eq!(status_unread(&scratch, "watch docs"), 2);
    scratch.write("tots.toml", "model = 'topics.tots'\nwant = 'farm'\nexclude = 'fr.md'");
    exits(&scratch, "classify docs", 0);
}

#[test]
fn a_wanted_text_counts_as_wanted_however_unsure() {
    let counts = exits(&wishing(""), "classify . --min-confidence 1", 0);
    assert_eq!(counts.trim(), "Checked 2 texts: 1 as wanted, 0 not; passed 1 under 100% sure.");
}

#[test]
fn the_documented_lines_for_ci_and_pre_commit_fail_a_hard_page() {
    let documented = |start: &str| {
        let mut lines = include_str!("../docs/watching.md").lines().map(str::trim);
        lines.find(|line| line.starts_with(start)).unwrap().split_once("tots ").unwrap().1
    };
    let (ci, hook) = (documented("tots classify docs"), documented("entry: tots"));
    for (page, status) in [(EASY, 0), (HARD, 1), (include_str!("../samples/bees-in-a-journal.md"), 1)] {
        let scratch = Scratch::new();
        scratch.write("docs/page.md", page);
        scratch.write("-h", page);
        exits(&scratch, ci, status);
        exits(&scratch, &format!("{hook} -h"), status);
    }
}
