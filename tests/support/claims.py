"""Sources with given claims and results, which go through a run's comparison of claims."""

from researchwiki.build.writing import writing
from researchwiki.domain.record import Claim, Result
from researchwiki.hashing import digest
from researchwiki.verify.flags import flagged
from tests.support.linking import evidence, save_paper

JUNE = 150  # days after the first of `save_paper`, so that the fixtures' run takes a source for a new one


def result(method, value, *, dataset="TrailBench", metric="accuracy", setting="", own=False):
    quote = evidence(f"{method} | {value} on {dataset} {setting}")
    return Result(
        method=method, dataset=dataset, metric=metric, value=value, setting=setting, own=own, evidence=(quote,)
    )


def add(wiki, name, *said, terms=(), **details):
    """`said` holds sentences and results. Each source is a day later than the one before."""
    with writing(wiki.root) as stores:
        number = len(stores.library.ids())
        save_paper(stores, name, terms, day=JUNE, published_date=f"2026-01-{number + 1:02}", **details)
        claims = tuple(
            flagged(Claim(id=digest(text, length=6), heading="tldr", text=text, evidence=(evidence(text),)))
            for text in said
            if isinstance(text, str)
        )
        results = tuple(item for item in said if isinstance(item, Result))
        record = stores.library.record(name)
        stores.library.save(
            stores.library.source(name), record.replace(claims=claims or record.claims, results=results)
        )
    return wiki.workspace.ingest(wiki.file("nothing new.md", "# Note\n\nIt is here to make a run."))


def retract(wiki, name):
    with writing(wiki.root) as stores:
        stores.library.save(stores.library.source(name).entering("retracted", stores.clock.now(), "Retracted."))
    wiki.workspace.build()


def claim_of(wiki, name):
    return wiki.exported(f"sources/{name}.json")["claims"][0]


def typed_edges(wiki):
    return {(e["from"], e["type"], e["to"]) for e in wiki.exported("index.json")["edges"] if e["type"] != "cites"}


def case_files(wiki):
    return sorted(wiki.vault.glob("wiki/conflicts/*.md"))
