//! `tots completions` and `tots man`: the command line, described for other programs.

use anyhow::Result;
use clap::Command;

use super::Status;
use super::output::print_data;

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

pub fn man(command: Command) -> Result<Status> {
    let mut page = Vec::new();
    clap_mangen::Man::new(command).render(&mut page)?;
    print_data(&page)?;
    Ok(Status::Success)
}
