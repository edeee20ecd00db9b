//! `tots completions` and `tots man`: the command line, described for other programs.

use anyhow::Result;
use clap::Command;
use clap_mangen::Man;

use super::Status;
use crate::app::output::print_data;

#[derive(clap::Args)]
pub struct CompletionsArgs {
    shell: clap_complete::Shell,
}

pub fn completions(args: &CompletionsArgs, mut command: Command) -> Result<Status> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut command, "tots", &mut script);
    print_data(&script)?;
    Ok(Status::Success)
}

const CLOSING_SECTIONS: &str = "\
.SH \"EXIT STATUS\"
0 on success, 1 when a text is not as wanted or, under \\-\\-strict, has a finding, and 2 on any error, or when a check could not be made.
.SH FILES
.TP
.B tots.toml
A project's model, wanted classes or scores, easy words and files to leave out. Each text takes the nearest one, in its
folder or above.
.TP
.I baseline
The findings that \\-\\-write\\-baseline recorded and \\-\\-baseline lets pass, as JSON. It names files from its own folder,
and holds none of their words.
";

/// One page for all commands, so that `man tots` needs no other file.
pub fn man(command: Command) -> Result<Status> {
    let (whole, mut page) = (Man::new(command.clone()), Vec::new());
    whole.render_title(&mut page)?;
    whole.render_name_section(&mut page)?;
    whole.render_synopsis_section(&mut page)?;
    whole.render_description_section(&mut page)?;
    whole.render_options_section(&mut page)?;
    for subcommand in command.get_subcommands().filter(|subcommand| !subcommand.is_hide_set()) {
        page.extend(section(subcommand)?.bytes());
    }
    page.extend(CLOSING_SECTIONS.bytes());
    if let Some((_, examples)) = command.get_after_help().map(ToString::to_string).unwrap_or_default().split_once('\n')
    {
        page.extend(format!(".SH EXAMPLES\n.nf\n{}\n.fi\n", examples.replace('-', "\\-")).bytes());
    }
    print_data(&page)?;
    Ok(Status::Success)
}

/// A command's own page, as a section of the whole.
fn section(command: &Command) -> Result<String> {
    let name = format!("tots {}", command.get_name());
    let (own, mut page) = (Man::new(command.clone().bin_name(&name).disable_help_flag(true)), Vec::new());
    own.render_synopsis_section(&mut page)?;
    own.render_description_section(&mut page)?;
    own.render_options_section(&mut page)?;
    let demote = |line: &str| match line.strip_prefix(".SH ") {
        Some("SYNOPSIS" | "DESCRIPTION" | "OPTIONS") => ".PP\n".into(),
        Some(heading) => format!(".SS {heading}\n"),
        None => format!("{line}\n"),
    };
    let body: String = String::from_utf8(page)?.lines().map(demote).collect();
    Ok(format!(".SH \"{}\"\n{body}", name.to_uppercase()))
}
