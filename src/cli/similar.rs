use anyhow::{Result, bail};

use super::Status;
use super::args::Shared;

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {}

pub fn run(_: &Args, _: &Shared) -> Result<Status> {
    bail!("this command is not built yet")
}
