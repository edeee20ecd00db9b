//! AsciiDoc, as Asciidoctor reads it.

use super::html;
use super::inline::{Inline, Reads, Spot, Syntax};
use super::mask::Mask;
use super::source::Line;

const INLINE: Syntax = Syntax::new(b"\\`*_#+^~[<({:&\"'$", inline);
const ADMONITIONS: &[&str] = &["NOTE:", "TIP:", "IMPORTANT:", "WARNING:", "CAUTION:"];
#[rustfmt::skip]
const STYLES_WITHOUT_PROSE: &[&str] = &[
    "asciimath", "comment", "ditaa", "graphviz", "latexmath", "listing", "literal", "mermaid", "pass", "plantuml",
    "source", "stem", "synopsis",
];

pub(super) fn mask(mask: &mut Mask) {
    let (source, mut hides_block) = (mask.source, false);
    let mut at = source.start();
    while at < source.end() {
        let line = source.line(at);
        at = line.next;
        if is_attribute_list(&line) {
            let style = line.text[1..].split([',', ']', '%', '#', '.']).next().unwrap_or_default();
            hides_block |= STYLES_WITHOUT_PROSE.contains(&style);
        } else if is_attribute_entry(&line) {
            at = source.after_line(line.start, |line| !line.text.ends_with(" \\"));
        } else if !(line.is_blank() || is_block_title(&line) || read_comment(mask, &line)) {
            at = block(mask, line, std::mem::take(&mut hides_block));
        }
    }
}

/// Masks the block that starts on `line`, and returns the offset after it.
fn block(mask: &mut Mask, line: Line, is_hidden: bool) -> usize {
    let (source, next) = (mask.source, mask.source.line(line.next));
    if let Some(delimiter) = delimiter(&line) {
        let holds_prose = delimiter == "--" || delimiter.bytes().all(|byte| b"=*_~".contains(&byte));
        if holds_prose && !is_hidden {
            return line.next;
        }
        source.after_line(line.next, |line| line.text == delimiter)
    } else if line.after_mark("=").is_some() {
        // The document's title has its authors and its revision below it.
        source.after_lines(line.next, |line| !line.is_blank() && !line.text.starts_with("//"))
    } else if is_underlined(&line, &next) {
        next.next
    } else if is_heading(&line) || is_block_macro(&line) || line.is_rule(1) {
        line.next
    } else if let Some(item) = after_item_mark(line).filter(|_| !is_hidden) {
        // A term's description may start below it, indented.
        let below = item.is_blank().then(|| source.lines(line.next).find(|next| !next.is_blank())).flatten();
        let below = below.filter(|below| below.indent > 0 && after_item_mark(*below).is_none());
        if item.is_blank() && below.is_none() { line.next } else { paragraph(mask, below.unwrap_or(item), true) }
    } else if is_hidden || line.indent > 0 {
        source.after_lines(line.next, |line| !ends_paragraph(line))
    } else {
        let marks = ADMONITIONS.iter().chain(&[">"]);
        paragraph(mask, marks.filter_map(|mark| line.after_mark(mark)).next().unwrap_or(line), false)
    }
}

/// Comments and conditions may lie among its lines.
fn paragraph(mask: &mut Mask, first: Line, in_list: bool) -> usize {
    let (source, mut start, mut last) = (mask.source, first.start, first);
    for line in source.lines(first.next) {
        let starts_item = after_item_mark(line).is_some() && (in_list || last.text.ends_with(':'));
        if ends_paragraph(&line) || starts_item {
            break;
        }
        if line.text.starts_with("//") || is_block_macro(&line) {
            INLINE.mask(mask, start..last.next, last.next);
            read_comment(mask, &line);
            start = line.next;
        }
        last = line;
    }
    INLINE.mask_block(mask, start..last.next);
    last.next
}

fn ends_paragraph(line: &Line) -> bool {
    line.is_blank() || line.text == "+" || delimiter(line).is_some() || is_attribute_list(line)
}

/// Says whether the line is a comment.
fn read_comment(mask: &mut Mask, line: &Line) -> bool {
    let is_comment = line.text.starts_with("//") && delimiter(line).is_none();
    if is_comment {
        mask.comment(line.start + 2..line.end());
    }
    is_comment
}

