//! Tests what was learned on texts that were held out.

pub(super) mod bars;
mod calibrate;
pub mod chances;
pub mod folded;
pub(super) mod held_out;
