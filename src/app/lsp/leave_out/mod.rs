//! Puts a markup's `tots: off` and `tots: on` comments around a passage.
//!
//! Each markup has a few places where a comment may stand. They are tried in turn on a copy of the text, until reading
//! that finds the passage gone and all else as it was.

mod markdown;
mod places;

use std::ops::Range;

use crate::Markup;
use crate::engine::text::{Prose, Step, Unit};
use places::Passage;

#[derive(Clone)]
pub struct Edit {
    pub span: Range<usize>,
    pub text: String,
}

pub struct LeftOut {
    pub edits: [Edit; 2],
    /// Whether the rest of the paragraph goes too, since a comment inside it would split it.
    pub is_widened: bool,
}

/// Nothing for plain text, or where no comment would do.
pub fn leave_out(text: &str, markup: Markup, unit: Unit, steps: &[Step], chosen: &Range<usize>) -> Option<LeftOut> {
    let (off, on) = markup.switches()?;
    let (first, last) = (steps.get(chosen.start)?.block, steps.get(chosen.end.checked_sub(1)?)?.block);
    let blocks = steps.partition_point(|step| step.block < first)..steps.partition_point(|step| step.block <= last);
    let outline = matches!(markup, Markup::Markdown | Markup::Mdx).then(|| markdown::outline(text, [off, on]));
    let prose = Prose::new(text, markup);
    let attempt = |gone: &Range<usize>| {
        let kept = letters(&prose, steps[..gone.start].iter().chain(&steps[gone.end..]).copied());
        let is_sound = |edits: &[Edit; 2]| {
            let edited = applied(text, edits);
            let left = Prose::new(&edited, markup);
            letters(&left, left.steps(unit)) == kept
                && outline.as_ref().is_none_or(|outline| *outline == markdown::outline(&edited, [off, on]))
        };
        let passage = Passage::new(text, steps, gone, *gone == blocks);
        let edits = passage.places(markup, off, on).into_iter().find(is_sound)?;
        Some(LeftOut { edits, is_widened: gone != chosen })
    };
    attempt(chosen).or_else(|| attempt(&blocks))
}

/// Where a sentence ends may turn on how the text's other lines are wrapped, so only the words are compared.
fn letters(prose: &Prose, steps: impl Iterator<Item = Step>) -> String {
    let mut letters = String::new();
    for step in steps {
        letters.extend(prose.text_of(&step).chars().filter(|c| c.is_alphanumeric()));
    }
    letters
}

fn applied(text: &str, [first, second]: &[Edit; 2]) -> String {
    let between = &text[first.span.end..second.span.start];
    [&text[..first.span.start], &first.text, between, &second.text, &text[second.span.end..]].concat()
}

#[cfg(test)]
mod tests;
