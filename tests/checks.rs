//! Under a wish, status 0 means that texts were checked and passed.

mod common;
#[path = "findings/sentences.rs"]
mod sentences;

use std::process::Command;

use common::project::{FARM, SEA, project};
use common::{EASY, HARD, Scratch, number};
use sentences::HARD_SENTENCES;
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
fn a_flag_of_checks_needs_a_wish() {
    let scratch = project();
    scratch.write("docs/sea.md", SEA);
    for line in ["classify docs", "classify docs/sea.md", "explain docs"] {
        scratch.fails(&format!("{line} --min-confidence 0.7"), &["--min-confidence needs wanted classes"]);
        scratch.fails(&format!("{line} --strict"), &["--strict needs wanted classes or scores"]);
    }
    for line in [
        "watch docs --strict",
        "classify docs --format sarif",
        "classify docs/sea.md --format github",
        "classify docs --write-baseline b.json",
        "words",
    ] {
        scratch.fails(line, &["needs wanted classes or scores"]);
    }
    assert!(!scratch.path("b.json").exists());
    scratch.write("tots.toml", "strict = true");
    assert!(exits(&scratch, "classify docs", 0).contains("`strict` does nothing"));
    scratch.write("docs/tots.toml", "model = '../topics.tots'\nwant = 'sea'");
    exits(&scratch, "classify . --strict", 0);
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
    assert_eq!(counts.lines().last(), Some("Checked 2 texts: 1 as wanted, 0 not; passed 1 under 100% sure."));
}

#[test]
fn the_documented_lines_for_ci_and_pre_commit_fail_a_hard_page() {
    let documented = |start: &str| {
        let mut lines = include_str!("../docs/checking.md").lines().map(str::trim);
        lines.find(|line| line.starts_with(start)).unwrap().split_once("tots ").unwrap().1
    };
    let (write, ci) = (documented("tots classify docs --write"), documented("- run: tots classify"));
    let hook = documented("entry: tots");
    for (page, status) in [(EASY, 0), (HARD, 1), (include_str!("../samples/bees-in-a-journal.md"), 1)] {
        let scratch = Scratch::new();
        scratch.write("tots.toml", "want = ['elementary', 'intermediate']");
        scratch.write("docs/old.md", HARD);
        exits(&scratch, write, 0);
        scratch.write("docs/page.md", page);
        scratch.write("-h", page);
        exits(&scratch, ci, status);
        exits(&scratch, &format!("{hook} -h docs/old.md"), status);
    }
}

#[test]
fn a_range_of_scores_holds_in_every_command() {
    let scratch = Scratch::new();
    scratch.write("easy.md", EASY);
    scratch.write("hard.md", HARD);
    let [easy, hard] =
        ["easy.md", "hard.md"].map(|file| number(&scratch.rows(&format!("classify {file}"))[0]["score"]));
    let between = easy.midpoint(hard);
    for command in ["classify", "explain", "watch"] {
        for (flags, status) in [
            (format!("easy.md --max-score {between}"), 0),
            (format!("hard.md --max-score {between}"), 1),
            (format!("easy.md --min-score {between}"), 1),
            (format!("hard.md --min-score {between}"), 0),
            ("easy.md --min-score -50.5".into(), 0),
        ] {
            assert_eq!(status_unread(&scratch, &format!("{command} {flags}")), status, "{command} {flags}");
        }
        scratch.fails(
            &format!("{command} easy.md --min-score -60 --max-score -5e1"),
            &["can have a score from -60 to -50"],
        );
        scratch.fails(&format!("{command} easy.md --max-score nan"), &["give a number"]);
        scratch.fails(&format!("{command} easy.md --min-score 3 --max-score 2"), &["no text can have"]);
        scratch.fails(&format!("{command} easy.md -m tone --max-score 2"), &["gives no scores"]);
    }
    let told = exits(&scratch, "classify hard.md --max-score 2", 1);
    assert!(told.starts_with("hard.md:1: has a score of ") && told.contains(", not a score of at most 2\n"), "{told}");
}

#[test]
fn strict_fails_a_wanted_text_and_lists_every_finding_in_order() {
    let scratch = Scratch::new();
    let hard: Vec<_> = HARD_SENTENCES.iter().map(|sentence| format!("Zoë sat down. {sentence}")).collect();
    scratch.write("a.md", format!("{}\n\n{}", hard.join("\n\n"), EASY.repeat(30)));
    let line = "a.md --expect elementary,intermediate";
    assert_eq!(
        exits(&scratch, &format!("classify {line}"), 0),
        "4 findings let pass without --strict.\nChecked 1 text: 1 as wanted, 0 not.\n"
    );
    let told = exits(&scratch, &format!("classify {line} --strict"), 1);
    let lines: Vec<_> = told.lines().collect();
    assert!(lines[0].ends_with("as wanted, but strict allows no finding"), "{told}");
    let places: Vec<_> = lines[1..5].iter().map(|line| line.split(": advanced: ").next().unwrap()).collect();
    assert_eq!(places, ["a.md:1:15", "a.md:3:15", "a.md:5:15", "a.md:7:15"]);
    assert_eq!(lines[5..], ["4 findings to mend.", "Checked 1 text: 0 as wanted, 1 not."]);
    for command in ["explain", "watch"] {
        let statuses = ["", " --strict"].map(|flag| status_unread(&scratch, &format!("{command} {line}{flag}")));
        assert_eq!(statuses, [0, 1], "{command}");
    }
}
