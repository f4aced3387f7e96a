import pytest

from researchwiki.clock import Clock
from researchwiki.errors import ConfigError, ModelError, ModelRefused
from researchwiki.llm.faults import BadReply
from researchwiki.llm.tokens import estimate_tokens
from researchwiki.verify.publish import publish
from researchwiki.write.model.model_writer import ModelWriter
from tests.support.model_bench import model_in, paper_of, prose, short_paper
from tests.support.models import CUT_OFF, SERVERS, numbered_passages

SECTIONS = ("1 Introduction", "2 Related Work", "3 Method", "4 Results", "5 Limitations", "Appendix A")


def long_paper(sentences=60):
    """Each section takes about 1,500 tokens."""
    blocks = [
        prose("Abstract", "Tidewatch forecasts harbour queues from tide tables. It is quick to train on a laptop.")
    ]
    for section in SECTIONS:
        topic = section.split()[-1]
        text = (
            f"Under {topic} the berth {n} cannot hold more than {n}% of the waiting ships." for n in range(sentences)
        )
        blocks += [prose(section, sentence) for sentence in text]
    return paper_of(blocks)


def sections_in(prompt):
    return [line[3:] for line in prompt.splitlines() if line.startswith("## ")]


@pytest.fixture
def name():
    return "claude"


@pytest.fixture
def server(name, monkeypatch):
    with SERVERS[name]() as server:
        yield server.use(monkeypatch)


@pytest.fixture
def writer_with(name, server, tmp_path):
    return lambda **settings: ModelWriter(model_in(tmp_path, name, **{name: settings}), tmp_path)


@pytest.mark.parametrize("name", SERVERS)
def test_a_normal_paper_takes_one_call_and_a_faithful_reply_is_published(name, writer_with, server):
    paper = short_paper()
    record = publish(writer_with().write(paper), paper, Clock().now())
    assert {claim.heading for claim in record.claims} == {"tldr", "impact", "architecture", "risk"}
    assert (record.held_back, record.left_out, record.provenance.writer) == ((), (), name)
    assert len(server.requests) == 1


def test_an_unusable_reply_is_asked_for_once_more_and_never_replayed(writer_with, server):
    server.alter = lambda *_: "Sorry, no JSON today."
    with pytest.raises(BadReply):
        writer_with().write(short_paper())
    assert ["JSON Schema" in prompt for prompt in server.prompts] == [False, True]

    server.alter = lambda reply, _: reply if len(server.requests) > 3 else "Still none."
    assert writer_with().write(short_paper()) == writer_with().write(short_paper())
    assert len(server.requests) == 4


def test_surplus_and_repeated_bullets_are_dropped(writer_with, server):
    bullets = [{"cites": [3], "text": text} for text in "aAbcdefg"]
    server.alter = lambda *_: {"tldr": bullets, "architecture": bullets}
    assert "".join(statement.text for statement in writer_with().write(short_paper()).statements) == "ababcde"


def test_over_the_budget_related_work_and_appendices_go_first(writer_with, server):
    paper = long_paper()
    draft = writer_with(input_tokens=12_500).write(paper)
    shown = numbered_passages(server.prompts[0])
    missing = {passage.block.section[0] for passage in paper.passages if passage.number not in shown}
    assert missing == {"2 Related Work", "Appendix A"}
    assert draft.left_out == ("part of Related Work", "part of the appendix")


@pytest.mark.parametrize("budget", [4500, 5501, 7002])
def test_far_over_the_budget_every_main_section_keeps_its_start(budget, writer_with, server):
    draft = writer_with(input_tokens=budget).write(long_paper())
    (body,), (prompt,) = server.bodies, server.prompts
    assert estimate_tokens(body["system"] + prompt) <= budget
    assert sections_in(prompt) == ["Abstract", "1 Introduction", "3 Method", "4 Results", "5 Limitations"]
    assert prompt.count("Under Results") > prompt.count("Under Method") > 0
    assert {"Related Work", "part of Method", "the appendix"} <= set(draft.left_out)


