//! reStructuredText, with Sphinx's roles and directives.

use super::inline::{Inline, Reads, Spot, Syntax};
use super::mask::Mask;
use super::source::{Line, Source};
use super::sphinx::{self, Directive};
use crate::engine::text::sentences::ends_sentence;

const BULLETS: &[&str] = &["-", "*", "+", "•", "#.", "#)"];
const INLINE: Syntax = Syntax::new(b"\\*`:_[|", inline);

pub(super) fn mask(mask: &mut Mask) {
    let mut at = mask.source.start();
    while at < mask.source.end() {
        at = block(mask, mask.source.line(at));
    }
}

/// Masks the block that starts on `line`, and returns the offset after it.
fn block(mask: &mut Mask, mut line: Line) -> usize {
    let source = mask.source;
    if line.is_blank() {
        return line.next;
    }
    let next = source.line(line.next);
    if !line.is_rule(2) && next.is_rule(line.text.chars().take(4).count()) && next.indent <= line.indent {
        return next.next;
    }
    while let Some(item) = line.after_list_mark(BULLETS).or_else(|| after_letter(line, next)) {
        line = item;
    }
    if let Some(content) = line.after_mark("..") {
        explicit_markup(mask, line, content)
    } else if line.text == "::" || line.text.starts_with("__ ") || sphinx::option_name(line.text).is_some() {
        after_indented(source, line.next, line.indent)
    } else if line.is_blank() || line.is_rule(2) {
        line.next
    } else if line.text.starts_with(">>>") || line.text.starts_with("+-") {
        source.after_line(line.next, Line::is_blank)
    } else if is_table_border(&line) {
        source.after_line(line.next, |line| is_table_border(line) && source.line(line.next).is_blank())
    } else if line.after_mark("|").is_some() {
        line_block(mask, line)
    } else if let Some(description) = after_option(line) {
        paragraph(mask, description, description.indent.min(next.indent).max(line.indent + 1))
    } else if !next.is_blank() && next.indent > line.indent && is_term(line.text) {
        line.next
    } else {
        paragraph(mask, line, line.indent)
    }
}

/// A letter numbers an item only where the next line does not go on below it, as it would after an initial.
fn after_letter<'a>(line: Line<'a>, next: Line) -> Option<Line<'a>> {
    let length = |text: &str| match text.as_bytes() {
        [b'(', b'a'..=b'z', b')', b' ', ..] => Some(3),
        [b'a'..=b'z', b'.' | b')', b' ', ..] => Some(2),
        _ => None,
    };
    let is_item = next.is_blank() || next.indent > line.indent || length(next.text).is_some();
    length(line.text).filter(|_| is_item).map(|length| line.after(length))
}

/// The description in a list of options, as in `--all  Shows all`.
fn after_option(line: Line) -> Option<Line> {
    let name = line.text.strip_prefix('-')?.trim_start_matches('-');
    name.starts_with(char::is_alphanumeric).then(|| line.text.find("  ").map(|gap| line.after(gap)))?
}

/// Whether a line above an indented one is the term that it defines.
fn is_term(line: &str) -> bool {
    !ends_sentence(line) && !line.ends_with([':', ',']) && line.split(' ').nth(8).is_none()
}

fn is_table_border(line: &Line) -> bool {
    line.text.starts_with("==") && line.text.contains(' ') && line.text.bytes().all(|byte| matches!(byte, b'=' | b' '))
}

fn after_indented(source: &Source, at: usize, indent: usize) -> usize {
    source.after_lines(at, |line| line.is_blank() || line.indent > indent)
}

/// What starts with two dots: a directive, a footnote, a target or a comment.
fn explicit_markup(mask: &mut Mask, line: Line, content: Line) -> usize {
    let source = mask.source;
    if let Some(label) = content.text.strip_prefix('[').and_then(|label| label.find("] ")) {
        return paragraph(mask, content.after(label + 2), line.indent + 1);
    }
    let name = content.text.split_once("::").map(|(name, _)| name);
    let name = name.filter(|name| name.starts_with(char::is_alphabetic) && !name.trim_end().contains(' '));
    let after_head = || source.after_lines(line.next, |next| !next.is_blank() && next.indent > line.indent);
    match name.map(|name| (Directive::named(name.trim_end()), name)) {
        Some((Directive::Admonition, name)) => paragraph(mask, content.after(name.len() + 2), line.indent + 1),
        Some((Directive::Titled, name)) if name.starts_with("version") || name.starts_with("deprecated") => line.next,
        Some((Directive::Titled, _)) => after_head(),
        Some((Directive::Unknown, _)) if starts_with_prose(source, after_head()) => after_head(),
        // An empty comment only parts two blocks.
        _ if content.is_blank() && source.line(line.next).is_blank() => line.next,
        _ => {
            mask.comment(content.start..content.end());
            after_indented(source, line.next, line.indent)
        }
    }
}

