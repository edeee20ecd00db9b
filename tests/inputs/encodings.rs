use serde_json::Value;

use crate::common::Scratch;
use crate::utf16;

const TEXT: &str = "Zoé ran the café\nby the sea. It was naïve.\n\n- One crème, please.\n- “Two,” she said.\n";

fn series(scratch: &Scratch, arguments: &str) -> Vec<Value> {
    scratch.rows(&format!("series {arguments}")).into_iter().map(|row| row["values"].clone()).collect()
}

#[test]
fn every_way_to_save_a_text_gives_the_same_series() {
    let (scratch, marked) = (Scratch::new(), format!("\u{feff}{TEXT}"));
    let forms = [
        TEXT.into(),
        marked.clone().into_bytes(),
        TEXT.replace('\n', "\r\n").into_bytes(),
        TEXT.replace('\n', "\r").into_bytes(),
        utf16(&marked, u16::to_le_bytes),
        utf16(&marked, u16::to_be_bytes),
        TEXT.replace('é', "e\u{301}").replace('è', "e\u{300}").replace('ï', "i\u{308}").into_bytes(),
    ];
    for extension in ["txt", "md"] {
        for (at, form) in forms.iter().enumerate() {
            scratch.write(&format!("{extension}/{at}.{extension}"), form);
        }
        let all = series(&scratch, extension);
        assert_eq!(all[0].as_array().unwrap().len(), 4);
        assert_eq!(all, vec![all[0].clone(); forms.len()]);
    }
}

#[test]
fn markup_is_skipped_whatever_the_line_ends() {
    let scratch = Scratch::new();
    scratch.write("plain.md", TEXT);
    for end in ["\n", "\r\n", "\r"] {
        scratch.write("a.md", format!("---\ntitle: Hi\n---\n```\ncode\n```\n{TEXT}").replace('\n', end));
        assert_eq!(series(&scratch, "a.md"), series(&scratch, "plain.md"), "{end:?}");
    }
}

#[test]
fn a_named_encoding_is_used() {
    let scratch = Scratch::new();
    scratch.write("plain.txt", TEXT);
    scratch.write("old.txt", encoding_rs::WINDOWS_1252.encode(TEXT).0);
    scratch.write("wide.txt", utf16(TEXT, u16::to_le_bytes));
    assert_eq!(series(&scratch, "old.txt --encoding windows-1252"), series(&scratch, "plain.txt"));
    assert_eq!(series(&scratch, "wide.txt --encoding utf-16le"), series(&scratch, "plain.txt"));
    scratch.fails("series wide.txt", &["wide.txt", "--encoding utf-16le"]);
}

#[test]
fn invalid_bytes_name_the_file_the_place_and_the_flag() {
    let scratch = Scratch::new();
    scratch.write("a.txt", ["A true \u{fffd}.\nZoé's caf".as_bytes(), b"\xe9."].concat());
    scratch.write("a.csv", b"text\nfine\ncaf\xe9\n");
    scratch.write("a.jsonl", b"{\"text\": \"fine\"}\n{\"text\": \"caf\xe9\"}\n");
    for (file, place) in [("a.txt", "a.txt:2:10:"), ("a.csv", "a.csv:3:"), ("a.jsonl", "a.jsonl:2:")] {
        scratch.fails(&format!("classify {file}"), &[place, "--encoding"]);
    }
}

#[test]
fn one_stray_zero_byte_does_not_make_a_text_binary() {
    let (scratch, text) = (Scratch::new(), crate::common::EASY);
    scratch.write("clean.txt", text);
    scratch.write("stray.txt", format!("{text}\0"));
    scratch.write("stray.csv", format!("id,text\na,\"{text}\0\"\n"));
    assert_eq!(series(&scratch, "stray.txt stray.csv"), series(&scratch, "clean.txt clean.txt"));
}
