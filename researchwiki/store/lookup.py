"""Finds the source that the user means."""

import difflib

from researchwiki.domain.identifiers import is_web_url, parse_arxiv_id, parse_doi, url_key
from researchwiki.errors import PaperNotFound
from researchwiki.store.library import Library
from researchwiki.store.source_table import ids_titled, ids_with_key


def find_source(library: Library, name: str) -> str:
    """By id, arXiv id, DOI, original path, exact title or any spelling of its URL."""
    if name in library:
        return name
    paper, doi = parse_arxiv_id(name), parse_doi(name)
    keys = [f"path:{name}", *([f"arxiv:{paper.id}"] if paper else []), *([f"doi:{doi}"] if doi else [])]
    if found := library.find(keys):
        return found
    titled = ids_titled(library.catalog, name)
    titled = titled or (ids_with_key(library.catalog, url_key(name)) if is_web_url(name) else [])
    if len(titled) == 1:
        return titled[0]
    ids = library.ids()
    near = titled or [i for i in ids if name.lower() in i][:3] or difflib.get_close_matches(name.lower(), ids)
    raise PaperNotFound(
        f"{'More than one' if titled else 'No'} source in the wiki is called {name}.",
        f"Did you mean {' or '.join(near)}?" if near else "Ids are in index.yaml and in each page's properties.",
    )
