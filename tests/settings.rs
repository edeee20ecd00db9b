//! `tots.toml`, through the command line and through a `Workspace`.

mod common;

use std::path::Path;

use common::{EASY, Scratch};
use tots::settings::{Choices, Workspace};

/// A file's model and wanted classes, or nothing where it is left out.
fn chosen(workspace: &Workspace, file: &str) -> Option<String> {
    let setup = workspace.setup_for(Some(Path::new(file))).unwrap()?;
    let wanted: Vec<_> = setup.wanted.iter().map(|&class| setup.model.classes()[class].as_str()).collect();
    Some(format!("{}: {}", setup.model_name(), wanted.join(" ")))
}

fn project(settings: impl AsRef<[u8]>) -> Scratch {
    let scratch = Scratch::new();
    scratch.write("tots.toml", settings);
    scratch.write("a.txt", EASY);
    scratch
}

#[test]
fn the_nearest_file_and_its_last_matching_glob_decide() {
    let scratch = project(
        "\u{feff}want = 'Elementary'\r\nexclude = ['./old/', '*.log']\r\n\
        [[files]]\r\nglob = 'papers'\r\nwant = ['advanced', 'elementary']\r\n\
        [[files]]\r\nglob = 'papers/*.md'\r\nmodel = 'verse'\r\n",
    );
    scratch.write("own/tots.toml", "model = '../models/mine.tots'");
    scratch.write("models/mine.tots", tots::Model::open("lyrics").unwrap().to_bytes().unwrap());
    let workspace = Workspace::new(Choices::default(), scratch.root());
    for (file, expected) in [
        ("a.txt", Some("reading-level: elementary")),
        ("own/../a.txt", Some("reading-level: elementary")),
        ("papers/deep/a.txt", Some("reading-level: advanced elementary")),
        ("papers/a.md", Some("verse: ")),
        ("own/a.log", Some("mine: ")),
        ("old/a.txt", None),
        ("papers/old/a.txt", Some("reading-level: advanced elementary")),
        ("papers/a.log", None),
    ] {
        assert_eq!(chosen(&workspace, file).as_deref(), expected, "{file}");
    }
}

#[test]
fn flags_come_before_the_project() {
    let scratch = project("");
    let label = scratch.rows("classify a.txt")[0]["label"].as_str().unwrap().to_owned();
    scratch.write("tots.toml", format!("want = '{}'", if label == "advanced" { "elementary" } else { "advanced" }));
    scratch.command("classify a.txt").assert().code(1);
    scratch.command(&format!("classify a.txt --expect {label}")).assert().success();
    scratch.fails("classify a.txt -m verse", &["verse has none of the wanted classes"]);
}

#[test]
fn a_fault_names_the_file_and_what_is_allowed() {
    for (settings, phrases) in [
        (&b"\nmodle = 'tone'"[..], ["tots.toml:2:", "`model`"]),
        (b"want = 3", ["tots.toml:1:", "in quotes"]),
        (b"want = 'easy'", ["tots.toml:", "elementary"]),
        (b"max_score = 'low'", ["tots.toml:1:", "low"]),
        (b"max_score = nan", ["tots.toml:", "must be a number"]),
        (b"min_score = 3\nmax_score = 2", ["tots.toml:", "no text can have"]),
        (b"model = 'tone'\nmax_score = 2", ["tots.toml:", "gives no scores"]),
        (b"model = 'gone.tots'", ["tots.toml:", "no such model"]),
        (b"exclude = '[z-a]'", ["tots.toml:", "[z-a]"]),
        (b"easy_words = 'caf\xe9'", ["tots.toml:", "save it as UTF-8"]),
    ] {
        project(settings).fails("classify a.txt", &phrases);
    }
}

#[test]
fn naming_the_projects_own_model_hides_no_misspelt_class() {
    project("want = 'easy'").fails("classify a.txt -m reading-level", &["tots.toml:", "\"easy\""]);
}

