//! The lines of Markdown's dialects that hold no prose.

use crate::engine::text::markup::latex;
use crate::engine::text::markup::mask::Mask;
use crate::engine::text::markup::source::{Line, Source};

/// A statement, a formula or metadata in the body is no longer than this, in bytes.
const LONGEST_BLOCK: usize = 50_000;

/// After YAML that starts on `line`, which has to look the part, since `---` is also a rule.
pub(super) fn after_metadata(source: &Source, line: Line) -> Option<usize> {
    let is_key = |line: &Line| {
        let key = line.text.split_once(':').filter(|(_, value)| value.is_empty() || value.starts_with(' '));
        key.is_some_and(|(key, _)| key.starts_with(char::is_lowercase) && !key.contains(' '))
    };
    if line.text != "---" || !is_key(&source.line(line.next)) {
        return None;
    }
    let is_yaml = |next: &Line| is_key(next) || next.indent > line.indent || next.text.starts_with("- ");
    let end = source.line(source.after_lines(line.next, |next| is_yaml(next) && next.text != "---"));
    matches!(end.text, "---" | "...").then_some(end.next)
}

/// MkDocs's admonitions and tabs, as in `!!! note "Title"`.
pub(super) fn is_admonition(line: &Line) -> bool {
    let named = ["!!!", "???+", "???", "===+", "==="].iter().find_map(|mark| line.text.strip_prefix(mark));
    let starts_name = |c: char| c == '"' || c.is_alphabetic() && !line.text.starts_with('=');
    named.is_some_and(|name| name.trim_start().starts_with(starts_name))
}

/// After the block that starts on `line`, if it is one with no prose.
pub(super) fn after_block(mask: &mut Mask, line: Line, in_paragraph: bool, is_quoted: bool) -> Option<usize> {
    let (source, text) = (mask.source, line.text);
    if let Some(end) = (!in_paragraph).then(|| after_table(source, line)).flatten() {
        return Some(end);
    }
    let after_mark = |from: usize, mark: &str| {
        let end = source.find(from..from + LONGEST_BLOCK, mark)? + mark.len();
        let rest = source.line(end);
        // A label may follow.
        (rest.is_blank() || rest.text.starts_with(['{', '('])).then_some(rest.next)
    };
    let is_left_out = match text.as_bytes().first()? {
        b'$' if text.starts_with("$$") => return after_mark(line.start + 2, "$$"),
        b'\\' if text == "\\[" => return after_mark(line.start, "\\]"),
        b'\\' if text.starts_with("\\begin{") => {
            return latex::environment_end(source, line.start).map(|end| source.line(end).next);
        }
        b'\\' => text.len() > 1 && text[1..].bytes().all(|byte| byte.is_ascii_lowercase()),
        b'[' if is_quoted && text.starts_with("[!") => !text.starts_with("[!["),
        b'[' => ["[toc]", "[[toc]]", "[[_toc_]]"].iter().any(|mark| mark.eq_ignore_ascii_case(text)),
        b'(' => text.ends_with(")="),
        b'*' => text.starts_with("*[") && text.contains("]: "),
        b'/' => line.run_of(b'/') >= 3,
        b'<' => matches!(text, "<>" | "</>"),
        b'-' if text.starts_with("--8<--") => true,
        _ if in_paragraph => false,
        b'-' => return after_metadata(source, line),
        b'+' if text.starts_with("+-") || text.starts_with("+=") => {
            return Some(source.after_lines(line.next, |line| line.text.starts_with(['+', '|'])));
        }
        b'+' => line.after_mark("+++").is_some(),
        b'%' => {
            let comment = line.after_mark("%")?;
            mask.comment(comment.start..comment.end());
            true
        }
        b'i' | b'e' if line.indent == 0 && is_statement(text) => return Some(after_statement(source, line)),
        b'{' if text == "{" || text.ends_with(['(', '{']) => return Some(after_statement(source, line)),
        _ => false,
    };
    is_left_out.then_some(line.next)
}

/// After one of Pandoc's tables, whose columns are marked by runs of dashes.
fn after_table(source: &Source, first: Line) -> Option<usize> {
    let marks_columns = |line: &Line| {
        line.text.starts_with("---") && line.text.contains(" -") && line.text.bytes().all(|byte| b"- ".contains(&byte))
    };
    let starts_with_dash = |at: usize| source.byte(source.skip(at, |byte| byte == b' ')) == b'-';
    let mut head = source.lines(first.next).take(4).take_while(|line| !line.is_blank());
    if first.is_rule(4) && starts_with_dash(first.start) && head.any(|line| marks_columns(&line)) {
        // Its rows may have blank lines between them.
        let is_last = |line: &Line| line.text.starts_with("---") && source.line(line.next).is_blank();
        return Some(source.after_line(first.next, is_last));
    }
    let is_table = marks_columns(&first) || starts_with_dash(first.next) && marks_columns(&source.line(first.next));
    is_table.then(|| source.after_lines(first.next, |line| !line.is_blank()))
}

/// MDX's imports and exports.
fn is_statement(line: &str) -> bool {
    if let Some(what) = line.strip_prefix("import ") {
        return what.starts_with(['{', '*', '\'', '"']) || what.contains(" from '") || what.contains(" from \"");
    }
    let starts = ["const ", "default ", "function ", "async ", "let ", "var ", "class ", "{", "* "];
    line.strip_prefix("export ").is_some_and(|what| starts.iter().any(|start| what.starts_with(start)))
}

/// JavaScript runs to the first blank line outside its brackets.
fn after_statement(source: &Source, first: Line) -> usize {
    let mut last = first;
    loop {
        let open = last.text.ends_with(['{', '(', '[']).then(|| last.end() - 1);
        let close = open.and_then(|open| source.closing(open..open + LONGEST_BLOCK));
        let next = source.line(close.unwrap_or(last.next));
        if next.is_blank() {
            return last.next;
        }
        last = next;
    }
}
