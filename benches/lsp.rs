//! Times `tots lsp` over stdio, from an edit to fresh hints for the lines in view, and reads its memory.
//!
//! `TOTS_BIN` names another build of tots, `TOTS_MODEL` another model, and `TOTS_TEXT` a file of prose to edit in place
//! of the made-up one. `TOTS_PROJECT` names a folder whose `tots.toml` applies, for a run with findings.

#[path = "../tests/lsp/client.rs"]
mod client;

use std::process::Command;
use std::time::{Duration, Instant};
use std::{env, fs};

use client::{Client, position};
use serde_json::json;

const LINES_IN_VIEW: usize = 60;
const TYPED: &str = "Nobody had expected the harbour to freeze, and yet it did. ";
/// The cursor moves to another line after this many keystrokes.
const BURST: usize = TYPED.len();

/// An editor's name for a markup, and how that writes a paragraph, a heading with some code, and three kinds of word.
/// `@` stands for the text.
struct Markup(&'static str, &'static str, &'static str, [&'static str; 3]);

const PLAIN: Markup = Markup("text", "@", "", ["@"; 3]);
const MARKDOWN: Markup =
    Markup("markdown", "@", "## Part\n\n```sh\nls -l\n```", ["*@*", "`@`", "[@](https://example.org)"]);
const OTHER_MARKUPS: [Markup; 6] = [
    Markup("mdx", "@", "## Part\n\n<Chart rows={rows} />", ["<Term>@</Term>", "`@`", "[@](https://example.org)"]),
    Markup("rst", "@", "Part\n----\n\n.. code:: sh\n\n   ls -l", ["*@*", ":func:`@`", "`@ <https://example.org>`_"]),
    Markup("asciidoc", "@", "== Part\n\n----\nls -l\n----", ["_@_", "`@`", "https://example.org[@]"]),
    Markup("org", "@", "* Part\n#+begin_src sh\nls -l\n#+end_src", ["/@/", "~@~", "[[https://example.org][@]]"]),
    Markup("latex", "@", "\\section{Part}\n\\[ x = 1 \\]", ["\\emph{@}", "$@$", "\\href{https://example.org}{@}"]),
    Markup(
        "html",
        "<p class=\"body\">\n@</p>",
        "<h2>Part</h2>\n<pre>ls -l</pre>",
        ["<em>@</em>", "<code>@</code>", "<a href=\"https://example.org\">@</a>"],
    ),
];

impl Markup {
    /// With one word in twenty marked, and a heading after every tenth paragraph.
    fn write(&self, prose: &str) -> String {
        let (Self(_, paragraph, heading, marks), mut words) = (self, 0);
        let mut mark = |word: &str| {
            words += 1;
            let is_marked = words % 20 == 0 && word.chars().all(char::is_alphabetic);
            if is_marked { marks[words / 20 % 3].replace('@', word) } else { word.into() }
        };
        let mut blocks = Vec::new();
        for (at, text) in prose.split("\n\n").enumerate() {
            blocks.push(paragraph.replace('@', &text.split(' ').map(&mut mark).collect::<Vec<_>>().join(" ")));
            blocks.extend((at % 10 == 9 && !heading.is_empty()).then(|| heading.to_string()));
        }
        blocks.join("\n\n")
    }
}

/// Paragraphs, a line each, of words drawn as often as they are printed in books.
fn made_up_prose(words: usize) -> String {
    let mut total = 0.0;
    let weighted = include_str!("../data/words.tsv").lines().filter_map(|row| {
        let fields: Vec<_> = row.split('\t').collect();
        total += 10_f64.powf(fields.get(4)?.parse::<f64>().ok()? / 10.0);
        Some((total, fields[0]))
    });
    let table: Vec<_> = weighted.collect();
    let (mut random, mut text, mut starts_sentence) = (fastrand::Rng::with_seed(1), String::new(), true);
    for _ in 0..words {
        let drawn = random.f64() * total;
        let (first, rest) = table[table.partition_point(|&(sum, _)| sum < drawn)].1.split_at(1);
        text += &if starts_sentence { first.to_uppercase() + rest } else { first.to_owned() + rest };
        let gap = match random.u8(..90) {
            0 => ".\n\n",
            1..5 => ". ",
            5..11 => ", ",
            _ => " ",
        };
        starts_sentence = gap.starts_with('.');
        text += gap;
    }
    text
}

