use tots::corpus::{ReadOptions, Remarks, entries_with_remarks};

use crate::common::Scratch;
use crate::{assert_says, utf16};

/// Each row as `text=label` or as its error, and the notes.
pub fn read(name: &str, table: impl AsRef<[u8]>) -> (Vec<String>, String) {
    let (scratch, options, remarks) = (Scratch::new(), ReadOptions::default(), Remarks::default());
    let rows = entries_with_remarks(&[scratch.write(name, table)], &options, &remarks).map(|entry| {
        let document = entry?.load(&options)?;
        Ok(format!("{}={}", document.text, document.label.unwrap_or_default()))
    });
    let rows = rows.map(|row: tots::Result<_>| row.unwrap_or_else(|error| error.to_string())).collect();
    (rows, remarks.notes().join("\n"))
}

#[test]
fn tables_are_read_as_spreadsheets_save_them() {
    for table in [
        "text,label\n\"Hi, you\",a\nBye,b",
        "\u{feff}Text; LABEL \r\nHi, you; a \r\n;\r\n\r\nBye;b\r\n",
        "text\tlabel\rHi, you\ta\rBye\tb\r",
        "sep=;\ntext;label\nHi, you;a\nBye;b\n",
        "sep=~\ntext~label\nHi, you~a\nBye~b\n",
        ",label,text,\n0,a, \"Hi, you\" ,\n1,b,Bye\n",
        "text,label\n\"Hi, you\",a\n\u{feff}text,label\nLabel,Text\nb,Bye\n",
    ] {
        assert_eq!(read("t.csv", table), (vec!["Hi, you=a".into(), "Bye=b".into()], String::new()), "{table:?}");
    }
    assert_eq!(read("t.tsv", utf16("\u{feff}text\tlabel\r\nCafé\t1\r\n", u16::to_le_bytes)).0, ["Café=1"]);
}

#[test]
fn a_title_is_skipped_and_told_even_if_it_says_text() {
    for title in ["Reviews of 2024", "Text", "Text,,", "Samples, text, and notes", "\"Our\ntext\","] {
        let (rows, notes) = read("t.csv", format!("{title}\n,\nauthor,text,label\nAnn,Hi,a\n"));
        assert_eq!(rows, ["Hi=a"], "{title}");
        assert_says(&notes, &["skipped 1 row", "t.csv:1"]);
    }
    assert_eq!(read("t.csv", "Text,\nauthor,text\nAnn,Hi\n").0, ["Hi="]);
}

#[test]
fn a_row_that_says_text_is_not_the_header() {
    assert_eq!(read("t.csv", "text,label\nHi,image\nBye,text\n").0, ["Hi=image", "Bye=text"]);
    for table in ["body,label\nHi,image\nBye,text\n", "Text\nbody,label\nHi,image\n"] {
        assert_says(&read("t.csv", table).0[0], &["--text-column"]);
    }
}

#[test]
fn a_table_of_one_column_is_not_cut_at_its_commas() {
    let (rows, _) = read("t.csv", "text\nHi, you; all\nCall, text, or write\n\"Two\n\"\"lines\"\"\"\n");
    assert_eq!(rows, ["Hi, you; all=", "Call, text, or write=", "Two\n\"lines\"="]);
}

#[test]
fn a_stray_quote_stays_in_its_own_row() {
    for (name, separator) in [("t.tsv", "\t"), ("t.csv", ",")] {
        let rows = ["\"Open=a", "Plain=b", "\"Stop\" she said=a", "He said \"no\"=b", "\"Last=a"];
        let (read, notes) = read(name, format!("text=label\n{}\n", rows.join("\n")).replace('=', separator));
        assert_eq!(read, rows);
        assert_says(&notes, &["opening quote", "3 rows", ":2"]);
    }
}

#[test]
fn stray_quotes_that_pair_up_are_told_and_true_quoting_is_not() {
    for table in ["text\tlabel\n\"Open\t\nPlain\t\nA 5\"\t\n", "id,text,label\n1,\"Open,\n2,Plain,\n3,A 5\",\n"] {
        assert_says(&read("t.csv", table).1, &["if those lines are rows", "t.csv:2"]);
    }
    let verse = "One, two,\n3,000";
    assert_eq!(read("t.csv", format!("text,label\n\"{verse}\",a\n")), (vec![format!("{verse}=a")], String::new()));
}

