#!/usr/bin/env bash
# Trains the bundled models. Usage: models/train.sh TOTS FOLDER, where FOLDER holds the corpora that the cards describe,
# as JSON Lines with text, label and group. Build tots again afterwards to embed the new files.
set -euo pipefail
tots=$1 data=$2 models=$(dirname "$0")

"$tots" train "$data/levels.jsonl" -o "$models/reading-level.tots" --curves graded --tests evidence \
  --features length,long_words,dale_chall,syllables,hard_words,rare_words,spoken_rarity
"$tots" train "$data/reviews.jsonl" -o "$models/tone.tots" --features length,sentiment,words
"$tots" train "$data/poems.jsonl" -o "$models/verse.tots" --patterns 24 \
  --features syllables,length_change,rhyme_1,rhyme_2,rhyme_3,rhymed,period
"$tots" train "$data/lyrics.jsonl" -o "$models/lyrics.tots" --only rap,pop --tests channels \
  --features linguistic,style,flow,sentiment
