//! Labelling, ignoring, training again and saving.

use std::fs;

use insta::assert_snapshot;

use crate::common::{self, Scratch};
use crate::screens::steady;
use crate::terminal::{ENTER, ESC, Terminal};
use crate::{topics, view};

const CLEAR: &str = "\x15";

fn read(scratch: &Scratch, name: &str) -> String {
    fs::read_to_string(scratch.path(name)).unwrap()
}

/// `texts.jsonl`, in which `t0` and `t1` have each other's labels, and every text labelled farm is signed.
fn messy() -> Scratch {
    let (scratch, mut texts) = (Scratch::new(), common::topics(2, 30, 12, 1));
    (texts[0].0, texts[1].0) = (texts[1].0, texts[0].0);
    texts.iter_mut().skip(2).step_by(2).for_each(|(_, text)| *text += "\n\nYours, Zebulon.");
    scratch.write_corpus("texts.jsonl", &texts);
    scratch
}

#[test]
fn a_label_is_one_key_survives_a_kill_and_leaves_the_corpus_alone() {
    let scratch = topics();
    let mut terminal = view(&scratch, "texts -m topics.tots");
    terminal.sees("wrong on 1").press("x").selects("stray.txt").press("L").sees("1 farm (3)");
    terminal.press("1").sees("stray.txt → farm");
    terminal.child.kill().unwrap();
    assert_eq!(read(&scratch, "texts.labels.csv"), "id,label\ntexts/sea/stray.txt,farm\n");
    assert!(scratch.path("texts/sea/stray.txt").exists());

    let mut command = crate::command(&scratch, "../texts -m ../topics.tots");
    fs::create_dir(scratch.path("other")).unwrap();
    command.cwd(scratch.path("other"));
    Terminal::start(command, 80, 24).sees("wrong on 0").sees("✓ farm*");
}

#[test]
fn undoing_goes_back_text_by_text() {
    let scratch = topics();
    let mut terminal = view(&scratch, "texts -m topics.tots");
    terminal.sees("7 labelled").press("L").press(ENTER).sees("line 1/12").press("20").sees("farm/4.txt  farm");
    terminal.press("7").sees("there is no class 7").press("K1").sees("2.txt → farm");
    assert_eq!(read(&scratch, "texts.labels.csv"), "id,label\ntexts/farm/0.txt,sea\ntexts/farm/2.txt,farm\n");
    terminal.press("u").sees("unlabelled").press("uu").sees("undid the label of texts/farm/0.txt");
    terminal.sees("farm/0.txt  farm").press("u").sees("nothing to undo").press("L1").selects("farm/0.txt");
    assert_eq!(read(&scratch, "texts.labels.csv"), "id,label\n");
}

#[test]
fn edits_from_elsewhere_are_shown_and_kept_and_other_columns_are_never_lost() {
    let scratch = topics();
    let mut terminal = view(&scratch, "texts -m topics.tots --labels mine.csv");
    terminal.sees("wrong on 1");
    scratch.write("mine.csv", "Label;Id\r\nfarm;sea/stray.txt\r\nsea;lost.txt\r\n");
    terminal
        .sees("wrong on 0")
        .sees("found no text for 1 id of mine.csv")
        .press("+=SUM(1,2)")
        .press(ENTER)
        .sees("→ =SUM");
    let rows = "id,label\nlost.txt,sea\nsea/stray.txt,farm\ntexts/farm/0.txt,\"'=SUM(1,2)\"\n";
    assert_eq!(read(&scratch, "mine.csv"), rows);
    for (theirs, reason) in [
        ("id,label,why\na,b,c\n", "holds more than ids"),
        ("my,notes\n", "needs the columns"),
        ("Title\nid,label\na,b\n", "holds more than ids"),
    ] {
        scratch.write("mine.csv", theirs);
        terminal.press("1").until(|text| text.replace("\n ", " ").contains(reason));
        assert_eq!(read(&scratch, "mine.csv"), theirs);
    }
}

#[test]
fn wrong_labels_come_first_and_the_saved_model_is_the_one_that_train_makes() {
    let scratch = messy();
    let (corpus, mut terminal) = (read(&scratch, "texts.jsonl"), view(&scratch, "texts.jsonl"));
    terminal.sees("60 texts").press("v").press(ENTER).sees("trained: ");
    assert_snapshot!("suspects", steady(&terminal));
    for _ in 0..2 {
        let (id, key) = if terminal.selected().contains("❯t0 ") { ("t0", "1") } else { ("t1", "2") };
        terminal.press(key).sees(&format!("{id} → "));
    }
    assert_eq!(read(&scratch, "texts.labels.csv"), "id,label\nt0,farm\nt1,sea\n");
    terminal.press("IYours, Zebulon.").press(ENTER).sees("is in texts.ignore").press("t").sees("What training changed");
    assert_snapshot!("changes", steady(&terminal));
    assert!(terminal.text().split_once("Gone from").unwrap().1.contains("zebulon"), "{}", terminal.text());

    terminal.press("W").sees("as: texts.tots").press(ENTER).sees("saved texts.tots").sees("model texts");
    assert!(terminal.press("q").exit().success());
    assert!(terminal.text().contains("--ignore"), "{}", terminal.text());
    scratch.output("train texts.jsonl --labels texts.labels.csv --ignore texts.ignore -o again.tots");
    assert!(fs::read(scratch.path("texts.tots")).unwrap() == fs::read(scratch.path("again.tots")).unwrap());
    assert_eq!(read(&scratch, "texts.jsonl"), corpus);
}

