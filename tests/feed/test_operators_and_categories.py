import pytest

from researchwiki.commands.init import create_workspace
from researchwiki.errors import ConfigError, InvalidRequest
from researchwiki.feed.arxiv_queries import query_terms, text_query
from researchwiki.feed.categories import category_names


@pytest.mark.parametrize(
    ("typed", "sent"),
    [
        ("rag NOT survey", "all:rag ANDNOT all:survey"),
        ("rag AND NOT survey", "all:rag ANDNOT all:survey"),
        ("NOT survey rag", "all:rag ANDNOT all:survey"),
        ("rag not survey", "all:rag AND all:not AND all:survey"),
        ("rag ANDNOT survey code", "(all:rag AND all:code) ANDNOT all:survey"),
        ("rag ANDNOT survey ANDNOT review", "all:rag ANDNOT (all:survey OR all:review)"),
        ("rag NOT (survey code)", "all:rag ANDNOT (all:survey AND all:code)"),
        ("rag OR search code", "(all:rag OR all:search) AND all:code"),
        ("(web agents) OR rag", "(all:web AND all:agents) OR all:rag"),
        ('ti:"tool use" ANDNOT au:x AND cat:cs.ai', '(ti:"tool use" AND cat:cs.AI) ANDNOT au:x'),
        ("ti:(rag OR search) code", "(ti:rag OR ti:search) AND all:code"),
        ("cat:q-fin.* submittedDate:[2026 TO 2027]", "cat:q-fin.* AND submittedDate:[2026 TO 2027]"),
    ],
)
def test_operators_never_meet_without_brackets(typed, sent):
    assert text_query(typed) == text_query(sent) == sent


@pytest.mark.parametrize("typed", ["NOT survey", "rag OR NOT survey", "cat:cs.IA"])
def test_what_arxiv_would_misread_is_refused(typed):
    with pytest.raises(InvalidRequest):
        text_query(typed)


def test_a_word_that_is_left_out_earns_no_points():
    assert query_terms('rag NOT (survey OR review) "tool use"') == ["rag", "tool use"]


@pytest.mark.parametrize(
    ("typed", "meant"),
    [("cs.IA", "cs.AI"), ("cs.ML", "stat.ML"), ("stats.ML", "stat.ML"), ("quant", "quant-ph"), ("AI", "cs.AI")],
)
def test_the_nearest_category_is_offered(typed, meant):
    with pytest.raises(ConfigError, match=f"'{typed}' is not an arXiv category. The nearest are .*{meant}"):
        category_names(["cs.LG", typed])


def test_ingest_init_and_doctor_name_an_unknown_category(wiki, arxiv):
    wiki.configure(feed={"categories": ["cs.AI", "cs.IA"]})
    words = "'cs.IA' is not an arXiv category. The nearest are cs.AI"
    for command in (wiki.workspace.ingest, lambda: create_workspace(wiki.root)):
        with pytest.raises(ConfigError, match=words):
            command()
    assert not arxiv.requests
    report = wiki.workspace.doctor()
    assert any(words in finding.message for finding in report.findings)
    assert len(report.checks) > 1
