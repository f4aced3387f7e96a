"""The works that the sources cite most and that the wiki lacks."""

from collections import Counter
from urllib.parse import quote_plus

from researchwiki.build.pages.site import Site
from researchwiki.graph.citations import citation_queries, reference_entries
from researchwiki.store.facts import BIBLIOGRAPHIES

_WANTED = 50
_SPELLINGS_READ = 50  # entries of one wanted work that are searched for its title and identifier


def wanted_works(site: Site) -> dict[str, object]:
    works: dict[object, dict[str, object]] = {}
    for work, papers in site.ask(BIBLIOGRAPHIES, citation_queries.most_wanted, _WANTED).items():
        citations = site.ask(BIBLIOGRAPHIES, citation_queries.citations_of_work, work, _SPELLINGS_READ)
        described = describe_work([citation.text for citation in citations])
        citing = list(dict.fromkeys(citation.source for citation in citations))
        cited_by = [site.source_link(source_id, short=True) for source_id in citing[:2]]
        # Entries may give one identifier under two titles.
        works.setdefault(described["url"] or work, described | {"papers": papers, "cited_by": cited_by})
    return {"works": list(works.values())}


def describe_work(texts: list[str]) -> dict[str, object]:
    """A title and an address, from the entries that bibliographies have for one work."""
    titles = Counter(filter(None, map(reference_entries.guess_title, texts)))
    ids = Counter(found for text in texts for found in reference_entries.identifiers(text))
    # An arXiv id brings the full text, and a DOI may not.
    best = min(ids, key=lambda found: (not found.startswith("arxiv:"), -ids[found], found), default="")
    title = titles.most_common(1)[0][0] if titles else texts[0][:200]
    return {
        "title": title,
        "url": best.replace("arxiv:", "https://arxiv.org/abs/", 1).replace("doi:", "https://doi.org/", 1),
        "search_url": f"https://scholar.google.com/scholar?q={quote_plus(title)}",
    }
