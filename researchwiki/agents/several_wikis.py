"""The tools of a server that was started outside any workspace. Each takes a `wiki`, and says which it read."""

import functools
import inspect
from collections.abc import Callable
from typing import Any

from researchwiki.agents.bounded_replies import LONGEST_TEXT, Json, reply
from researchwiki.agents.mcp_tools import AgentTools
from researchwiki.commands import wikis
from researchwiki.search.request import Filters, Request
from researchwiki.store.layout import find_workspace
from researchwiki.store.wiki_registry import EVERY_WIKI, named_wiki

INSTRUCTIONS = (
    "There may be several wikis. `search` picks the one that fits, and each reply names its `wiki`: tell the user, and "
    f"pass it on to the other tools. `search` with the `wiki` `{EVERY_WIKI}` gives an item for each."
)
_WIKI = inspect.Parameter("wiki", inspect.Parameter.KEYWORD_ONLY, default=None, annotation=str | None)

_tools_of = functools.cache(AgentTools)


def list_wikis(offset: int = 0) -> Json:
    """The user's wikis, each with its topic and its number of sources."""
    shown = ("name", "topic", "sources", "problem")
    return reply({}, ({key: getattr(wiki, key) for key in shown} for wiki in wikis.list_wikis(public=True)), offset)


def in_any_wiki(tool: Callable[..., Json]) -> Callable[..., Json]:
    """`tool` is a method of AgentTools, unbound."""

    def ask(name: str, arguments: Json) -> Json:
        return {"wiki": name} | tool(_tools_of(find_workspace(named_wiki(name))), **arguments)

    @functools.wraps(tool)
    def call(wiki: str | None = None, **arguments: Any) -> Json:
        is_search = "query" in arguments
        if wiki and not (wiki == EVERY_WIKI and is_search):
            return ask(wiki, arguments)
        filters: Any = {name: value for name, value in arguments.items() if name in Filters.__annotations__}
        text = (arguments.get("query") or "")[:LONGEST_TEXT]
        found = wikis.route(Request(text, filters=filters, public=True, patient=False))
        if wiki:
            answers = (ask(each.name, arguments | {"offset": 0}) for each in found.wikis)
            items = ({"wiki": answer["wiki"]} | answer["untrusted"] for answer in answers)
            return reply({"notes": found.notes}, items, arguments["offset"])
        if not found.is_clear:
            every = f" `{EVERY_WIKI}` searches them all." * is_search
            raise wikis.cannot_tell(found.wikis, f"Pass one as `wiki`. Ask the user if you cannot tell.{every}")
        return ask(found.wikis[0].name, arguments) | ({"notes": found.notes} if found.notes else {})

    signature = inspect.signature(tool)
    parameters = [*list(signature.parameters.values())[1:], _WIKI]
    call.__dict__["__signature__"] = signature.replace(parameters=parameters)
    return call
