import pytest

from researchwiki.errors import ConfigError, InvalidRequest
from researchwiki.feed.arxiv_queries import category_query, text_query


@pytest.mark.parametrize(
    ("typed", "sent"),
    [
        ("web agents", "all:web AND all:agents"),
        ('safety of "tool use"', 'all:safety AND all:"tool use"'),
        ("“tool use” multi-agent", 'all:"tool use" AND all:"multi-agent"'),
        ("ReAct: reasoning) & (acting", "all:ReAct AND all:reasoning AND all:acting"),
        ('half "open', "all:half AND all:open"),
        ("AND rag OR retrieval ANDNOT survey OR", "(all:rag OR all:retrieval) ANDNOT all:survey"),
        ("au:x AND ti:y", "au:x AND ti:y"),
    ],
)
def test_typed_text_becomes_a_well_formed_query(typed, sent):
    assert text_query(typed) == sent


def test_query_with_no_words_is_refused():
    with pytest.raises(InvalidRequest, match="no word"):
        text_query(' "" ? ')


def test_categories_are_spelt_as_arxiv_does():
    assert category_query(["CS.ai", "math", "quant-ph"]) == "cat:cs.AI OR cat:math.* OR cat:quant-ph"


@pytest.mark.parametrize("categories", [[], ["machine learning"]])
def test_wrong_categories_point_to_the_setting(categories):
    with pytest.raises(ConfigError) as raised:
        category_query(categories)
    assert "feed.categories" in raised.value.hint
