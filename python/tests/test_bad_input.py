"""Whatever is wrong raises an ordinary exception that says where."""

import numpy as np
import pandas as pd
import pytest
from conftest import corpus

import tots

TEXTS, LABELS = corpus(12)


def with_row_3(values, value):
    return [*values[:3], value, *values[4:]]


@pytest.mark.parametrize(
    ("value", "error", "message"),
    [
        (None, ValueError, "row 3: the text is missing"),
        (np.nan, ValueError, "row 3: the text is missing"),
        (pd.NA, ValueError, "row 3: the text is missing"),
        (7, TypeError, "row 3: the text is of type int"),
        (b"bytes", TypeError, "row 3: .* decode it first"),
        (["a", "list"], TypeError, "row 3: the text is of type list"),
        ("half a pair \ud83d", ValueError, "row 3: holds a lone surrogate"),
    ],
)
def test_a_bad_text(classifier, value, error, message):
    texts = with_row_3(TEXTS, value)
    for use in (classifier.predict, tots.SeriesTransformer().fit, lambda X: tots.TotsClassifier().fit(X, LABELS)):
        with pytest.raises(error, match=message):
            use(texts)


def test_a_row_of_pandas_is_named_by_its_index_too(classifier):
    with pytest.raises(ValueError, match=r"row 1 \(index 'b'\): the text is missing"):
        classifier.predict(pd.Series([TEXTS[0], None], index=["a", "b"]))


def test_a_text_past_the_limit(classifier):
    with pytest.raises(ValueError, match="row 0: larger than the limit of 100 MB"):
        classifier.predict(["a" * 100_000_001])


@pytest.mark.parametrize(
    ("texts", "error", "message"),
    [
        ("one text", ValueError, "put it in a list"),
        (None, TypeError, "not NoneType"),
        (set(TEXTS), TypeError, "not set"),
        (pd.DataFrame({"text": TEXTS, "label": LABELS}), ValueError, "choose the column"),
    ],
)
def test_what_is_no_column(classifier, texts, error, message):
    with pytest.raises(error, match=message):
        classifier.predict(texts)


@pytest.mark.parametrize(
    ("estimator", "targets", "error", "message"),
    [
        (tots.TotsClassifier, with_row_3(LABELS, None), ValueError, "row 3: the label is missing"),
        (tots.TotsClassifier, with_row_3(LABELS, " "), ValueError, "row 3: the label is blank"),
        (tots.TotsClassifier, with_row_3(LABELS, 1), TypeError, "row 3: .* all strings or all integers"),
        (tots.TotsClassifier, with_row_3([0, 1] * 6, True), TypeError, "row 3: the label is True"),
        (tots.TotsClassifier, with_row_3([0, 1] * 6, 0.5), ValueError, "row 3: .* TotsRegressor"),
        (tots.TotsClassifier, with_row_3(LABELS, "lone"), ValueError, "has only one text"),
        (tots.TotsClassifier, LABELS[1:], ValueError, "12 texts, but 11 labels"),
        (tots.TotsRegressor, with_row_3(range(12), np.nan), ValueError, "row 3: the score is missing"),
        (tots.TotsRegressor, with_row_3(range(12), np.inf), ValueError, "row 3: a score must be a number between"),
        (tots.TotsRegressor, with_row_3(range(12), "4"), TypeError, "row 3: the score is of type str"),
        (tots.TotsRegressor, [1] * 12, ValueError, "hardly vary"),
    ],
)
def test_bad_targets(estimator, targets, error, message):
    with pytest.raises(error, match=message):
        estimator().fit(TEXTS, targets)


def test_a_missing_group():
    with pytest.raises(ValueError, match="row 3: the group is missing"):
        tots.TotsClassifier().fit(TEXTS, LABELS, groups=with_row_3(range(12), None))


@pytest.mark.parametrize(
    ("parameters", "error", "message"),
    [
        ({"tests": "best"}, ValueError, 'tests cannot be "best"; choose "auto", '),
        ({"unit": 3}, ValueError, 'unit cannot be "3"'),
        ({"markup": "csv"}, ValueError, 'markup cannot be "csv"; choose "text"'),
        ({"features": "colour"}, ValueError, 'no group or channel is called "colour"'),
        ({"features": []}, ValueError, "choose more"),
        ({"order": ["sea"]}, ValueError, "must name each class once"),
        ({"patterns": -1}, ValueError, "patterns must be from 1"),
        ({"chunk": 1.5}, TypeError, "chunk must be an int"),
        ({"lexicons": {"marine": "sea.txt"}}, TypeError, "a list of words"),
        ({"lexicons": {"tags": ["#sea"]}}, ValueError, "does not start with #"),
        ({"n_jobs": 0}, ValueError, "n_jobs must not be 0"),
    ],
)
def test_bad_parameters(parameters, error, message):
    with pytest.raises(error, match=message):
        tots.TotsClassifier(**parameters).fit(TEXTS, LABELS)


def test_bad_wishes(classifier):
    with pytest.raises(ValueError, match='no class "sky"'):
        classifier.explain(TEXTS[0], want="sky")
    with pytest.raises(ValueError, match="gives no scores"):
        classifier.explain(TEXTS[0], max_score=2)
    with pytest.raises(TypeError, match="must be numbers"):
        classifier.explain(TEXTS[0], max_score="2")
    with pytest.raises(TypeError, match="one text"):
        classifier.explain(TEXTS)


def test_bad_files(classifier, tmp_path):
    path = tmp_path / "mine.tots"
    with pytest.raises(ValueError, match="no such model"):
        tots.load(path)
    classifier.save(path)
    path.write_bytes(path.read_bytes()[:-9])
    with pytest.raises(ValueError, match="damaged"):
        tots.load(path)
    path.write_text("my notes")
    with pytest.raises(ValueError, match="exists and is not a tots model"):
        classifier.save(path)
    assert path.read_text() == "my notes"
