use std::path::Path;

use docx_rs::{Docx, Paragraph, Run};
use tots::Document;

use crate::archives::docx as package;
use crate::assert_says;
use crate::common::{EASY, Scratch};

fn read(bytes: &[u8]) -> Result<String, String> {
    let document = Document::from_bytes(Path::new("a.docx"), bytes, encoding_rs::UTF_8);
    document.map(|document| document.text).map_err(|error| error.to_string())
}

#[test]
fn a_word_file_gives_the_series_of_its_text() {
    let scratch = Scratch::new();
    scratch.write("d/a.txt", EASY);
    let paragraphs = EASY.lines().map(|line| Paragraph::new().add_run(Run::new().add_text(line)));
    let file = std::fs::File::create(scratch.path("d/b.DOCX")).unwrap();
    paragraphs.fold(Docx::new(), Docx::add_paragraph).build().pack(file).unwrap();
    let rows = scratch.rows("series d");
    assert_eq!(rows[0]["values"], rows[1]["values"]);
}

#[test]
fn a_poem_typed_a_paragraph_a_line_is_read_as_the_same_poem_in_a_text_file() {
    let couplets = include_str!("../../samples/lamplighter.txt").replace("name.\n", "name.\n\n");
    let song = "Row me over\nRow me home\nThe night is long\n\nRow me over\nThe tide is low\nAnd I am cold\n";
    for poem in [&couplets, song] {
        let paragraphs: String = poem.lines().map(|line| format!("<w:p><w:r><w:t>{line}</w:t></w:r></w:p>")).collect();
        assert_eq!(read(&package(&format!("<w:body>{paragraphs}</w:body>"))).unwrap(), poem);
    }
}

#[test]
fn only_the_prose_as_it_now_stands_is_read() {
    let document = r#"<w:document><w:body>
        <w:p><w:pPr><w:pStyle w:val="berschrift1"/></w:pPr><w:r><w:t>Heading</w:t></w:r></w:p>
        <w:p><w:pPr><w:pStyle w:val="Kapitel"/></w:pPr><w:r><w:t>Chapter</w:t></w:r></w:p>
        <w:p><w:pPr><w:tabs><w:tab/></w:tabs><w:pPrChange><w:pStyle w:val="Title"/></w:pPrChange></w:pPr>
            <w:r><w:t>Sa</w:t></w:r><w:r><w:t>lt &amp;</w:t><w:t> </w:t></w:r>
            <w:del><w:r><w:delText>sugar</w:delText><w:br/></w:r></w:del><w:ins><w:r><w:t>pepper</w:t></w:r></w:ins>
            <w:moveFrom><w:r><w:t>moved</w:t></w:r></w:moveFrom><w:r><w:instrText>PAGE</w:instrText><w:br/></w:r>
            <w:r><w:drawing><w:p><w:r><w:t>Box</w:t></w:r></w:p></w:drawing></w:r>
            <w:hyperlink><w:r><w:t>well</w:t><w:noBreakHyphen/><w:t>known</w:t></w:r></w:hyperlink></w:p>
        <w:p/><w:tbl><w:tr><w:tc><w:p><w:r><w:t>Cell</w:t></w:r></w:p></w:tc></w:tr></w:tbl>
        <w:p><w:pPr><w:rPr><w:del/></w:rPr></w:pPr><w:r><w:t>Two</w:t><w:tab/></w:r></w:p>
        <w:sdt><w:p><w:r><w:t>joined.</w:t></w:r></w:p></w:sdt>
    </w:body></w:document>"#;
    assert_eq!(read(&package(document)).unwrap(), "Salt & pepper\nwell-known\n\nTwo joined.\n");
}