/// Whether the next block is a paragraph of sentences, or another directive.
fn starts_with_prose(source: &Source, at: usize) -> bool {
    let mut block = source.lines(at).skip_while(Line::is_blank).take_while(|line| !line.is_blank());
    let Some(first) = block.next() else { return false };
    let stops = |line: Line| ends_sentence(line.text) || line.text.ends_with(':');
    first.text.starts_with(".. ") || first.text.starts_with(char::is_uppercase) && stops(block.last().unwrap_or(first))
}

/// Verse. A bar alone parts two stanzas.
fn line_block(mask: &mut Mask, first: Line) -> usize {
    let (source, mut line) = (mask.source, first);
    loop {
        let verse = line.after_mark("|").unwrap_or(line);
        if verse.is_blank() {
            mask.end_block();
        }
        INLINE.mask(mask, verse.start..line.next, line.next);
        let next = source.line(line.next);
        if next.is_blank() || next.indent < first.indent {
            mask.end_block();
            return line.next;
        }
        line = next;
    }
}

/// Its further lines have at least the `indent`.
fn paragraph(mask: &mut Mask, first: Line, indent: usize) -> usize {
    if first.is_blank() {
        return first.next;
    }
    let source = mask.source;
    // A list or a directive that follows with no blank line is a slip, and still no part of the sentence.
    let goes_on = |line: &Line| {
        let has_mark = |mark| line.after_mark(mark).is_some();
        let starts_block = has_mark("..") || line.indent != indent && (has_mark("-") || has_mark("*"));
        let is_field = line.indent != first.indent && sphinx::option_name(line.text).is_some();
        !line.is_blank() && line.indent >= indent && !starts_block && !is_field
    };
    let last = source.lines(first.next).take_while(goes_on).last().unwrap_or(first);
    let Some(before) = last.text.strip_suffix("::") else {
        INLINE.mask_block(mask, first.start..last.end());
        return last.next;
    };
    // Two colons bring in a literal block, and show as one unless they stand apart.
    let shown = if before.ends_with(|c: char| !c.is_whitespace()) { before.len() + 1 } else { before.len() };
    INLINE.mask_block(mask, first.start..last.start + shown);
    let body = source.line(first.next);
    after_indented(source, last.next, if last.start == first.start { indent } else { body.indent })
}

fn inline(spot: &Spot) -> Option<Inline> {
    let rest = spot.rest();
    match spot.mark() {
        b'\\' if rest[1..].starts_with(' ') => spot.up_to(spot.at + 2, Reads::Nothing),
        b'\\' => spot.escape().or_else(|| spot.up_to(spot.at + 1, Reads::Nothing)),
        b'*' => spot.around_words("**", Reads::Prose).or_else(|| spot.around_words("*", Reads::Prose)),
        b'`' if rest.starts_with("``") => {
            let code = spot.between("``", "``", |_| Reads::Word)?;
            spot.up_to(spot.source.skip(code.span.end, |byte| byte == b'`'), Reads::Word)
        }
        b'`' => interpreted_text(spot),
        b':' => spot.address().or_else(|| role(spot)),
        b'_' if rest.starts_with("_`") => spot.between("_`", "`", Reads::Verbatim),
        b'_' => {
            // It makes a link of the word before it.
            let after = rest.strip_prefix("__").unwrap_or(&rest[1..]);
            let ends_word =
                spot.follows(char::is_alphanumeric) && !after.starts_with(|c: char| c.is_alphanumeric() || c == '*');
            spot.up_to(spot.at + rest.len() - after.len(), Reads::Nothing).filter(|_| ends_word)
        }
        b'[' => {
            let end = spot.closing(spot.at)?;
            spot.up_to(end + 2, Reads::Aside).filter(|_| spot.source.byte(end + 1) == b'_')
        }
        _ => {
            let substitution = spot.around_words("|", |_| Reads::Word)?;
            spot.up_to(spot.source.skip(substitution.span.end, |byte| byte == b'_'), Reads::Word)
        }
    }
}

/// A link, or else the name of something.
fn interpreted_text(spot: &Spot) -> Option<Inline> {
    let quoted = spot.around_words("`", |_| Reads::Word)?;
    let (content, end) = (spot.at + 1..quoted.span.end - 1, spot.source.skip(quoted.span.end, |byte| byte == b'_'));
    if end == quoted.span.end || spot.text(&content).starts_with('<') {
        return spot.up_to(end, Reads::Word);
    }
    spot.up_to(end, Reads::Prose(sphinx::title(spot, &content).unwrap_or(content)))
}

fn role(spot: &Spot) -> Option<Inline> {
    if spot.follows(|c| c.is_alphanumeric() || c == ':') {
        return None;
    }
    let is_in_name = |byte: &u8| byte.is_ascii_alphanumeric() || b":-_.+".contains(byte);
    let quote = spot.source.seek(spot.ahead(spot.at), |bytes| bytes.iter().position(|byte| !is_in_name(byte)))?;
    let name = spot.text(&(spot.at + 1..quote)).strip_suffix(':').filter(|_| spot.source.byte(quote) == b'`')?;
    let end = spot.find(quote + 1, "`")?;
    spot.up_to(end + 1, sphinx::role(spot, name, quote + 1..end))
}
