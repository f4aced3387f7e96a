import random
import shutil

import pytest

from researchwiki.llm.reply_store import ReplyStore
from tests.support.arxiv import ArxivServer
from tests.support.crashes import Trials, prepare, run

PARTS = 2  # so that two workers share the longest test


@pytest.fixture
def trials(request, wiki, claude, monkeypatch):
    with ArxivServer() as arxiv:
        arxiv.use(monkeypatch)
        yield Trials(wiki, claude, prepare(wiki, arxiv, monkeypatch, request.param))


@pytest.mark.long
@pytest.mark.parametrize("part", range(PARTS))
@pytest.mark.parametrize("trials", ["ingest", "rewrite", "remove"], indirect=True)
def test_the_next_run_heals_a_failure_of_any_write(trials, part):
    assert trials.changes > 20
    for nth in range(part, trials.changes, PARTS):
        print("failing write", nth)
        trials.fail_write(nth)


@pytest.mark.parametrize(("trials", "kills"), [("ingest", 6), ("rewrite", 4), ("remove", 4)], indirect=["trials"])
def test_the_next_run_heals_a_kill(trials, kills):
    for step in random.Random(0).sample(range(trials.steps), kills):
        print("killing at step", step)
        assert trials.kill(step=step)


@pytest.mark.parametrize("trials", ["remove"], indirect=True)
def test_a_kill_in_the_first_steps_leaves_no_staged_file(trials):
    for step in range(4):
        assert trials.kill(step=step)


def test_a_kill_just_after_a_reply_is_stored_loses_neither_it_nor_its_cost(wiki, claude, monkeypatch):
    killed, keep = wiki.root.with_name("killed"), ReplyStore.keep

    def keep_and_copy(*arguments):
        keep(*arguments)
        shutil.rmtree(killed, ignore_errors=True)
        shutil.copytree(wiki.root, killed)

    with ArxivServer() as arxiv:
        arxiv.use(monkeypatch)
        arguments = prepare(wiki, arxiv, monkeypatch, "ingest")
        monkeypatch.setattr(ReplyStore, "keep", keep_and_copy)
        assert run(wiki.root, arguments).exit_code == 0
        claude.requests.clear()
        assert run(killed, arguments).exit_code == 0
    assert not claude.requests
    assert (killed / "vault/log.md").read_text() == (wiki.root / "vault/log.md").read_text()
