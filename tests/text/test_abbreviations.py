import pytest

from researchwiki.text.abbreviations import defined_abbreviations


@pytest.mark.parametrize(
    ("text", "defined"),
    [
        ("We study large language models (LLMs).", {"LLM": "large language model"}),
        ("It uses chain-of-thought (CoT; Velder, 2020).", {"CoT": "chain-of-thought"}),
        ("We call it LUR (Ledger Undo Replay).", {"LUR": "Ledger Undo Replay"}),
        ("With Low-Order Replay (LoRe) it ends.", {"LoRe": "Low-Order Replay"}),
        ("A task rate (TR) is no tool rank (TR).", {"TR": "task rate"}),
        ("The best model (GPT-4) wins (see below) twice (2020).", {}),
    ],
)
def test_definitions_are_found(text, defined):
    assert defined_abbreviations(text) == defined
