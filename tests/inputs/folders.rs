use crate::common::{EASY, Scratch};
use crate::{assert_says, stderr};

/// The ids of the texts in `folder`, and what was said of the rest.
fn classify(scratch: &Scratch, folder: &str) -> (Vec<String>, String) {
    let line = format!("classify {folder}");
    let ids = scratch.rows(&line).into_iter().map(|row| row["id"].as_str().unwrap().replace('\\', "/"));
    (ids.collect(), stderr(&scratch.command(&line).output().unwrap()))
}

#[test]
fn only_texts_are_read_and_the_rest_are_counted() {
    let scratch = Scratch::new();
    let texts = ["d/-a b's [é].TXT", "d/1042", "d/sub/b.md"];
    let others =
        ["d/.hidden.txt", "d/.git/HEAD", "d/b.txt~", "d/~$b.docx", "d/gone.txt", "d/a.pdf", "d/b.rtf", "d/t.csv"];
    texts.iter().chain(&others).for_each(|name| drop(scratch.write(name, EASY)));
    scratch.write("d/.gitignore", "gone.txt\n[z-a]\n");
    scratch.write("d/program", b"\x7fELF\0\0\xff");
    let (ids, notes) = classify(&scratch, "d");
    assert_eq!(ids, texts);
    assert_says(&notes, &["2 documents", "a.pdf", "pdftotext", "1 table", "1 other file", "program"]);
}

#[test]
fn a_folder_that_its_repository_ignores_is_read_when_named() {
    let scratch = Scratch::new();
    scratch.write(".gitignore", "data/**\ndraft-*\n");
    ["data/a.txt", "notes/a.txt", "notes/draft-b.txt"].iter().for_each(|name| drop(scratch.write(name, EASY)));
    assert_eq!(classify(&scratch, "data notes").0, ["data/a.txt", "notes/a.txt"]);
}

#[test]
fn a_bad_file_is_reported_and_the_rest_go_on() {
    let scratch = Scratch::new();
    scratch.write("d/a.txt", b"\0\x01");
    scratch.write("d/b.txt", EASY);
    scratch.write("c.pdf", "%PDF");
    let output = scratch.fails("classify gone.txt c.pdf d", &["gone.txt: no such file", "pdftotext", "a.txt: binary"]);
    assert_says(&String::from_utf8_lossy(&output.stdout), &["b.txt"]);
}

#[test]
fn a_folder_with_no_texts_says_what_it_holds() {
    let scratch = Scratch::new();
    scratch.write("d/a/one.pdf", "%PDF");
    scratch.fails("classify d", &["no texts", "1 document", "pdftotext"]);
    scratch.fails("train d -o m.tots", &["no texts", "1 document", "pdftotext"]);
}

#[cfg(unix)]
#[test]
fn loops_dead_links_and_pipes_are_passed_over() {
    let scratch = Scratch::new();
    scratch.write("d/a.txt", EASY);
    for (target, link) in [(".", "d/loop"), ("nowhere", "d/dead.txt"), ("self", "d/self"), ("a.txt", "d/b.txt")] {
        std::os::unix::fs::symlink(target, scratch.path(link)).unwrap();
    }
    assert!(std::process::Command::new("mkfifo").arg(scratch.path("d/pipe.txt")).status().unwrap().success());
    let (ids, notes) = classify(&scratch, "d");
    assert_eq!(ids, ["d/a.txt", "d/b.txt"]);
    assert_says(&notes, &["3 links"]);
}

#[cfg(target_os = "linux")]
#[test]
fn a_name_need_not_be_utf8() {
    use std::os::unix::ffi::OsStrExt;
    let scratch = Scratch::new();
    std::fs::write(scratch.root().join(std::ffi::OsStr::from_bytes(b"caf\xe9.txt")), EASY).unwrap();
    assert_eq!(classify(&scratch, ".").0, ["caf\u{fffd}.txt"]);
}
