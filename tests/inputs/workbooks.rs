use serde_json::json;

use crate::archives::{ods, xlsx};
use crate::assert_says;
use crate::common::{EASY, Scratch};
use crate::tables::read;

/// Each sheet is its name and its cells, parted by commas and line ends. One called Hidden is so.
fn in_both_formats(sheets: &[(&str, &str)]) -> [(&'static str, Vec<u8>); 2] {
    let made = |make: fn(&[(&str, &str)]) -> Vec<u8>, hidden: &str, row: &str, cell: &str| {
        let cells = |line: &str| line.split(',').map(|text| cell.replace('@', text)).collect::<String>();
        let sheet = |&(name, table): &(&str, &str)| {
            let rows = table.split('\n').map(|line| format!("<{row}>{}</{row}>", cells(line)));
            (format!(r#"name="{name}" {}"#, if name == "Hidden" { hidden } else { "" }), rows.collect::<String>())
        };
        let sheets: Vec<_> = sheets.iter().map(sheet).collect();
        make(&sheets.iter().map(|(attributes, rows)| (&**attributes, &**rows)).collect::<Vec<_>>())
    };
    [
        (
            "t.xlsx",
            made(|sheets| xlsx(sheets, &[]), r#"state="hidden""#, "row", r#"<c t="inlineStr"><is><t>@</t></is></c>"#),
        ),
        ("t.ODS", made(ods, r#"style-name="off""#, "table-row", "<table-cell><p>@</p></table-cell>")),
    ]
}

#[test]
fn a_sheet_is_read_as_the_same_table_in_csv() {
    for table in [
        "text,label\nHi,a\nBye,b",
        "Text\n\n,ID, TEXT ,Label\n,1,Hi, a \n,,,\n\n,2,Bye,b\n",
        "text,label\nHi,a\nLabel,Text\nb,Bye",
    ] {
        let (rows, notes) = read("t.csv", table);
        assert_eq!(rows, ["Hi=a", "Bye=b"]);
        for (name, bytes) in in_both_formats(&[("Notes", "Marked in May"), ("Essays", table), ("Hidden", "text\nNo")]) {
            let (own_rows, own_notes) = read(name, bytes);
            assert_eq!((&own_rows, own_notes.contains("skipped 1 row")), (&rows, !notes.is_empty()), "{name} {table}");
        }
    }
}

#[test]
fn a_message_names_the_sheets_and_a_path_chooses_one() {
    let scratch = Scratch::new();
    for (name, bytes) in in_both_formats(&[("Fall", "text\nHi"), ("Key", "a,b"), ("Spring", "\ntext,essay\nBye,Yo")]) {
        scratch.write(name, bytes);
        scratch.fails(&format!("classify {name}"), &["2 sheets", r#""Fall" and "Spring""#, &format!("{name}#Fall")]);
        scratch.fails(&format!("classify {name}#Winter"), &[r#"only "Fall", "Key" and "Spring""#]);
        scratch.fails(&format!("classify {name}#Key"), &[r#"["a", "b"]"#, "--text-column"]);
        scratch.fails(&format!("classify {name} --text-column body"), &["Fall", "Spring", "--text-column"]);
        assert_eq!(scratch.rows(&format!("classify {name}#spring"))[0]["id"], format!("{name}#spring:3"));
        assert_eq!(scratch.rows(&format!("classify {name} --text-column essay"))[0]["id"], format!("{name}:3"));
    }
}

#[test]
fn an_empty_or_damaged_workbook_says_so() {
    for (name, bytes) in in_both_formats(&[("A", ""), ("B", " ")]) {
        assert_says(&read(name, &bytes).0[0], &["the table is empty"]);
        assert_says(&read(name, &bytes[..bytes.len() / 2]).0[0], &["save it again"]);
    }
    assert_says(&read("t.xlsx", xlsx(&[("", r#"<row><c t="s"><v>7</v></c></row>"#)], &[])).0[0], &["save it again"]);
}

#[test]
fn cells_have_their_values_and_far_ones_cost_nothing() {
    let strings = ["text", "mark", "day", "late", "One_x000A_two &amp; a_xb"].map(String::from);
    let excel = r#"<row r="2"><c r="B2" t="s"><v>0</v></c><c t="s"><v>1</v></c><c t="s"><v>2</v></c><c t="s"><v>3</v></c></row>
        <row r="1048576"><c r="B1048576" t="s"><v>4</v></c><c><f>A1</f><v>2.2999999999999998</v></c><c s="1"><v>45351</v></c>
        <c t="b"><v>1</v></c><c r="XFD1048576" t="str"><v>A note</v></c></row>"#;
    let names = strings[..4].iter().map(|name| format!("<table-cell><p>{name}</p></table-cell>")).collect::<String>();
    let open = format!(
        r#"<table-row/><table-row><covered-table-cell/>{names}</table-row>
        <table-row number-rows-repeated="1048573"><table-cell number-columns-repeated="16384"/></table-row>
        <table-row><table-cell/><table-cell><annotation><p>No</p></annotation><p>One</p><p>two<s/>&amp; a_xb</p></table-cell>
        <table-cell value-type="float" value="2.3"><p>2,30</p></table-cell>
        <table-cell value-type="date" date-value="2024-02-29"/><table-cell value-type="boolean" boolean-value="true"/></table-row>"#
    );
    let scratch = Scratch::new();
    for (name, bytes) in [("t.xlsx", xlsx(&[("", excel)], &strings)), ("t.ods", ods(&[("", &open)]))] {
        assert_eq!(read(name, &bytes).0, ["One\ntwo & a_xb="]);
        scratch.write(name, bytes);
        let row = &scratch.rows(&format!("classify {name} --keep-columns"))[0];
        let kept = json!([row["id"], row["mark"], row["day"], row["late"]]);
        assert_eq!(kept, json!([format!("{name}:1048576"), "2.3", "2024-02-29", "TRUE"]));
    }
}

#[test]
fn a_workbook_may_come_on_standard_input() {
    let (scratch, text) = (Scratch::new(), EASY.replace('\n', " "));
    for (name, bytes) in in_both_formats(&[("A", &format!("text\n{text}"))]) {
        let mut command = scratch.command(&format!("classify - --input-format {}", &name[2..]));
        let output = command.write_stdin(bytes).assert().success().get_output().stdout.clone();
        assert_says(&String::from_utf8_lossy(&output), &["stdin:2", "elementary"]);
    }
}
