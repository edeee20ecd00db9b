//! Markdown, in two passes. The first cuts out what the dialects add, and a CommonMark parser reads what is left.

mod blocks;
mod inlines;
mod left_out;

use std::ops::Range;

use pulldown_cmark::{BrokenLink, Event, LinkType, Options, Parser, Tag, TagEnd};

use super::mask::{Mask, Masked};
use super::{Markup, Source};
use crate::engine::text::line_ends;
use crate::engine::text::uncut::Uncut;

const OPTIONS: Options = Options::ENABLE_TABLES
    .union(Options::ENABLE_FOOTNOTES)
    .union(Options::ENABLE_STRIKETHROUGH)
    .union(Options::ENABLE_TASKLISTS);
/// In bytes. The parser's tree may take sixty times as much, so a longer text is parsed in parts.
const PARSED_AT_ONCE: usize = 4_000_000;

pub(super) fn mask(source: &Source, markup: Markup) -> Masked {
    let mut mask = Mask::new(source);
    let block_starts = blocks::keep_common_mark(&mut mask, markup);
    let mut kept = mask.restart();
    // The parser finds no code fence among lines that end in CR alone.
    if memchr::memchr(b'\r', &kept).is_some() {
        line_ends(&kept).collect::<Vec<_>>().into_iter().for_each(|end| kept[end] = b'\n');
    }
    let (kept, mut start) = (str::from_utf8(&kept).expect("only whole characters are written"), 0);
    while start < kept.len() {
        let most = kept.floor_char_boundary(start + PARSED_AT_ONCE);
        let last_block = block_starts[..block_starts.partition_point(|&block| block <= most)].last();
        let end = last_block.copied().filter(|&block| block > start && most < kept.len()).unwrap_or(most);
        keep_prose(&mut mask, &Uncut::of(kept, start..end));
        start = end;
    }
    mask.finish()
}

fn keep_prose(mask: &mut Mask, common_mark: &Uncut) {
    let source = common_mark.text();
    // A site's other files may define a link, but `[2][3]` are reference marks.
    let resolve = |link: BrokenLink| {
        let is_link = link.link_type == LinkType::Reference && link.reference.contains(char::is_alphabetic);
        is_link.then(|| ("".into(), "".into()))
    };
    let keep = |mask: &mut Mask, span: Range<usize>| {
        common_mark.pieces(span).for_each(|(at, piece)| mask.write(at, piece.as_bytes()));
    };
    let mut hidden_depth = 0_usize;
    for (event, span) in Parser::new_with_broken_link_callback(source, OPTIONS, Some(resolve)).into_offset_iter() {
        match event {
            Event::Start(Tag::Link { link_type: LinkType::Autolink | LinkType::Email, .. }) if hidden_depth == 0 => {
                hidden_depth = 1;
                mask.word(common_mark.span_in_whole(span));
            }
            Event::Start(tag) => {
                let tag = tag.to_end();
                hidden_depth += usize::from(hidden_depth > 0 || hides_its_text(tag));
                if !is_inline(tag) {
                    mask.end_block();
                }
            }
            Event::End(tag) => {
                hidden_depth = hidden_depth.saturating_sub(1);
                if !is_inline(tag) {
                    mask.end_block();
                }
            }
            _ if hidden_depth > 0 || span.is_empty() => {}
            Event::Text(text) if *text == source[span.clone()] => keep(mask, span),
            Event::Text(entity) => mask.put(common_mark.span_in_whole(span), &entity),
            Event::Code(_) => mask.word(common_mark.span_in_whole(span)),
            Event::SoftBreak | Event::HardBreak => keep(mask, span.end - 1..span.end),
            _ => {}
        }
    }
}

fn hides_its_text(tag: TagEnd) -> bool {
    use TagEnd::*;
    matches!(tag, Heading(_) | CodeBlock | HtmlBlock | Table | Image)
}

fn is_inline(tag: TagEnd) -> bool {
    use TagEnd::*;
    matches!(tag, Emphasis | Strong | Strikethrough | Link | Image)
}

#[cfg(test)]
mod tests;
