"""Several wikis: lists them, and finds the one that a question is for."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from researchwiki.errors import InvalidRequest, PaperNotFound, ResearchWikiError, WorkspaceError
from researchwiki.report_parts import Progress, no_progress
from researchwiki.search.filters import passing
from researchwiki.search.refresh import Searchable, with_cache
from researchwiki.search.request import Request
from researchwiki.search.wiki_fit import ranked, signs_in
from researchwiki.settings.load import load_settings
from researchwiki.settings.packaged import DEFAULTS
from researchwiki.store.layout import is_workspace
from researchwiki.store.wiki_registry import registered_wikis


@dataclass(frozen=True)
class ListedWiki:
    name: str
    workspace: str
    vault: str = ""
    topic: str = ""
    sources: int = 0
    problem: str = ""  # why it cannot be read

    def __str__(self) -> str:
        return f"{self.name} ({self.topic})"


@dataclass(frozen=True)
class Route:
    wikis: list[ListedWiki]  # those with a source that passes the filters, best first
    is_clear: bool  # the first is the one
    notes: list[str]


def list_wikis(*, public: bool = False, progress: Progress = no_progress) -> list[ListedWiki]:
    return [_listed(name, root, public, progress) for name, root in registered_wikis().items()]


def route(request: Request, progress: Progress = no_progress, among: Mapping[str, Path] | None = None) -> Route:
    roots = registered_wikis() if among is None else among
    wikis = {name: _listed(name, root, request.public, progress) for name, root in roots.items()}
    notes = [f"The wiki {wiki.name} was left out. {wiki.problem}" for wiki in wikis.values() if wiki.problem]
    readable = [wiki for wiki in wikis.values() if not wiki.problem]
    if not readable:
        hint = "Make one with `researchwiki init DIR`, or add yours with `researchwiki wikis add DIR`."
        raise WorkspaceError(" ".join(["No wiki is registered that can be read.", *notes]), hint)
    if len(readable) == 1:
        return Route(readable, True, notes)
    signs, refusals, unset = {}, [], load_settings(DEFAULTS).topic
    for wiki in readable:
        topic = "" if wiki.topic == unset else wiki.topic  # the default says nothing of this wiki
        look = partial(signs_in, topic=topic, request=request, progress=progress)
        try:
            if found := with_cache(roots[wiki.name], look, progress, is_fresh=True):
                signs[wiki.name] = found
        except (InvalidRequest, PaperNotFound) as error:  # a filter names what this wiki lacks
            refusals.append(error)
    if not signs:
        raise refusals[0] if len(refusals) == len(readable) else PaperNotFound("No source passes these filters.")
    order, is_clear = ranked(signs)
    return Route([wikis[name] for name in order], is_clear, notes)


def cannot_tell(wikis: Iterable[ListedWiki], hint: str) -> InvalidRequest:
    return InvalidRequest(f"It is not clear which wiki this is for: {', '.join(map(str, wikis))}.", hint)


def _listed(name: str, root: Path, public: bool, progress: Progress) -> ListedWiki:
    def look(wiki: Searchable) -> ListedWiki:
        sources = len(passing(wiki.cache, {}, public=public))
        return ListedWiki(name, str(root), str(wiki.layout.vault), load_settings(root).topic, sources)

    try:
        if is_workspace(root):
            return with_cache(root, look, progress)
        problem = f"There is no workspace at {root}. Connect its drive, or run `researchwiki wikis forget {name}`."
    except (ResearchWikiError, OSError) as error:
        # An error may quote a line of the index, which may be a private source's.
        problem = f"Run `researchwiki -w {name} doctor`." if public else str(error)
    return ListedWiki(name, str(root), problem=problem)
