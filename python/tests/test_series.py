"""`SeriesTransformer`, beside the command and in front of aeon."""

import pickle
import random

import numpy as np
import pytest
from aeon.classification.distance_based import KNeighborsTimeSeriesClassifier
from conftest import corpus, records, table
from sklearn.pipeline import make_pipeline

import tots

TEXTS, _ = corpus(6)


def stories(count, seed):
    """Of unequal lengths. They turn from good to bad, or from bad to good."""
    rng, labels = random.Random(seed), ["falls", "rises"] * (count // 2)

    def part(words):
        return [f"The day was {rng.choice(words)}." for _ in range(rng.randint(4, 7))]

    good, bad = ["lovely", "happy", "great"], ["awful", "sad", "terrible"]
    texts = [" ".join(part(good) + part(bad) if label == "falls" else part(bad) + part(good)) for label in labels]
    return texts, np.array(labels)


@pytest.mark.parametrize(("parameters", "flags"), [({}, []), ({"aggregate": "pca"}, ["--aggregate", "pca"])])
def test_series_are_the_commands(tmp_path, parameters, flags):
    transformer = pickle.loads(pickle.dumps(tots.SeriesTransformer(**parameters).fit(TEXTS)))
    printed = records("series", table(tmp_path / "texts.jsonl", text=TEXTS), *flags)
    for series, record in zip(transformer.transform(TEXTS), printed, strict=True):
        assert (transformer.channels_, transformer.unit_) == (record["channels"], record["unit"])
        assert np.array_equal(series, np.array(record["values"], dtype=np.float32).T)


def test_a_length_gives_one_array_and_an_empty_text_zeros():
    with pytest.warns(tots.TotsWarning, match="row 1: it has no prose"):
        series = tots.SeriesTransformer("length", length=4).fit_transform(iter(["We ran. We ran far away.", ""]))
    assert series.tolist() == [[[2, 2, 4, 4]], [[0, 0, 0, 0]]]


@pytest.mark.parametrize("features", ["words", "surprisal"])
def test_features_that_only_a_model_has_are_refused(features):
    with pytest.raises(ValueError, match="no channels|only by a model"):
        tots.SeriesTransformer(features).fit(TEXTS)


def test_aeon_takes_unequal_series():
    pipeline = make_pipeline(tots.SeriesTransformer("sentiment"), KNeighborsTimeSeriesClassifier(distance="dtw"))
    assert pipeline.fit(*stories(12, seed=0)).score(*stories(12, seed=1)) == 1


def test_aeon_takes_equal_series():
    (texts, labels), transformer = stories(12, seed=0), tots.SeriesTransformer("sentiment", length=8)
    series = transformer.fit_transform(texts)
    model = KNeighborsTimeSeriesClassifier(distance="euclidean").fit(series, labels)
    assert model.predict(transformer.transform(stories(12, seed=1)[0])).tolist() == labels.tolist()
