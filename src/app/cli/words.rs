//! `tots words`: the words that cause most findings, to mend or to accept in one sitting.

mod inflections;
mod tally;

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use anyhow::{Result, ensure};

use super::Status;
use super::batch::{Printed, Stream};
use super::findings::unchecked;
use crate::app::args::{Format, Reading, Shared};
use crate::app::output::{BOLD, DIM, aside, csv_row, inert, json_line, note, page_width, print, print_data, styled};
use crate::app::present::{fit, printable, width};
use crate::app::wish::{Outcome, Wanting, needs_wish, require_wish_kept};
use crate::engine::explain::Detail;
use crate::engine::parallel::lock;
use crate::engine::phrases::count;
use crate::files::corpus::Entry;
use crate::files::settings::Wish;
use tally::{Tally, Word};

/// About as many as people can settle at once.
const USUAL_TOP: usize = 30;
const WIDEST_FORMS: usize = 40;
const TOML_WIDTH: usize = 100;

#[derive(clap::Args)]
pub struct Args {
    /// Text files, folders, tables of texts, or - for standard input
    #[arg(default_value = ".", value_name = "INPUT")]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    wanting: Wanting,
    /// How many words to list [default: 30, or all in csv and jsonl]
    #[arg(long, value_name = "N")]
    top: Option<usize>,
    /// Print the hard words as `easy_words` for tots.toml, after those that it has already
    #[arg(long)]
    easy_words: bool,
    #[command(flatten)]
    reading: Reading,
}

pub fn run(args: &Args, shared: &Shared) -> Result<Status> {
    let format = shared.format(&[Format::Text, Format::Jsonl, Format::Csv])?;
    ensure!(!args.easy_words || format == Format::Text, "--easy-words prints TOML, so leave out --format");
    let (workspace, options) = (shared.workspace(args.wanting.choices())?, args.reading.options(shared));
    let tally = Mutex::new(Tally::default());
    let render = |entry: Entry| {
        let Some(setup) = workspace.setup_for(entry.path())? else { return Ok(None) };
        require_wish_kept(&setup)?;
        let mut printed = Printed { warnings: setup.warnings.clone(), ..Printed::default() };
        if setup.has_wish() {
            let document = entry.load(&options)?;
            let analysis = setup.analyse(&document, Detail::Words)?;
            if Outcome::of(&document, &analysis, &setup, 0.0) == Some(Outcome::Unchecked) {
                printed.warnings.push(unchecked(&document, &analysis));
            }
            let marks = tally::marks(&document, &analysis);
            lock(&tally).add(document.id, marks, &setup.easy_words);
        }
        Ok(Some(printed))
    };
    let status = Stream::open(&args.paths, &options).run(render, |_| Ok(()))?;
    let tally = tally.into_inner().unwrap_or_else(PoisonError::into_inner);
    if tally.texts() == 0 {
        let has_wish = args.paths.iter().any(|path| workspace.wish_for(Some(path)) != Wish::None);
        ensure!(has_wish || status == Status::Failed, needs_wish("`tots words`"));
        ensure!(status == Status::Failed, "the inputs hold no text of which anything is wanted");
        return Ok(status);
    }

    let mut words = tally.words();
    words.retain(|word| word.hard || !args.easy_words);
    let usual_top = if format == Format::Text { USUAL_TOP } else { usize::MAX };
    let listed = &words[..words.len().min(args.top.unwrap_or(usual_top))];
    match format {
        Format::Jsonl => print_data(listed.iter().map(json_line).collect::<String>().as_bytes())?,
        Format::Csv => print_data(rows(listed).as_bytes())?,
        _ if args.easy_words => print_data(easy_words(&tally, listed).as_bytes())?,
        _ if !listed.is_empty() => print(&(table(listed) + &footer(&tally, listed, words.len())))?,
        _ => {}
    }
    if words.is_empty() {
        let kind = if args.easy_words { "hard word" } else { "word" };
        note(&format!("no {kind} causes a finding in {}", count(tally.texts(), "text")));
    }
    Ok(status)
}

fn table(words: &[Word]) -> String {
    let forms = |word: &Word| word.forms.join(", ");
    let cells = words.iter().map(|word| width(&forms(word))).fold("word".len(), usize::max).min(WIDEST_FORMS);
    let row = |word: &Word| {
        let place = inert(&printable(&format!("{}:{}:{}", word.id, word.line, word.column)));
        format!("{:>8} {:>6}  {}  {place}\n", word.findings, word.texts, styled(BOLD, &fit(&forms(word), cells)))
    };
    let heading = styled(DIM, &format!("findings  texts  {}  first at", fit("word", cells)));
    heading + "\n" + &words.iter().map(row).collect::<String>()
}

fn footer(tally: &Tally, listed: &[Word], words: usize) -> String {
    let (findings, texts) = (count(tally.findings(), "finding"), count(tally.texts(), "text"));
    let mut footer = format!("{} of {}, from {findings} in {texts}.", listed.len(), count(words, "word"));
    if listed.len() < words {
        footer += " --top lists more.";
    }
    if listed.iter().any(|word| word.hard) {
        footer += " To accept those that your readers know, --easy-words prints them for tots.toml.";
    }
    format!("\n{}", aside("", &footer, page_width()))
}

fn rows(words: &[Word]) -> String {
    let row = |word: &Word| {
        let [findings, texts, line, column] =
            [word.findings, word.texts, word.line, word.column].map(|n| n.to_string());
        csv_row([
            &word.word,
            &word.forms.join(" "),
            &findings,
            &texts,
            &word.hard.to_string(),
            &word.id,
            &line,
            &column,
        ])
    };
    csv_row(["word", "forms", "findings", "texts", "hard", "id", "line", "column"])
        + &words.iter().map(row).collect::<String>()
}

/// The whole setting, to take the place of the old one.
fn easy_words(tally: &Tally, words: &[Word]) -> String {
    let added = words.iter().flat_map(|word| inflections::roots(&word.forms));
    let (mut rows, mut seen) = (Vec::<String>::new(), HashSet::new());
    for word in tally.easy_words.iter().flatten().chain(added) {
        if !seen.insert(word) {
            continue;
        }
        // A string of JSON is one of TOML too.
        let item = format!(" {},", json_line(word).trim_end());
        match rows.last_mut().filter(|row| row.len() + item.len() <= TOML_WIDTH) {
            Some(row) => *row += &item,
            None => rows.push(format!("   {item}")),
        }
    }
    match &rows[..] {
        [] | [_] => format!("easy_words = [{}]\n", rows.concat().trim_matches([' ', ','])),
        _ => format!("easy_words = [\n{}\n]\n", rows.join("\n")),
    }
}
