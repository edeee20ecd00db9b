//! Model files that are damaged under a true checksum: each is refused, or else works.

use std::collections::BTreeMap;
use std::sync::Arc;

use fastrand::Rng;
use serde::{Deserialize, Serialize};
use tots::analysis::Detail;
use tots::{Analyzer, Markup, Model};

use crate::common::{EASY, courses, topics};
use crate::exercise::{MODELS, word_analysis, word_model};
use crate::fuzz;

/// Any MessagePack value.
#[derive(Clone, Serialize, Deserialize)]
#[serde(untagged)]
enum Value {
    Nothing,
    Flag(bool),
    Whole(u64),
    Negative(i64),
    Real(f64),
    Text(String),
    List(Vec<Value>),
    Fields(BTreeMap<String, Value>),
}

impl Value {
    fn of(model: &Model) -> Self {
        rmp_serde::from_slice(&rmp_serde::to_vec_named(model).unwrap()).unwrap()
    }

    fn body(&self) -> Vec<u8> {
        rmp_serde::to_vec_named(self).unwrap()
    }

    /// Goes down by chance, so that a long table is hit no more often than a single number.
    fn mutate(&mut self, random: &mut Rng) {
        let deeper = random.u8(..6) > 0;
        match self {
            Self::Fields(fields) if !fields.is_empty() => {
                let name = random.choice(fields.keys()).unwrap().clone();
                match random.u8(..30) {
                    0 => drop(fields.remove(&name)),
                    1 => drop(fields.insert(name, Self::Nothing)),
                    _ => fields.get_mut(&name).unwrap().mutate(random),
                }
            }
            Self::List(items) if !items.is_empty() => {
                let (at, other) = (random.usize(..items.len()), random.usize(..items.len()));
                match random.u8(..6) {
                    _ if deeper => items[at].mutate(random),
                    0 => items.clear(),
                    1 => items.truncate(at),
                    2 => items.push(items[at].clone()),
                    3 => items.swap(at, other),
                    4 => items[at] = items[other].clone(),
                    _ => items.iter_mut().for_each(|item| item.mutate(&mut random.clone())),
                }
            }
            Self::Whole(number) => {
                let near = [number.wrapping_add(1), number.wrapping_sub(1), random.u64(..70)];
                *number = *random.choice(&[&near[..], &[0, 1, 255, u32::MAX.into(), u64::MAX]].concat()).unwrap();
            }
            Self::Real(number) => {
                let extremes = [f64::NAN, f64::INFINITY, f64::NEG_INFINITY, 3e38, -3e38, 1e8, 1e-44];
                let usual = [0.0, 1.0, -1.0, -*number, random.f64()];
                *number = random.choice([&extremes[..], &usual].concat()).unwrap();
            }
            Self::Text(text) => {
                let cut = &text[..text.floor_char_boundary(random.usize(..=text.len()))];
                let others = ["", " ", "\n", "é\u{1b}", "words", "surprisal", "word", "shape", cut, &text.repeat(2)];
                *text = random.choice(others).unwrap().into();
            }
            Self::Flag(flag) => *flag ^= true,
            _ => *self = Self::List(vec![Self::Whole(0)]),
        }
    }
}

fn open(format: u32, body: &[u8]) -> tots::Result<Model> {
    let header = format!("tots model {format} {:08x}\n", crc32fast::hash(body));
    Model::from_bytes(&[header.as_bytes(), body].concat(), "mangled.tots")
}

fn apply(model: Model, texts: &[String]) {
    let model = Arc::new(model);
    word_model(&model);
    for (detail, wanted) in [(Detail::Verdict, &[0][..]), (Detail::Full, &[])] {
        let mut analyzer = Analyzer::with_detail(model.clone(), detail).wanting(wanted);
        for text in texts {
            // A model that now asks for embeddings may find none.
            analyzer.analyse(text, Markup::Plain).inspect(|analysis| drop(word_analysis(analysis, text))).ok();
        }
    }
}

#[test]
fn fuzz_models() {
    let stored =
        |bytes: &[u8]| (1, rmp_serde::from_slice(bytes.splitn(2, |&byte| byte == b'\n').last().unwrap()).unwrap());
    let old =
        [&include_bytes!("../models/format-1-evidence.tots")[..], include_bytes!("../models/format-1-shapelets.tots")]
            .map(stored);
    let originals: Vec<(u32, Value)> = MODELS.iter().map(|model| (2, Value::of(model))).chain(old).collect();
    assert!(originals.iter().all(|(format, original)| open(*format, &original.body()).is_ok()));
    let texts = [EASY.into(), courses(1, 9).remove(0).1, topics(2, 1, 4, 9).remove(1).1, "Sail.".into(), String::new()];
    fuzz::run(400, |random| {
        let (format, mut value) = random.choice(&originals).unwrap().clone();
        (0..random.usize(1..4)).for_each(|_| value.mutate(random));
        let mut body = value.body();
        if random.u8(..5) == 0 {
            let at = random.usize(..body.len());
            body[at] = random.u8(..);
        }
        open(format, &body).map(|model| apply(model, &texts)).is_ok()
    });
}
