//! The Text and Why screens.

use crate::common::{EASY, HARD, Scratch};
use crate::terminal::{ENTER, ESC, Terminal};
use crate::{command, topics, view};

fn numbered_lines(lines: usize) -> String {
    (1..=lines).map(|line| format!("We saw goat number {line} by the barn.\n")).collect()
}

#[test]
fn one_file_opens_at_once_and_the_keys_move_through_it() {
    let scratch = Scratch::new();
    scratch.write("a.txt", numbered_lines(200));
    let mut terminal = view(&scratch, "a.txt");
    terminal.sees("line 1/200").press("jjk").selects("number 2 ").press("G").selects("number 200 ");
    terminal.press("g/NUMBER 15").press(ENTER).selects("number 15 ");
    terminal.press("n").selects("number 150 ").press("NN").selects("number 159 ");
    terminal.press("/yeti").press(ENTER).sees("“yeti” is not in this text");
    assert!(terminal.press("\x03").exit().success());
}

#[test]
fn the_regions_are_those_that_classify_prints() {
    let scratch = topics();
    let regions = scratch.rows("classify texts/farm/0.txt -m topics.tots")[0]["regions"].as_array().unwrap().clone();
    let mut top: Vec<_> =
        (1..=3).zip(&regions).map(|(rank, region)| (region["first_line"].as_u64().unwrap(), rank)).collect();
    top.sort_unstable_by(|a, b| b.cmp(a));
    let mut terminal = view(&scratch, "texts/farm/0.txt -m topics.tots");
    terminal.sees("top regions");
    assert!(!top.is_empty());
    for (line, rank) in top {
        terminal
            .press("[")
            .sees(&format!("line {line}/12"))
            .selects(&format!("{rank}┃"))
            .sees(&format!("Region {rank}"));
    }
}

#[test]
fn no_color_leaves_the_regions_marked() {
    let scratch = topics();
    for (no_color, is_coloured) in [("", true), ("1", false)] {
        let mut command = command(&scratch, "texts/farm/0.txt -m topics.tots");
        command.env("NO_COLOR", no_color);
        let mut terminal = Terminal::start(command, 80, 24);
        terminal.sees("1┃");
        assert_eq!(String::from_utf8_lossy(&terminal.output).contains("38;5;"), is_coloured);
    }
}

#[test]
fn the_picker_starts_on_the_channels_in_use_and_changes_the_plots() {
    let scratch = topics();
    scratch.output("train training.jsonl -o two.tots --features length,syllables");
    scratch.write("a.txt", HARD);
    scratch.write("tots.toml", "model = 'two.tots'\nchannels = ['syllables', 'length']");
    let mut terminal = view(&scratch, "a.txt");
    terminal.sees("sylls words").press("c").selects("[x] syllables").press(" ").selects("[ ] syllables").press(ENTER);
    terminal.until(|text| text.contains("words    words") && !text.contains("sylls"));
}

#[test]
fn why_gives_every_value_with_its_percentile() {
    let scratch = Scratch::new();
    scratch.write("a.txt", EASY);
    let mut terminal = Terminal::start(command(&scratch, "a.txt"), 120, 90);
    let screen = terminal.sees("top regions").press("w").sees("value and percentile").text();
    for channel in scratch.rows("channels -m reading-level") {
        assert!(screen.contains(&format!("{:.15}", channel["name"].as_str().unwrap())), "{channel}\n{screen}");
    }
    let length = |screen: &str| {
        screen.split_whitespace().skip_while(|word| word.trim_start_matches('*') != "length").nth(1).map(String::from)
    };
    assert_eq!(length(&screen).unwrap(), "6");
    terminal.press(".").until(|screen| length(screen).is_some_and(|words| words == "5"));
}

#[test]
fn motifs_mark_a_chorus() {
    let scratch = Scratch::new();
    let chorus =
        "Row, row, row the boat home!\nIs the tide still high?\nWe sing and we sing until the night is gone.\n";
    let verses = crate::common::topics(3, 1, 5, 4).into_iter().map(|(_, verse)| verse.replace(". ", ".\n"));
    scratch.write("song.txt", verses.map(|verse| format!("{verse}\n\n{chorus}\n")).collect::<String>());
    let mut terminal = Terminal::start(command(&scratch, "song.txt -m verse"), 100, 50);
    terminal.sees("top regions").press("o").sees("A┃");
    assert_eq!(terminal.text().matches("A┃ Row, row").count(), 3, "{}", terminal.text());
    terminal.press("o").sees("top regions");
}

#[test]
fn the_editor_gets_the_line_and_the_keyboard_and_its_change_shows() {
    let scratch = Scratch::new();
    scratch.write("-a $(b).txt", numbered_lines(9));
    let editor = scratch.write("my editor.sh", "read words\necho \"$words $1 $2.\" >> \"$3\"\n");
    let mut command = command(&scratch, "");
    command.env("EDITOR", format!("/bin/sh '{}' --wait", editor.display()));
    let mut terminal = Terminal::start(command, 80, 24);
    terminal.sees("1 text").press(ENTER).sees("top regions").press("jj").selects("number 3 ").press("e");
    while terminal.screen().alternate_screen() {
        terminal.next_frame();
    }
    terminal.press("Typed\n").sees("Typed --wait +3.").selects("number 3 ");
}

#[test]
fn a_missing_editor_and_a_row_of_a_table_are_told() {
    let scratch = topics();
    let mut command = command(&scratch, "texts/farm/0.txt training.jsonl");
    command.env("EDITOR", "./no-such-editor");
    let mut terminal = Terminal::start(command, 100, 24);
    terminal.sees("61 texts").press("e").sees("cannot run ./no-such-editor; set $EDITOR");
    terminal.press(ESC).press("je").sees("t0 is not a text file of its own");
}
