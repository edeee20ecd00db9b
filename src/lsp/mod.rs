use anyhow::{Result, bail};

use crate::cli::Status;
use crate::cli::args::Shared;

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {}

pub fn run(_: &Args, _: &Shared) -> Result<Status> {
    bail!("this command is not built yet")
}
