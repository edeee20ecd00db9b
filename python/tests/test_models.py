"""Models and explanations: their fields, how they show themselves, and that the command agrees with them."""

import html
import pickle
from html.parser import HTMLParser

import numpy as np
import pytest
from conftest import corpus, mixtures, records, table

import tots

TEXTS, LABELS = corpus(60)
NEW_TEXTS, _ = mixtures(20, seed=1)


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.text += data


def framed_page(shown):
    [(tag, attributes)] = Page(shown._repr_html_()).tags
    assert (tag, attributes["sandbox"]) == ("iframe", "allow-same-origin")
    return Page(attributes["srcdoc"])


def test_the_command_applies_a_model_from_python(classifier, tmp_path):
    classifier.save(tmp_path / "mine.tots")
    verdicts = records("classify", table(tmp_path / "new.jsonl", text=NEW_TEXTS), "-m", tmp_path / "mine.tots")
    assert [verdict["label"] for verdict in verdicts] == classifier.predict(NEW_TEXTS).tolist()
    assert [verdict["confidence"] for verdict in verdicts] == pytest.approx(classifier.predict_proba(NEW_TEXTS).max(1))


def test_the_command_learns_the_same_models(classifier, regressor, tmp_path):
    path, (texts, scores) = tmp_path / "theirs.tots", mixtures(90)
    [rules] = records("train", table(tmp_path / "labels.jsonl", text=TEXTS, label=LABELS), "-o", path)
    assert np.array_equal(tots.load(path).predict_proba(NEW_TEXTS), classifier.predict_proba(NEW_TEXTS))
    assert [own["name"] for own in rules["shapelets"]] == [pattern.name for pattern in classifier.model_.patterns]
    assert classifier.model_.accuracy == pytest.approx(rules["accuracy"])
    records("train", table(tmp_path / "scores.jsonl", text=texts, n=scores), "--score-column", "n", "-o", path)
    assert np.array_equal(tots.load(path).predict(NEW_TEXTS), regressor.predict(NEW_TEXTS))


def test_offsets_index_the_python_string(classifier):
    sentences = [f"We saw 👩‍👩‍👧 and 漢字 near the {word} at the café today." for word in ("gulls", "sails", "ropes")]
    text = "\r\n\r\n".join(sentences * 2)
    explanation = classifier.explain(text)
    assert [text[step.start : step.end] for step in explanation.steps] == sentences * 2
    assert explanation.regions
    for region in explanation.regions:
        assert text[region.start : region.end] == region.text
        assert region.text.startswith("We saw") and region.text.endswith("today.")
    marked = {text[word.start : word.end] for region in explanation.regions for word in region.words}
    assert marked & {"gulls", "sails", "ropes"}


def test_the_points_add_up():
    model = tots.load("reading-level")
    card = model.explain(TEXTS[0]).scorecard
    assert card.start + sum(card.points.values()) == pytest.approx(card.lead, abs=1e-4)
    assert list(card.points) == [pattern.number for pattern in model.patterns]


def test_a_wish_gives_the_passages_to_mend(regressor):
    sea, food = TEXTS[0], TEXTS[1]
    assert regressor.explain(food, max_score=3).regions == []
    assert all(region.start > len(food) for region in regressor.explain(f"{food} {sea}", max_score=2).regions)
    assert regressor.explain(f"{food} {sea}", max_score=2).regions


def test_markup_is_not_read(classifier):
    text = f"```\n{TEXTS[0]}\n{TEXTS[3]}\n```\n\n{TEXTS[1]}"
    assert [classifier.model_.predict([text], markup=markup)[0] for markup in ("text", "markdown")] == ["sea", "food"]


def test_a_pattern_has_its_words(classifier):
    model = classifier.model_
    assert any("gulls" in model.words(pattern.number) for pattern in model.patterns)
    with pytest.raises(ValueError, match="no pattern 0"):
        model.words(0)


def test_a_model_shows_its_patterns(classifier):
    for shown in (classifier, classifier.model_):
        assert "Patterns" in framed_page(shown).text
    assert classifier._repr_mimebundle_()["text/html"] == classifier.model_._repr_html_()
    assert "TotsClassifier" in tots.TotsClassifier()._repr_html_()
    assert classifier.model_.summary in str(classifier.model_)


def test_an_explanation_shows_text_as_text(classifier):
    odd = 'They wrote <script>alert("x")</script> &amp; href="#top" \x1b[31m on the sails.'
    # A string with tags is read as HTML, so a script is words only where it is escaped.
    text = f"{TEXTS[0]} <script>unread()</script> {html.escape(odd)}"
    explanation = pickle.loads(pickle.dumps(classifier.explain(text)))
    page = framed_page(explanation)
    assert odd.replace("\x1b", "␛") in page.text
    assert "unread()" not in page.text
    assert "script" not in [tag for tag, _ in page.tags]
    assert "sea" in str(explanation) and "\x1b" not in str(explanation)
    assert "empty" in framed_page(classifier.explain("")).text
