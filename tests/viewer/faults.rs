//! Odd texts, odd sizes and odd endings.

use std::process::Command;

use portable_pty::CommandBuilder;

use crate::common::{EASY, HARD, Scratch};
use crate::terminal::{ENTER, ESC, Terminal};
use crate::{command, courses, view};

const ODD: &str = "日本語の文 and\ta tab 😀 sit here, 日本語日本語日本語日本語日本語日本語日本語日本語.\n\
    Clear \x1b[2J and \x1b]0;title\x07 and \u{9b}31m and \u{202e}turn.\n";

#[test]
fn wide_characters_keep_the_columns_and_escapes_are_not_obeyed() {
    let scratch = Scratch::new();
    scratch.write("日本語😀\x1b[31m.txt", format!("{ODD}{}", EASY.repeat(3)));
    scratch.write("plain.txt", EASY);
    let mut terminal = Terminal::start(command(&scratch, ""), 60, 60);
    terminal.sees("2 texts").sees("␛[31m.txt");
    let column_of = |terminal: &Terminal, row, sought: &str| {
        (0..60).find(|&column| terminal.screen().cell(row, column).is_some_and(|cell| cell.contents() == sought))
    };
    assert!(column_of(&terminal, 3, "%").is_some());
    assert_eq!(column_of(&terminal, 3, "%"), column_of(&terminal, 4, "%"));

    terminal
        .press("j")
        .press(ENTER)
        .sees("top regions")
        .resize(44, 60)
        .sees("␛[2J")
        .until(|text| !text.contains("Esc back") && text.contains("q quit"));
    let row_with = |phrase: &str| terminal.text().lines().position(|row| row.contains(phrase)).unwrap() as u16;
    let edge = column_of(&terminal, row_with("Clear"), "C");
    assert_eq!(column_of(&terminal, row_with("の文"), "日"), edge);
    let wrapped =
        ["日", "本", "語"].into_iter().filter_map(|character| column_of(&terminal, row_with("語."), character));
    assert_eq!(wrapped.min(), edge);
    assert_eq!(
        terminal.text().split_once(".txt").unwrap().1.matches(['日', '本', '語']).count(),
        3 * 9,
        "{}",
        terminal.text()
    );
    let output = String::from_utf8_lossy(&terminal.output);
    assert!(["\x1b]0;", "\x1b[31m", "\x07", "\t", "\u{9b}", "\u{202e}"].iter().all(|obeyed| !output.contains(obeyed)));
}

#[test]
fn a_file_that_cannot_be_read_is_a_row_with_its_reason() {
    let scratch = Scratch::new();
    scratch.write("binary.txt", b"\x00\x01\x02");
    scratch.write("empty.txt", "");
    scratch.write("good.txt", HARD);
    scratch.write("latin.txt", b"caf\xe9");
    let mut terminal = view(&scratch, "");
    let screen = terminal.sees("4 texts").text();
    for (name, reason) in
        [("binary.txt", "binary"), ("empty.txt", "empty"), ("good.txt", "%"), ("latin.txt", "not valid UTF-8")]
    {
        assert!(
            screen.lines().any(|row| row.split_once(name).is_some_and(|(_, rest)| rest.contains(reason))),
            "{screen}"
        );
    }
    terminal.press(ENTER).sees("--encoding utf-16le").press("J").sees("No verdict");
}

#[test]
fn the_terminal_shrinks_to_one_cell_with_help_open() {
    let scratch = Scratch::new();
    scratch.write("a.txt", HARD);
    let mut terminal = view(&scratch, "a.txt");
    terminal.sees("top regions").press("?").sees("Help");
    terminal.resize(1, 1).next_frame();
    terminal.press("j").next_frame();
    terminal.resize(80, 24).sees("Previous and next region");
}

#[test]
fn no_keys_at_no_size_crash_it() {
    let scratch = courses();
    scratch.write("odd/a.md", format!("# Head\n\n{ODD}\n{}", "x".repeat(5000)));
    scratch.write("odd/b.txt", "");
    let mut terminal = view(&scratch, "odd courses.jsonl -m courses.tots");
    terminal.sees("42 texts");
    let mut random = fastrand::Rng::with_seed(7);
    let keys = "jjjkkhlgG[],.123344\r\r\r\t /fcsSxiaoJKnNm?LLv+u0IdWt\x04\x15";
    for _ in 0..600 {
        match random.u8(..12) {
            0 => terminal
                .resize(random.choice([1, 2, 5, 13, 40, 80, 140]).unwrap(), random.choice([1, 2, 4, 7, 24]).unwrap()),
            1 => terminal.mouse(random.choice([0, 0, 64, 65]).unwrap(), random.u16(..80), random.u16(..24)),
            2 | 3 => terminal.press(ESC),
            _ => terminal.press(&random.choice(keys.chars().collect::<Vec<_>>()).unwrap().to_string()),
        };
        terminal.press("\x0c").next_frame();
    }
    assert!(terminal.press("\x03").exit().success(), "{}", terminal.text());
}

#[test]
fn every_way_out_restores_the_terminal() {
    let scratch = Scratch::new();
    scratch.write("a.txt", EASY);
    for signal in [None, Some("-TERM"), Some("-INT"), Some("-HUP")] {
        let mut terminal = view(&scratch, "");
        let echoes = |terminal: &Terminal| {
            format!("{:?}", terminal.master.get_termios().unwrap().local_flags).contains("ECHO |")
        };
        let is_taken = |terminal: &Terminal| {
            let screen = terminal.screen();
            let has_mouse = screen.mouse_protocol_mode() != vt100::MouseProtocolMode::None;
            [!echoes(terminal), screen.alternate_screen(), screen.hide_cursor(), screen.bracketed_paste(), has_mouse]
        };
        assert_eq!(is_taken(terminal.sees("a.txt")), [true; 5]);
        let id = terminal.child.process_id().unwrap().to_string();
        match signal {
            Some(signal) => {
                assert!(Command::new("sh").args(["-c", "kill $0 $1", signal, &id]).status().unwrap().success())
            }
            None => _ = terminal.press("q"),
        }
        assert_eq!(terminal.exit().success(), signal.is_none());
        assert_eq!(is_taken(&terminal), [false; 5], "{signal:?}");
    }
}

#[test]
fn a_piped_text_outlasts_a_change_of_model() {
    let scratch = Scratch::new();
    scratch.write("a.txt", EASY);
    let mut command = CommandBuilder::new("sh");
    command.args(["-c", "cat a.txt | \"$0\" -", env!("CARGO_BIN_EXE_tots")]);
    command.env("TERM", "xterm");
    command.cwd(scratch.root());
    let mut terminal = Terminal::start(command, 80, 24);
    terminal.sees("top regions").press("mjj").press(ENTER).sees("model tone").sees("The cat sat");
}

#[test]
fn pasted_text_is_never_run_as_keys() {
    let scratch = Scratch::new();
    scratch.write("a.txt", EASY);
    let paste = "\x1b[200~q milk\x1b[201~";
    view(&scratch, "").sees("1 text").press(paste).press("/").press(paste).sees("Search all texts: q milk");
}
