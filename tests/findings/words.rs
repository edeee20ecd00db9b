//! `tots words`.

use serde_json::json;

use crate::common::{EASY, Scratch};
use crate::project;

fn jargon() -> Scratch {
    let first = "We orchestrate idempotent microservices with the asynchronous infrastructure of the organization.";
    let second = "Each microservice necessitates cryptographic authentication of another microservice, notwithstanding the \
        considerable heterogeneity of their respective configurations and the intermittent connectivity between them.";
    let third = "The observability of the microservices is a prerequisite for their deterministic reconciliation.";
    project(&[("a.md", &[first, second]), ("b/c.md", &[third; 3]), ("easy.md", &[EASY])])
}

#[test]
fn inflections_count_together_once_a_finding() {
    let scratch = jargon();
    let output = scratch.command("classify . --format jsonl").output().unwrap();
    let findings = String::from_utf8(output.stdout).unwrap().matches("\"supports\"").count();
    let words = scratch.rows("words");
    assert_eq!(
        words[0],
        json!({
            "word": "microservice", "forms": ["microservice", "microservices"], "findings": findings, "texts": 2,
            "hard": true, "id": "a.md", "line": 1, "column": 27
        })
    );
    assert!(words.is_sorted_by_key(|word| -word["findings"].as_i64().unwrap()));
    assert_eq!(words, scratch.rows("words --threads 1"));
    assert_eq!(
        scratch.output("words --format csv --top 1"),
        format!(
            "word,forms,findings,texts,hard,id,line,column\nmicroservice,microservice microservices,{findings},2,true,a.md,1,27\n"
        )
    );
    assert!(scratch.output("words").lines().nth(1).unwrap().ends_with("microservice, microservices  a.md:1:27"));
}

#[test]
fn the_printed_setting_keeps_the_old_words_and_accepts_the_new() {
    let scratch = jargon();
    let want = "want = 'elementary'\n";
    scratch.write("tots.toml", format!("{want}easy_words = 'say \"hi\"'"));
    scratch.command("classify .").assert().code(1);
    let setting = scratch.output("words --easy-words");
    assert!(setting.contains(r#""say \"hi\"", "#) && setting.contains("\"microservice"), "{setting}");
    scratch.write("tots.toml", want.to_owned() + &setting);
    let left = scratch.output("words --format csv");
    assert!(!left.contains("microservice") && !left.contains("observability"), "{left}");
    scratch.fails("words --easy-words --format csv", &["leave out --format"]);
}

#[test]
fn a_text_that_cannot_be_checked_is_named() {
    let scratch = jargon();
    scratch.write(
        "fr.md",
        "Les enfants jouent dans le jardin pendant que leur père répare la vieille barrière. ".repeat(3),
    );
    assert!(crate::exits(&scratch, "words", 0).1.contains("fr.md:1: cannot be checked"));
    scratch.write("tots.toml", "want = 'elementary'\nexclude = '*.md'");
    scratch.fails("words", &["no text of which anything is wanted"]);
}
