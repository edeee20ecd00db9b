//! Whole screens. After a change of wording or training, review and accept them with `cargo insta test --review`.

use insta::assert_snapshot;

use crate::terminal::{ENTER, ESC, Terminal};
use crate::{command, courses, topics, view};

/// The screen without the figures that any change to training would shift.
pub fn steady(terminal: &Terminal) -> String {
    let text: Vec<char> = terminal.text().chars().collect();
    let is_share = |at: usize| text[at..].iter().find(|c| !c.is_ascii_digit()) == Some(&'%');
    let steady = |(at, &c): (usize, &char)| match c {
        '▁'..='█' => '▄',
        '0'..='9' if is_share(at) => '9',
        _ => c,
    };
    text.iter().enumerate().map(steady).collect()
}

#[test]
fn a_scorecard() {
    let scratch = topics();
    let mut terminal = view(&scratch, "texts -m topics.tots");
    assert_snapshot!("corpus", steady(terminal.sees("7 labelled")));
    assert_snapshot!("help", steady(terminal.press("?").sees("Help")));
    assert_snapshot!(
        "text",
        steady(terminal.press(ESC).press(ENTER).press("]").sees("top regions").press("g]").sees("Region "))
    );
    assert_snapshot!("why", steady(terminal.press(ENTER).sees("this text")));
    assert_snapshot!("rules", steady(terminal.press("4").sees("Pattern 1: ")));
}

#[test]
fn a_model_of_shapelets_on_a_wide_terminal() {
    let scratch = courses();
    let mut terminal = Terminal::start(command(&scratch, "courses.jsonl -m courses.tots"), 120, 30);
    terminal.sees("40 labelled texts").press("4").sees("Taken from");
    assert_snapshot!("shapelet_rules", steady(&terminal));
    terminal.press(ENTER).sees("matching pattern 1").press(ENTER).sees("Match 1");
    assert_snapshot!("shapelet_match", steady(&terminal));
}
