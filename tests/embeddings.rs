//! Embeddings through the command line. These fetch the real model, so only `.ci/libtorch` runs them.

mod common;

use common::{Scratch, topics};

#[test]
#[ignore = "downloads the model"]
fn series_prints_unit_vectors() {
    let scratch = Scratch::new();
    scratch.write("a.txt", "The boat left. It rained all day.");
    let row = scratch.rows("series a.txt --features embedding").remove(0);
    assert_eq!((row["channels"].as_array().unwrap().len(), row["values"].as_array().unwrap().len()), (384, 2));
    let squares: f64 = row["values"][0].as_array().unwrap().iter().map(|value| value.as_f64().unwrap().powi(2)).sum();
    assert!((squares - 1.0).abs() < 1e-4);
}

#[test]
#[ignore = "downloads the model"]
fn evidence_from_embeddings_knows_words_that_training_never_had() {
    let scratch = Scratch::new();
    scratch.write_corpus("corpus.jsonl", &topics(2, 12, 4, 1));
    scratch.output("train corpus.jsonl -o model.tots --features embedding");
    scratch.write("farm.txt", "Cows graze by the tractor. The farmer feeds his pigs and plants corn in the soil.");
    scratch.write("sea.txt", "Ships cross the ocean. The captain steers his boat past the lighthouse on the coast.");
    let labels: Vec<_> =
        scratch.rows("classify farm.txt sea.txt -m model.tots").into_iter().map(|row| row["label"].clone()).collect();
    assert_eq!(labels, ["farm", "sea"]);
}

#[test]
#[cfg(feature = "libtorch")]
#[ignore = "downloads the model"]
fn transformer_sentiment_is_a_channel() {
    let scratch = Scratch::new();
    scratch.write("a.txt", "What a lovely day. I regret every minute of it.");
    let values = scratch.rows("series a.txt --features transformer_sentiment").remove(0)["values"].clone();
    assert!(values[0][0].as_f64().unwrap() > 0.9 && values[1][0].as_f64().unwrap() < -0.9, "{values}");
}
