//! What a team does with findings: baselines, code scanning, annotations and the list of words.

mod baselines;
#[path = "../common/mod.rs"]
mod common;
mod hosts;
mod sentences;
mod words;

use common::Scratch;

/// A project that wants plain prose, with these pages, each of a paragraph for each sentence.
fn project(pages: &[(&str, &[&str])]) -> Scratch {
    let scratch = Scratch::new();
    scratch.write("tots.toml", "want = ['elementary', 'intermediate']\n");
    for (name, sentences) in pages {
        scratch.write(name, sentences.join("\n\n") + "\n");
    }
    scratch
}

/// Gives standard output and standard error.
#[track_caller]
fn exits(scratch: &Scratch, line: &str, status: i32) -> (String, String) {
    let output = scratch.command(line).assert().code(status).get_output().clone();
    (String::from_utf8(output.stdout).unwrap(), String::from_utf8(output.stderr).unwrap())
}
