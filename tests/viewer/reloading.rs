//! Texts, tables, models and settings that change while they are on the screen.

use std::fs;

use crate::common::{self, EASY, HARD, Scratch};
use crate::terminal::ENTER;
use crate::{topics, view};

#[test]
fn files_come_and_go_around_the_selection() {
    let scratch = Scratch::new();
    for name in ["b.txt", "c.txt"] {
        scratch.write(name, EASY);
    }
    let mut terminal = view(&scratch, "");
    terminal.sees("2 texts").press("j").selects("c.txt");
    scratch.write("a/new.txt", HARD);
    assert!(terminal.sees("a/new.txt").selected().contains("c.txt"));
    fs::remove_file(scratch.path("b.txt")).unwrap();
    assert!(terminal.until(|text| !text.contains("b.txt")).selected().contains("c.txt"));
    terminal.press(ENTER).sees("top regions");
    fs::remove_file(scratch.path("c.txt")).unwrap();
    terminal.sees("c.txt is gone").sees("The cat sat");
}

#[test]
fn the_cursor_stays_on_its_sentence_through_saves_by_renaming() {
    let scratch = Scratch::new();
    scratch.write("a.txt", EASY);
    let mut terminal = view(&scratch, "a.txt");
    terminal.sees("top regions").press("jjj").selects("He gave her");
    for added in 1..=3 {
        fs::rename(scratch.write(".a.tmp", "It rained.\n".repeat(added) + EASY), scratch.path("a.txt")).unwrap();
        assert!(terminal.sees(&format!("line {0}/{0}", 3 + added)).selected().contains("He gave her"));
    }
}

#[test]
fn a_table_reloads_and_rows_of_one_name_stay_apart() {
    let scratch = Scratch::new();
    scratch.write("t.csv", "id,text\nx,One.\nx,Two.\n");
    let mut terminal = view(&scratch, "t.csv");
    terminal.sees("2 texts").press("j").selects("x (2)");
    scratch.write("t.csv", "id,text\nw,None.\nx,One.\nx,Two.\n");
    terminal.sees("3 texts").selects("x (2)").press(ENTER).sees("Two.");
}

#[test]
fn settings_and_a_retrained_model_apply_without_a_key() {
    let scratch = topics();
    let mut terminal = view(&scratch, "texts");
    terminal.sees("model reading-level");
    scratch.write("tots.toml", "model = ");
    terminal.sees("tots.toml");
    scratch.write("tots.toml", "model = 'topics.tots'\nwant = 'sea'\nexclude = 'stray.txt'");
    terminal.sees("6 labelled texts").sees("3 not as wanted").press(ENTER).sees("farm ").sees("top regions");
    let renamed: Vec<_> = common::topics(2, 30, 12, 1)
        .into_iter()
        .map(|(label, text)| (if label == "farm" { "land" } else { label }, text))
        .collect();
    scratch.write_corpus("training.jsonl", &renamed);
    scratch.output("train training.jsonl -o topics.tots --features words,length");
    terminal.sees("0.txt  land");
}
