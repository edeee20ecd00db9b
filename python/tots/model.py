"""A trained model. It needs no scikit-learn."""

import json
import os
import warnings
from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _columns, _options, _tots
from ._columns import Column, Label
from .explanation import Explanation, explained


class TotsWarning(UserWarning):
    """Something to know of a corpus or a model, such as texts that were left out."""


class NoLabelWarning(TotsWarning):
    """Some texts were empty, too short or unlike the training texts, so what was given for them is a guess."""


@dataclass(frozen=True)
class Pattern:
    """One thing that a model looks for.

    Attributes
    ----------
    number : from 1, as regions, tests and reports refer to it.
    form : "level", "theme", "figure", "passage" or "arc".
    name : what it is, in words.
    steps : the length of its shapelet.
    supports : the class that it speaks for.
    points : in a scorecard, each class's points for one standard deviation more of it than usual.
    """

    number: int
    form: str
    name: str
    steps: int
    supports: Label
    points: dict[Label, float] | None


@dataclass(frozen=True)
class Rule:
    """One way to a label, with the training texts that went that way and on how many it was right."""

    label: Label
    text: str
    texts: int
    right: int


class Model:
    """A model from `tots.load`, or an estimator's `model_`. It shows itself in a notebook, and `print` gives its rules.

    Every method that reads texts takes `markup`, which is "text" or another of the command's `--input-format`s for one
    text, such as "markdown". `n_jobs` is the number of threads, by default one for each core.

    Attributes
    ----------
    classes_ : the labels, sorted.
    unit : what one step is: "line", "sentence", "paragraph" or "word".
    patterns : all that takes part in a verdict.
    rules : one for each leaf of its tree, or for each class of its scorecard.
    accuracy, interval : on texts held out of training, with a 95% interval; None if there were too few.
    summary : those in a sentence.
    """

    def __init__(self, engine: _tots.Model, labels: Iterable[Label] = ()) -> None:
        """`labels` are those that the model was trained on, which need not be strings as its classes are."""
        fields, by_name = json.loads(engine.describe("json")), {_columns.class_name(label): label for label in labels}
        self._engine = engine
        self._labels: dict[str, Label] = {name: by_name.get(name, name) for name in fields["classes"]}
        self._warnings: list[str] = fields["warnings"]
        self._has_scores: bool = fields["has_scores"]
        self._learned_numbers: bool = fields["learned_numbers"]
        classes, held_out = list(self._labels.values()), fields["held_out"]
        self._sorted = np.argsort(classes)
        self.classes_: NDArray[Any] = np.array(classes)[self._sorted]
        self.unit: str = fields["unit"]
        self.patterns = [_pattern(pattern, classes) for pattern in fields["patterns"]]
        self.rules = [Rule(**rule | {"label": classes[rule["label"]]}) for rule in fields["rules"]]
        self.accuracy: float | None = held_out["accuracy"] if held_out else None
        self.interval: tuple[float, float] | None = tuple(held_out["interval"]) if held_out else None
        self.summary: str = fields["summary"]

    def predict(self, X: Column, *, markup: str = "text", n_jobs: int | None = None) -> NDArray[Any]:
        """Each text's label, or its score if the model learned from numbers.

        Every text gets one. Where `explain` would give no label, it is a guess, and a `NoLabelWarning` says so.
        """
        probabilities, scores = self._apply(X, markup, n_jobs)
        return scores if self._learned_numbers else self.classes_[probabilities.argmax(axis=1)]

    def predict_proba(self, X: Column, *, markup: str = "text", n_jobs: int | None = None) -> NDArray[np.float64]:
        """Texts × `classes_`. The label's is the largest, and is the verdict's calibrated confidence."""
        return self._apply(X, markup, n_jobs)[0]

    def predict_score(self, X: Column, *, markup: str = "text", n_jobs: int | None = None) -> NDArray[np.float64]:
        """Each text's score: in the units that were learned, or from 1 for the lowest of ordered classes."""
        if not self._has_scores:
            raise ValueError("this model gives no scores; train it with `order`, or with TotsRegressor")
        return self._apply(X, markup, n_jobs)[1]

    def explain(
        self,
        text: str,
        *,
        want: Label | Iterable[Label] | None = None,
        min_score: float | None = None,
        max_score: float | None = None,
        markup: str = "text",
    ) -> Explanation:
        """One text's verdict, with its grounds.

        With the classes that you `want`, or a range of scores, its regions are the passages to mend.
        """
        if not isinstance(text, str):
            raise TypeError(f"explain takes one text, a str, not {type(text).__name__}")
        wish = _options.wish(want, min_score, max_score)
        return explained(text, self._labels, partial(self._engine.explain, text, markup, wish))

    def words(self, pattern: int) -> dict[str, float]:
        """Every word of the pattern with this number, and its weight; those that say most of it first."""
        if not 1 <= pattern <= len(self.patterns):
            raise ValueError(f"there is no pattern {pattern}; they are numbered from 1 to {len(self.patterns)}")
        return dict(self._engine.words(pattern))

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes a file for `tots.load`, the command and the editors. It replaces only another model."""
        self._engine.save(path)

    def _apply(self, X: Column, markup: str, n_jobs: int | None) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        texts = _columns.texts(X)
        probabilities, scores, unlabelled = self._engine.predict(texts, markup, _options.threads(n_jobs))
        if unlabelled:
            row, reason = unlabelled[0]
            message = f"guessed for {len(unlabelled)} of {len(texts)} texts, such as row {row}: {reason}"
            warnings.warn(message, NoLabelWarning, stacklevel=3)
        return np.frombuffer(probabilities).reshape(-1, len(self.classes_))[:, self._sorted], np.frombuffer(scores)

    def __repr__(self) -> str:
        return f"<tots.Model of {self.classes_.tolist()}, with {len(self.patterns)} patterns>"

    def __str__(self) -> str:
        return self._engine.describe("text")

    def _repr_html_(self) -> str:
        return self._engine.describe("html")


def load(name_or_path: str | os.PathLike[str]) -> Model:
    """Opens a model file, or a bundled model: "reading-level", "tone", "verse" or "lyrics".

    Its labels are strings, whatever it was trained on. A model with embeddings downloads them if they are missing.
    """
    model = Model(_tots.Model.open(name_or_path))
    warn(model._warnings)
    return model


def warn(notes: Iterable[str]) -> None:
    """For a public function to call, so that the warning points at its caller."""
    for note in notes:
        warnings.warn(note, TotsWarning, stacklevel=3)


def _pattern(fields: dict[str, Any], classes: list[Label]) -> Pattern:
    points = dict(zip(classes, fields["points"], strict=True)) if fields["points"] else None
    return Pattern(
        fields["number"], fields["form"], fields["name"], fields["steps"], classes[fields["supports"]], points
    )
