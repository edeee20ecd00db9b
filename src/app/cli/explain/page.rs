//! `explain --format html`. The summary and the index come first, so the articles wait until the last text is read.

use std::io::{self, Read, Seek, Write};
use std::path::PathBuf;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use crate::Document;
use crate::app::cli::batch::{Printed, Stream};
use crate::app::cli::expect::Gate;
use crate::app::output::{json_line, unless_closed};
use crate::app::report::Explanation;
use crate::app::report::html::{self, Listed};
use crate::app::status::Status;
use crate::files::corpus::{Entry, ReadOptions};
use crate::files::settings::Setup;

/// Past this, the articles wait in a temporary file.
const HELD_BYTES: usize = 64_000_000;

#[derive(Serialize, Deserialize)]
struct Part {
    listed: Listed,
    article: String,
}

/// One text's share of the page, as a line for [`print`] to read back in order.
pub fn part(explanation: &Explanation) -> String {
    let listed = Listed::new(explanation);
    json_line(&Part { article: html::article::body(explanation, &listed), listed })
}

/// `render` gives each text's [`part`].
pub fn print(
    stream: Stream,
    inputs: &[PathBuf],
    options: &ReadOptions,
    gate: &Gate,
    render: impl Fn(&Document, &Setup) -> crate::Result<Printed> + Sync,
) -> Result<Status> {
    let render = |entry: Entry| {
        let Some(setup) = gate.setup_for(entry.path())? else { return Ok(None) };
        Ok(Some(Printed { warnings: setup.warnings.clone(), ..render(&entry.load(options)?, &setup)? }))
    };
    let (mut texts, mut articles) = (Vec::new(), tempfile::spooled_tempfile(HELD_BYTES));
    let keep = |lines: &str| {
        for line in lines.lines() {
            let Part { listed, article } = serde_json::from_str(line)?;
            texts.push(listed);
            let kept = articles.write_all(html::article::numbered(texts.len(), &article).as_bytes());
            kept.map_err(|cause| io::Error::other(format!("cannot keep the report in a temporary file: {cause}")))?;
        }
        Ok(())
    };
    let status = stream.run(render, keep)?;
    articles.rewind().context("cannot read the report back from a temporary file")?;

    let more = if inputs.len() > 1 { " and others" } else { "" };
    let title = format!("{}{more}", inputs.first().map(|input| input.to_string_lossy()).unwrap_or_default());
    let [before, after] = html::texts::around_articles(&title, &texts);
    let mut page = before.as_bytes().chain(articles).chain(after.as_bytes());
    let mut stdout = io::stdout().lock();
    unless_closed(io::copy(&mut page, &mut stdout).and_then(|_| stdout.flush()))?;
    gate.conclude(status)
}
