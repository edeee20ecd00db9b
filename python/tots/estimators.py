"""scikit-learn estimators that learn from raw texts."""

import os
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.utils import Tags, check_random_state
from sklearn.utils.validation import check_is_fitted

from . import _columns, _options, _tots
from ._columns import Column, Label
from ._options import Lexicons, Names
from .explanation import Explanation
from .model import Model, warn


class TextEstimator(BaseEstimator):
    """Tells scikit-learn that `X` is a column of texts."""

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.string = True
        tags.input_tags.two_d_array = False
        return tags


class _Learner(TextEstimator):
    """What the classifier and the regressor share."""

    model_: Model
    features: Names | None
    unit: str | None
    lexicons: Lexicons | None
    markup: str
    curves: str
    chunk: int | None
    patterns: int | None
    random_state: int | np.random.RandomState | None
    n_jobs: int | None

    def _train(
        self,
        texts: list[str],
        targets: _options.Targets,
        *,
        recipe: str = "standard",
        tests: str = "auto",
        aggregate: str | None = None,
        order: Iterable[Label] | None = None,
        z_normalise: bool = False,
    ) -> tuple[_tots.Model, list[str]]:
        measuring = _options.measuring(self.unit, self.features, self.lexicons, aggregate)
        learning = _options.Learning(
            recipe=str(recipe),
            tests=str(tests),
            curves=str(self.curves),
            order=_options.names("order", order),
            z_normalise=bool(z_normalise),
            chunk=_options.count("chunk", self.chunk, least=10),
            patterns=_options.count("patterns", self.patterns, least=1),
            seed=self._seed(),
        )
        return _tots.Model.train(texts, str(self.markup), targets, measuring, learning, _options.threads(self.n_jobs))

    def _seed(self) -> int:
        """An int is the command's own `--seed`, so that both learn the same model."""
        if self.random_state is None or isinstance(self.random_state, np.random.RandomState):
            return int(check_random_state(self.random_state).randint(2**31 - 1))
        return _options.count("random_state", self.random_state, least=0, most=2**64 - 1) or 0

    def _fitted(self) -> Model:
        check_is_fitted(self)
        return self.model_

    def predict(self, X: Column) -> NDArray[Any]:
        """An answer for every text. One that `explain` would not label gets a guess, and a `NoLabelWarning`."""
        return self._fitted().predict(X, markup=self.markup, n_jobs=self.n_jobs)

    def explain(
        self,
        text: str,
        *,
        want: Label | Iterable[Label] | None = None,
        min_score: float | None = None,
        max_score: float | None = None,
    ) -> Explanation:
        """One text's verdict, with its grounds. With something wanted, its regions are the passages to mend."""
        return self._fitted().explain(text, want=want, min_score=min_score, max_score=max_score, markup=self.markup)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes a file for `tots.load`, the command and the editors. It replaces only another model."""
        self._fitted().save(path)

    @property
    def _repr_html_(self) -> Any:
        """The model's patterns once there are any, and until then scikit-learn's diagram."""
        return self.model_._repr_html_ if hasattr(self, "model_") else super()._repr_html_

    def _repr_mimebundle_(self, **options: Any) -> dict[str, str]:
        shown = {"text/html": self.model_._repr_html_()} if hasattr(self, "model_") else {}
        return {**super()._repr_mimebundle_(**options), **shown}


class TotsClassifier(ClassifierMixin, _Learner):
    """Learns a few readable patterns that tell classes of texts apart. The parameters are the flags of `tots train`.

    Parameters
    ----------
    features : groups or single channels, as `tots channels` lists them. By default the recipe's.
    unit : what one step is: "line", "sentence", "paragraph" or "word". By default lines for verse, else sentences.
    lexicons : more channels, each a name with a list of words or a dict of words' weights.
    markup : how the texts are marked up, such as "text" or "markdown".
    recipe : "standard", or "paper" for the TOTS paper's method.
    tests : "auto"; "shapelets" or "channels" for a plain tree; "evidence" for a scorecard.
    curves : "free", or "graded" for straight lines, which are safer on unfamiliar texts.
    order : every label from the lowest up, where they are grades. The model then has `predict_score`.
    aggregate : learn from one series alone: "avg", "max", "pca" or "local-pca".
    z_normalise : match shapelets by their shape, whatever their level.
    chunk : cut texts into chunks of about this many words. By default only a few long texts are cut.
    patterns : use at most this many. By default 16, or 6 a class if that is more.
    random_state : the seed of the folds and shapelets.
    n_jobs : the number of threads, by default one for each core. It changes no result.

    Attributes
    ----------
    classes_ : the labels, sorted.
    model_ : the `Model`, with its patterns, rules and held-out accuracy.
    """

    def __init__(
        self,
        *,
        features: Names | None = None,
        unit: str | None = None,
        lexicons: Lexicons | None = None,
        markup: str = "text",
        recipe: str = "standard",
        tests: str = "auto",
        curves: str = "free",
        order: Iterable[Label] | None = None,
        aggregate: str | None = None,
        z_normalise: bool = False,
        chunk: int | None = None,
        patterns: int | None = None,
        random_state: int | np.random.RandomState | None = 0,
        n_jobs: int | None = None,
    ) -> None:
        self.features = features
        self.unit = unit
        self.lexicons = lexicons
        self.markup = markup
        self.recipe = recipe
        self.tests = tests
        self.curves = curves
        self.order = order
        self.aggregate = aggregate
        self.z_normalise = z_normalise
        self.chunk = chunk
        self.patterns = patterns
        self.random_state = random_state
        self.n_jobs = n_jobs

    def fit(self, X: Column, y: Column, groups: Column | None = None) -> "TotsClassifier":
        """Learns from texts and their labels, which are strings or integers.

        Texts of one of the `groups`, such as an author's, are never split when the model tests itself.
        """
        texts = _columns.training_texts(X)
        labels = _columns.labels(y, len(texts))
        names = [_columns.class_name(label) for label in labels]
        engine, notes = self._train(
            texts,
            _options.Targets(names, [], _columns.groups(groups, len(texts))),
            recipe=self.recipe,
            tests=self.tests,
            aggregate=self.aggregate,
            order=self.order,
            z_normalise=self.z_normalise,
        )
        self.model_ = Model(engine, labels)
        self.classes_ = self.model_.classes_
        warn(notes + self.model_._warnings)
        return self

    def predict_proba(self, X: Column) -> NDArray[np.float64]:
        """Texts × `classes_`. The label's is the largest, and is the verdict's calibrated confidence."""
        return self._fitted().predict_proba(X, markup=self.markup, n_jobs=self.n_jobs)

    def predict_score(self, X: Column) -> NDArray[np.float64]:
        """Each text's place on the scale of `order`, from 1 for the lowest class."""
        return self._fitted().predict_score(X, markup=self.markup, n_jobs=self.n_jobs)