#[test]
fn an_unknown_channel_is_told_and_the_others_are_shown() {
    let known = tots::Model::open("reading-level").unwrap().channel(1).name.to_uppercase();
    let scratch = project(format!("channels = ['{known}', 'sylables']"));
    let setup = Workspace::new(Choices::default(), scratch.root()).general_setup().unwrap();
    assert_eq!(setup.shown_channels(4), [1]);
    assert!(setup.warnings.iter().any(|warning| warning.contains("tots.toml") && warning.contains("\"sylables\"")));
}

#[cfg(unix)]
#[test]
fn a_model_that_is_a_device_or_a_pipe_is_refused_unread() {
    for model in ["/dev/zero", "pipe", "."] {
        let scratch = project(format!("model = '{model}'"));
        assert!(std::process::Command::new("mkfifo").arg(scratch.path("pipe")).status().unwrap().success());
        scratch.fails("classify a.txt", &["not a tots model"]);
    }
}

#[test]
fn a_change_is_seen_after_a_refresh() {
    let scratch = project("model = 'verse'");
    let workspace = Workspace::new(Choices::default(), scratch.root());
    assert_eq!(chosen(&workspace, "sub/a.txt").unwrap(), "verse: ");
    assert!(!workspace.refresh());
    scratch.write("sub/tots.toml", "model = 'lyrics'");
    assert!(workspace.refresh());
    assert_eq!(chosen(&workspace, "sub/a.txt").unwrap(), "lyrics: ");
}

#[test]
fn the_users_model_comes_before_a_bundled_one_of_its_name() {
    let scratch = project("");
    scratch.write_corpus("topics.jsonl", &common::topics(2, 20, 8, 1));
    scratch.write("verse/a.txt", EASY);
    let workspace = Workspace::new(Choices { model: Some("tone".into()), ..Choices::default() }, scratch.root());
    let classes = || workspace.general_setup().unwrap().model.classes().to_vec();
    let bundled = classes();
    scratch.output("train topics.jsonl -o tone");
    assert!(workspace.refresh());
    assert_eq!(classes(), ["farm", "sea"]);
    assert!(scratch.output("rules -m tone").contains("farm"));
    assert_eq!(scratch.rows("models tone")[0]["classes"], serde_json::json!(bundled));
    scratch.output("rules -m verse");
    scratch.write("tots.toml", "model = 'tone'");
    assert!(scratch.output("rules").contains("farm"));
}

#[test]
fn a_range_and_strict_are_taken_from_the_last_table_that_sets_them() {
    let scratch = project(
        "min_score = -1\nmax_score = 2.5\nstrict = true\n\
        [[files]]\nglob = 'loose/'\nstrict = false\n\
        [[files]]\nglob = '*.md'\nmax-score = 3\n\
        [[files]]\nglob = 'free/'\nwant = []\n\
        [[files]]\nglob = 'poems/'\nmodel = 'verse'\n",
    );
    let wish = |own: Choices, file: &str| {
        let setup = Workspace::new(own, scratch.root()).setup_for(Some(Path::new(file))).unwrap().unwrap();
        (setup.range.min, setup.range.max, setup.is_strict)
    };
    for (file, expected) in [
        ("a.txt", (Some(-1.0), Some(2.5), true)),
        ("loose/a.txt", (Some(-1.0), Some(2.5), false)),
        ("loose/a.md", (None, Some(3.0), false)),
        ("free/a.md", (None, None, true)),
        ("poems/a.txt", (None, None, true)),
    ] {
        assert_eq!(wish(Choices::default(), file), expected, "{file}");
    }
    let flags = Choices { want: vec!["advanced".into()], strict: true, ..Choices::default() };
    assert_eq!(wish(flags, "loose/a.txt"), (None, None, true));
    scratch.fails("classify a.txt -m tone", &["does not give the scores that are wanted"]);
}
