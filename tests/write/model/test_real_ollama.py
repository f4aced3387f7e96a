"""Opt-in: RESEARCHWIKI_TEST_OLLAMA names a model of the Ollama server at OLLAMA_HOST."""

import os
import re

import pytest

from researchwiki.clock import Clock
from researchwiki.errors import ModelError, ModelUnusable
from researchwiki.llm.task import Task
from researchwiki.verify.publish import publish
from researchwiki.write.model.model_writer import ModelWriter
from tests.support.model_bench import audit_rows, model_in, short_paper

FIGURE = re.compile(r"\d+\.\d+")
MODEL = os.environ.get("RESEARCHWIKI_TEST_OLLAMA")
pytestmark = pytest.mark.skipif(not MODEL, reason="needs an Ollama server: set RESEARCHWIKI_TEST_OLLAMA to a model")


def test_a_real_model_is_asked_once_and_publishes_only_what_the_paper_holds(tmp_path):
    model = model_in(tmp_path, "ollama", ollama={"model": MODEL, "input_tokens": 5000})
    writer, paper = ModelWriter(model, tmp_path), short_paper()

    draft = writer.write(paper)
    record = publish(draft, paper, Clock().now())

    assert draft.statements
    assert record.claims or record.held_back
    published = {number for claim in record.claims for number in FIGURE.findall(claim.text)}
    assert published <= {"81.5", "64.0", "17.5"}  # the paper's own, and their difference
    assert writer.write(paper) == draft
    (row,) = audit_rows(tmp_path)
    assert (row["status"], row["cost_usd"]) == ("ok", 0)
    assert row["tokens_out"] > 0


def test_a_prompt_longer_than_the_context_fails_and_is_not_silently_cut(tmp_path):
    model = model_in(tmp_path, "ollama", ollama={"model": MODEL, "input_tokens": 500, "output_tokens": 12})
    with pytest.raises(ModelError, match="rejected the request"):
        model.ask(Task("write", "long", "Summarise.", "The tide comes in. " * 1000, {"type": "object"}))


def test_a_missing_model_says_how_to_get_it(tmp_path):
    model = model_in(tmp_path, "ollama", ollama={"model": "no-such-model"})
    with pytest.raises(ModelUnusable) as raised:
        ModelWriter(model, tmp_path).write(short_paper())
    assert "ollama pull no-such-model" in raised.value.hint
