"""Texts as time series, for aeon and other tools."""

import warnings

import numpy as np
from numpy.typing import NDArray
from sklearn.base import TransformerMixin
from sklearn.utils.validation import check_is_fitted

from . import _columns, _options, _tots
from ._columns import Column
from ._options import Lexicons, Names
from .estimators import TextEstimator
from .model import TotsWarning, warn

MOST_STEPS = 100_000


class SeriesTransformer(TransformerMixin, TextEstimator, auto_wrap_output_keys=None):  # type: ignore[call-arg]
    """Turns each text into an array of channels × steps, as aeon's estimators take them.

    Parameters
    ----------
    features : groups or single channels, as `tots channels` lists them. By default the standard groups.
    unit : what one step is: "line", "sentence", "paragraph" or "word". By default lines for verse, else sentences.
    lexicons : more channels, each a name with a list of words or a dict of words' weights.
    markup : how the texts are marked up, such as "text" or "markdown".
    aggregate : reduce the channels to one: "avg", "max", "pca" or "local-pca".
    length : stretch or squeeze every text to this many steps, for an estimator that needs equal lengths.
    n_jobs : the number of threads, by default one for each core.

    Attributes
    ----------
    channels_ : the name of each row of a series.
    unit_ : what one step is.
    """

    def __init__(
        self,
        features: Names | None = None,
        *,
        unit: str | None = None,
        lexicons: Lexicons | None = None,
        markup: str = "text",
        aggregate: str | None = None,
        length: int | None = None,
        n_jobs: int | None = None,
    ) -> None:
        self.features = features
        self.unit = unit
        self.lexicons = lexicons
        self.markup = markup
        self.aggregate = aggregate
        self.length = length
        self.n_jobs = n_jobs

    def fit(self, X: Column, y: Column | None = None) -> "SeriesTransformer":
        """Settles the unit, the channels that hold in the texts' language, and any aggregate. `y` is not read."""
        texts = _columns.training_texts(X)
        measuring = _options.measuring(self.unit, self.features, self.lexicons, self.aggregate)
        self._extractor, note = _tots.Extractor.fit(texts, str(self.markup), measuring, _options.threads(self.n_jobs))
        self.channels_ = self._extractor.channels()
        self.unit_ = self._extractor.unit()
        warn([note] if note else [])
        return self

    def transform(self, X: Column) -> list[NDArray[np.float64]] | NDArray[np.float64]:
        """A list of arrays of channels × steps or, with `length`, one array of texts × channels × steps.

        aeon takes no empty series, so a text without steps becomes zeros, with a warning.
        """
        check_is_fitted(self)
        length, channels = _options.count("length", self.length, least=1, most=MOST_STEPS), len(self.channels_)
        values = self._extractor.extract(_columns.texts(X), str(self.markup), length, _options.threads(self.n_jobs))
        if empty := [row for row, own in enumerate(values) if not own]:
            message = f"gave zeros for {len(empty)} of {len(values)} texts, such as row {empty[0]}: it has no prose"
            warnings.warn(message, TotsWarning, stacklevel=2)
        series = [
            np.frombuffer(own).reshape(channels, -1) if own else np.zeros((channels, length or 1)) for own in values
        ]
        return series if length is None else np.array(series).reshape(-1, channels, length)

    def fit_transform(self, X: Column, y: Column | None = None) -> list[NDArray[np.float64]] | NDArray[np.float64]:
        """`fit`, then `transform`. It reads `X` once, so that may be a generator."""
        texts = _columns.texts(X)
        return self.fit(texts).transform(texts)

    def get_feature_names_out(self, input_features: object = None) -> NDArray[np.object_]:
        """The channels' names."""
        check_is_fitted(self)
        return np.array(self.channels_, dtype=object)
