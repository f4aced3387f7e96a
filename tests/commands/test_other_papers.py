import json

import jsonschema
import pytest

from researchwiki.build.writing import writing
from tests.graph.test_claim_standing import describe
from tests.support.agents import answer_all
from tests.support.claims import retract
from tests.support.models import is_check, numbered_passages, reply_to
from tests.support.wiki import edit

CLAIM = "Checking each click makes web agents more accurate."
SAID = {
    "birch": ("disputes", "Web agents that were checking each click fell from 61% to 54% on long forms."),
    "cedar": ("agrees", "Checking each click lifted web agents from 40% to 47% in shops."),
}
SECRET = "Checking each click made the web agents of Quuxcorp crash."


def findings(_, passages):
    lines = {text: number for number, text in passages.items()}
    said = [*SAID.values(), ("null_result", SECRET)]
    return {"papers": [{"cites": [lines[text]], "stance": side, "text": text} for side, text in said if text in lines]}


@pytest.fixture
def library(wiki):
    texts = {"alder": CLAIM, **{name: text for name, (_, text) in SAID.items()}}
    files = [wiki.file(f"{name}.md", f"# {name.title()}\n\n## Results\n\n{text}\n") for name, text in texts.items()]
    wiki.workspace.ingest(files, writer="extractive")
    with writing(wiki.root) as stores:
        for year, name in enumerate(texts, 2020):
            source, record = stores.library.source(name), stores.library.record(name)
            metadata = source.metadata.replace(published_date=str(year), authors=(f"Ada {name.title()}",))
            stores.library.save(source.replace(metadata=metadata), record.replace(study="experiment"))
    wiki.claim = standing(wiki, "alder")["claims"][0]["id"]
    return wiki


def standing(wiki, name, *options):
    return json.loads(wiki.run("standing", name, "--json", *options).stdout)


def exported(wiki):
    return wiki.exported("sources/alder.json")["claims"][0]


def papers(wiki):
    """In the export, and on request."""
    histories = (exported(wiki)["support_history"], standing(wiki, "alder")["claims"][0]["history"])
    return tuple([point["source"] for point in history] for history in histories)


def add_secret(wiki):
    wiki.workspace.ingest(wiki.file("secret.md", f"# Secret\n\n{SECRET}\n"), writer="extractive", private=True)
    describe(wiki, "secret", private=True, published_date="2024")


def test_what_other_papers_found_is_stored_and_changes_no_page(library, claude):
    add_secret(library)
    claude.alter = findings
    before = (library.files("vault"), library.workspace.review(everything=True).items, exported(library)["scores"])
    assert (papers(library), claude.requests) == (([], []), [])

    printed = library.run("standing", library.claim).stdout

    claim, schema = exported(library), library.exported("schema.json")
    assert (claim["trend"], claim["checked_by"]) == ("rising", ["code", "independent_paper"])
    for point, (stance, text) in zip(claim["support_history"], SAID.values(), strict=True):
        note, block = (link := point["evidence"][0]["link"]).split("#")
        assert (point["stance"], point["text"], text in printed, link in printed) == (stance, text, True, True)
        assert f"{text} {block}" in (library.vault / note).read_text()
    jsonschema.validate(library.exported("sources/alder.json"), schema | schema["$defs"]["SourceFile"])
    assert (library.files("vault"), library.workspace.review(everything=True).items, claim["scores"]) == before
    assert standing(library, library.claim, "--writer", "extractive")["claims"][0]["trend"] == "rising"
    library.run("standing", library.claim)
    assert (len(claude.writes), len(claude.checks)) == (1, 1)
    assert CLAIM not in numbered_passages(claude.writes[0]).values()
    assert "Quuxcorp" not in "".join(claude.prompts)
    describe(library, "cedar", authors=("A. Alder",))
    assert exported(library)["checked_by"] == ["code"]


def test_a_finding_must_pass_both_halves_and_be_of_one_paper(library, claude):
    claude.judge = lambda text: ("unsupported" if "always" in text else "supported", "")
    said = {"They reach 12%.": [1], "They always gain.": [1], "Web agents were checking each click.": [1, 2]}
    claude.alter = lambda *_: {"papers": [{"cites": c, "stance": "agrees", "text": t} for t, c in said.items()]}
    report = standing(library, library.claim)
    assert (report["claims"][0]["history"], report["notes"][-1]) == ([], "Left out: 3 findings that failed the check.")


@pytest.mark.parametrize("how", ["removed", "retracted", "parsed anew", "private"])
def test_a_point_goes_with_its_paper(library, claude, how):
    claude.alter = findings
    library.run("standing", library.claim)
    if how == "removed":
        library.workspace.remove("cedar")
        assert "in shops" not in str(library.files("records/claims")) + str(library.files("records/replies"))
    elif how == "retracted":
        retract(library, "cedar")
    elif how == "private":
        edit(library.root / "index.yaml", "- id: cedar\n", "- id: cedar\n  private: true\n")
        library.workspace.build()
    else:
        library.workspace.ingest(library.file("cedar.md", "# Cedar\n\nIt is all new.\n"), writer="extractive")
    assert papers(library) == (["birch"], ["birch", "cedar"] if how == "private" else ["birch"])
    assert (exported(library)["trend"], exported(library)["checked_by"]) == ("too_few", ["code"])
    library.workspace.remove("alder")
    assert not list(library.root.glob("records/claims/bearings/*"))


def test_nothing_is_exported_of_a_local_agent_that_read_a_private_source(library):
    add_secret(library)
    library.configure(agent={"local": True})
    kinds = []
    while library.run("standing", library.claim, "--writer", "agent").exit_code == 3:
        kinds += answer_all(
            library, lambda t: reply_to(t) if is_check(t["prompt"]) else findings(t, numbered_passages(t["prompt"]))
        )
    assert (kinds, papers(library)) == (["standing", "check"], ([], ["birch", "cedar", "secret"]))
    assert exported(library)["checked_by"] == ["code"]


def test_a_call_that_is_not_made_leaves_what_is_stored(library, claude):
    claude.alter = findings
    library.run("standing", library.claim)
    describe(library, "birch", published_date=None)
    capped = library.run("standing", library.claim, "--max-cost", "0.000001")
    assert (capped.exit_code, SAID["cedar"][1] in capped.stdout, len(claude.writes)) == (3, True, 1)
    assert "for want of a date of publication: 1 source" in capped.output
