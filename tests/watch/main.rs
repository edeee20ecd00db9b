//! `tots watch`, as editors and scripts meet it.

#[path = "../common/mod.rs"]
mod common;
mod running;

use std::collections::HashMap;
use std::fs;
use std::process::Command;

use common::project::{FARM, SEA, project};
use common::{Scratch, topics};
use running::{Running, save_atomically};
use serde_json::Value;

/// A project with one text, `a.txt`.
fn folder() -> Scratch {
    let scratch = project();
    scratch.write("a.txt", FARM);
    scratch
}

#[track_caller]
fn assert_flip(event: &Value, previous: &str, label: &str) {
    assert_eq!(
        [&event["event"], &event["id"], &event["previous"], &event["label"]],
        ["classified", "a.txt", previous, label]
    );
}

#[test]
fn every_way_of_saving_is_one_event() {
    let scratch = folder();
    let watch = Running::with_events(&scratch, &[], 1);
    let in_place = |text: &str| drop(scratch.write("a.txt", text));
    let renamed_over = |text: &str| save_atomically(&scratch, "a.txt", text);
    let made_again = |text: &str| {
        fs::remove_file(scratch.path("a.txt")).unwrap();
        in_place(text);
    };
    let backed_up = |text: &str| {
        fs::rename(scratch.path("a.txt"), scratch.path("a.txt~")).unwrap();
        in_place(text);
        fs::remove_file(scratch.path("a.txt~")).unwrap();
    };
    for save in [&in_place as &dyn Fn(&str), &renamed_over, &renamed_over, &made_again, &backed_up] {
        save(SEA);
        assert_flip(&watch.event(), "farm", "sea");
        save(FARM);
        assert_flip(&watch.event(), "sea", "farm");
    }
    watch.assert_quiet();
}

#[test]
#[ignore = "needs nvim on PATH"]
fn a_save_from_neovim_is_one_event() {
    let scratch = folder();
    scratch.write(".farm", FARM);
    scratch.write(".sea", SEA);
    let watch = Running::with_events(&scratch, &[], 1);
    for options in ["backupcopy=auto", "backupcopy=yes backup", "backupcopy=no", "nowritebackup nobackup"] {
        for (text, previous, label) in [(".sea", "farm", "sea"), (".farm", "sea", "farm")] {
            let set = format!("set directory=. backupdir=. backupskip= {options}");
            let edit = format!("%delete | read {text} | write | quit");
            let mut nvim = Command::new("nvim");
            nvim.current_dir(scratch.root()).args(["--clean", "--headless", "--cmd", &set, "-c", &edit, "a.txt"]);
            assert!(nvim.output().unwrap().status.success());
            assert_flip(&watch.event(), previous, label);
        }
    }
    watch.assert_quiet();
}

#[test]
fn files_and_folders_are_followed_as_they_come_move_and_go() {
    for arguments in [&[][..], &["--poll=0.05"]] {
        let (scratch, outside) = (folder(), Scratch::new());
        let watch = Running::with_events(&scratch, arguments, 1);
        outside.write("new/deep/b.md", SEA);
        fs::rename(outside.path("new"), scratch.path("new")).unwrap();
        assert_eq!(watch.summaries(1), ["classified new/deep/b.md"]);
        fs::rename(scratch.path("new"), scratch.path("old")).unwrap();
        assert_eq!(watch.summaries(2), ["classified old/deep/b.md", "removed new/deep/b.md"]);
        fs::rename(scratch.path("a.txt"), scratch.path("old/deep/a.txt")).unwrap();
        assert_eq!(watch.summaries(2), ["classified old/deep/a.txt", "removed a.txt"]);
        fs::remove_dir_all(scratch.path("old")).unwrap();
        assert_eq!(watch.summaries(2), ["removed old/deep/a.txt", "removed old/deep/b.md"]);
        watch.assert_quiet();
    }
}

#[test]
fn ignore_files_are_honoured_as_they_change() {
    let scratch = folder();
    scratch.write(".gitignore", "build/\n*.gen.txt\n");
    let watch = Running::with_events(&scratch, &[], 1);
    for name in ["build/b.txt", "b.gen.txt", ".hidden.txt", ".git/HEAD", ".a.txt.swp", "a.txt~", "#a.txt#", "main.rs"] {
        scratch.write(name, SEA);
    }
    watch.assert_quiet();
    save_atomically(&scratch, ".gitignore", "a.txt\n*.gen.txt\n");
    assert_eq!(watch.summaries(2), ["classified build/b.txt", "removed a.txt"]);
    scratch.write("a.txt", SEA);
    scratch.write("build/b.txt", FARM);
    assert_eq!(watch.summaries(1), ["classified build/b.txt"]);
    watch.assert_quiet();
}

