//! A project whose verdicts do not depend on how the bundled models were last trained.

use super::{Scratch, topics};

pub const FARM: &str = "We saw the goat near the old barn. They found hay and wheat in the field.\n\n\
    It was a good day with the sheep and the plough. The harvest was near the orchard fence.\n";
pub const SEA: &str = "We saw a gull near the old harbour. They found the anchor and a sail after the tide.\n\n\
    It was a good day with the mast and the deck. The wave was near the reef and the shore.\n";

/// Its `tots.toml` names `topics.tots`, a model of the classes farm and sea.
pub fn project() -> Scratch {
    let scratch = Scratch::new();
    scratch.write_corpus(".corpus.jsonl", &topics(2, 30, 8, 1));
    scratch.output("train .corpus.jsonl -o topics.tots");
    scratch.write("tots.toml", "model = \"topics.tots\"\n");
    scratch
}
