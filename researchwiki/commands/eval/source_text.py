"""A source's text, for scoring what was said of it."""

from researchwiki.domain.draft import Paper
from researchwiki.errors import WorkspaceError
from researchwiki.render.citation import shown_snapshot
from researchwiki.store.stores import Stores
from researchwiki.text.passages import paper_of


def read_paper(stores: Stores, source_id: str) -> Paper:
    """In the version that its page was written from."""
    source = stores.library.source(source_id)
    snapshot = shown_snapshot(source, stores.library.record(source_id))
    document = snapshot and stores.library.document(source, snapshot)
    if not document:
        raise WorkspaceError(f"The text of {source_id} is not on this computer.", "Run `researchwiki doctor --fetch`.")
    return paper_of(source, document)
