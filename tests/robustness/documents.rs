//! Word files and workbooks whose XML is well formed, and otherwise arbitrary.

use fastrand::Rng;
use tots::Corpus;
use tots::corpus::ReadOptions;

use crate::archives::{docx, ods, xlsx};
use crate::common::Scratch;
use crate::fuzz;

#[rustfmt::skip]
const VALUES: &[&str] = &[
    "", "0", "1", "2", "-1", "1e308", "NaN", "45351.5", "18446744073709551615", "B2", "XFD9", "s", "b", "e", "text", "é é",
    "_x000D_", "_xD800_", "_xé", "&amp;", "Answer", "Mark", "superscript", "drop", "begin", "separate", "end", "date",
];

fn elements(names: &[&str], attributes: &[&str], depth: usize, random: &mut Rng) -> String {
    let mut xml = String::new();
    for _ in 0..random.usize(..if depth == 0 { 1 } else { 4 }) {
        let [name, attribute, value] = [names, attributes, VALUES].map(|choices| *random.choice(choices).unwrap());
        let content = elements(names, attributes, depth - 1, random) + random.choice(VALUES).unwrap();
        xml += &format!(r#"<{name} {attribute}="{value}">{content}</{name}>"#);
    }
    xml
}

fn fuzz_file(name: &str, names: &str, attributes: &str, make: impl Fn(&str) -> Vec<u8>) {
    let (scratch, [names, attributes]) =
        (Scratch::new(), [names, attributes].map(|all| Vec::from_iter(all.split(' '))));
    fuzz::run(200, |random| {
        let mut bytes = make(&elements(&names, &attributes, 5, random));
        if random.u8(..10) == 0 {
            let at = random.usize(..bytes.len());
            bytes[at] = random.u8(..);
        }
        let read = Corpus::read_documents(&[scratch.write(name, bytes)], &ReadOptions::default());
        read.inspect_err(|error| assert!(error.to_string().contains(name), "{error}"))
            .is_ok_and(|texts| !texts.is_empty())
    });
}

#[test]
fn fuzz_word_files() {
    let names =
        "p p r r t t t pPr pStyle rStyle vanish vertAlign framePr fldChar sdtContent showingPlcHdr del br numPr";
    fuzz_file("a.docx", names, "val val dropCap fldCharType", docx);
}

#[test]
fn fuzz_excel_workbooks() {
    let header = r#"<row><c t="s"><v>0</v></c></row>"#;
    fuzz_file("a.xlsx", "row c c v v t rPh", "r t s", |rows| {
        xlsx(&[("", &format!("{header}{rows}"))], &["text".into()])
    });
}

#[test]
fn fuzz_open_document_workbooks() {
    let names = "table table-row table-row table-cell table-cell covered-table-cell p p s annotation line-break";
    let attributes = "name number-rows-repeated number-columns-repeated c value-type value";
    let header = "<table-row><table-cell><p>text</p></table-cell></table-row>";
    fuzz_file("a.ods", names, attributes, |rows| ods(&[("", &format!("{header}{rows}"))]));
}