@pytest.mark.parametrize("name", ["ollama", "openai"])
def test_a_long_paper_is_split_between_sections_and_merged(writer_with, server):
    paper = long_paper()
    draft = writer_with(input_tokens=7500).write(paper)
    assert len(server.prompts) > 2
    assert [section for prompt in server.prompts for section in sections_in(prompt)] == ["Abstract", *SECTIONS]
    assert [n for prompt in server.prompts for n in numbered_passages(prompt)] == [p.number for p in paper.passages]
    assert [statement.cites for statement in draft.statements if statement.heading == "tldr"] == [(1,), (2,)]
    assert draft.left_out == ()


@pytest.mark.parametrize("name", ["ollama"])
def test_merging_puts_first_the_bullets_from_the_section_that_is_about_them(writer_with, server):
    def a_bullet_from_each_section(_, passages):
        bullets = [{"cites": [n], "text": text} for n, text in passages.items() if "berth 0 " in text]
        return {"impact": bullets, "risk": bullets}

    server.alter = a_bullet_from_each_section
    statements = writer_with(input_tokens=7500).write(long_paper()).statements
    first = {statement.heading: statement.text.split()[1] for statement in reversed(statements)}
    assert first == {"impact": "Results", "risk": "Limitations"}


@pytest.mark.parametrize("name", ["ollama"])
def test_a_part_with_a_bad_reply_is_named_as_left_out(writer_with, server):
    server.faults = [None, CUT_OFF]
    draft = writer_with(input_tokens=7500).write(long_paper())
    assert draft.left_out == tuple(section[2:] for section in sections_in(server.prompts[1]))


@pytest.mark.parametrize("name", ["ollama"])
def test_after_an_outage_only_the_missing_parts_are_asked_for(writer_with, server):
    server.faults = [None, server.error(404)]
    with pytest.raises(ModelError):
        writer_with(input_tokens=7500).write(long_paper())
    writer_with(input_tokens=7500).write(long_paper())
    assert [server.prompts.count(prompt) for prompt in server.prompts[:2]] == [1, 2]


@pytest.mark.parametrize("name", ["ollama"])
def test_a_book_takes_few_calls_and_a_short_list_of_gaps(writer_with, server):
    book = paper_of(prose(f"Chapter {n // 50}", f"Ship {n} waits outside the harbour.") for n in range(3000))
    draft = writer_with(input_tokens=6000).write(book)
    assert len(server.requests) <= 5
    assert draft.left_out[-1] == "all or part of 55 more sections"


@pytest.mark.parametrize("paper", [short_paper(private=True), paper_of([])])
def test_what_may_not_or_cannot_be_sent_is_refused_with_no_call(paper, writer_with, server):
    with pytest.raises(ModelRefused):
        writer_with().write(paper)
    assert (server.requests, writer_with().usage(paper)) == ([], [])


def test_text_with_no_punctuation_is_cut_to_fit_the_input(writer_with, server):
    writer_with().write(paper_of([prose("", "word " * 40_000)]))
    (request,) = server.requests
    assert 1_000 < str(request).count("word") < 28_000


def test_an_input_too_small_for_the_instructions_names_the_setting(writer_with):
    with pytest.raises(ConfigError, match=r"claude\.input_tokens"):
        writer_with(input_tokens=500).write(short_paper())


def test_only_settings_that_shape_a_reply_make_it_stale(writer_with):
    usual = writer_with().authorship()
    assert writer_with(parallel_calls=1, timeout_seconds=5).authorship() == usual
    assert writer_with(effort="max").authorship().settings_sha256 != usual.settings_sha256


def test_an_estimate_asks_nothing_and_fits_the_input(writer_with, server, tmp_path):
    writer = writer_with()
    ((model, short),), ((_, typical),) = writer.usage(short_paper()), writer.usage(None)
    assert 0 < short.tokens_in < typical.tokens_in == model.settings.input_tokens
    assert (server.requests, [path.name for path in tmp_path.iterdir()]) == ([], ["config"])