/// The line that will close the block which this one opens.
fn delimiter<'a>(line: &Line<'a>) -> Option<&'a str> {
    match line.text.as_bytes() {
        _ if line.indent > 0 => None,
        [b'`', b'`', b'`', ..] => Some("```"),
        b"--" | [b'|' | b',' | b':' | b'!', b'=', b'=', b'=', ..] => Some(line.text),
        [b'-' | b'.' | b'+' | b'/' | b'=' | b'*' | b'_' | b'~', ..] if line.is_rule(4) => Some(line.text),
        _ => None,
    }
}

fn is_attribute_list(line: &Line) -> bool {
    let list = line.text.strip_prefix('[').and_then(|list| list.strip_suffix(']'));
    line.indent == 0 && list.is_some_and(|list| !list.trim_end_matches(']').contains(']'))
}

fn is_attribute_entry(line: &Line) -> bool {
    let name = line.text.strip_prefix(':').and_then(|entry| entry.split_once(':'));
    name.is_some_and(|(name, value)| !name.is_empty() && (value.is_empty() || value.starts_with(' ')))
}

fn is_block_title(line: &Line) -> bool {
    matches!(line.text.as_bytes(), [b'.', second, ..] if !matches!(second, b'.' | b' ')) && line.indent == 0
}

fn is_heading(line: &Line) -> bool {
    let level = line.run_of(b'=').max(line.run_of(b'#'));
    level > 0 && line.text[level..].starts_with(' ')
}

/// The older form of a heading.
fn is_underlined(line: &Line, next: &Line) -> bool {
    next.is_rule(2)
        && next.text.starts_with(['=', '-', '~', '^', '+'])
        && line.text.chars().count().abs_diff(next.text.len()) <= 1
        && !line.text.ends_with([':', '.'])
}

/// As in `image::map.png[]` or `ifdef::draft[]`.
fn is_block_macro(line: &Line) -> bool {
    let target = line.text.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || matches!(c, '_' | '-'));
    line.text.ends_with(']') && target.strip_prefix("::").is_some_and(|target| !target.starts_with(' '))
}

/// The text of a list's item, without its check box or term.
fn after_item_mark(line: Line) -> Option<Line> {
    let depth = line.run_of(b'*').max(line.run_of(b'.'));
    let callout = line.text.strip_prefix('<').and_then(|rest| rest.bytes().take(3).position(|byte| byte == b'>'));
    let mark = &line.text[..callout.map_or(depth, |end| end + 2)];
    if let Some(item) = line.after_list_mark(&["-", "•"]).or_else(|| line.after_mark(mark)) {
        return Some(["[ ]", "[x]", "[*]"].iter().find_map(|mark| item.after_mark(mark)).unwrap_or(item));
    }
    let mut marks = memchr::memchr2_iter(b':', b';', line.text.as_bytes());
    let ends_term = |&at: &usize| matches!(line.text.as_bytes()[at..], [a, b] | [a, b, b' ' | b'\t', ..] if a == b);
    marks.find(ends_term).filter(|_| !line.text.starts_with("//")).map(|at| line.after(at + 2))
}

