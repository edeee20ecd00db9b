//! HTML: as a page, as tags left in plain text, and as the parts that other markups borrow.

mod page;
mod tag;

pub(super) use page::mask;
pub(super) use tag::{Kind, Tag};

use super::Markup;
use super::inline::{Inline, Reads, Spot, Syntax};
use super::mask::Mask;
use super::source::Source;

const TAGS: Syntax = Syntax::new(b"<&", tag_in_text);
/// With its `&` and `;`.
const LONGEST_ENTITY: usize = 33;
/// What browsers show for the numbers from 145 on, which are those of Windows-1252.
const WINDOWS_MARKS: [char; 7] = ['‘', '’', '“', '”', '•', '–', '—'];

/// A text that starts with a block is a page or a part of one.
pub(super) fn markup_of(source: &Source) -> Markup {
    let start = source.skip(source.start(), |byte| byte.is_ascii_whitespace());
    let first = Some(start).filter(|&start| source.byte(start) == b'<').and_then(|start| Tag::at(source, start));
    let is_declared = source.text.get(start..start + 9).is_some_and(|start| start.eq_ignore_ascii_case("<!doctype"));
    if is_declared || first.is_some_and(|tag| tag.kind.is_block() && tag.end_tag(source, source.end()).is_some()) {
        return Markup::Html;
    }
    let mut marks = memchr::memchr2_iter(b'<', b'&', source.text.as_bytes());
    if marks.any(|at| tag_in_text(&Spot::new(source, at)).is_some()) { Markup::Tagged } else { Markup::Plain }
}

pub(super) fn mask_tags(mask: &mut Mask) {
    TAGS.mask_block(mask, mask.source.start()..mask.source.end());
}

/// Only what is surely HTML is masked, since angle brackets have other uses in plain text.
fn tag_in_text(spot: &Spot) -> Option<Inline> {
    if spot.mark() == b'&' {
        return entity(spot);
    }
    if let Some(comment) = comment(spot) {
        return Some(comment);
    }
    let is_html = |tag: &Tag| tag.kind != Kind::Unknown && !tag.attributes.are_bare && !tag.attributes.are_malformed;
    let tag = Tag::at(spot.source, spot.at).filter(is_html)?;
    let reads = match tag.kind {
        Kind::LineBreak if spot.source.ends_line(tag.span.end) && !spot.source.starts_line(spot.at) => Reads::Nothing,
        Kind::LineBreak => Reads::As("\n"),
        kind if kind.is_block() && !tag.opens || kind == Kind::Paragraph => Reads::As("\n\n"),
        _ => Reads::Nothing,
    };
    whole_element(spot, &tag).or(Some(Inline { span: tag.span, reads }))
}

/// At a `<`: a comment that is closed.
pub(super) fn comment(spot: &Spot) -> Option<Inline> {
    let start = spot.rest().starts_with("<!--").then_some(spot.at + 4)?;
    let end = spot.source.find(start - 2..spot.source.end(), "-->")?;
    spot.up_to(end + 3, Reads::Comment(start.min(end)..end))
}

/// At a `&`.
pub(super) fn entity(spot: &Spot) -> Option<Inline> {
    let is_in_name = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'#';
    let length = spot.rest().bytes().skip(1).take(LONGEST_ENTITY).take_while(is_in_name).count() + 2;
    let entity = spot.rest().get(..length).filter(|entity| entity.ends_with(';'))?;
    let decoded = html_escape::decode_html_entities(entity);
    let character = match decoded.chars().next().filter(|_| decoded != entity)? {
        '\u{85}' => '…',
        c @ '\u{91}'..='\u{97}' => WINDOWS_MARKS[c as usize - 0x91],
        c if c.is_whitespace() => ' ',
        c => c,
    };
    spot.up_to(spot.at + length, Reads::Character(character))
}

/// The element that `tag` opens, where it is read as a whole: code, a formula, a script or a reference mark.
pub(super) fn whole_element(spot: &Spot, tag: &Tag) -> Option<Inline> {
    let source = spot.source;
    match tag.kind {
        _ if !tag.opens => None,
        Kind::Raw => spot.up_to(tag.end_tag(source, source.end())?.end, Reads::Nothing),
        Kind::Code => spot.up_to(tag.end_tag(source, spot.ahead(tag.span.end).end)?.end, Reads::Word),
        kind if tag.attributes.maths => {
            let end = tag.end_tag(source, source.end())?.end;
            spot.up_to(end, if kind.is_block() { Reads::Display } else { Reads::Word })
        }
        Kind::Superscript => {
            let end = tag.end_tag(source, spot.ahead(tag.span.end).end)?;
            // As in 19th, or Mme.
            let ends_word = spot.follows(char::is_alphanumeric)
                && spot.text(&(tag.span.end..end.start)).chars().all(char::is_alphabetic);
            spot.up_to(end.end, Reads::Aside).filter(|_| !ends_word)
        }
        _ => None,
    }
}
