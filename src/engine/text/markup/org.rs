//! Emacs's Org.

use super::inline::{Inline, Reads, Spot, Syntax};
use super::latex;
use super::mask::Mask;
use super::source::{Line, Source};

const INLINE: Syntax = Syntax::new(b"*/_+=~[<{@$\\:^", inline);
const BLOCKS_WITHOUT_PROSE: &[&str] = &["comment", "example", "export", "html", "latex", "src"];
const PLANNING: &[&str] = &["CLOCK:", "CLOSED:", "DEADLINE:", "SCHEDULED:"];

pub(super) fn mask(mask: &mut Mask) {
    let mut at = mask.source.start();
    while at < mask.source.end() {
        at = element(mask, mask.source.line(at));
    }
}

/// Masks the element that starts on `line`, and returns the offset after it.
fn element(mask: &mut Mask, line: Line) -> usize {
    let source = mask.source;
    if let Some(level) = heading_level(&line) {
        let is_left_out = line.after(level).after_mark("COMMENT").is_some() || line.text.contains(":noexport:");
        let is_inside = |next: &Line| is_left_out && heading_level(next).is_none_or(|next| next > level);
        source.after_lines(line.next, is_inside)
    } else if let Some(comment) = line.after_mark("#") {
        mask.comment(comment.start..comment.end());
        line.next
    } else if let Some(name) = block_name(&line, "#+begin_").filter(|name| has_no_prose(name)) {
        after_end(source, line, |end| block_name(end, "#+end_").is_some_and(|end| end.eq_ignore_ascii_case(name)))
    } else if is_drawer(&line) && !line.text.eq_ignore_ascii_case(":END:") {
        after_end(source, line, |end| end.text.eq_ignore_ascii_case(":END:"))
    } else if line.text.starts_with("\\begin{") {
        latex::environment_end(source, line.start).map_or(line.next, |end| source.line(end).next)
    } else if is_not_prose(&line) {
        line.next
    } else {
        let (first, is_item) = after_item_mark(line).map_or((line, false), |item| (item, true));
        let goes_on = |next: &Line| {
            !is_not_prose(next) && after_item_mark(*next).is_none() && (!is_item || next.indent > line.indent)
        };
        let last = source.lines(line.next).take_while(goes_on).last().unwrap_or(first);
        INLINE.mask_block(mask, first.start..last.end());
        last.next
    }
}

fn heading_level(line: &Line) -> Option<usize> {
    let stars = line.run_of(b'*');
    (stars > 0 && line.indent == 0 && line.text[stars..].starts_with(' ')).then_some(stars)
}

fn block_name<'a>(line: &Line<'a>, keyword: &str) -> Option<&'a str> {
    let (start, rest) = line.text.split_at_checked(keyword.len())?;
    start.eq_ignore_ascii_case(keyword).then(|| rest.split_ascii_whitespace().next())?
}

fn has_no_prose(block: &str) -> bool {
    BLOCKS_WITHOUT_PROSE.iter().any(|name| name.eq_ignore_ascii_case(block))
}

fn is_drawer(line: &Line) -> bool {
    let name = line.text.strip_prefix(':').and_then(|name| name.strip_suffix(':'));
    name.is_some_and(|name| !name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || matches!(c, '-' | '_')))
}

/// A block or a drawer that is not closed stops at the next heading.
fn after_end(source: &Source, opening: Line, is_end: impl Fn(&Line) -> bool) -> usize {
    let last = source.line(source.after_lines(opening.next, |line| !is_end(line) && heading_level(line).is_none()));
    if is_end(&last) { last.next } else { last.start }
}

fn is_not_prose(line: &Line) -> bool {
    match line.text.as_bytes() {
        [] | [b'#'] | [b'#', b'+' | b' ', ..] | [b':'] | [b':', b' ', ..] | [b'|', ..] | [b'+', b'-', ..] => true,
        [b'*', ..] => heading_level(line).is_some(),
        [b'-', ..] => line.is_rule(5),
        _ => {
            is_drawer(line)
                || line.text.starts_with("\\begin{")
                || PLANNING.iter().any(|key| line.text.starts_with(key))
        }
    }
}

