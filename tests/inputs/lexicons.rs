use serde_json::json;

use crate::common::Scratch;

const COMMAND: &str = "series a.txt --features commas --lexicon mine=list.txt";

#[test]
fn word_lists_are_read_as_people_save_them() {
    let scratch = Scratch::new();
    scratch.write("a.txt", "A Good day. It was a catch 22.");
    for (list, weights) in [
        ("# Mine\ngood\nday\ncatch 22\n", [2.0, 1.0]),
        ("\u{feff}word;weight\r\ngood;0,5\r\ncatch;−2\r\n", [0.5, -2.0]),
        ("\"good day\",1.5,\n\"catch\",2,\n", [1.5, 2.0]),
        ("good\t1\ngood\t3\ncatch 22 4\n", [3.0, 4.0]),
    ] {
        scratch.write("list.txt", list);
        assert_eq!(scratch.rows(COMMAND)[0]["values"], json!(weights.map(|weight| [0.0, weight])), "{list:?}");
    }
    scratch.write("list.txt", "good\t1\r\nday\t2\r\ncatch\tmuch\r\n");
    scratch.fails(COMMAND, &["list.txt:3:", "one word or phrase"]);
}
