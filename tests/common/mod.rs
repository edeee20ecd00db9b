//! Runs the real binary in scratch folders, on texts that are made up here.
#![allow(dead_code, reason = "each test program uses its own part of this")]

pub mod project;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Output;

use assert_cmd::Command;
use serde_json::{Value, json};

pub const EASY: &str = "The cat sat by the door. She was cold and wet. Tom let her in.\n\n\
    He gave her some milk. She drank it all. Then she went to sleep by the fire.\n";
pub const HARD: &str = "Notwithstanding considerable methodological heterogeneity, the accumulated epidemiological \
    literature substantiates an association between chronic deprivation and diminished cognitive resilience.\n\n\
    Institutional inertia, compounded by fragmented jurisdictional oversight, has nevertheless impeded the \
    implementation of interventions whose efficacy is scarcely disputed. Such discrepancies warrant scrutiny, \
    particularly where ostensibly neutral criteria perpetuate entrenched inequities.\n";

pub struct Scratch(tempfile::TempDir);

impl Scratch {
    pub fn new() -> Self {
        Self(tempfile::Builder::new().prefix("tots-test-").tempdir().unwrap())
    }

    pub fn root(&self) -> &Path {
        self.0.path()
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.root().join(name)
    }

    /// Makes the folders on the way too.
    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, contents).unwrap();
        path
    }

    /// Writes labelled texts as JSON Lines.
    pub fn write_corpus(&self, name: &str, texts: &[(&str, String)]) -> PathBuf {
        let row = |(at, (label, text))| format!("{}\n", json!({"id": format!("t{at}"), "label": label, "text": text}));
        self.write(name, texts.iter().cloned().enumerate().map(row).collect::<String>())
    }

    /// `tots`, in this folder, with the arguments in `line`, which holds no quoting.
    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_tots"));
        command
            .current_dir(self.root())
            .args(line.split_whitespace())
            .env("COLUMNS", "100")
            .env_remove("CLICOLOR_FORCE");
        command
    }

    /// The standard output of a command that must succeed.
    pub fn output(&self, line: &str) -> String {
        String::from_utf8(self.command(line).assert().success().get_output().stdout.clone()).unwrap()
    }

    /// The objects that a command prints with `--format jsonl`.
    pub fn rows(&self, line: &str) -> Vec<Value> {
        self.output(&format!("{line} --format jsonl")).lines().map(|row| serde_json::from_str(row).unwrap()).collect()
    }

    /// Checks that a command exits with 2, and says each of `phrases`.
    #[track_caller]
    pub fn fails(&self, line: &str, phrases: &[&str]) -> Output {
        let output = self.command(line).assert().code(2).get_output().clone();
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(phrases.iter().all(|phrase| message.contains(phrase)), "{line}: {message}");
        output
    }
}

/// A scratch folder with `model.tots` trained on `texts`, and what training printed.
pub fn trained(texts: &[(&str, String)], flags: &str) -> (Scratch, Value) {
    let scratch = Scratch::new();
    scratch.write_corpus("corpus.jsonl", texts);
    let report = scratch.rows(&format!("train corpus.jsonl -o model.tots {flags}")).remove(0);
    (scratch, report)
}

pub fn items(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

pub fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

const COMMON: &str = "the a of and we they saw found near with after small old new good day time place it was";
const TOPICS: [(&str, &str); 3] = [
    ("farm", "barn goat wheat plough hay field sheep harvest fence orchard"),
    ("sea", "wave sail gull harbour anchor tide deck mast reef shore"),
    ("town", "street tram tower market bridge lamp crowd shop square clock"),
];

fn pick<'a>(random: &mut fastrand::Rng, words: &'a str) -> &'a str {
    random.choice(words.split(' ').collect::<Vec<_>>()).unwrap()
}

/// A sentence of `length` common words, about one in five of them swapped for one of `special`.
pub fn sentence(random: &mut fastrand::Rng, length: usize, special: &str) -> String {
    let mut word = || if random.u8(..5) == 0 { pick(random, special) } else { pick(random, COMMON) };
    let words = (0..length).map(|_| word()).collect::<Vec<_>>().join(" ");
    format!("{}{}.", words[..1].to_uppercase(), &words[1..])
}

/// `each` texts of `sentences` sentences for the first `classes` of farm, sea and town, told apart by their words.
pub fn topics(classes: usize, each: usize, sentences: usize, seed: u64) -> Vec<(&'static str, String)> {
    let mut random = fastrand::Rng::with_seed(seed);
    let text = |at: usize| {
        let (label, words) = TOPICS[at % classes];
        let lengths: Vec<_> = (0..sentences).map(|_| random.usize(6..14)).collect();
        (label, lengths.into_iter().map(|length| sentence(&mut random, length, words)).collect::<Vec<_>>().join(" "))
    };
    (0..classes * each).map(text).collect()
}

/// Texts with the same words and lengths of sentence, told apart only by order: `rising` ones have a short, a
/// middling and a long sentence in turn, and `falling` ones the reverse. They train shapelets of several steps.
pub fn courses(each: usize, seed: u64) -> Vec<(&'static str, String)> {
    let mut random = fastrand::Rng::with_seed(seed);
    let text = |at: usize| {
        let (label, lengths) = [("rising", [4, 12, 20]), ("falling", [20, 12, 4])][at % 2];
        let start = random.usize(..3);
        let sentences = (start..start + 16).map(|step| sentence(&mut random, lengths[step % 3], COMMON));
        (label, sentences.collect::<Vec<_>>().join(" "))
    };
    (0..2 * each).map(text).collect()
}
