"""Calls and tokens of a run's upkeep in invented wikis of several sizes, beside what writing every page would take.

Run: python -m benchmarks.upkeep_bound [SIZE...]

The papers are stored and linked, but no page is rendered. A loopback model fills every list of every reply.
"""

import os
import random
import sys
import tempfile
import time
from pathlib import Path

from researchwiki.build.writing import writing
from researchwiki.commands.drafting import open_models
from researchwiki.commands.upkeep.allowance import keep_up
from researchwiki.commands.upkeep.chore import Upkeep
from researchwiki.domain.record import Claim
from researchwiki.graph.concepts.concept_queries import all_concepts
from researchwiki.graph.explanations.subjects import WHOLE_WIKI
from researchwiki.graph.linker import Linker
from researchwiki.reports import no_progress
from researchwiki.store.page_table import place_page
from tests.support.linking import evidence, save_paper
from tests.support.models import AnthropicServer
from tests.support.wiki import Wiki

A_DAY = 25
HEADINGS = ["tldr"] * 2 + ["impact"] * 5 + ["architecture"] * 4 + ["risk"] * 3
WORDS = ["careful", "agents", "plan", "search", "check", "retry", "memory", "tools", "reward", "steps", "answer"]


def spelled(number):
    return "".join("bcdfghjklm"[int(digit)] + "o" for digit in str(number))


def add_papers(stores, numbers, size):
    for number in numbers:
        draw, name = random.Random(number), f"paper{spelled(number)}"
        terms = {f"{spelled(int(size ** draw.random()))} search" for _ in range(8)}  # a few are common, most are rare
        save_paper(stores, name, sorted(terms), day=number // A_DAY)
        texts = [f"The {' '.join(draw.choices(WORDS, k=30))}." for _ in HEADINGS]
        claims = [
            Claim(id=str(place), heading=heading, text=text, evidence=(evidence(text),))
            for place, (heading, text) in enumerate(zip(HEADINGS, texts, strict=True))
        ]
        stores.library.save(stores.library.source(name), stores.library.record(name).replace(claims=tuple(claims)))
        stores.catalog.put("entries", id=name, private=0)


def link(stores):
    linker = Linker(stores.library)
    linker.link(has_page=lambda _: False)
    linker.link_public()
    for page in (*WHOLE_WIKI, *(concept.id for concept in all_concepts(stores.catalog))):
        place_page(stores.catalog, page, f"{page}.md", page)
    stores.catalog.settle()


def longest_reply(_reply, passages):
    numbers = iter(list(passages) * 100)
    points = [[next(numbers) for _ in range(4)] for _ in range(30)]
    points = [{"cites": cites, "label": "", "text": passages[cites[0]]} for cites in points]
    parts = ("tldr", "approaches", "findings", "differences", "limits")
    return {part: points[place::5] for place, part in enumerate(parts)} | {"themes": points[:9]}


def measure(size, root, model):
    with writing(Wiki(root).root) as stores:
        for day, numbers in enumerate((range(size), range(size, size + A_DAY)), 1):
            with stores.catalog.transaction():
                add_papers(stores, numbers, size)
                link(stores)
            model.requests.clear()
            started = time.process_time()
            report = keep_up(Upkeep(stores, open_models(stores, None, None), "", no_progress))
            seconds, reserved = time.process_time() - started, sum(chore.tokens for chore in report.chores)
            sent = sum(len(request.body) for request in model.requests) // 4
            pages = len(all_concepts(stores.catalog)) + len(WHOLE_WIKI)
            print(
                f"{size:>6} sources, day {day}: {report.model_calls} calls, {sent:,} tokens sent, {reserved:,} of "
                f"{report.allowance_tokens:,} reserved, {seconds:.1f} s of CPU. Every page would be {2 * pages:,} calls"
            )


def main():
    with tempfile.TemporaryDirectory() as folder, AnthropicServer(alter=longest_reply) as model:
        os.environ.update(model.environment, RESEARCHWIKI_CACHE=f"{folder}/cache")
        for size in map(int, sys.argv[1:] or (100, 10_000)):
            measure(size, Path(folder, str(size)), model)


if __name__ == "__main__":
    main()
