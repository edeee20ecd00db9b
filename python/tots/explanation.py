"""Why a model gave a text its verdict. Every `start` and `end` indexes the Python string."""

import json
from collections.abc import Callable, Iterable, Mapping
from dataclasses import InitVar, dataclass, field
from typing import Any, Literal

from ._columns import Label

Render = Callable[[Literal["html", "text", "json"]], str]


@dataclass(frozen=True)
class Word:
    """One of the words that put a region there."""

    start: int
    end: int
    text: str


@dataclass(frozen=True)
class Region:
    """A passage that matches the pattern numbered `pattern`, and so `supports` a class. Lines count from 1."""

    start: int
    end: int
    text: str
    first_line: int
    last_line: int
    supports: Label
    pattern: int
    words: list[Word]
    reasons: list[str]
    advice: str | None


@dataclass(frozen=True)
class Test:
    """One test on the way to the verdict. A scorecard is one test, of the kind "evidence"."""

    text: str
    pattern: int
    kind: str
    value: float
    threshold: float
    passed: bool


@dataclass(frozen=True)
class Scorecard:
    """`start` and the `points` of all patterns, by number, add up to `lead`: the log-odds over the class `against`."""

    against: Label
    start: float
    lead: float
    points: dict[int, float]


@dataclass(frozen=True)
class Step:
    """A line or sentence, with each channel's value and each class's evidence in log-odds."""

    start: int
    end: int
    line: int
    values: dict[str, float]
    evidence: dict[Label, float]


@dataclass
class Explanation:
    """A verdict and its grounds. It shows itself in a notebook, and `print` gives the command's page.

    Attributes
    ----------
    text : the text that was explained.
    label : its class, or None where the model will not say.
    confidence : the chance that the label is right; 0 without one.
    score : its score, where the model gives scores.
    reason : why there is no label.
    regions : the passages that decide it, strongest first. Where something is wanted, those to mend.
    path : the tests that led to the verdict.
    scorecard : the sum of the points, unless tests alone decided.
    margin : how far the verdict is from changing, in words.
    steps : its lines or sentences.
    """

    text: str = field(repr=False)
    label: Label | None
    confidence: float
    score: float | None
    reason: str | None
    regions: list[Region] = field(repr=False)
    path: list[Test] = field(repr=False)
    scorecard: Scorecard | None = field(repr=False)
    margin: str | None = field(repr=False)
    steps: list[Step] = field(repr=False)
    render: InitVar[Render]

    def __post_init__(self, render: Render) -> None:
        self._render = render

    def __str__(self) -> str:
        return self._render("text")

    def _repr_html_(self) -> str:
        return self._render("html")


def explained(text: str, labels: Mapping[str, Label], render: Render) -> Explanation:
    """From what `tots explain --format jsonl` prints. `labels` has the user's own label for each class's name."""
    record = json.loads(render("json"))
    spans = [*record["steps"], *record["regions"], *(word for region in record["regions"] for word in region["words"])]
    index = _indices(text, (span[end] for span in spans for end in ("start", "end")))

    def word(span: dict[str, Any]) -> Word:
        start, end = index[span["start"]], index[span["end"]]
        return Word(start, end, text[start:end])

    def region(own: dict[str, Any]) -> Region:
        return Region(
            **vars(word(own)),
            first_line=own["first_line"],
            last_line=own["last_line"],
            supports=labels[own["supports"]],
            pattern=own["shapelet"],
            words=[word(span) for span in own["words"]],
            reasons=own.get("reasons", []),
            advice=own.get("advice"),
        )

    def test(own: dict[str, Any]) -> Test:
        return Test(own["text"], own["shapelet"], own["kind"], own["value"], own["threshold"], own["passed"])

    def scorecard(own: dict[str, Any]) -> Scorecard:
        points = {row["shapelet"]: row["points"] for row in own["rows"]}
        return Scorecard(labels[own["against"]], own["start"], own["lead"], points)

    def step(own: dict[str, Any]) -> Step:
        evidence = {labels[name]: log_odds for name, log_odds in own["evidence"].items()}
        return Step(index[own["start"]], index[own["end"]], own["line"], own["values"], evidence)

    return Explanation(
        text=text,
        label=labels.get(record["label"]),
        confidence=record["confidence"],
        score=record.get("score"),
        reason=record.get("reason"),
        regions=[region(own) for own in record["regions"]],
        path=[test(own) for own in record["path"]],
        scorecard=scorecard(record["scorecard"]) if record["scorecard"] else None,
        margin=record["margin"],
        steps=[step(own) for own in record["steps"]],
        render=render,
    )


def _indices(text: str, offsets: Iterable[int]) -> dict[int, int]:
    """The index in the string of each offset in its UTF-8."""
    data, indices, before = text.encode(), {0: 0}, 0
    for offset in sorted(set(offsets)):
        indices[offset] = indices[before] + len(data[before:offset].decode())
        before = offset
    return indices
