"""The learned score beside a TF-IDF SVM, which is arxiv-sanity's method. An arXiv category is the truth.

For each category and seed, ten of its papers from before 7 July 2026 are liked. Each later day of 200 papers or more
is then ranked from titles and abstracts alone.

Run: RESEARCHWIKI_CORPUS=... python -m benchmarks.ranking [--keep DIR]
"""

import os
import random
import tempfile
import time
from collections import defaultdict
from statistics import mean

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import ndcg_score
from sklearn.svm import LinearSVC

from benchmarks.public_data import json_lines, scratch_folder
from researchwiki.domain.source import Metadata
from researchwiki.feed.learned_score import Example, LearnedScore
from researchwiki.feed.scoring import Scorer
from researchwiki.search.embedding.embedder import open_embedder
from researchwiki.settings.schema import Watchlist
from tests.support.feed import SETTINGS

CATEGORIES = ("cs.MA", "cs.RO", "cs.CR", "cs.IR", "cs.SE")
FIRST_RANKED = "2026-07-07"


def text(row):
    return f"{row['title']}. {row['abstract']}"


def ours(liked, day, embedder):
    learned = LearnedScore([Example(row["title"], row["abstract"], 1.0, "rated") for row in liked], embedder)
    papers = [Metadata(arxiv_id=row["id"], title=row["title"], abstract=row["abstract"]) for row in day]
    points = {paper.arxiv_id: match.points for paper, match in Scorer(Watchlist(), learned).matches(papers)}
    return [points.get(row["id"], 0) for row in day]


def svm(liked, rows, vectors):
    """With two ways to choose its negatives."""
    labels = np.array([row in liked for row in rows])
    is_earlier = np.array([row["published"] < FIRST_RANKED for row in rows])
    for name, trained in (("all papers", slice(None)), ("earlier papers", is_earlier)):
        model = LinearSVC(class_weight="balanced", C=0.01, max_iter=10_000).fit(vectors[trained], labels[trained])
        yield name, dict(zip((row["id"] for row in rows), model.decision_function(vectors), strict=True))


def features(rows):
    options = {"ngram_range": (1, 2), "sublinear_tf": True, "max_df": 0.1, "min_df": 5, "max_features": 20_000}
    return TfidfVectorizer(stop_words="english", **options).fit_transform(map(text, rows))


def quality(rows, embedder):
    by_day = defaultdict(list)
    for row in rows:
        by_day[row["published"][:10]].append(row)
    earlier = [row for row in rows if row["published"] < FIRST_RANKED]
    days = [day for date, day in sorted(by_day.items()) if date >= FIRST_RANKED and len(day) >= 200]
    scores, vectors = defaultdict(list), features(rows)
    for category in CATEGORIES:
        for seed in range(3):
            liked = random.Random(seed).sample([row for row in earlier if category in row["categories"]], 10)
            peers = dict(svm(liked, rows, vectors))
            for day in days:
                if any(truth := [category in row["categories"] for row in day]):
                    ranked = {f"SVM against {name}": [peer[row["id"]] for row in day] for name, peer in peers.items()}
                    ranked |= {"words alone": ours(liked, day, None), "words and meaning": ours(liked, day, embedder)}
                    for name, points in ranked.items():
                        scores[name].append(ndcg_score([truth], [points], k=25))
    for name, values in scores.items():
        print(f"nDCG@25 over {len(days)} days, {name}: {mean(values):.3f}", flush=True)


def speed(rows, embedder):
    day, liked = rows[:500], rows[500:650]
    seconds = {"embedding": [], "ranking": []}
    work = {"embedding": lambda: embedder.embed(list(map(text, day))), "ranking": lambda: ours(liked, day, embedder)}
    for name in [*seconds] * 2:
        with tempfile.TemporaryDirectory() as cold:
            os.environ["RESEARCHWIKI_CACHE"] = cold
            embedder.embed(list(map(text, liked)))  # on earlier mornings
            started = time.monotonic()
            work[name]()
            seconds[name].append(time.monotonic() - started)
    embedding, ranking = map(min, seconds.values())
    print(f"500 candidates, 150 likes: {ranking:.1f} s, {ranking / embedding:.2f} times the {embedding:.1f} s to embed")


if __name__ == "__main__":
    with scratch_folder():
        model = open_embedder(SETTINGS.search.embedding_model, SETTINGS.search.embedding_file)
        listing = json_lines("arxiv-meta/papers.jsonl.gz")
        quality(listing, model)
        speed(listing, model)
