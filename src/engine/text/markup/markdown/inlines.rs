//! What Markdown's dialects put inside a paragraph: tags, templates, maths, citations, roles and wiki links.

use std::ops::Range;

use crate::engine::text::markup::html::{self, Kind, Tag};
use crate::engine::text::markup::inline::{Inline, Reads, Spot, Syntax};
use crate::engine::text::markup::{sphinx, templates};

/// CommonMark's own markup is left as it is.
pub(super) const DIALECTS: Syntax = Syntax::new(MARKS, read);
/// The same on a line that starts with a block's tag, where the tags of further blocks end paragraphs.
pub(super) const AMONG_BLOCKS: Syntax = Syntax::new(MARKS, read_among_blocks);
const MARKS: &[u8] = b"`\\<{[]$%^@=!";

fn read(spot: &Spot) -> Option<Inline> {
    let rest = spot.rest();
    match spot.mark() {
        b'`' => as_it_is(spot, code_end(spot)),
        b'\\' if rest.starts_with("\\@ref(") => spot.between("\\@ref(", ")", |_| Reads::Word),
        // Brackets are escaped in this way too.
        b'\\' => match spot.bracket_maths().filter(|maths| is_formula(spot.text(&maths.span))) {
            Some(maths) => spot.up_to(maths.span.end, Reads::Word),
            None => as_it_is(spot, spot.escape()?.span.end),
        },
        b'<' => html::comment(spot).or_else(|| element(spot, &tag_at(spot)?)),
        b'{' => templates::tag(spot).or_else(|| change(spot)).or_else(|| braces(spot)),
        b'[' if rest.starts_with("[[") => wiki_link(spot),
        b'[' => brackets(spot),
        // A template in a link's target would keep the parser from seeing a link.
        b']' if rest.starts_with("](") => {
            Some(Inline { span: spot.at + 2..spot.closing(spot.at + 1)?, reads: Reads::Nothing })
        }
        b'!' => spot.between("![[", "]]", |_| Reads::Nothing),
        b'$' => spot.dollar_maths(),
        b'%' if rest.starts_with("%%") && !spot.follows(|c| c.is_ascii_digit()) => {
            let end = spot.source.find(spot.at + 2..spot.source.end(), "%%")?;
            spot.up_to(end + 2, Reads::Comment(spot.at + 2..end))
        }
        b'^' if rest.starts_with("^[") => spot.up_to(spot.closing(spot.at + 1)? + 1, Reads::Aside),
        b'^' => key_after(spot).filter(|&end| spot.source.ends_line(end)).and_then(|end| spot.up_to(end, Reads::Aside)),
        b'@' => spot.up_to(key_after(spot)?, Reads::Word),
        b'=' if rest.starts_with("==") && !rest.starts_with("===") => spot.around_words("==", Reads::Prose),
        _ => None,
    }
}

fn read_among_blocks(spot: &Spot) -> Option<Inline> {
    let inline = read(spot)?;
    if spot.mark() == b'<' && tag_at(spot).is_some_and(|tag| tag.kind.is_block()) {
        return spot.up_to(spot.source.skip(inline.span.end, |byte| byte == b' '), Reads::As("\n\n"));
    }
    Some(inline)
}

fn as_it_is(spot: &Spot, end: usize) -> Option<Inline> {
    spot.up_to(end, Reads::Verbatim(spot.at..end))
}

/// The end of inline code, or of its backticks where it is not closed.
fn code_end(spot: &Spot) -> usize {
    let (source, start) = (spot.source, spot.source.skip(spot.at, |byte| byte == b'`'));
    let mut at = start;
    while let Some(run) = spot.find(at, "`").filter(|&run| run < spot.ahead(start).end) {
        at = source.skip(run, |byte| byte == b'`');
        if at - run == start - spot.at {
            return at;
        }
    }
    start
}

fn is_formula(bracketed: &str) -> bool {
    let inside = &bracketed[2..bracketed.len() - 2];
    let has_command = inside.split('\\').skip(1).any(|rest| rest.starts_with(char::is_alphabetic));
    has_command || inside.contains(['^', '=', '{']) || inside.replace("\\_", "").contains('_')
}

/// The end of a citation's key, a cross-reference or Obsidian's name for a block.
fn key_after(spot: &Spot) -> Option<usize> {
    let key = &spot.rest()[1..];
    if spot.follows(|c| !c.is_whitespace() && c != '(') || !key.starts_with(char::is_alphanumeric) {
        return None;
    }
    let key = key.split(|c: char| !c.is_alphanumeric() && !"_-:./".contains(c)).next()?;
    Some(spot.at + 1 + key.trim_end_matches(|c: char| !c.is_alphanumeric()).len())
}

