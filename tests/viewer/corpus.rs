//! Starting, and the Corpus and Rules screens.

use crate::common::{EASY, Scratch};
use crate::terminal::{DOWN, ENTER, ESC, Terminal};
use crate::{courses, topics, view};

#[test]
fn without_a_terminal_it_names_the_commands_that_print() {
    let scratch = Scratch::new();
    scratch.write("a.txt", EASY);
    for line in ["", "a.txt", "view a.txt"] {
        scratch.fails(line, &["tots classify", "tots explain"]);
    }
}

#[test]
fn a_mistyped_command_gets_the_nearest_one() {
    let scratch = Scratch::new();
    scratch.fails("clasify a.txt", &["clasify: no such command, file or folder", "`tots classify`"]);
    scratch.fails("zzz", &["tots --help"]);
    scratch.fails("draft.md", &["draft.md: no such file or folder"]);
}

#[test]
fn filters_narrow_the_list_and_escape_clears_them() {
    let scratch = topics();
    let mut terminal = view(&scratch, "texts -m topics.tots");
    terminal.sees("wrong on 1").press("x").sees("1 of 7 texts misclassified");
    assert!(terminal.selected().contains("stray.txt") && terminal.selected().contains("✗ sea"));
    terminal.press(ESC).sees("7 texts in texts");
    assert!(terminal.selected().contains("stray.txt"));
    terminal.press("c").press(DOWN).press(ENTER).sees("4 of 7 texts with verdict farm");
    terminal.press("fSEA/").sees("1 of 7 texts with verdict farm, named “SEA/”");
    terminal.press("zz").sees("No text matches");
}

#[test]
fn sorting_by_key_and_by_a_click_on_a_heading() {
    let scratch = topics();
    let mut terminal = view(&scratch, "texts -m topics.tots");
    terminal.sees("7 labelled").press("sj").press(ENTER).sees("name↓").selects("farm/0.txt");
    terminal.press("S").sees("name↑").selects("stray.txt");
    terminal.mouse(0, 2, 2).sees("name↓").selects("farm/0.txt");
}

#[test]
fn a_search_finds_words_in_any_text_and_opens_at_them() {
    let scratch = Scratch::new();
    scratch.write("a.txt", EASY);
    scratch.write("b.txt", format!("{}A Purple\nunicorn came.\n", EASY.repeat(20)));
    scratch.write("purple unicorn.txt", EASY);
    let mut terminal = view(&scratch, "");
    terminal.sees("3 texts").press("/purple unicorn").press(ENTER).sees("2 of 3 texts containing");
    terminal.selects("Purple unicorn came").press("n").selects("unicorn.txt").press("n").selects("b.txt");
    terminal.press(ENTER).sees("line 61/").selects("A Purple");
}

#[test]
fn the_wheel_moves_and_a_second_click_opens() {
    let scratch = topics();
    let mut terminal = view(&scratch, "texts -m topics.tots");
    terminal.sees("7 labelled").mouse(65, 9, 5).selects("sea/1.txt");
    terminal.mouse(0, 9, 4).selects("farm/2.txt").mouse(0, 9, 4).sees("line 1/12");
    terminal.mouse(0, 40, 10).sees("line ").until(|text| !text.contains("line 1/12"));
    terminal.mouse(0, 27, 0).sees("Pattern 1");
}

#[test]
fn a_folder_is_a_true_label_only_under_a_model_with_that_class() {
    let scratch = topics();
    let mut terminal = view(&scratch, "texts");
    terminal.sees("model reading-level");
    assert!(!terminal.text().lines().nth(2).unwrap().contains("label"), "{}", terminal.text());
    terminal.press("x").sees("no text has a label");
    terminal.press("jjmG").selects("topics").press(ENTER).sees("wrong on 1").sees("model topics");
    assert!(terminal.selected().contains("farm/4.txt"));
}

#[test]
fn a_rule_leads_to_its_texts_and_back() {
    let scratch = topics();
    let mut terminal = view(&scratch, "texts -m topics.tots");
    terminal.sees("7 labelled").press("4").sees("Pattern 1").press("G").sees("What makes a text");
    let (class, texts) = if terminal.selected().contains("farm") { ("farm", 4) } else { ("sea", 3) };
    terminal.press(ENTER).sees(&format!("{texts} of 7 texts decided by that rule")).selects(class);
    terminal.press(ESC).sees("What makes a text").press(ESC).sees("7 texts in texts");
}

#[test]
fn a_shapelets_source_is_quoted_only_from_its_own_corpus() {
    let scratch = courses();
    let quotes = |terminal: &mut Terminal| terminal.sees("labelled").press("4").sees("Taken from").text().contains('┃');
    assert!(quotes(&mut view(&scratch, "courses.jsonl -m courses.tots")));
    scratch.write_corpus("other.jsonl", &crate::common::topics(2, 20, 12, 1));
    let mut terminal = view(&scratch, "other.jsonl -m courses.tots");
    assert!(!terminal.sees("40 texts").press("4").sees("Taken from").text().contains('┃'));
}

#[test]
fn an_empty_folder_says_what_is_read_and_takes_every_key() {
    let scratch = Scratch::new();
    let mut terminal = view(&scratch, "");
    terminal.sees("No texts here").press("jkGgnNexS\r23").sees("no text is selected").press("4").sees("Pattern 1");
    assert!(terminal.press("q").exit().success());
}

#[test]
fn a_picked_model_with_no_wanted_class_says_that_the_wish_is_off() {
    let scratch = topics();
    let mut terminal = view(&scratch, "texts --expect elementary");
    terminal.sees("model reading-level").press("mG").selects("topics").press(ENTER).sees("wrong on 1");
    terminal.press("3").sees("Why farm").sees("none of the wanted classes");
}

#[test]
fn training_texts_are_judged_by_their_held_out_verdicts() {
    let (scratch, mut texts) = (Scratch::new(), crate::common::topics(2, 30, 12, 1));
    texts.iter_mut().take(4).for_each(|(label, _)| *label = if *label == "sea" { "farm" } else { "sea" });
    scratch.write_corpus("texts.jsonl", &texts);
    scratch.output("train texts.jsonl -o topics.tots");
    let mut terminal = crate::Terminal::start(crate::command(&scratch, "texts.jsonl -m topics.tots"), 120, 30);
    terminal.sees("Held-out verdicts").sees("wrong on 4").press("x").sees("4 of 60");
}

#[test]
fn a_theme_leads_to_the_texts_that_have_more_of_it_than_usual() {
    let scratch = topics();
    let mut terminal = view(&scratch, "training.jsonl -m topics.tots");
    let class = if terminal.sees("60 labelled").press("4").sees("Pattern 1").selected().contains("farm") {
        "farm"
    } else {
        "sea"
    };
    let title = terminal.press(ENTER).sees("matching pattern 1").text().lines().nth(1).unwrap().to_owned();
    let texts: usize = title.split_whitespace().next().unwrap().parse().unwrap();
    assert!((15..=30).contains(&texts) && terminal.selected().contains(&format!("✓ {class}")), "{}", terminal.text());
}