#[test]
fn a_bad_row_is_named_and_the_rest_are_read() {
    for (row, problem) in [
        ("Hi, you,a", "put quotes around"),
        ("\"Hi, you,a", "quote is not closed"),
        ("\"Cut short", "quote is not closed"),
        ("H\0i,a", "binary"),
    ] {
        let (rows, _) = read("t.csv", format!("text,label\r\n\"Two\r\nlines\",a\r\n\r\n{row}\r\nBye,b\r\n"));
        assert_says(&rows[1], &["t.csv:5:", problem]);
        assert_eq!(rows[2..], ["Bye=b"]);
    }
}

#[test]
fn a_table_without_its_column_says_what_it_has() {
    assert_says(&read("t.csv", "Reviews\nbody;kind\nHi;a\n").0[0], &[r#"["body", "kind"]"#, "--text-column"]);
    assert_says(&read("t.csv", "text,Text\nHi,you\n").0[0], &["two columns"]);
    assert_says(&read("t.csv", "\n\n").0[0], &["empty"]);
    assert_says(&read("t.csv", utf16("text\nHi\n", u16::to_le_bytes)).0[0], &["utf-16le"]);
    assert_says(&read("t.xls", "PK").0[0], &["as .xlsx"]);
}

#[test]
fn json_is_read_as_lines_as_an_array_and_laid_out() {
    for json in [
        "\u{feff}{\"Text\": \"Hi\", \"label\": 1}\r\n\r\n{\"text\": \"Bye\", \"label\": true}",
        "\n[{\"text\": \"Hi\", \"label\": 1},\n {\"text\": \"Bye\", \"label\": true}]\n",
        "{\n \"text\": \"Hi\", \"label\": 1\n}\n{\n \"text\": \"Bye\", \"label\": true\n}\n",
    ] {
        assert_eq!(read("t.jsonl", json).0, ["Hi=1", "Bye=true"]);
        assert_eq!(read("t.json", json).0, ["Hi=1", "Bye=true"]);
    }
}

#[test]
fn a_bad_json_line_is_named_and_the_rest_are_read() {
    for (line, problem) in [
        ("{\"text\": \"Cut", "not a JSON object"),
        ("[1]", "not a JSON object"),
        ("{\"body\": \"Hi\"}", "--text-column"),
        ("{\"text\": [\"Hi\"]}", "must be a string"),
        ("{\"text\": \"Hi\", \"label\": [\"a\", \"b\"]}", "one string or number"),
    ] {
        let (rows, _) = read("t.jsonl", format!("{{\"text\": \"Hi\"}}\n{line}\n{{\"text\": \"Bye\"}}\n"));
        assert_says(&rows[1], &["t.jsonl:2:", problem]);
        assert_eq!(rows[2..], ["Bye="]);
    }
}

#[test]
fn json_is_read_as_python_and_javascript_write_it() {
    let objects = [
        r#"{"text": "NaN \\ud83d \ud83d\ude00 \ud83d", "label": NaN, "score": [Infinity, -Infinity]}"#,
        r#"{"text": "\"NaN\" \ude00", "label": "a"}"#,
    ];
    for json in [objects.join("\n"), objects.join("\r"), format!("[{}]", objects.join(","))] {
        assert_eq!(read("t.jsonl", &json).0, ["NaN \\ud83d 😀 �=", "\"NaN\" �=a"], "{json:?}");
    }
    for end in ["\r", "\r\n"] {
        assert_says(&read("t.jsonl", [objects[0], "", "{"].join(end)).0[1], &["t.jsonl:3:"]);
    }
}

#[test]
fn line_breaks_in_a_valid_table_get_no_note() {
    for table in [
        "text\n\"Hello.\nHow are you?\"\n",
        "text,label\n\"From: ann,bob,cy\nHello\",a\n",
        ",text,label\n0,\"He said \"\"go,\"\"\nand,went\",a\n",
        "text\tlabel\n\"\tOne\n\t\tTwo\"\ta\n",
        "text,label\n\"x,y\nz\",a\n\"Two\nlines\",b\n",
    ] {
        assert_eq!(read("t.csv", table).1, "", "{table:?}");
    }
}