fn inline(spot: &Spot) -> Option<Inline> {
    let rest = spot.rest();
    let mark = &rest[..1];
    let doubled = rest.get(..2).filter(|pair| pair.ends_with(mark));
    match spot.mark() {
        b'\\' => spot.escape(),
        b'"' | b'\'' if rest[1..].starts_with('`') && !spot.follows(char::is_alphanumeric) => quotation(spot),
        b'`' if rest.starts_with("`\"") || rest.starts_with("`'") && spot.follows(|c| !c.is_whitespace()) => {
            spot.up_to(spot.at + 1, Reads::Nothing)
        }
        // The older form of a quotation.
        b'`' if let Some(quoted) = spot.between("``", "''", Reads::Prose)
            && !spot.text(&quoted.span)[2..].contains('`') =>
        {
            Some(quoted)
        }
        b'`' => match doubled {
            Some(pair) => spot.between(pair, pair, |_| Reads::Word),
            None => spot.around_words(mark, |_| Reads::Word),
        },
        b'*' | b'_' | b'#' => match doubled {
            Some(pair) => spot.between(pair, pair, Reads::Prose),
            None => spot.around_words(mark, Reads::Prose),
        },
        b'+' if rest.starts_with("+++") => spot.between("+++", "+++", |_| Reads::Nothing),
        b'+' if doubled.is_some() && !spot.follows(|c| c == 'C') => spot.between("++", "++", Reads::Verbatim),
        b'+' if spot.follows(|c| c == ' ') && spot.source.ends_line(spot.at + 1) => {
            spot.up_to(spot.at + 1, Reads::Nothing)
        }
        b'+' if doubled.is_none() && !spot.follows(|c| c == '+') => spot.around_words(mark, Reads::Verbatim),
        b'$' => spot.between("$$", "$$", Reads::Verbatim),
        b'^' | b'~' => spot
            .between(mark, mark, Reads::Prose)
            .filter(|raised| !spot.text(&raised.span).contains(char::is_whitespace)),
        b'[' => {
            // An anchor, or the role of the marked text that follows.
            let end = spot.closing(spot.at)? + 1;
            let is_markup = rest.starts_with("[[") || b"#*_`".contains(&spot.source.byte(end));
            spot.up_to(end, Reads::Nothing).filter(|_| is_markup)
        }
        b'<' => spot.between("<<", ">>", |content| match spot.text(&content).find(',') {
            Some(comma) => Reads::Prose(content.start + comma + 1..content.end),
            None => Reads::Word,
        }),
        b'(' => spot.between("(((", ")))", |_| Reads::Nothing).or_else(|| spot.between("((", "))", Reads::Prose)),
        b'{' => attribute(spot),
        b':' => inline_macro(spot).or_else(|| spot.address()),
        b'&' => html::entity(spot),
        _ => None,
    }
}

/// The opening of "`curly quotes`", unless it is code in straight ones.
fn quotation(spot: &Spot) -> Option<Inline> {
    let end = spot.find(spot.at + 2, ["`\"", "`'"][usize::from(spot.mark() == b'\'')]);
    end.and(spot.up_to(spot.at + 2, Reads::Verbatim(spot.at..spot.at + 1)))
}

/// A reference to an attribute, which may hold the address of a link.
fn attribute(spot: &Spot) -> Option<Inline> {
    let end = spot.closing(spot.at)? + 1;
    let reads = match spot.text(&(spot.at + 1..end - 1)) {
        "blank" | "empty" | "wj" | "zwsp" => Reads::Nothing,
        "nbsp" | "sp" => Reads::As(" "),
        "apos" | "rsquo" | "lsquo" => Reads::As("'"),
        "quot" | "ldquo" | "rdquo" => Reads::As("\""),
        "plus" => Reads::As("+"),
        name if name.contains(char::is_whitespace) => return None,
        _ => return link(spot, spot.at).or_else(|| spot.up_to(end, Reads::Word)),
    };
    spot.up_to(end, reads)
}

/// At the colon of `name:target[text]`.
fn inline_macro(spot: &Spot) -> Option<Inline> {
    let name = spot.letters_before();
    let found = link(spot, spot.at - name.len()).filter(|_| !name.is_empty())?;
    let reads = match name {
        "footnote" | "footnoteref" | "cite" => Reads::Aside,
        "anchor" | "icon" | "image" | "indexterm" | "pass" => Reads::Nothing,
        "btn" | "ftp" | "http" | "https" | "link" | "mailto" | "xref" => found.reads,
        _ => Reads::Word,
    };
    Some(Inline { reads, ..found })
}

/// A target with no space in it, and then the text in brackets, if it has any.
fn link(spot: &Spot, start: usize) -> Option<Inline> {
    let ends_target = |byte: &u8| *byte == b'[' || byte.is_ascii_whitespace();
    let open = spot.source.seek(spot.ahead(spot.at), |bytes| bytes.iter().position(ends_target))?;
    let close = spot.closing(open)?;
    let text = spot.text(&(open + 1..close));
    let has_attributes = text.contains('=');
    let text = text.split(|c| c == ',' && has_attributes).next()?.trim_end_matches('^');
    let reads =
        if text.is_empty() || text.contains('=') { Reads::Word } else { Reads::Prose(open + 1..open + 1 + text.len()) };
    Some(Inline { span: start..close + 1, reads })
}
