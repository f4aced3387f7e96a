import re
from datetime import timedelta

import pytest

from researchwiki.ingest import author as authoring
from researchwiki.llm import batches
from researchwiki.verify.critic import TYPICAL_TOKENS
from tests.support.batches import BatchServer
from tests.support.models import KEY, REFUSAL
from tests.support.wiki import edit

NOTE = """# {name}

{name} is a web agent that checks each click before making it. {name} reaches an accuracy of 71.4% on TrailBench.
A limitation of {name} is that it cannot undo a payment once the form has been sent.
"""


@pytest.fixture
def server(monkeypatch):
    with BatchServer(usage=(10_000, 1_000)) as made:
        yield made.use(monkeypatch)


@pytest.fixture
def notes(wiki):
    return [wiki.file(f"{name}.md", NOTE.format(name=name)) for name in ("Lantern", "Marrow")]


def writers(wiki):
    return wiki.workspace.status().writers


def in_flight(wiki):
    return list(wiki.files("records/batches").values())


def spent(wiki):
    return wiki.workspace.status().spent_this_month_usd


def test_a_batch_gives_pages_at_once_and_a_later_run_upgrades_them_at_half_price(wiki, notes, server):
    sent = wiki.run("ingest", "--batch", *notes)

    assert sent.exit_code == 0
    assert "Sent a batch of 2 sources" in sent.stdout
    assert "waits for a batch" in wiki.page("lantern").read_text()
    assert all(re.fullmatch(r"[\w-]{1,64}", request["custom_id"]) for request in server.batches["msgbatch_1"])
    assert b"msgbatch_1" in in_flight(wiki)[0]

    assert "is not finished" in wiki.run("rewrite", "--yes").stdout
    server.finish()
    collected = wiki.workspace.rewrite()

    assert (collected.exit_code, collected.cost_usd, spent(wiki)) == (
        0,
        0.09,
        0.09,
    )  # two writes at half price, and two checks
    assert (writers(wiki), wiki.workspace.status().pending) == ({"claude": 2}, 0)
    assert "Marrow" not in wiki.page("lantern").read_text()
    assert (len(server.batches), server.writes, in_flight(wiki)) == (1, [], [])
    assert KEY.encode() not in b"".join(wiki.files().values())


def test_rewrite_is_estimated_at_half_and_keeps_the_page_while_it_waits(wiki, notes, server):
    wiki.run("ingest", "--writer", "extractive", *notes)
    page = wiki.page("lantern").read_text()
    full, half = (wiki.workspace.rewrite(batch=batch, dry_run=True).estimated_cost_usd for batch in (False, True))

    assert wiki.run("rewrite", "--batch").exit_code == 0

    checks = 2 * (2 * TYPICAL_TOKENS[0] + 10 * TYPICAL_TOKENS[1]) / 1e6
    assert half - checks == pytest.approx((full - checks) / 2, abs=0.0002)
    assert (len(server.batches["msgbatch_1"]), wiki.page("lantern").read_text()) == (2, page)
    assert "In a batch already: 2 sources" in wiki.run("rewrite", "--dry-run").stdout


def test_a_batch_whose_id_never_arrived_is_found_and_not_sent_twice(wiki, notes, server):
    server.loses_answer = True
    assert wiki.run("ingest", "--batch", *notes).exit_code == 3

    wiki.run("rewrite", "--batch")
    server.finish()
    wiki.run("rewrite", "--batch")

    assert (writers(wiki), len(server.batches), server.writes) == ({"claude": 2}, 1, [])


def test_a_batch_that_never_arrived_is_sent_again_as_a_batch(wiki, notes, server, arxiv, monkeypatch):
    arxiv.papers.clear()
    server.refuses = server.error(500)
    wiki.run("ingest", "--batch", *notes)
    monkeypatch.setattr(batches, "TIME_TO_APPEAR", timedelta(0))

    assert "never reached the server" in wiki.run("ingest").stdout

    assert (len(server.batches["msgbatch_1"]), server.writes) == (2, [])


def test_a_crash_while_collecting_charges_nothing_twice(wiki, notes, server, monkeypatch):
    wiki.run("ingest", "--batch", *notes)
    server.finish()
    with monkeypatch.context() as patch:
        patch.setattr(authoring.Author, "store", lambda *_: (_ for _ in ()).throw(KeyboardInterrupt))
        assert wiki.run("rewrite").exit_code == 130

    assert wiki.run("rewrite").exit_code == 0
    assert (writers(wiki), spent(wiki), server.writes) == ({"claude": 2}, 0.09, [])


@pytest.mark.parametrize(
    ("ending", "words", "pending"),
    [
        ("expired", "ran out of time", 1),
        ("errored", "Overloaded", 1),
        ("canceled", "cancelled", 0),
        (REFUSAL, "refused", 0),
    ],
)
def test_a_request_without_a_reply_is_named_and_the_rest_is_used(wiki, notes, server, ending, words, pending):
    wiki.run("ingest", "--batch", *notes)
    if ending == REFUSAL:
        server.faults.append(REFUSAL)
        server.finish()
    else:
        server.finish(ending)

    result = wiki.run("rewrite")

    assert (result.exit_code, words in result.stdout) == (3, True)
    assert (writers(wiki), wiki.workspace.status().pending) == ({"claude": 1, "extractive": 1}, pending)
    assert not any("waits for a batch" in wiki.page(name).read_text() for name in ("lantern", "marrow"))


def test_batches_in_flight_count_against_the_months_cap(wiki, notes, server):
    wiki.configure(time_zone="UTC", budget={"month_usd": 0.06})

    assert wiki.run("ingest", "--batch", notes[0]).exit_code == 0
    assert "this month's cap" in wiki.run("ingest", "--batch", notes[1]).stdout
    assert len(server.batches) == 1


def test_a_reply_is_read_even_if_the_prompt_changed_or_another_source_went(wiki, notes, server):
    wiki.run("ingest", "--batch", *notes)
    edit(wiki.root / "config/prompts.yaml", "You write the wiki page", "Write the wiki page")
    wiki.run("remove", "marrow")
    server.finish()

    assert wiki.run("rewrite").exit_code == 0

    assert (writers(wiki), server.writes) == ({"claude": 1}, [])
    assert wiki.workspace.rewrite(dry_run=True).records[0].reasons == ["the prompt changed"]


def test_a_batch_is_kept_when_it_cannot_be_collected(wiki, notes, server, monkeypatch):
    wiki.run("ingest", "--batch", *notes)
    monkeypatch.delenv("ANTHROPIC_API_KEY")

    assert "ANTHROPIC_API_KEY" in wiki.run("rewrite").stdout
    assert len(in_flight(wiki)) == 1


def test_a_private_source_is_in_no_batch(wiki, notes, server):
    assert wiki.run("ingest", "--batch", "--private", *notes).exit_code == 0
    assert wiki.run("rewrite", "--batch", "lantern").exit_code == 0
    assert server.requests == []


def test_only_claude_takes_a_batch(wiki, notes):
    result = wiki.run("ingest", "--batch", *notes)

    assert (result.exit_code, wiki.index["sources"]) == (2, [])
    assert "needs the claude writer" in result.stderr
