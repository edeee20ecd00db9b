//! Mangled pages in each markup, cut into steps.

use std::sync::Arc;

use tots::features::{Features, Measurer};
use tots::{Markup, Unit};

use crate::fuzz;
use crate::texts::{MARKDOWN, PIECES, mutate};

const PAGES_OF_TEXT: &str = "A Head\n\n1. We saw the gull in the after-\nnoon, and then the well-\n\n- 1 -\n\u{c}A Head 2\n\
    known tide.\n2. It was <b>good</b>.<br>\n\n2\n\u{c}";
#[rustfmt::skip]
const HTML: &[&str] = &[
    "<p>", "</p>", "<div>", "</div>", "<li>", "<main>", "</main>", "<body>", "<table>", "<th>", "<td>", "<h1>", "<a href=",
    "<code>", "</code>", "<sup>", "</sup>", "<script>", "</script>", "<q>", "<br/>", " hidden", " class='math'", "=\"", "</",
    "/>", "<?php", "?>", "<!", "<!-->", "&amp;", "&eacute;", "&#146;", "&#10;", "\\(", "\\)", "<!-- tots: off -->",
    "<!-- tots: on -->",
];
#[rustfmt::skip]
const DIALECTS: &[&str] = &[
    "{", "}", "{{", "}}", "{{<", ">}}", "{%", "%}", "{% comment %}", "{/*", "*/}", "{#", "{++", "++}", "{~~", "~>", "~~}",
    "$", "$$", "\\[", "\\]", "[[", "]]", "![[", "[@", "@a", "^[", "^a", "%%", "% ", "==", ":::", "```{note}", "{ref}`",
    "!!! a\n", "\n: ", "<A>", "</A>", "<A\n", "import {", "export const ", "\\begin{a}", "\\end{a}", "+-", "a: b\n",
];
#[rustfmt::skip]
const RST: &[&str] = &[
    ".. ", "..", "::", ".. note::", ".. a::", ".. [1] ", ":a:`", ":a: ", "``", "`_", "_`", "__", " <", "| ", "== ==\n",
    "----\n", ">>> ", "+-", "#. ", "a) ", "--a  ", "\\ ", "\n   ",
];
#[rustfmt::skip]
const ASCIIDOC: &[&str] = &[
    "= ", "----\n", "====\n", "--\n", "////\n", "//", "[source]\n", "[[", "]]", "<<", ">>", "((", "))", "a::", ";;", "<1> ",
    "link:", "footnote:[", "{a}", "{", "+", "++", "+++", "^", "~", "#", "\"`", "`\"", "``", "''", "$$", " +\n", ":a: ",
];
#[rustfmt::skip]
const ORG: &[&str] = &[
    "#+begin_src\n", "#+end_src\n", "#+", ":A:\n", ":END:\n", "* COMMENT\n", "[[", "][", "]]", "[fn:", "<2020-01-01", "<<",
    ">>", "{{{", "}}}", "@@", "src_a{", "_{", "^{", "}", "/", "=", "~", "+", " :: ", "$", "\\\\", "\\a", "\\begin{", "\\end",
];
#[rustfmt::skip]
const LATEX: &[&str] = &[
    "{", "}", "%", "$", "$$", "~", "``", "''", "---", "\\\\", "\\(", "\\)", "\\[", "\\]", "\\'", "\\c", "\\ss", "\\a", "\\verb",
    "\\def", "\\cite", "\\item", "\\vskip", "\\iffalse", "\\fi", "\\begin", "\\end", "{table}", "{document}", "\\href", "\\i",
];

fn fuzz_markup(markups: &[Markup], page: &str, own_pieces: &[&[&str]]) {
    let mut measurer = Measurer::new(Arc::new(Features::named(&["length"]).unwrap()));
    let own = own_pieces.concat();
    let mixed = [&own, PIECES].concat();
    fuzz::run(1500, |random| {
        let mut text = if random.u8(..4) == 0 { String::new() } else { page.into() };
        for _ in 0..random.usize(1..30) {
            mutate(&mut text, if random.bool() { &own } else { &mixed }, random);
        }
        let markup = if random.u8(..20) == 0 { Markup::of_cell(&text) } else { *random.choice(markups).unwrap() };
        let unit = random.choice([Unit::Sentence, Unit::Line, Unit::Paragraph, Unit::Word]).unwrap();
        let steps = measurer.measure(&text, markup, unit).unwrap().steps;
        assert!(steps.iter().all(|step| step.start < step.end && text.get(step.start..step.end).is_some()), "{text:?}");
        assert!(steps.is_sorted_by(|a, b| a.end <= b.start), "{text:?}");
        !steps.is_empty()
    });
}

#[test]
fn fuzz_plain_text() {
    fuzz_markup(
        &[Markup::Plain, Markup::Tagged],
        PAGES_OF_TEXT,
        &[HTML, &["\u{c}", "-\n", "\n1. ", "\n(a) ", "\n2\n"]],
    );
}

#[test]
fn fuzz_markdown() {
    let page = [include_str!("../inputs/markup/bees.mdx"), MARKDOWN].concat();
    fuzz_markup(&[Markup::Markdown, Markup::Mdx], &page, &[HTML, DIALECTS]);
}

#[test]
fn fuzz_rst() {
    fuzz_markup(&[Markup::Rst], include_str!("../inputs/markup/bees.rst"), &[RST]);
}

#[test]
fn fuzz_asciidoc() {
    fuzz_markup(&[Markup::AsciiDoc], include_str!("../inputs/markup/bees.adoc"), &[ASCIIDOC]);
}

#[test]
fn fuzz_org() {
    fuzz_markup(&[Markup::Org], include_str!("../inputs/markup/bees.org"), &[ORG, LATEX]);
}

#[test]
fn fuzz_latex() {
    fuzz_markup(&[Markup::Latex], include_str!("../inputs/markup/bees.tex"), &[LATEX]);
}

#[test]
fn fuzz_html() {
    fuzz_markup(&[Markup::Html], include_str!("../inputs/markup/bees.html"), &[HTML]);
}
