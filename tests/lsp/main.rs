//! `tots lsp`, driven over stdio as an editor drives it.

mod actions;
mod client;
#[path = "../common/mod.rs"]
mod common;
mod edits;
mod features;
mod findings;
mod settings;
mod transport;

use std::process::Command;

use client::Client;
use common::Scratch;
use serde_json::{Value, json};
use tower_lsp_server::ls_types::Uri;

const NOTE: &str = "untitled:Untitled-1";
const WANT: &str = "want = 'elementary'";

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

/// A server with one file open, beside a `tots.toml`. Also gives the file's URI.
fn open_in_project(project: &str, name: &str, written: &str) -> (Client, Scratch, String) {
    let (mut client, scratch) = start();
    scratch.write("tots.toml", project);
    scratch.write(name, written);
    let uri = uri_of(&scratch, name);
    client.open(&uri, written);
    (client, scratch, uri)
}

/// Those that follow a change of the whole text.
fn diagnostics(client: &mut Client, uri: &str, written: &str) -> Vec<Value> {
    let version = client.change(uri, json!([{"text": written}]));
    let published = client.wait_for(|message| message["params"]["version"] == version);
    items(&published["params"]["diagnostics"]).to_vec()
}

/// For a range within one line of ASCII.
fn text_at<'a>(written: &'a str, range: &Value) -> &'a str {
    let number = |side: &str, field: &str| range[side][field].as_u64().unwrap() as usize;
    &written.lines().nth(number("start", "line")).unwrap()[number("start", "character")..number("end", "character")]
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