#[test]
fn a_burst_of_saves_leaves_every_file_with_its_last_verdict() {
    let scratch = folder();
    let watch = Running::with_events(&scratch, &[], 1);
    let (mut random, mut wanted) = (fastrand::Rng::with_seed(5), HashMap::new());
    for save in 0..1000 {
        let name = format!("{}.txt", random.usize(..100));
        let (text, label) = if random.bool() { (FARM, "farm") } else { (SEA, "sea") };
        if save % 2 == 0 {
            drop(scratch.write(&name, text))
        } else {
            save_atomically(&scratch, &name, text)
        }
        wanted.insert(Value::from(name), Value::from(label));
    }
    // A removal is told last of all.
    fs::remove_file(scratch.path("a.txt")).unwrap();
    let events = std::iter::repeat_with(|| watch.event());
    let before_the_end = events.take_while(|event| event["id"] != "a.txt");
    let mut seen: HashMap<_, _> = before_the_end.map(|event| (event["id"].clone(), event["label"].clone())).collect();
    while seen != wanted {
        let event = watch.event();
        seen.insert(event["id"].clone(), event["label"].clone());
    }
    assert_eq!(seen.len(), 100);
}

#[test]
fn an_unreadable_file_is_an_event_and_not_an_exit() {
    let scratch = folder();
    let watch = Running::with_events(&scratch, &[], 1);
    save_atomically(&scratch, "a.txt", b"caf\xe9 au lait");
    let event = watch.event();
    assert_eq!([&event["event"], &event["id"]], ["error", "a.txt"]);
    assert!(event["reason"].as_str().unwrap().contains("--encoding"), "{event}");
    save_atomically(&scratch, "a.txt", SEA);
    assert_flip(&watch.event(), "farm", "sea");
}

#[test]
fn a_new_model_or_new_settings_reclassify_every_text() {
    let (scratch, outside) = (Scratch::new(), Scratch::new());
    let train = |classes: usize| {
        outside.write_corpus("corpus.jsonl", &topics(classes, 20, 8, 1));
        outside.output("train corpus.jsonl -o model.tots");
    };
    train(2);
    scratch.write("town.txt", &topics(3, 1, 20, 2)[2].1);
    let watch = Running::with_events(&scratch, &[], 1);
    let settings = format!("model = {}\n", Value::from(outside.path("model.tots").to_str()));
    save_atomically(&scratch, "tots.toml", &settings);
    assert!(["farm", "sea"].contains(&watch.event()["label"].as_str().unwrap()));
    train(3);
    assert_eq!(watch.event()["label"], "town");
    save_atomically(&scratch, "tots.toml", "model = ");
    assert_eq!(watch.summaries(1), ["error town.txt"]);
    save_atomically(&scratch, "tots.toml", settings + "exclude = \"town.txt\"\n");
    assert_eq!(watch.summaries(1), ["removed town.txt"]);
}

#[test]
fn a_flip_names_the_passage_that_did_it() {
    let scratch = folder();
    let watch = Running::start(&scratch, &["a.txt"]);
    assert!(watch.line().ends_with("  a.txt"));
    let grown = format!("{FARM}\n{}", SEA.replace("\n\n", " ").repeat(6).replace('\n', " "));
    save_atomically(&scratch, "a.txt", &grown);
    let line = watch.line();
    assert!(line.starts_with("sea") && line.contains("was farm; flipped by line 5 “"), "{line}");
    save_atomically(&scratch, "a.txt", grown + " Indeed.");
    assert!(watch.line().ends_with("  a.txt"));
    save_atomically(&scratch, "a.txt", FARM);
    assert!(watch.line().contains("was sea; now led by line"));
}