/// A component's name, such as `Table`, is not that of HTML's element.
pub(super) fn tag_at<'a>(spot: &Spot<'a>) -> Option<Tag<'a>> {
    let tag = Tag::at(spot.source, spot.at).filter(|tag| !tag.attributes.are_malformed)?;
    if tag.attributes.are_bare && spot.source.has_blank_line(tag.span.clone()) {
        return None;
    }
    Some(if is_component(&tag) { Tag { kind: Kind::Unknown, ..tag } } else { tag })
}

pub(super) fn is_component(tag: &Tag) -> bool {
    tag.name.starts_with(char::is_uppercase) && tag.name.contains(char::is_lowercase)
}

/// The tag, or the whole of its element where that is not prose.
pub(super) fn element(spot: &Spot, tag: &Tag) -> Option<Inline> {
    let source = spot.source;
    let is_hidden = tag.kind.holds_no_prose() || tag.kind == Kind::Table || tag.attributes.hidden;
    // In a sentence, `<table>` may be a placeholder, and the next `</table>` far away.
    let limit = if source.starts_line(spot.at) { source.end() } else { spot.ahead(spot.at).end };
    if let Some(end) = (tag.opens && is_hidden).then(|| tag.end_tag(source, limit)).flatten() {
        return spot.up_to(end.end, Reads::Nothing);
    }
    let parts_words = tag.kind.is_block() || tag.kind == Kind::LineBreak && !source.ends_line(tag.span.end);
    let tag_alone = || spot.up_to(tag.span.end, if parts_words { Reads::As(" ") } else { Reads::Nothing });
    html::whole_element(spot, tag).or_else(tag_alone)
}

/// CriticMarkup, read with its changes made.
fn change(spot: &Spot) -> Option<Inline> {
    let replacement = |both: Range<usize>| match spot.text(&both).find("~>") {
        Some(arrow) => Reads::Prose(both.start + arrow + 2..both.end),
        None => Reads::Nothing,
    };
    match spot.rest().get(..3)? {
        "{++" => spot.between("{++", "++}", Reads::Prose),
        "{==" => spot.between("{==", "==}", Reads::Prose),
        "{~~" => spot.between("{~~", "~~}", replacement),
        "{--" => spot.between("{--", "--}", |_| Reads::Nothing),
        "{>>" => spot.between("{>>", "<<}", |_| Reads::Nothing),
        _ => None,
    }
}

/// A MyST role, some attributes, or an expression that stands for a word.
fn braces(spot: &Spot) -> Option<Inline> {
    let (source, end) = (spot.source, spot.closing(spot.at)? + 1);
    let inside = spot.text(&(spot.at + 1..end - 1));
    if source.byte(end) == b'`' && !inside.contains([' ', '{']) {
        let close = spot.find(end + 1, "`")?;
        return spot.up_to(close + 1, sphinx::role(spot, inside, end + 1..close));
    }
    let are_attributes = inside.trim_start().starts_with(['#', '.', ':', '='])
        || spot.follows(|c| matches!(c, ')' | ']' | '`')) && !inside.starts_with('{');
    let is_alone = source.starts_line(spot.at) && source.ends_line(end);
    match inside {
        "' '" | "\" \"" => spot.up_to(end, Reads::As(" ")),
        _ if are_attributes || is_alone => spot.up_to(end, Reads::Nothing),
        _ if inside.contains(' ') && inside.chars().all(|c| c.is_alphabetic() || " \r\n,'’-".contains(c)) => None,
        _ => spot.up_to(end, Reads::Word),
    }
}

fn wiki_link(spot: &Spot) -> Option<Inline> {
    let link = spot.between("[[", "]]", |inside| {
        let text = spot.text(&inside);
        let shown = match text.rfind('|') {
            Some(bar) => bar + 1,
            None => text.rfind(['/', '#']).map_or(0, |before| before + 1),
        };
        Reads::Verbatim(inside.start + shown..inside.end)
    })?;
    let inside = spot.text(&(link.span.start + 2..link.span.end - 2));
    (spot.source.byte(link.span.end) != b'(' && !inside.contains(['[', ']'])).then_some(link)
}

/// Pandoc's citations and spans.
fn brackets(spot: &Spot) -> Option<Inline> {
    let close = spot.closing(spot.at)?;
    let inside = spot.at + 1..close;
    let cites = |word: &str| word.trim_start_matches('-').strip_prefix('@').is_some_and(|key| !key.is_empty());
    match spot.source.byte(close + 1) {
        b'(' | b'[' | b':' => None,
        _ if spot.follows(|c| c == ']') => None,
        b'{' => spot.up_to(spot.closing(close + 1)? + 1, Reads::Prose(inside)),
        _ => spot.up_to(close + 1, Reads::Aside).filter(|_| spot.text(&inside).split_whitespace().any(cites)),
    }
}
