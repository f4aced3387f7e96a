"""How well `query` ranks sources and passages, beside bm25s, and when it declines to answer.

Run: RESEARCHWIKI_CORPUS=... python -m benchmarks.retrieval [--keep DIR] [--reranker FOLDER]
"""

import logging
import math
import re
from pathlib import PurePath
from statistics import mean

import bm25s
import Stemmer
import yaml

from benchmarks.public_data import ingested, json_lines, qasper, scifact_queries, scratch_folder, use_reranker

TOPICS = (
    "retrieval-augmented generation",
    "chain of thought",
    "tool use",
    "agent memory",
    "self-reflection",
    "low-rank adaptation",
    "machine translation",
    "reinforcement learning from human feedback",
    "web browsing agents",
    "mixture of experts",
)


def bm25s_ranking(texts, queries, depth):
    stemmer, index = Stemmer.Stemmer("english"), bm25s.BM25()
    index.index(bm25s.tokenize(texts, stopwords="en", stemmer=stemmer, show_progress=False), show_progress=False)
    tokens = bm25s.tokenize(queries, stopwords="en", stemmer=stemmer, show_progress=False)
    return index.retrieve(tokens, k=depth, show_progress=False)[0]


def ndcg(ranked, relevant):
    gain = sum(1 / math.log2(place + 2) for place, found in enumerate(ranked) if found in relevant)
    return gain / sum(1 / math.log2(place + 2) for place in range(min(len(relevant), 10)))


def rank_sources(workspace):
    abstracts, queries = json_lines("scifact/corpus.jsonl.gz"), scifact_queries()
    peer = bm25s_ranking([f"{a['title']} {a['text']}" for a in abstracts], [text for text, _ in queries], 10)
    rankings = {"bm25s": [[abstracts[n]["_id"] for n in row] for row in peer]}
    for name in ("lexical", "hybrid"):
        found = [workspace.query(text, lexical=name == "lexical") for text, _ in queries]
        assert found[0].ranking == name, found[0].notes
        rankings[name] = [[PurePath(result.original_path).stem for result in one.results] for one in found]
    for name, ranking in rankings.items():
        score = mean(ndcg(ranked, relevant) for ranked, (_, relevant) in zip(ranking, queries, strict=True))
        print(f"SciFact, {len(queries)} queries, nDCG@10, {name}: {score:.3f}", flush=True)


def letters(text):
    return re.sub(r"[\W_]+", "", text).lower()


def is_evidence(passage, evidence):
    """The passage is an evidence paragraph, or a part of one that was too long to be one passage."""
    own = letters(passage)
    return any(own == whole or (len(own) > 200 and (own in whole or own[:200] == whole[:200])) for whole in evidence)


def rank_passages(workspace):
    ids = {PurePath(result.original_path).stem: result.id for result in workspace.query("", limit=1000).results}
    hits = {"bm25s": [], "lexical": [], "hybrid": []}
    nulls = {f"{name}, {scope}": [] for name in ("lexical", "hybrid") for scope in ("its paper", "all papers")}
    for number, paper in qasper().items():
        paragraphs = [text for section in paper["full_text"] for text in section["paragraphs"] if text.strip()]
        for asked in paper["qas"]:
            question = asked["question"]
            evidence = {letters(text) for given in asked["answers"] for text in given["answer"]["evidence"]}
            is_in_prose = any(is_evidence(text, evidence) for text in paragraphs)  # and not only in a table
            peer = bm25s_ranking(paragraphs, [question], 3)[0]
            hits["bm25s"] += [any(is_evidence(paragraphs[n], evidence) for n in peer)] * is_in_prose
            for name in ("lexical", "hybrid"):
                found = workspace.query(question, source=ids[f"paper-{number}"], lexical=name == "lexical")
                hits[name] += [any(is_evidence(p.text, evidence) for p in found.results[0].passages[:3])] * is_in_prose
                nulls[f"{name}, its paper"].append(found.answer is None)
                nulls[f"{name}, all papers"].append(workspace.query(question, lexical=name == "lexical").answer is None)
    for name, found in hits.items():
        print(f"QASPER, {len(found)} questions, evidence in the top 3, {name}: {mean(found):.0%}")
    for name, found in nulls.items():
        print(f"QASPER, no answer, {name}: {mean(found):.0%}", flush=True)


def decline(workspace, name):
    queries = scifact_queries()[::8]  # reranking for all of them takes minutes
    for lexical in (True, False):
        nulls = mean(workspace.query(text, lexical=lexical).answer is None for text, _ in queries)
        print(
            f"{len(queries)} SciFact claims put to {name}, no answer, {'lexical' if lexical else 'hybrid'}: {nulls:.1%}"
        )


def text_read(workspace):
    entries = yaml.safe_load((workspace.root / "index.yaml").read_bytes())["sources"]
    sizes = {entry["id"]: len((workspace.root / "vault" / entry["uri_full"]).read_text()) for entry in entries}
    shares = []
    for topic in TOPICS:
        found = workspace.query(f"what do I have on {topic}")
        whole = sum(sizes[result.id] for result in found.results)
        shares.append(found.chars_read / whole)
    print(f"Text read for {len(TOPICS)} topics, of the full texts: {mean(shares):.1%}, at most {max(shares):.1%}")


if __name__ == "__main__":
    logging.getLogger("researchwiki").setLevel(logging.ERROR)
    with scratch_folder() as top:
        for name in ("qasper", "pdfs"):
            use_reranker(ingested(top, name))
        use_reranker(ingested(top, "scifact"), wanted=False)  # it does not change the order of sources for a claim
        rank_sources(ingested(top, "scifact"))
        rank_passages(ingested(top, "qasper"))
        decline(ingested(top, "qasper"), "QASPER's papers")
        decline(ingested(top, "pdfs"), "the PDFs")
        text_read(ingested(top, "pdfs"))
