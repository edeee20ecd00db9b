//! `tots lsp`, driven over stdio as an editor drives it.

mod client;
#[path = "../common/mod.rs"]
mod common;
mod edits;
mod features;
mod settings;
mod transport;

use std::process::Command;

use client::Client;
use common::Scratch;
use serde_json::{Value, json};
use tower_lsp_server::ls_types::Uri;

const NOTE: &str = "untitled:Untitled-1";

fn uri_of(scratch: &Scratch, name: &str) -> String {
    Uri::from_file_path(scratch.path(name)).unwrap().as_str().into()
}

fn program(scratch: &Scratch) -> Command {
    let mut program = Command::new(env!("CARGO_BIN_EXE_tots"));
    program.current_dir(scratch.root());
    program
}

/// A server in an empty folder, initialised with `params`.
fn start_with(params: Value) -> (Client, Scratch) {
    let scratch = Scratch::new();
    let mut client = Client::spawn(program(&scratch));
    client.initialize(params);
    (client, scratch)
}

fn start() -> (Client, Scratch) {
    start_with(json!({}))
}

fn with_encoding(encoding: &str) -> Value {
    json!({"capabilities": {"general": {"positionEncodings": [encoding]}}})
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_else(|| panic!("{value} is no string"))
}

fn items(value: &Value) -> &[Value] {
    value.as_array().unwrap_or_else(|| panic!("{value} is no list"))
}