#[cfg(unix)]
#[test]
fn a_command_gets_changed_verdicts_as_plain_arguments() {
    let (scratch, name) = (folder(), "-n $(touch x); 'b'\u{1b}[2J.txt");
    scratch.write(name, FARM);
    let exec = r#"sh -c 'echo "ran|$1|$2|$TOTS_PREVIOUS"' sh"#;
    let watch = Running::start(&scratch, &["--exec", exec]);
    let first = [watch.line(), watch.line()].concat();
    assert!(first.contains("␛[2J") && !first.contains('\u{1b}'), "{first}");
    save_atomically(&scratch, "a.txt", FARM.repeat(2));
    watch.line();
    save_atomically(&scratch, name, SEA);
    assert_eq!(watch.message_with("ran|"), format!("ran|./{name}|sea|farm"));
    assert!(!scratch.path("x").exists());
}

#[test]
fn a_command_that_cannot_run_is_a_warning() {
    let scratch = folder();
    let watch = Running::with_events(&scratch, &["--exec", "./no-such-program"], 1);
    save_atomically(&scratch, "a.txt", SEA);
    assert_flip(&watch.event(), "farm", "sea");
    watch.message_with("could not be run");
    watch.assert_quiet();
}

#[cfg(unix)]
#[test]
fn an_interrupt_is_a_clean_exit() {
    let scratch = folder();
    let mut watch = Running::start(&scratch, &[]);
    Command::new("sh").args(["-c", &format!("kill -INT {}", watch.child.id())]).status().unwrap();
    assert_eq!(watch.child.wait().unwrap().code(), Some(0));
}

#[test]
fn bad_arguments_are_refused() {
    let scratch = folder();
    scratch.write("table.csv", "text\n");
    scratch.fails("watch nowhere", &["nowhere", "no such file"]);
    scratch.fails("watch table.csv", &["name a folder"]);
    scratch.fails("watch --poll=0", &["seconds"]);
    scratch.fails("watch --exec '", &["quotes"]);
}

#[cfg(unix)]
#[test]
fn under_a_wish_an_interrupt_exits_as_a_check_would() {
    for (text, status) in [(FARM, 0), (SEA, 1), ("", 2)] {
        let scratch = project();
        scratch.write("a.txt", SEA);
        let mut watch = Running::with_events(&scratch, &["--expect", "farm"], 1);
        save_atomically(&scratch, "a.txt", text);
        watch.event();
        Command::new("sh").args(["-c", &format!("kill -INT {}", watch.child.id())]).status().unwrap();
        assert_eq!(watch.child.wait().unwrap().code(), Some(status), "{text}");
    }
}

#[cfg(unix)]
#[test]
fn the_current_folder_may_be_removed_and_made_again() {
    let scratch = Scratch::new();
    scratch.write("a.txt", FARM);
    let watch = Running::with_events(&scratch, &[], 1);
    fs::remove_dir_all(scratch.root()).unwrap();
    assert_eq!(watch.summaries(1), ["removed a.txt"]);
    save_atomically(&scratch, "b.txt", SEA);
    assert_eq!(watch.summaries(1), ["classified b.txt"]);
}

#[test]
fn events_tell_the_score_the_findings_and_their_words() {
    let scratch = Scratch::new();
    scratch.write("a.txt", common::HARD);
    let classified = &scratch.rows("classify a.txt")[0];
    let event = Running::start(&scratch, &["--format", "jsonl", "--max-score", "2"]).event();
    assert!(event["score"].is_number() && event["score"] == classified["score"]);
    assert!(!common::items(&event["regions"][0]["words"]).is_empty());
    let line = Running::start(&scratch, &["--max-score", "2"]).line();
    assert!(line.ends_with("not a score of at most 2  3 findings"), "{line}");

    let watch = Running::start(&scratch, &["--format", "csv"]);
    assert_eq!(watch.line(), "event,id,label,confidence,reason,previous,score");
    assert!(watch.line().ends_with(&format!(",,,{}", classified["score"])));
    fs::remove_file(scratch.path("a.txt")).unwrap();
    assert_eq!(watch.line(), "removed,a.txt,,,,advanced,");
    assert_eq!(
        Running::start(&scratch, &["--format", "csv", "-m", "tone"]).line(),
        "event,id,label,confidence,reason,previous"
    );
}

#[test]
fn a_text_that_fails_only_by_its_findings_says_so() {
    let scratch = Scratch::new();
    scratch.write("a.txt", format!("{}\n{}", common::EASY.repeat(30), common::HARD));
    let line = |flags: &[&str]| Running::start(&scratch, &[&["--expect", "elementary"], flags].concat()).line();
    assert!(line(&[]).ends_with("findings"));
    assert!(line(&["--strict"]).ends_with("findings, so it fails under strict"));
}
