//! `tots models` and `tots channels`: what is built in.

use crate::Model;
use crate::app::present::fit;
use crate::engine::features::{Builtin, Channel};
use crate::engine::model::bundled::{self, Bundled};
use crate::engine::phrases::list;
use crate::files::settings::Choices;
use anyhow::{Context, Result};
use serde_json::json;

use super::Status;
use crate::app::args::{Format, Shared};
use crate::app::output::{BOLD, DIM, csv_row, json_line, page_width, paragraph, print, styled};

const FORMATS: [Format; 3] = [Format::Text, Format::Jsonl, Format::Csv];

#[derive(clap::Args)]
pub struct ModelsArgs {
    /// Print this model's whole card
    name: Option<String>,
}

pub fn models(args: &ModelsArgs, shared: &Shared) -> Result<Status> {
    let format = shared.format(&FORMATS)?;
    let unknown = || format!("no such bundled model; choose {}", list(&bundled::ALL.map(|bundled| bundled.name), "or"));
    let named = args.name.as_ref().map(|name| bundled::named(name.as_ref()).with_context(unknown)).transpose()?;
    let describe = |bundled: &Bundled| -> Result<String> {
        let (model, name, description) =
            (Model::from_bytes(bundled.bytes, bundled.name)?, bundled.name, bundled.description());
        let (classes, summary) = (model.classes(), model.report().summary());
        Ok(match format {
            Format::Jsonl => json_line(
                &json!({"name": name, "description": description, "classes": classes, "summary": summary, "card": bundled.card}),
            ),
            Format::Csv => csv_row([name, description, &classes.join(" "), &summary]),
            _ if named.is_some() => bundled.card.into(),
            _ => {
                let title = styled(BOLD, name) + if name == bundled::DEFAULT { " (the default)\n" } else { "\n" };
                let lines = [description.into(), format!("Classes: {}.", classes.join(", ")), summary];
                title + &lines.map(|line| paragraph("  ", &line, page_width())).concat() + "\n"
            }
        })
    };
    let rows: String =
        named.as_ref().map_or(&bundled::ALL[..], std::slice::from_ref).iter().map(describe).collect::<Result<_>>()?;
    print(&match format {
        Format::Csv => csv_row(["name", "description", "classes", "summary"]) + &rows,
        Format::Text if named.is_none() => {
            rows + "`tots models NAME` prints a model's card: its data, credit and limits.\n"
        }
        _ => rows,
    })?;
    Ok(Status::Success)
}

/// Those of the model named with `-m`, or else every built-in one.
pub fn channels(shared: &Shared) -> Result<Status> {
    let format = shared.format(&FORMATS)?;
    let channels: Vec<Channel> = match shared.model {
        Some(_) => shared.workspace(Choices::default())?.general_setup()?.model.channels(),
        None => Builtin::ALL.iter().map(|builtin| builtin.channel()).collect(),
    };
    let mut out =
        if format == Format::Csv { csv_row(["name", "label", "group", "description"]) } else { String::new() };
    for members in channels.chunk_by(|a, b| a.group == b.group) {
        let group = members[0].group.map_or("own".into(), |group| group.to_string());
        if format == Format::Text {
            out += &(styled(BOLD, &group) + "\n");
        }
        out.extend(members.iter().map(|Channel { name, label, description, .. }| match format {
            Format::Jsonl => {
                json_line(&json!({"name": name, "label": label, "group": group, "description": description}))
            }
            Format::Csv => csv_row([&**name, label, &group, description]),
            _ => paragraph(&format!("  {} {} ", fit(name, 21), styled(DIM, &fit(label, 5))), description, page_width()),
        }));
    }
    print(&out)?;
    Ok(Status::Success)
}
