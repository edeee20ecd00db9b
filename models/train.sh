#!/usr/bin/env bash
# Trains the bundled models. Usage: models/train.sh TOTS FOLDER, where FOLDER holds the corpora that the cards describe,
# as JSON Lines with text, label and group. Build tots again afterwards to embed the new files.
set -euo pipefail
tots=$1 data=$2 models=$(dirname "$0")

# The register table is learned from half of the articles, and the model from the rest. If the table changes, run this twice.
"$models/../data/build_register.py" "$data/levels.jsonl" |
  "$tots" train - --input-format jsonl -o "$models/reading-level.tots" --order elementary,intermediate,advanced \
    --curves graded --features length,long_words,hard_words,difficult_words,rare_words,rarest_word,abstractness,formal_links,register
"$tots" train "$data/reviews.jsonl" -o "$models/tone.tots" --features length,sentiment,words
"$tots" train "$data/poems.jsonl" -o "$models/verse.tots" --patterns 24 \
  --features syllables,length_change,rhyme_1,rhyme_2,rhyme_3,rhymed,period
"$tots" train "$data/lyrics.jsonl" -o "$models/lyrics.tots" --only rap,pop --tests channels \
  --features linguistic,style,flow,sentiment
