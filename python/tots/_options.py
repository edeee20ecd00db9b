"""Parameters as users give them, in the forms that the extension module reads. The library judges the names."""

import os
from collections.abc import Iterable, Mapping
from numbers import Integral, Real
from typing import NamedTuple, TypeAlias

from ._columns import Label, class_name

Names: TypeAlias = str | Iterable[str]
Lexicons: TypeAlias = Mapping[str, Iterable[str] | Mapping[str, float]]

MOST_THREADS = 1024


class Measuring(NamedTuple):
    unit: str | None
    features: list[str] | None
    lexicons: list[tuple[str, str]]
    aggregate: str | None


class Learning(NamedTuple):
    recipe: str
    tests: str
    curves: str
    order: list[str]
    z_normalise: bool
    chunk: int | None
    patterns: int | None
    seed: int


class Targets(NamedTuple):
    labels: list[str]
    scores: list[float]
    groups: list[str]


class Wish(NamedTuple):
    want: list[str]
    min_score: float | None
    max_score: float | None


def measuring(unit: str | None, features: Names | None, lexicons: Lexicons | None, aggregate: str | None) -> Measuring:
    if not isinstance(lexicons, Mapping | None):
        raise TypeError("lexicons must be a dict from each channel's name to its words")
    return Measuring(
        None if unit is None else str(unit),
        None if features is None else names("features", features),
        [(str(name), _word_list(name, words)) for name, words in (lexicons or {}).items()],
        None if aggregate is None else str(aggregate),
    )


def wish(want: Label | Iterable[Label] | None, min_score: float | None, max_score: float | None) -> Wish:
    if not all(isinstance(end, Real | None) for end in (min_score, max_score)):
        raise TypeError("min_score and max_score must be numbers or None")
    wanted = [want] if isinstance(want, str) or not isinstance(want, Iterable | None) else want
    return Wish(names("want", wanted), min_score, max_score)


def names(parameter: str, given: Iterable[Label] | None) -> list[str]:
    """From a list, or from one string with commas, as the command takes it."""
    if not isinstance(given, Iterable | None):
        raise TypeError(f"{parameter} must be a list of names, not {given!r}")
    return (
        given.split(",") if isinstance(given, str) else [class_name(name) for name in ([] if given is None else given)]
    )


def count(parameter: str, given: object, least: int, most: int = 2**32 - 1) -> int | None:
    if given is None:
        return None
    if not isinstance(given, Integral):
        raise TypeError(f"{parameter} must be an int or None, not {given!r}")
    if not least <= int(given) <= most:
        raise ValueError(f"{parameter} must be from {least} to {most}, not {given}")
    return int(given)


def threads(n_jobs: int | None) -> int:
    """0 is all cores. Below -1, each number leaves one more core free, as in scikit-learn."""
    asked = count("n_jobs", n_jobs, -MOST_THREADS, MOST_THREADS)
    if asked == 0:
        raise ValueError("n_jobs must not be 0; None uses all cores")
    if asked is None or asked == -1:
        return 0
    return asked if asked > 0 else max(1, (os.cpu_count() or 1) + 1 + asked)


def _word_list(name: str, words: Iterable[str] | Mapping[str, float]) -> str:
    if isinstance(words, str) or not isinstance(words, Iterable):
        raise TypeError(f"the lexicon {name} must be a list of words, or a dict from words to weights")
    weights = words if isinstance(words, Mapping) else dict.fromkeys(words, 1.0)
    for word in weights:
        # The library reads the list as a file, where these would be a comment or two entries.
        if not isinstance(word, str) or word.lstrip().startswith("#") or len(word.splitlines()) > 1:
            raise ValueError(f"the lexicon {name}: {word!r} must be a str of one line that does not start with #")
    return "".join(f"{word}\t{float(weight)}\n" for word, weight in weights.items())