class TotsRegressor(RegressorMixin, _Learner):
    """Learns a readable scorecard that gives texts a number, as `tots train --score-column` does.

    It predicts nothing beyond the range that it learned from. Its explanations speak of the low, middle and high
    thirds of that range's texts. The parameters mean what they do in `TotsClassifier`.

    Attributes
    ----------
    model_ : the `Model`, with its patterns.
    """

    def __init__(
        self,
        *,
        features: Names | None = None,
        unit: str | None = None,
        lexicons: Lexicons | None = None,
        markup: str = "text",
        curves: str = "free",
        chunk: int | None = None,
        patterns: int | None = None,
        random_state: int | np.random.RandomState | None = 0,
        n_jobs: int | None = None,
    ) -> None:
        self.features = features
        self.unit = unit
        self.lexicons = lexicons
        self.markup = markup
        self.curves = curves
        self.chunk = chunk
        self.patterns = patterns
        self.random_state = random_state
        self.n_jobs = n_jobs

    def fit(self, X: Column, y: Column, groups: Column | None = None) -> "TotsRegressor":
        """Learns from texts and their numbers.

        Texts of one of the `groups`, such as an author's, are never split when the model tests itself.
        """
        texts = _columns.training_texts(X)
        targets = _options.Targets([], _columns.scores(y, len(texts)), _columns.groups(groups, len(texts)))
        engine, notes = self._train(texts, targets)
        self.model_ = Model(engine)
        warn(notes + self.model_._warnings)
        return self
