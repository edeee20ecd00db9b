use super::*;
use Markup::*;

/// The text with the sentence that holds "Owls" left out, and with OFF and ON for its comments.
fn without_owls(markup: Markup, text: &str) -> Option<String> {
    let steps: Vec<Step> = Prose::new(text, markup).steps(Unit::Sentence).collect();
    let at = steps.iter().position(|step| text[step.start..step.end].contains("Owls")).unwrap();
    let edited = applied(text, &leave_out(text, markup, Unit::Sentence, &steps, &(at..at + 1))?.edits);
    let (off, on) = markup.switches()?;
    Some(edited.replace(off, "OFF").replace(on, "ON"))
}

/// Each case is checked with either kind of line end.
#[track_caller]
fn check(markup: Markup, cases: &[(&str, &str)]) {
    let mut wrong = Vec::new();
    for (line_end, (before, after)) in ["\n", "\r\n"].iter().flat_map(|end| cases.iter().map(move |case| (end, case))) {
        let [before, after] = [before, after].map(|text| format!("{text}\n").replace('\n', line_end));
        let edited = without_owls(markup, &before);
        if edited.as_ref() != Some(&after) {
            wrong.push((edited, after));
        }
    }
    assert_eq!(wrong, []);
}

#[test]
fn markdown_keeps_its_paragraphs_lists_and_emphasis() {
    check(
        Markdown,
        &[
            ("Owls hunt.\n\nCats nap.", "OFF\nOwls hunt.\nON\n\nCats nap."),
            ("Bees hum. Owls hunt. Cats nap.", "Bees hum. OFF Owls hunt. ON Cats nap."),
            ("Bees hum.\n\n*Owls* hunt. Cats nap.", "Bees hum.\n\nOFF\n*Owls* hunt. ON Cats nap."),
            ("Bees hum.\nOwls *hunt.*\nCats nap.", "Bees hum. OFF\nOwls *hunt.* ON\nCats nap."),
            ("1. Bees hum.\n2. Owls hunt.\n3. Cats nap.", "1. Bees hum.\n2. OFF\n   Owls hunt.\n   ON\n3. Cats nap."),
            ("> Owls hunt at\n> night. Cats nap.", "> OFF\n> Owls hunt at\n> night. ON Cats nap."),
            ("Bees hum. Owls [hunt.](a \"b c\") Cats nap.", "Bees hum. OFF Owls [hunt.ON](a \"b c\") Cats nap."),
            ("\u{feff}Owls hunt.\n\nCats nap.", "\u{feff}OFF\nOwls hunt.\nON\n\nCats nap."),
        ],
    );
    check(
        Mdx,
        &[
            ("Bees hum. Owls hunt. Cats nap.", "Bees hum. OFF Owls hunt. ON Cats nap."),
            ("Bees hum.\n\nOwls hunt.\n\nCats nap.", "Bees hum.\n\nOFF\nOwls hunt.\nON\n\nCats nap."),
        ],
    );
}

#[test]
fn html_takes_comments_anywhere_in_its_text() {
    check(
        Html,
        &[("<p>Bees hum. Owls <b>hunt</b>. Cats nap.</p>", "<p>Bees hum. OFFOwls <b>hunt</b>.ON Cats nap.</p>")],
    );
}

#[test]
fn latex_and_asciidoc_take_comment_lines_inside_a_paragraph() {
    for markup in [Latex, AsciiDoc] {
        check(
            markup,
            &[
                ("Bees hum. Owls hunt. Cats nap.", "Bees hum.\nOFF\nOwls hunt.\nON\nCats nap."),
                ("Owls hunt.\n\nCats nap.", "OFF\nOwls hunt.\nON\n\nCats nap."),
            ],
        );
    }
    check(
        AsciiDoc,
        &[("* Bees hum.\n\n* Owls hunt.\n\n* Cats nap.", "* Bees hum.\nOFF\n\n* Owls hunt.\nON\n\n* Cats nap.")],
    );
}

#[test]
fn rst_and_org_leave_out_the_whole_paragraph() {
    check(
        Rst,
        &[
            ("Bees hum. Owls hunt.\n\nCats nap.", "OFF\n\nBees hum. Owls hunt.\n\nON\n\nCats nap."),
            ("- Owls hunt.\n- Cats nap.", "- OFF\n\n  Owls hunt.\n\n  ON\n\n- Cats nap."),
            ("Owls run this::\n\n    hunt()\n\nCats nap.", "OFF\n\nOwls run this::\n\n    hunt()\n\nON\n\nCats nap."),
            ("Owls say so.\n\n    Cats nap.", "OFF\n\nOwls say so.\n\nON\n\n..\n\n    Cats nap."),
            (".. note:: Owls hunt\n   late.\n\nCats nap.", "OFF\n\n.. note:: Owls hunt\n   late.\n\nON\n\nCats nap."),
        ],
    );
    check(
        Org,
        &[
            ("Bees hum. Owls hunt.\n\nCats nap.", "OFF\nBees hum. Owls hunt.\nON\n\nCats nap."),
            ("- Bees hum.\n- Owls hunt.\n- Cats nap.", "- Bees hum.\n  OFF\n- Owls hunt.\n  ON\n- Cats nap."),
        ],
    );
}

#[test]
fn plain_text_has_no_comments() {
    assert_eq!(without_owls(Plain, "Owls hunt. Cats nap."), None);
}
