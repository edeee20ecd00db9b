//! Each markup's source, and the sentences that a reader finds in it. `¤` stands for one easy word.

use super::Markup::{self, *};
use crate::engine::text::tokens::CODE;
use crate::engine::text::{Prose, Unit};

pub fn read(text: &str, markup: Markup, unit: Unit) -> Vec<String> {
    let prose = Prose::new(text, markup);
    let step = |step| {
        let mut letters: Vec<char> =
            prose.text_of(&step).split_whitespace().collect::<Vec<_>>().join(" ").chars().collect();
        letters.dedup_by(|a, b| (*a, *b) == (CODE, CODE));
        String::from_iter(letters).replace(CODE, "¤")
    };
    prose.steps(unit).map(step).collect()
}

/// The sentences are parted by bars. They are the same with any line ends, and after a byte-order mark.
#[track_caller]
pub fn check(markup: Markup, cases: &[(&str, &str)]) {
    let mut wrong = Vec::new();
    for (source, sentences) in cases {
        let saved =
            [source.to_string(), source.replace('\n', "\r"), format!("\u{feff}{}\r\n", source.replace('\n', "\r\n"))];
        let mut found = saved.iter().map(|text| (text, read(text, markup, Unit::Sentence).join("|")));
        wrong.extend(
            found.find(|(_, found)| found != sentences).map(|(text, found)| format!("{text:?}\n  gave {found}")),
        );
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn restructured_text() {
    check(
        Rst,
        &[
            (
                "=====\n Owls\n=====\n:Author: Ann\n   Lee\n\nDiet\n----\nOwls *hunt* **at\nnight**.\n\n----\n\nEnd.",
                "Owls hunt at night.|End.",
            ),
            (
                "Run ``a*b``, `c` and :py:meth:`~d.e` in `the shed <http://x>`_ or barn_ [1]_. Use |f|\\ s, 2 * 3.",
                "Run ¤, ¤ and ¤ in the shed or barn.|Use ¤s, 2 * 3.",
            ),
            (
                "Type::\n\n    code\n\n    more\n\nOr ::\n\n  code\n\n>>> 1\n1\n\n- Or::\n\n    code\n\n  Done.",
                "Type:|Or|Or:|Done.",
            ),
            (
                ".. note:: Owls hunt\n   at night.\n.. warning::\n   :class: a\n\n   Mice hide.\n\n   .. code:: sh\n\n      ls\n\n   Run.",
                "Owls hunt at night.|Mice hide.|Run.",
            ),
            (
                ".. function:: f(a)\n              f(b)\n   :noindex:\n\n   Adds up.\n\n   :param a: One.\n.. versionadded:: 3\n   It is new.",
                "Adds up.|It is new.",
            ),
            (
                ".. A comment\n\n   goes on.\n.. _a: http://x\n.. |b| image:: c\n.. toctree::\n\n   d\n\n.. plot::\n\n   x = 1\n\n.. rule:: 9\n\n   A rule.\n\n.. [#] A note.",
                "A rule.|A note.",
            ),
            ("=== ===\na   b\n=== ===\nc   d\n\nc   d\n=== ===\n\n+---+\n| e |\n+---+\n\nOwls hunt.", "Owls hunt."),
            (
                "1. One\n   more\n#. Two\n\na) Three\nb) Four\n\nterm\n   Its sense.\n\n--all  Shows all.",
                "One more|Two|Three|Four|Its sense.|Shows all.",
            ),
        ],
    );
}

#[test]
fn asciidoc() {
    check(
        AsciiDoc,
        &[
            (
                "= Owls\nAnn Lee\nv1.0\n:toc:\n\n== Diet\n\n[[a]]\n.Title\nOwls *hunt* __at__\n// No.\nnight.\n\nOld\n~~~\nEnd.",
                "Owls hunt at night.|End.",
            ),
            (
                "[source]\nls -l\n\n  literal\n\nRun:\n----\n== a\n\nb\n----\n|===\n|c\n|===\n[comment]\n--\nNo.\n--\ninclude::d[]",
                "Run:",
            ),
            (
                "[TIP]\n====\nOwls hunt.\n====\n[quote, Ann]\n____\nMice hide.\n____\nWARNING: Cats nap.",
                "Owls hunt.|Mice hide.|Cats nap.",
            ),
            (
                "* [x] One\nmore\n** Two\n+\nThree.\n\n. Four\n<1> Five\nterm:: Six.\nnext::\n\n  Seven.",
                "One more|Two|Three.|Four|Five|Six.|Seven.",
            ),
            (
                "Use `a` on {b}, https://c.d[the site^] or <<e,this>>.footnote:[No [x].] Press kbd:[F1] image:f.png[].",
                "Use ¤ on ¤, the site or this.|Press ¤ .",
            ),
            ("It is [.big]#\"`C++`\"# ++*++ at http://a.b/_c_ &amp; ((more)).", "It is \"C++\" * at ¤ & more."),
        ],
    );
}

#[test]
fn org() {
    check(
        Org,
        &[
            (
                "#+title: Owls\n* Diet\nSCHEDULED: <2020-01-01>\n:LOGBOOK:\n- a\n:END:\nOwls /hunt/ *at\nnight*.\n# No.\n: code\n| a |",
                "Owls hunt at night.",
            ),
            (
                "#+BEGIN_QUOTE\nOwls hunt.\n#+END_QUOTE\n#+begin_src sh\nls\n\nls\n#+end_src\n\\begin{equation}\nx\n\\end{equation}",
                "Owls hunt.",
            ),
            ("* COMMENT Draft\nNo.\n** Part\nNo.\n* Kept\n#+begin_example\nOpen\n* Next\nOwls hunt.", "Owls hunt."),
            ("- [X] One\n  more\n+ term :: Two\n1) Three\nFour.\n\n[fn:1] Five.", "One more|Two|Three|Four.|Five."),
            (
                "Run =a= or ~b~ in /usr/bin and/or [[http://c/d/][the *shed*]] [cite:@e].[fn:1] See [[./f.png]]$x$, {{{g}}}.",
                "Run ¤ or ¤ in /usr/bin and/or the shed.|See ¤, ¤.",
            ),
        ],
    );
}

#[test]
fn latex() {
    check(
        Latex,
        &[
            (
                "\\documentclass{a}\n\\foo{b c}\n\\begin{document}\n\\section*[a]{B {c}}\nOwls {\\bf hunt}\n% No.\nmice\n\nEnd.\n\\end{document}\nNo.",
                "Owls hunt mice|End.",
            ),
            (
                "``Caf\\'e na\\\"{\\i}ve''---50\\% of Dr.\\ Lee's \\textit{fa\\c{c}ade}\\ldots",
                "\"Café naïve\"—50% of Dr. Lee's façade…",
            ),
            (
                "See Figure~\\ref{a}, $x\\$$ and \\verb|%| \\citep[p.~3]{b}.\\footnote{No {c}.} Read \\href{http://d}{this}.",
                "See Figure ¤, ¤ and ¤.|Read this.",
            ),
            (
                "We have\n\\begin{equation*}\nx\n\\end{equation*}\nwhere it holds: \\[ y. \\]\nThen stop.",
                "We have where it holds:|Then stop.",
            ),
            (
                "\\begin{itemize}[a=b]\n\\item[x] One\n\\item Two\n\\end{itemize}\n\\begin{figure}\n\\caption{No.}\n\n\\end{figure}",
                "One|Two",
            ),
            (
                "\\newcommand{\\a}[1]\n{b c}\n\\def\\d#1{e f}\n\\mine{g}\nOur \\tool{} runs \\code{ls} \\note{very fast}.\n\\iffalse No. \\fi",
                "Our ¤ runs ¤ very fast.",
            ),
        ],
    );
}

#[test]
fn html() {
    check(
        Html,
        &[
            ("---\ntitle: A\n---\n{% if a > b %}<p>Ask {{ site.owner }}.{# No. #}</p>{% endif %}", "Ask ¤."),
            (
                "<!DOCTYPE html><title>A <b></title><script>a<b</script><h1>B</h2><P>Owls\n\n<i>hunt</i><p>It&#146;s caf&eacute;s &c.",
                "Owls hunt|It’s cafés &c.",
            ),
            (
                "<body><nav><p>No.</nav><div>Share</div><ul><li><a href=a>Home</a><li>Eggs</ul><div>Owls hunt.</div><footer>No.",
                "Eggs|Owls hunt.",
            ),
            (
                "<p>No.</p><div role=main><p hidden>No.<p>Owls <span style='display: none'><span>no</span> no</span>hunt.</div><p>No.",
                "Owls hunt.",
            ),
            (
                "<table><tr><td>Owls hunt.<table><tr><th>A<th>B<tr><td><p>No.</table><td>Mice hide.</table><pre>No.</pre>",
                "Owls hunt.|Mice hide.",
            ),
            (
                "<p title='a > b'>Run <code>a<b>c</b></code> if 1 < 2 or \\(x\\).<sup><a href=#n>1</a></sup> Go<br><br>On",
                "Run ¤ if 1 < 2 or ¤.|Go|On",
            ),
        ],
    );
}

#[test]
fn a_cell_is_html_only_as_far_as_it_shows_it() {
    for (cell, markup) in [
        ("If a <b and c> d, <grin> write to <ann@example.org> at AT&T; or R&D.", Plain),
        ("Owls hunt.<br/>Mice hide.", Tagged),
        ("Use a <table> for &pound;5.", Tagged),
        (" <div><p>Owls hunt.</p></div>", Html),
    ] {
        assert_eq!(Markup::of_cell(cell), markup, "{cell}");
    }
    check(
        Tagged,
        &[("Good<br /><br />It&#39;s a <a href=\"x\">gem</a>\n\nUse a <table> now", "Good|It's a gem|Use a now")],
    );
}

#[test]
fn verse_keeps_its_lines_and_stanzas() {
    for (markup, poem) in [
        (Markdown, "The kettle hums,\\\nThe *window* weeps,\n\nThe morning comes,<br>\nThe baby sleeps."),
        (Tagged, "The kettle hums,<br>\nThe window weeps,<br>\n<br>\nThe morning comes,<br>The baby sleeps."),
        (Html, "<p>The kettle\nhums,<br>The window weeps,<p>The morning comes,<br>\n  The baby sleeps."),
        (Rst, "| The kettle hums,\n|   The window weeps,\n|\n| The morning comes,\n| The baby sleeps."),
        (
            AsciiDoc,
            "[verse]\n____\nThe kettle hums, +\nThe window weeps,\n\nThe morning comes,\nThe baby sleeps.\n____",
        ),
        (
            Org,
            "#+begin_verse\nThe kettle hums,\\\\\n  The window weeps,\n\nThe morning comes,\nThe baby sleeps.\n#+end_verse",
        ),
        (
            Latex,
            "\\begin{verse}\nThe kettle hums,\\\\\nThe window weeps,\n\nThe morning comes,\\\\ The baby sleeps.\n\\end{verse}",
        ),
    ] {
        let lines = ["The kettle hums,", "The window weeps,", "The morning comes,", "The baby sleeps."];
        assert_eq!(read(poem, markup, Unit::Line), lines, "{markup:?}");
        assert_eq!(read(poem, markup, Unit::Paragraph), [lines[..2].join(" "), lines[2..].join(" ")], "{markup:?}");
        assert_eq!(Unit::suited_to([(poem, markup)]), Unit::Line, "{markup:?}");
    }
}

#[test]
fn every_markup_with_comments_can_be_switched_off_and_on() {
    assert_eq!(Plain.switches(), None);
    for markup in [Tagged, Markdown, Mdx, Rst, AsciiDoc, Org, Latex, Html] {
        let (off, on) = markup.switches().unwrap();
        let shouted = off.to_uppercase().replace(": ", ":");
        for gap in ["\n\n", "\n"] {
            let text = ["One.", off, "No.", "Nor this.", on, "Two.", &shouted, "No."].join(gap);
            check(markup, &[(&text, "One.|Two.")]);
        }
    }
    check(Markdown, &[("See [it]. <!-- tots: off --> No.\n\n[it]: http://x", "See it.")]);
}

#[test]
fn a_step_covers_its_entities_and_a_word_its_markup() {
    let text = "<p>&ldquo;Un<b>tie</b> it&hellip;&rdquo;</p>";
    let spans = |unit| Vec::from_iter(Prose::new(text, Html).steps(unit).map(|step| &text[step.start..step.end]));
    assert_eq!(spans(Unit::Sentence), ["&ldquo;Un<b>tie</b> it&hellip;&rdquo;"]);
    assert_eq!(spans(Unit::Word), ["Un<b>tie", "it"]);
}
