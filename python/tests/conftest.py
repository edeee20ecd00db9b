import json
import random
import subprocess
import sysconfig
from pathlib import Path

import pytest

import tots

COMMAND = str(Path(sysconfig.get_path("scripts"), "tots"))
TOPICS = {
    "sea": ["waves", "sails", "gulls", "tides", "anchors", "harbours", "ropes", "boats"],
    "food": ["bread", "soup", "cheese", "onions", "butter", "plates", "spoons", "pies"],
    "garden": ["roses", "spades", "hedges", "seeds", "weeds", "lawns", "tulips", "worms"],
}
PEOPLE = ["We", "They", "My aunt", "The children", "Our neighbours", "Two old friends", "Nobody"]
DEEDS = ["talked of", "looked at", "wrote about", "asked for", "thought of", "drew", "forgot"]
TIMES = ["all morning", "at noon", "after the rain", "for an hour", "until dark", "on Sunday", "once more"]


def sentence(rng, topic):
    first, second = rng.sample(TOPICS[topic], 2)
    return f"{rng.choice(PEOPLE)} {rng.choice(DEEDS)} {first} and {second} {rng.choice(TIMES)}."


def corpus(count, seed=0, sentences=6):
    """Texts that keep to one topic, and their topics."""
    rng, labels = random.Random(seed), [list(TOPICS)[row % 3] for row in range(count)]
    return [" ".join(sentence(rng, label) for _ in range(sentences)) for label in labels], labels


def mixtures(count, seed=0):
    """Texts of eight sentences, and how many of those are about the sea."""
    rng = random.Random(seed)
    scores = [rng.randint(0, 8) for _ in range(count)]
    topics = [rng.sample(["sea"] * score + ["food"] * (8 - score), 8) for score in scores]
    return [" ".join(sentence(rng, topic) for topic in own) for own in topics], scores


def table(path, **columns):
    rows = [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


def records(*arguments):
    """What the wheel's command prints as JSON Lines."""
    done = subprocess.run([COMMAND, *map(str, arguments), "--format", "jsonl"], stdout=subprocess.PIPE, check=True)
    return [json.loads(line) for line in done.stdout.splitlines()]


@pytest.fixture(scope="session")
def classifier():
    return tots.TotsClassifier().fit(*corpus(60))


@pytest.fixture(scope="session")
def regressor():
    return tots.TotsRegressor().fit(*mixtures(90))