/// Each paragraph is its properties, then its runs, each of which is its properties and its text.
fn paragraphs(paragraphs: &[(&str, &[(&str, &str)])]) -> String {
    let run = |(format, text): &(&str, &str)| format!("<w:r><w:rPr>{format}</w:rPr><w:t>{text}</w:t></w:r>");
    let paragraph = |(format, runs): &(&str, &[_])| {
        format!("<w:p><w:pPr>{format}</w:pPr>{}</w:p>", runs.iter().map(run).collect::<String>())
    };
    read(&package(&paragraphs.iter().map(paragraph).collect::<String>())).unwrap()
}

#[test]
fn hidden_text_and_prompts_are_not_read() {
    let (by_style, shown) = (r#"<w:rStyle w:val="Answer"/>"#, r#"<w:vanish w:val="false"/>"#);
    let text = paragraphs(&[
        ("<w:rPr><w:vanish/></w:rPr>", &[("", "Owls "), ("<w:vanish/>", "never "), (by_style, "ever ")]),
        (r#"<w:pStyle w:val="Answer"/>"#, &[("", "no "), (shown, "hunt.")]),
        ("", &[(r#"<w:rStyle w:val="PlaceholderText"/>"#, "Type here.")]),
        (r#"<w:outlineLvl w:val="0"/>"#, &[("", "A heading")]),
    ]);
    assert_eq!(text, "Owls hunt.\n");
    let control = |state, text| {
        format!("<w:sdt><w:sdtPr>{state}</w:sdtPr><w:sdtContent><w:t>{text}</w:t></w:sdtContent></w:sdt>")
    };
    let [begin, separate, end] =
        ["begin", "separate", "end"].map(|mark| format!(r#"<w:fldChar w:fldCharType="{mark}"/>"#));
    let field = format!("{begin}{begin}{separate}<w:t>inner</w:t>{end}{separate}<w:t> Ann</w:t>{end}");
    let controls = [control("<w:showingPlcHdr/>", "Click here."), control("", "Dear"), field].concat();
    assert_eq!(read(&package(&format!("<w:p>{controls}</w:p>"))).unwrap(), "Dear Ann\n");
}

#[test]
fn a_drop_cap_joins_its_word_and_a_reference_mark_is_left_out() {
    let (raised, by_style) = (r#"<w:vertAlign w:val="superscript"/>"#, r#"<w:rStyle w:val="Mark"/>"#);
    let text = paragraphs(&[
        (r#"<w:framePr w:dropCap="margin"/>"#, &[("", "O")]),
        ("", &[("", "n the 4"), (raised, "th"), ("", " we left."), (raised, "[2,"), (by_style, "3] "), ("", "Ann")]),
        ("", &[("", "She stayed."), (raised, "a"), (raised, "")]),
        ("", &[(raised, "All of this is raised.")]),
    ]);
    assert_eq!(text, "On the 4th we left. Ann\n\nShe stayed.\n\nAll of this is raised.\n");
}

#[test]
fn a_damaged_word_file_is_refused() {
    let whole = package("<w:p><w:t>Some words.</w:t></w:p>");
    for bytes in [&b"Plain text."[..], &whole[..whole.len() / 2], &package("<w:p><w:r><w:t>Cut")] {
        assert_says(&read(bytes).unwrap_err(), &["a.docx", "save it again"]);
    }
    for at in 0..whole.len() {
        let mut bytes = whole.clone();
        bytes[at] ^= 0x55;
        assert!(read(&bytes).ok().is_none_or(|text| text == "Some words.\n"), "byte {at}");
    }
}

#[test]
fn a_word_file_is_never_unpacked_past_the_limit_or_its_stated_size() {
    let stating = |size: u32| {
        let mut bytes = package("<w:p><w:t>Some words.</w:t></w:p>");
        let entry = bytes.windows(4).position(|start| start == b"PK\x01\x02").unwrap();
        bytes[entry + 24..][..4].copy_from_slice(&size.to_le_bytes());
        read(&bytes).unwrap_err()
    };
    assert_says(&stating(1 << 30), &["limit of 250 MB"]);
    assert_says(&stating(5), &["save it again"]);
}
