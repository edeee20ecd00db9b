"""Columns of texts, labels, scores and groups as users hold them, checked row by row."""

import math
from collections.abc import Iterable, Mapping
from decimal import Decimal
from numbers import Real
from typing import Any, TypeAlias

import numpy as np

Column: TypeAlias = Iterable[Any]
"""A list, a numpy array, a pandas column, a table of one column, or any other iterable that has an order."""

Label: TypeAlias = str | int | float


def texts(column: Column) -> list[str]:
    values = _values(column, "X", "texts")
    for row, value in enumerate(values):
        if not isinstance(value, str):
            advice = "; decode it first" if isinstance(value, bytes) else ""
            raise _refusal(column, row, value, "text", f"a str{advice}")
    return values


def training_texts(column: Column) -> list[str]:
    values = texts(column)
    if not values:
        raise ValueError("X holds no texts to learn from")
    return values


def labels(column: Column, count: int) -> list[Label]:
    values = [_plain(value) for value in _values(column, "y", "labels", count)]
    for row, value in enumerate(values):
        if _is_missing(value) or not isinstance(value, str | int | float):
            raise _refusal(column, row, value, "label", "a str or an int")
        if isinstance(value, str) and not value.strip():
            raise ValueError(f"{_place(column, row)}: the label is blank; drop the row, or fill it in")
        if isinstance(value, float) and not value.is_integer():
            raise ValueError(
                f"{_place(column, row)}: the label {value} is continuous, and no class; TotsRegressor learns numbers"
            )
        if any(isinstance(value, kind) != isinstance(values[0], kind) for kind in (str, bool)):
            raise TypeError(
                f"{_place(column, row)}: the label is {value!r}, but the first is {values[0]!r}; "
                "make them all strings or all integers"
            )
    return values


def scores(column: Column, count: int) -> list[float]:
    values = [_plain(value) for value in _values(column, "y", "scores", count)]
    for row, value in enumerate(values):
        if _is_missing(value) or not isinstance(value, Real | Decimal):
            raise _refusal(column, row, value, "score", "a number")
    return [float(value) for value in values]


def groups(column: Column | None, count: int) -> list[str]:
    values = [] if column is None else [_plain(value) for value in _values(column, "groups", "groups", count)]
    for row, value in enumerate(values):
        if _is_missing(value):
            raise _refusal(column, row, value, "group", "a name")
    return [class_name(value) for value in values]


def class_name(label: object) -> str:
    """What a model file calls a label. pandas makes 1.0 of 1 in any column that once had a gap."""
    return str(int(label) if isinstance(label, float) and label.is_integer() else label)


def _values(column: Any, name: str, noun: str, count: int | None = None) -> list[Any]:
    if column is None and name == "y":
        raise ValueError("this estimator requires y to be passed, but the target y is None")
    if isinstance(column, str | bytes):
        # A ValueError, as from scikit-learn's own vectorizers.
        raise ValueError(f"{name} must be a list of {noun}, and not one string; put it in a list")  # noqa: TRY004
    shape = getattr(column, "shape", None)
    if shape is not None and (len(shape) == 0 or tuple(shape[1:]) not in [(), (1,)]):
        raise ValueError(f"{name} must be one column of {noun}, but has the shape {shape}; choose the column")
    if hasattr(column, "__array__"):
        values: list[Any] = np.asarray(column, dtype=object).ravel().tolist()
    elif isinstance(column, Iterable) and not isinstance(column, Mapping | set | frozenset):
        values = list(column)
    else:
        raise TypeError(f"{name} must be a list or column of {noun}, not {type(column).__name__}")
    if count is not None and len(values) != count:
        raise ValueError(f"inconsistent numbers of samples: {count} texts, but {len(values)} {noun}")
    return values


def _plain(value: Any) -> Any:
    return value.item() if isinstance(value, np.generic) else value


def _is_missing(value: object) -> bool:
    # pandas need not be installed, so its own two are known by name.
    is_nan = isinstance(value, float | np.floating) and math.isnan(value)
    return value is None or is_nan or type(value).__name__ in ("NAType", "NaTType")


def _place(column: object, row: int) -> str:
    """Counted from 0, with pandas's own name for the row where that differs."""
    name = getattr(column, "index", [])[row] if hasattr(column, "iloc") else row
    return f"row {row}" if str(name) == str(row) else f"row {row} (index {_plain(name)!r})"


def _refusal(column: object, row: int, value: object, noun: str, expected: str) -> Exception:
    if _is_missing(value):
        return ValueError(f"{_place(column, row)}: the {noun} is missing ({value}); drop the row, or fill it in")
    return TypeError(f"{_place(column, row)}: the {noun} is of type {type(value).__name__}, and must be {expected}")
