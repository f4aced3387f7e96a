"""Concept pages before a blind judge, against pages with no explanation and against a summary of the abstracts.

Run: python -m benchmarks.explanations WORKSPACE BASELINE_VAULT REQUESTS REPLIES
     python -m benchmarks.explanations

The first form writes a request for a model to REQUESTS/ID.txt, and looks for its answer in REPLIES/ID.json. Run it
until none waits, with a fresh model for each request. It then stores the verdicts, which the second form counts.
"""

import json
import re
import sys
from pathlib import Path

from researchwiki.graph.concepts.concept_queries import concept_by_id
from researchwiki.graph.concepts.explanations import load_explanation
from researchwiki.graph.explanations.explanation_queries import all_standings
from researchwiki.graph.explanations.subjects import WHOLE_WIKI, central_papers, subject_of
from researchwiki.hashing import digest
from researchwiki.llm.schemas import TEXT, WHOLE_NUMBER, YES_OR_NO, list_of, object_of, one_of
from researchwiki.store.page_table import page_path
from researchwiki.store.stores import reading

VERDICTS = Path(__file__).with_name("data") / "explanations.jsonl"

SUMMARISE = (
    "You write a page of a researcher's wiki from the abstracts below. Say what the subject is and where it stands: "
    "the approaches, how they differ, what is settled, what is disputed and what is untested. Name the papers. Use "
    "Markdown, and as many words as it takes, up to about 700."
)
COMPARE = (
    "You are a researcher who keeps a wiki of the papers that you follow. Two versions of its page on one subject "
    "follow. Their links have been taken out. Which would you rather have, to understand what the subject is and "
    "where it stands in these papers? Weigh accuracy, insight, specifics and ease of reading. Length and order count "
    "for nothing."
)
LABEL = (
    "Each numbered sentence is followed by the passages that it links to. Say whether those bear out all of it, its "
    "opening label included. Other wording, a plain gloss of a term and a work's name in place of 'we' are fine. A "
    "wrong number or attribution, a dropped condition that matters, an added detail or a firmer or wider claim is "
    "not. Be strict."
)


class Asker:
    def __init__(self, requests, replies):
        self.requests, self.replies, self.waiting = requests, replies, 0

    def ask(self, system, prompt, **fields):
        name = f"explanations-{digest(system, prompt, length=10)}"
        if (reply := self.replies / f"{name}.json").exists():
            return json.loads(reply.read_text())
        self.waiting += 1
        text = f"=== SYSTEM\n{system}\n=== PROMPT\n{prompt}\n=== SCHEMA\n{json.dumps(object_of(**fields))}\n"
        (self.requests / f"{name}.txt").write_text(text)
        return None


def as_read(page):
    """Without properties, evidence links and the line that says who wrote it."""
    body = page.read_text().split("---\n", 2)[2].partition("### My notes")[0]
    body = re.sub(
        r" ?(\[\[[^\]]*\|(¶|p\d+)\]\]|\[p\d+\]\([^)]*\))|^\*Written by .*\n|^.*\.canvas.*\n", "", body, flags=re.M
    )
    return re.sub(r"\[\[(?:[^\]|]*\|)?([^\]]*)\]\]", r"\1", body).strip()


def abstracts(library, source_ids):
    for source in map(library.source, source_ids):
        blocks = library.document(source, source.current).blocks
        opening = " ".join(block.text for block in blocks if block.kind == "paragraph")[:2000]
        yield f"## {source.title}\n{source.metadata.abstract or opening}"


def wins(asker, name, ours, theirs):
    """Which page comes first goes by a hash of the subject."""
    ours_first = int(digest(name), 16) % 2 == 0
    first, second = (ours, theirs) if ours_first else (theirs, ours)
    prompt = f"Subject: {name}\n\n<page_A>\n{first}\n</page_A>\n\n<page_B>\n{second}\n</page_B>"
    reply = asker.ask(COMPARE, prompt, reason=TEXT, better=one_of("AB"))
    return reply and (reply["better"] == "A") == ours_first


def borne_out(asker, library, sentences):
    """The labeller sees what a `¶` shows: the whole block."""
    passages, lines = {}, []
    for number, sentence in enumerate(sentences, 1):
        marks = []
        for cited in sentence.citations:
            source, evidence = library.source(cited.source), cited.evidence
            blocks = library.document(
                source, source.snapshot_of(library.record(source.id).provenance.text_sha256)
            ).blocks
            block = next(block for block in blocks if block.id == evidence.block)
            text = f"{source.title} > {' > '.join(block.section)}\n{evidence.caption}\n{block.text}"
            marks.append(passages.setdefault(text, f"P{len(passages) + 1}"))
        lines.append(f"{number}. {sentence.text} ({' '.join(dict.fromkeys(marks))})")
    prompt = "\n\n".join([*lines, *(f"[{mark}] {text}" for text, mark in passages.items())])
    label = object_of(number=WHOLE_NUMBER, reason=TEXT, borne_out=YES_OR_NO)
    reply = asker.ask(LABEL, prompt, labels=list_of(label, len(lines), len(lines)))
    return reply and [each["borne_out"] for each in sorted(reply["labels"], key=lambda each: each["number"])]


def judged(stores, baseline, asker, page):
    stored, name = load_explanation(stores.layout, page), concept_by_id(stores.catalog, page).name
    papers = central_papers(stores.catalog, subject_of(stores.catalog, page, "all"), 40)
    summary = asker.ask(SUMMARISE, "\n\n".join([f"Subject: {name}", *abstracts(stores.library, papers)]), page=TEXT)
    path = page_path(stores.catalog, page)
    ours = as_read(stores.layout.vault / path)
    return {
        "concept": name,
        "prompt": stored.prompt_sha256[:8],
        "held_back": len(stored.held_back),
        "borne_out": borne_out(asker, stores.library, stored.sentences),
        "beats_baseline": wins(asker, name, ours, as_read(baseline / path)),
        "beats_summary": summary and wins(asker, name, ours, summary["page"]),
    }


def main():
    if sys.argv[1:]:
        root, baseline, requests, replies = map(Path, sys.argv[1:])
        asker = Asker(requests, replies)
        with reading(root) as stores:
            pages = [page for page in all_standings(stores.catalog) if page not in WHOLE_WIKI]
            rows = [judged(stores, baseline, asker, page) for page in pages]
        if not rows:
            sys.exit("No concept is explained. Run `researchwiki build` or `upkeep` first.")
        if asker.waiting:
            sys.exit(f"{asker.waiting} requests wait in {requests}")
        VERDICTS.write_text("".join(f"{json.dumps(row)}\n" for row in rows))
    verdicts = [json.loads(line) for line in VERDICTS.read_text().splitlines()]
    for prompt in dict.fromkeys(row["prompt"] for row in verdicts):
        rows = [row for row in verdicts if row["prompt"] == prompt]
        labels = [label for row in rows for label in row["borne_out"]]
        print(f"Prompt {prompt}: {', '.join(row['concept'] for row in rows)}")
        for key in ("beats_baseline", "beats_summary"):
            print(f"  {key}: {sum(row[key] for row in rows)} of {len(rows)}")
        print(f"  borne out: {sum(labels)} of {len(labels)}; {sum(row['held_back'] for row in rows)} held back")


if __name__ == "__main__":
    main()