/// The text of a list's item or of a footnote, without its check box or term.
fn after_item_mark(line: Line) -> Option<Line> {
    if line.indent == 0 && line.text.starts_with("[fn:") {
        return line.text.find(']').map(|end| line.after(end + 1));
    }
    let item = line.after_list_mark(&["-", "+", "*"])?;
    let item = ["[ ]", "[X]", "[x]", "[-]"].iter().find_map(|mark| item.after_mark(mark)).unwrap_or(item);
    let term = item.text.find(" :: ").or_else(|| item.text.strip_suffix(" ::").map(str::len));
    Some(term.map_or(item, |term| item.after(term + 3)))
}

fn inline(spot: &Spot) -> Option<Inline> {
    let rest = spot.rest();
    match spot.mark() {
        b'=' | b'~' => spot.around_words_before(&rest[..1], may_follow_mark, |_| Reads::Word),
        b'_' if matches!(spot.letters_before(), "src" | "call") => inline_code(spot),
        b'_' | b'^' if rest[1..].starts_with('{') => spot.between(&rest[..2], "}", Reads::Prose),
        b'*' | b'/' | b'_' | b'+' => spot.around_words_before(&rest[..1], may_follow_mark, Reads::Prose),
        b'[' if rest.starts_with("[[") => link(spot),
        b'[' if ["[fn:", "[cite:", "[cite/", "[@"].iter().any(|start| rest.starts_with(start)) => {
            spot.up_to(spot.closing(spot.at)? + 1, Reads::Aside)
        }
        b'[' if is_date(&rest[1..]) => spot.between("[", "]", |_| Reads::Word),
        b'<' if is_date(&rest[1..]) => spot.between("<", ">", |_| Reads::Word),
        b'<' => spot.between("<<<", ">>>", Reads::Prose).or_else(|| spot.between("<<", ">>", |_| Reads::Nothing)),
        b'{' => spot.between("{{{", "}}}", |_| Reads::Word),
        b'@' => spot.between("@@", "@@", |_| Reads::Nothing),
        b'$' => spot.dollar_maths(),
        b'\\' if rest.starts_with("\\\\") => spot.up_to(spot.at + 2, Reads::Nothing),
        b'\\' => spot.bracket_maths().or_else(|| latex::named_command(spot)),
        b':' => spot.address(),
        _ => None,
    }
}

fn may_follow_mark(c: char) -> bool {
    if c.is_ascii() { c.is_whitespace() || "-.,;:!?')}[\"\\".contains(c) } else { !c.is_alphanumeric() }
}

fn is_date(text: &str) -> bool {
    matches!(text.as_bytes(), [b'1' | b'2', _, _, _, b'-', _, _, b'-', b'0'..=b'3', ..])
}

/// As in `src_sh[:exports code]{ls}` or `call_total(4)`.
fn inline_code(spot: &Spot) -> Option<Inline> {
    let name_end =
        spot.source.seek(spot.ahead(spot.at), |bytes| bytes.iter().position(|byte| b"[{( ".contains(byte)))?;
    let end = spot.closing(name_end)? + 1;
    let end = spot.closing(end).map_or(end, |end| end + 1);
    Some(Inline { span: spot.at - spot.letters_before().len()..end, reads: Reads::Word })
}

fn link(spot: &Spot) -> Option<Inline> {
    let is_picture = |target: &str| [".gif", ".jpeg", ".jpg", ".png", ".svg"].iter().any(|end| target.ends_with(end));
    spot.between("[[", "]]", |content| match spot.text(&content).split_once("][") {
        Some((_, description)) if is_picture(description) => Reads::Nothing,
        Some((target, _)) => Reads::Prose(content.start + target.len() + 2..content.end),
        None if is_picture(spot.text(&content)) => Reads::Nothing,
        None if spot.text(&content).contains([':', '/', '#']) => Reads::Word,
        None => Reads::Verbatim(content.start + usize::from(spot.text(&content).starts_with('*'))..content.end),
    })
}