#[test]
fn saving_asks_before_it_replaces_a_model_and_replaces_nothing_else() {
    let scratch = topics();
    let model = || fs::read(scratch.path("topics.tots")).unwrap();
    let (old, mut terminal) = (model(), view(&scratch, "training.jsonl -m topics.tots"));
    terminal.sees("60 labelled").press("W").sees("not trained here").press("t").sees("What training changed");
    terminal.press("W").press(CLEAR).press("training.jsonl").press(ENTER).sees("is not a tots model");
    terminal.press("W").press(CLEAR).press("topics.tots").press(ENTER).selects("keep it").press(ENTER).sees("Save the");
    assert!(model() == old);
    terminal.press(CLEAR).press("topics.tots").press(ENTER).press("j").press(ENTER).sees("saved topics.tots");
    assert!(model() != old);
}

#[test]
fn a_folder_with_no_labels_leads_to_a_model_and_then_to_the_least_sure_texts() {
    let scratch = Scratch::new();
    for (at, (label, text)) in common::topics(2, 12, 12, 1).into_iter().enumerate() {
        scratch.write(&format!("{at:02}-{label}.txt"), text);
    }
    let mut terminal = view(&scratch, "");
    terminal.sees("24 texts").press("t").sees("needs two classes").press("vj").press(ENTER).sees("at random");
    assert_snapshot!("no_labels", steady(&terminal));
    assert_snapshot!("no_labels_text", steady(terminal.press(ENTER).sees("line 1/1")));
    terminal.press(ESC).sees("at random");
    for labelled in 1..=12 {
        let class = if terminal.selected().contains("-farm") { "farm" } else { "sea" };
        match [1, 2].into_iter().find(|key| terminal.text().contains(&format!("{key} {class} ("))) {
            Some(key) => terminal.press(&key.to_string()),
            None => terminal.press("+").press(class).press(ENTER),
        };
        terminal.sees(&format!("{labelled} in corpus.labels.csv"));
        if labelled == 1 {
            terminal.press("t").sees("needs two classes");
        }
    }
    terminal
        .press("t")
        .sees("What training changed")
        .press(ESC)
        .sees("? help")
        .sees("12 of 24 texts unlabelled, least sure first");
    let confidence = |row: &str| row.split_once('%')?.0.rsplit(' ').next()?.parse::<u8>().ok();
    let confidences: Vec<_> = terminal.text().lines().filter_map(confidence).collect();
    assert!(confidences.len() == 12 && confidences.is_sorted(), "{}", terminal.text());
    assert!(terminal.text().lines().nth(3).unwrap().starts_with('❯'), "{}", terminal.text());
    assert!(!terminal.text().contains("passed over"), "{}", terminal.text());
}

#[test]
fn the_verdicts_that_moved_are_listed_with_what_they_were() {
    let scratch = topics();
    let swapped = (0..60).map(|at| format!("t{at},{}\n", ["sea", "farm"][at % 2]));
    scratch.write("training.labels.csv", format!("id,label\n{}", swapped.collect::<String>()));
    let mut terminal = view(&scratch, "training.jsonl -m topics.tots");
    terminal.sees("wrong on 60").press("t").sees("60 of 60 verdicts").press(ENTER).sees("whose verdict moved");
    assert_eq!(terminal.selected().split_whitespace().take(5).collect::<Vec<_>>(), ["❯t0", "✓", "sea*", "farm", "sea"]);
}

#[test]
fn a_themes_word_is_ignored_and_kept_again_among_the_users_own_lines() {
    let scratch = topics();
    scratch.write("texts.ignore", "# Mine\r\nkept");
    let mut terminal = view(&scratch, "texts -m topics.tots");
    terminal
        .sees("7 labelled")
        .press("4")
        .sees("Pattern 1")
        .press("I")
        .sees("Ignore in the next")
        .press(" ")
        .sees("[x] ");
    let word = terminal.text().split_once("[x] ").unwrap().1.split("  ").next().unwrap().to_owned();
    assert_eq!(read(&scratch, "texts.ignore"), format!("# Mine\nkept\n{word}\n"));
    terminal.press(ENTER).press("u").sees("no longer ignored");
    assert_eq!(read(&scratch, "texts.ignore"), "# Mine\nkept\n");
}

#[test]
fn files_that_were_passed_over_are_counted() {
    let scratch = topics();
    for name in ["a.pdf", "b.pdf", "c.png"] {
        scratch.write(&format!("texts/{name}"), "");
    }
    view(&scratch, "texts").sees("passed over 2 documents, 1 other file").press("i").sees("texts/a.pdf");
}

#[test]
fn the_text_being_read_stays_when_training_ends() {
    let scratch = messy();
    let mut terminal = view(&scratch, "texts.jsonl");
    terminal.sees("60 texts").press("v").press(ENTER).sees("trained: ").press("G").sees("row 60");
    let last = terminal.selected().split_whitespace().next().unwrap().to_owned();
    terminal.press(ENTER).sees("line 1/").press("t").sees("What training changed").press(ESC).press(ESC).sees("row 1");
    assert!(terminal.selected().starts_with(&format!("{last} ")), "{}", terminal.text());
}
