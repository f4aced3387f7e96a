import pytest

from researchwiki.domain.source import Metadata
from researchwiki.feed.watchlist_score import Ranker
from researchwiki.settings.schema import Watchlist


def points(watchlist, **paper):
    return Ranker(Watchlist(**watchlist)).match(Metadata(**paper)).points


@pytest.mark.parametrize(
    ("keyword", "text", "expected"),
    [
        ("multi-agent", "Multi Agent, multiagent and MULTI–AGENTS", 30),
        ("llm agent", "LLM-agents and LLMs' agents", 20),
        ("autonomous agents", "an autonomous agent", 10),
        ("policy", "policies", 10),
        ("approach", "approaches", 10),
        ("cache", "caches", 10),
        ("bias", "biases", 10),
        ("analysis", "analyses", 10),
        ("naïve bayes", "Naive Bayes", 10),
        ("c++", "C++ but not C", 10),
        ("gpt-4.1", "GPT-4.1 and GPT-4", 10),
        ("agent", "agent agent agent agent agent", 30),
        ("agent", "reagents are agentic", 0),
        ("ai agent", "a Thai agent", 0),
        ("tool use", "We built a tool. Use it.", 0),
        ("news", "a new idea", 0),
        ("(.*)", "anything. At all", 0),
    ],
)
def test_keywords_match_whole_words_however_they_are_spelt(keyword, text, expected):
    assert points({"keywords": [keyword]}, abstract=text) == expected


def test_title_counts_double_within_the_three_occurrences():
    assert points({"keywords": ["agent", "Agents"]}, title="Agents", abstract="agent " * 5) == 40


@pytest.mark.parametrize(
    ("watched", "author", "expected"),
    [
        ("zoe lukasz", "Zoë Łukasz", 50),
        ("Lukasz, Zoe", "Zoe M. Lukasz", 50),
        ("Z. Lukasz", "Zoe Lukasz", 50),
        ("lukasz", "Zoe Lukasz", 50),
        ("xiaoming li", "Xiao-Ming Li", 50),
        ("zoe lukasz", "Z. Lukasz", 0),
        ("zoe a. lukasz", "Zoe B. Lukasz", 0),
        ("wei li", "Wei Liu", 0),
    ],
)
def test_authors_match_as_people(watched, author, expected):
    assert points({"authors": [watched]}, authors=[author]) == expected


def test_watched_author_and_lab_count_once_together():
    ranker = Ranker(Watchlist(authors=["ada example"], labs=["deepmind"]))
    match = ranker.match(Metadata(authors=["Ada Example"], affiliations=["Google DeepMind"]))
    assert match.points == 50
    assert match.reasons == ("its author Ada Example", 'the lab "deepmind" in the affiliations')


def test_lab_in_the_abstract_is_only_a_keyword():
    assert points({"labs": ["deepmind"]}, abstract="On the DeepMind Control Suite") == 10
    assert points({"labs": ["deepmind"]}, comment="Work done at DeepMind") == 50
