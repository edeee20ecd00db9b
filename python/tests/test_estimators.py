"""What the estimators learn and answer, alone and inside scikit-learn."""

import pickle

import numpy as np
import pandas as pd
import pytest
from conftest import TOPICS, corpus, mixtures
from sklearn import config_context
from sklearn.compose import make_column_transformer
from sklearn.model_selection import GridSearchCV, GroupKFold, cross_val_score, cross_validate
from sklearn.pipeline import make_pipeline

import tots

TEXTS, LABELS = corpus(60)
NEW_TEXTS, NEW_LABELS = corpus(30, seed=1)


def test_it_labels_new_texts(classifier):
    assert classifier.classes_.tolist() == ["food", "garden", "sea"]
    assert classifier.predict(NEW_TEXTS).tolist() == NEW_LABELS
    assert classifier.predict([]).shape == (0,)
    assert classifier.predict_proba([]).shape == (0, 3)


@pytest.mark.parametrize(
    "hold",
    [
        tuple,
        iter,
        np.array,
        lambda values: np.array(values, dtype=object).reshape(-1, 1),
        lambda values: pd.Series(values, index=range(len(values), 0, -1)),
        lambda values: pd.Series(values, dtype="category"),
        lambda values: pd.DataFrame({"column": values}),
    ],
)
def test_every_kind_of_column_gives_the_same_model(classifier, hold):
    other = tots.TotsClassifier().fit(hold(TEXTS), hold(LABELS))
    assert np.array_equal(other.predict_proba(hold(NEW_TEXTS)), classifier.predict_proba(NEW_TEXTS))


@pytest.mark.parametrize("names", [[10, -1, 2], [10.0, -1.0, 2.0], ["10", "-1", "2"]])
def test_labels_keep_their_type_and_sort_as_scikit_learn_sorts_them(names):
    name = dict(zip(TOPICS, names, strict=True))
    labels, expected = np.array([name[label] for label in LABELS]), [name[label] for label in NEW_LABELS]
    model = pickle.loads(pickle.dumps(tots.TotsClassifier().fit(TEXTS, labels)))
    assert np.array_equal(model.classes_, np.unique(labels))
    assert model.predict(NEW_TEXTS).dtype == labels.dtype
    assert model.classes_[model.predict_proba(NEW_TEXTS).argmax(axis=1)].tolist() == expected
    assert model.explain(NEW_TEXTS[0]).label == expected[0]
    assert {region.supports for region in model.explain(NEW_TEXTS[0], want=expected[1]).regions} == {expected[0]}


@pytest.mark.parametrize("tests", ["evidence", "shapelets"])
def test_probabilities_agree_with_the_verdict(tests):
    model, (texts, _) = tots.TotsClassifier(tests=tests).fit(TEXTS, LABELS), mixtures(30)
    probabilities, explanations = model.predict_proba(texts), [model.explain(text) for text in texts]
    assert (explanations[0].scorecard is None) == (tests == "shapelets")
    assert probabilities.sum(axis=1) == pytest.approx(1, abs=1e-12)
    assert probabilities.max(axis=1) == pytest.approx([explanation.confidence for explanation in explanations])
    assert model.predict(texts).tolist() == [explanation.label for explanation in explanations]


def test_a_text_with_no_label_gets_a_guess_and_a_warning():
    model = tots.TotsClassifier().fit(TEXTS + TEXTS[:1] * 15, LABELS + LABELS[:1] * 15)
    texts = [NEW_TEXTS[2], "Bread and soup.", ""]
    with pytest.warns(tots.NoLabelWarning, match="2 of 3 texts, such as row 1: too short"):
        assert model.predict(texts).tolist() == ["garden", "food", "sea"]
    with pytest.warns(tots.NoLabelWarning):
        assert model.predict_proba(texts)[2] == pytest.approx(np.array([20, 20, 35]) / 75)
    assert model.explain(texts[1]).label is None
    assert "too short" in model.explain(texts[1]).reason


def test_the_regressor_gives_numbers(regressor):
    texts, scores = mixtures(40, seed=1)
    assert regressor.score(texts, scores) > 0.8
    assert regressor.explain(texts[0]).score == pytest.approx(regressor.predict(texts)[0])
    with pytest.warns(tots.NoLabelWarning):
        assert regressor.predict([""])[0] == pytest.approx(np.mean(mixtures(90)[1]), abs=0.5)


def test_ordered_classes_have_scores(classifier):
    texts, scores = mixtures(90)
    model = tots.TotsClassifier(order=[2, 1, 0]).fit(texts, np.array(scores) // 3)
    assert np.corrcoef(model.predict_score(texts), scores)[0, 1] < -0.8
    with pytest.raises(ValueError, match="gives no scores"):
        classifier.predict_score(texts)


def test_a_lexicon_becomes_a_channel():
    lexicons = {"marine": TOPICS["sea"], "edible": dict.fromkeys(TOPICS["food"], 2.5)}
    model = tots.TotsClassifier(features="length", lexicons=lexicons).fit(TEXTS, LABELS)
    assert model.score(NEW_TEXTS, NEW_LABELS) == 1
    assert model.explain(NEW_TEXTS[1]).steps[0].values["edible"] == 5


def test_groups_are_held_out_whole():
    with pytest.warns(tots.TotsWarning) as caught:
        model = tots.TotsClassifier().fit(TEXTS, LABELS, groups=LABELS)
    assert "all one group" in str(caught[0].message)
    assert model.model_.accuracy is None


def test_threads_change_nothing(classifier):
    assert pickle.dumps(tots.TotsClassifier(n_jobs=1).fit(TEXTS, LABELS).model_) == pickle.dumps(classifier.model_)


@pytest.mark.filterwarnings("ignore::tots.TotsWarning")
def test_a_search_over_a_pipeline_on_several_processes():
    frame = pd.DataFrame({"id": range(len(TEXTS)), "text": TEXTS})
    pipeline = make_pipeline(make_column_transformer(("passthrough", ["text"])), tots.TotsClassifier())
    grid = {"totsclassifier__features": ["length", "words"]}
    search = GridSearchCV(pipeline, grid, cv=2, scoring="neg_log_loss", n_jobs=2, error_score="raise")
    search.fit(frame, LABELS)
    assert search.best_params_ == {"totsclassifier__features": "words"}
    assert search.predict(frame).tolist() == LABELS


def test_cross_validation():
    assert cross_val_score(tots.TotsClassifier(), TEXTS, LABELS, cv=2, scoring="roc_auc_ovr").min() > 0.95
    assert cross_val_score(tots.TotsRegressor(), *mixtures(120), cv=2).min() > 0.7


@pytest.mark.filterwarnings("ignore::tots.TotsWarning")
def test_groups_can_be_routed_to_fit():
    with config_context(enable_metadata_routing=True):
        model, params = tots.TotsClassifier().set_fit_request(groups=True), {"groups": np.arange(60) // 30}
        folds = cross_validate(model, TEXTS, LABELS, cv=GroupKFold(2), params=params, return_estimator=True)
    # Each had one group to learn from, and so none to test itself on.
    assert [fitted.model_.accuracy for fitted in folds["estimator"]] == [None, None]
