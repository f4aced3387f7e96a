"""The apps that one run reads. One that fails costs only itself."""

from collections.abc import Sequence

from researchwiki.errors import ResearchWikiError
from researchwiki.fetch.arrival import Wanted, failing
from researchwiki.fetch.tools import WorkspaceTools
from researchwiki.ingest.sync.held_items import HeldItems
from researchwiki.ingest.sync.readwise import ReadwiseSync
from researchwiki.store.library import Library


class Apps:
    def __init__(self, library: Library, tools: WorkspaceTools, collections: Sequence[str], readwise: bool) -> None:
        self._held = HeldItems(library)
        self._tools = tools
        self._collections = collections
        self._readwise = ReadwiseSync(self._held, tools) if readwise else None

    def wanted(self, notes: list[str]) -> list[Wanted]:
        """Zotero comes first, since highlights look for their sources."""
        wanted = []
        if self._collections:
            from researchwiki.ingest.sync.zotero import ZoteroSync

            try:
                wanted += ZoteroSync(self._held, self._tools, notes).wanted(self._collections)
            except ResearchWikiError as error:
                wanted.append(failing("Zotero", error))
        if self._readwise:
            try:
                wanted += self._readwise.wanted()
            except ResearchWikiError as error:
                wanted.append(failing("Readwise", error))
        return wanted

    def note_taken(self) -> None:
        if self._readwise:
            self._readwise.note_taken()
