//! The viewer, as a user meets it: the real binary in a pseudo-terminal.
#![cfg(unix)]

#[path = "../common/mod.rs"]
mod common;
mod corpus;
mod faults;
mod reloading;
mod reviewing;
mod screens;
mod terminal;
mod text;

use portable_pty::CommandBuilder;

use common::Scratch;
use terminal::Terminal;

fn command(scratch: &Scratch, line: &str) -> CommandBuilder {
    let mut command = CommandBuilder::new(env!("CARGO_BIN_EXE_tots"));
    command.env_clear();
    command.env("TERM", "xterm-256color");
    command.cwd(scratch.root());
    command.args(line.split_whitespace());
    command
}

/// `tots`, with the arguments in `line`, at 80×24.
fn view(scratch: &Scratch, line: &str) -> Terminal {
    Terminal::start(command(scratch, line), 80, 24)
}

/// `topics.tots`, and a folder `texts` with three of each topic. `sea/stray.txt` is about the farm.
fn topics() -> Scratch {
    let scratch = Scratch::new();
    scratch.write_corpus("training.jsonl", &common::topics(2, 30, 12, 1));
    scratch.output("train training.jsonl -o topics.tots --features words,length --tests evidence");
    for (at, (label, text)) in common::topics(2, 3, 12, 2).into_iter().enumerate() {
        scratch.write(&format!("texts/{label}/{at}.txt"), text.replace(". ", ".\n"));
    }
    scratch.write("texts/sea/stray.txt", &common::topics(1, 1, 12, 3)[0].1);
    scratch
}

/// `courses.tots`, whose shapelets are several steps of sentence length, and its corpus `courses.jsonl`.
fn courses() -> Scratch {
    let scratch = Scratch::new();
    scratch.write_corpus("courses.jsonl", &common::courses(20, 1));
    scratch.output("train courses.jsonl -o courses.tots --features length --tests channels");
    scratch
}
