"""Times `predict` beside scikit-learn's TF-IDF pipeline, and on one short text.

    python python/benchmarks/predict.py corpus.jsonl ...

A corpus is JSON Lines with `text` and `label`. Install a release wheel first.
"""

import argparse
import json
import pickle
import statistics
import time
import warnings
from collections.abc import Callable
from functools import partial
from pathlib import Path

from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.svm import LinearSVC

import tots

RUNS = 3
SHORT_WORDS = 50
SHORT_TEXTS = 500


def tfidf_svm() -> Pipeline:
    words = r"[^\W_]+(?:'[^\W_]+)*|[^\w\s]"
    vectors = TfidfVectorizer(ngram_range=(1, 2), min_df=3, sublinear_tf=True, token_pattern=words)
    return make_pipeline(vectors, LinearSVC())


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def bulk_seconds(model: object, texts: list[str]) -> float:
    """The best of a few runs, each by a new copy of the model, which has met none of the words."""
    return min(seconds(partial(pickle.loads(pickle.dumps(model)).predict, texts)) for _ in range(RUNS))


def measure(path: Path, least_words: int) -> str:
    rows = [json.loads(line) for line in path.read_bytes().splitlines() if line.strip()]
    texts, labels = [row["text"] for row in rows], [row["label"] for row in rows]
    ours, theirs = tots.TotsClassifier().fit(texts, labels), tfidf_svm().fit(texts, labels)
    many = texts * (1 + least_words // sum(len(text.split()) for text in texts))
    our_time, their_time = bulk_seconds(ours, many), bulk_seconds(theirs, many)
    shorts = [" ".join(text.split(" ")[:SHORT_WORDS]) for text in texts[:SHORT_TEXTS]]
    short_time = statistics.median(seconds(partial(ours.predict, [text])) for text in shorts)
    return (
        f"{path.stem}: {len(many)} texts, tots {our_time:.3f} s, TF-IDF {their_time:.3f} s, "
        f"{their_time / our_time:.1f}× as fast; one text of {SHORT_WORDS} words {short_time * 1000:.3f} ms"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus", type=Path, nargs="+")
    parser.add_argument("--words", type=int, default=1_000_000, help="repeat a corpus until it has this many words")
    args = parser.parse_args()
    warnings.simplefilter("ignore", tots.TotsWarning)
    for path in args.corpus:
        print(measure(path, args.words), flush=True)


if __name__ == "__main__":
    main()
