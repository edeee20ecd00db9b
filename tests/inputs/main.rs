//! Texts, tables, folders, Word files and workbooks as users keep them.

mod archives;
#[path = "../common/mod.rs"]
mod common;
mod corpora;
mod encodings;
mod folders;
mod lexicons;
mod markups;
mod tables;
mod word;
mod workbooks;

use std::process::Output;

fn stderr(output: &Output) -> String {
    String::from_utf8_lossy(&output.stderr).into()
}

#[track_caller]
fn assert_says(message: &str, phrases: &[&str]) {
    assert!(phrases.iter().all(|phrase| message.contains(phrase)), "{phrases:?} in: {message}");
}

fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(bytes).collect()
}