/// `count` words of `prose`, after the first `skipped`.
fn excerpt(prose: &str, skipped: usize, count: usize) -> String {
    prose.split_inclusive(' ').cycle().skip(skipped).take(count).collect()
}

fn start() -> Client {
    let program = env::var_os("TOTS_BIN").unwrap_or_else(|| env!("CARGO_BIN_EXE_tots").into());
    let mut command = Command::new(program);
    command.current_dir(env::var_os("TOTS_PROJECT").unwrap_or_else(|| ".".into()));
    let mut client = Client::spawn(command);
    client.initialize(json!({"initializationOptions": {"model": env::var("TOTS_MODEL").ok()}}));
    client
}

/// Types a sentence at the start of one line of prose after another, and deletes it again. Returns each keystroke's time.
fn type_in(client: &mut Client, uri: &str, text: &str, keystrokes: usize) -> Vec<Duration> {
    let (mut random, mut line) = (fastrand::Rng::with_seed(2), 0);
    let lines: Vec<usize> = (0..).zip(text.lines()).filter(|(_, line)| line.len() > 40).map(|(at, _)| at).collect();
    let keystroke = |count: usize| {
        let (at, began) = (count % (BURST + 1), Instant::now());
        if at == 0 {
            line = lines[random.usize(..lines.len())];
        }
        if at == BURST {
            client.edit(uri, position(line, 0), position(line, BURST), "");
        } else {
            // Slips of the finger keep making words that the server has not met.
            let letter = if random.u8(..10) == 0 { random.lowercase().to_string() } else { TYPED[at..=at].into() };
            client.edit(uri, position(line, at), position(line, at), &letter);
        }
        let top = line.saturating_sub(LINES_IN_VIEW / 2);
        assert!(!client.hints(uri, top..top + LINES_IN_VIEW).is_empty());
        client.unread.clear();
        began.elapsed()
    };
    (0..keystrokes).map(keystroke).collect()
}

fn resident_memory(client: &Client) -> String {
    let listed = Command::new("ps").args(["-o", "rss=", "-p", &client.server.id().to_string()]).output().ok();
    let kibibytes = listed.and_then(|output| String::from_utf8_lossy(&output.stdout).trim().parse::<f64>().ok());
    kibibytes.map_or("unknown without ps".into(), |size| format!("{:.1} MB", size * 1024.0 / 1e6))
}

fn latency(prose: &str) {
    println!(
        "{:>8} {:8} {:>6} {:>9} {:>9} {:>9} {:>9}  memory",
        "words", "markup", "edits", "open", "p50", "p99", "most"
    );
    for (words, keystrokes) in [(5_000, 2000), (40_000, 1000), (500_000, 300)] {
        for markup in [PLAIN, MARKDOWN].iter().chain(OTHER_MARKUPS.iter().filter(|_| words == 40_000)) {
            let (language, text, uri) = (markup.0, markup.write(&excerpt(prose, 0, words)), "untitled:draft");
            let (mut client, began) = (start(), Instant::now());
            let item = json!({"uri": uri, "languageId": language, "version": 0, "text": text});
            client.notify("textDocument/didOpen", json!({"textDocument": item}));
            client.hints(uri, 0..LINES_IN_VIEW);
            let opening = began.elapsed();
            let mut times = type_in(&mut client, uri, &text, keystrokes);
            times.sort();
            let [p50, p99, most] = [50, 99, 100].map(|percent| times[(keystrokes * percent).div_ceil(100) - 1]);
            let memory = resident_memory(&client);
            println!(
                "{words:>8} {language:8} {keystrokes:>6} {opening:>9.1?} {p50:>9.1?} {p99:>9.1?} {most:>9.1?}  {memory}"
            );
        }
    }
}

fn memory(prose: &str) {
    let mut client = start();
    let documents: Vec<_> = (0..10).map(|at| (format!("untitled:{at}.md"), excerpt(prose, at * 5000, 5000))).collect();
    for (uri, text) in &documents {
        client.open(uri, text);
        client.hints(uri, 0..LINES_IN_VIEW);
    }
    println!("\nTen documents of 5,000 words: {}", resident_memory(&client));
    for (round, (uri, text)) in (1..).zip(&documents) {
        type_in(&mut client, uri, text, 1000);
        println!("after {round:>2},000 edits: {}", resident_memory(&client));
    }
}

fn main() {
    let prose =
        env::var_os("TOTS_TEXT").map_or_else(|| made_up_prose(500_000), |path| fs::read_to_string(path).unwrap());
    latency(&prose);
    memory(&prose);
}
