"""The MCP server."""

import functools
import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations

from researchwiki.agents import several_wikis
from researchwiki.agents.bounded_replies import NOTICE, Json
from researchwiki.agents.mcp_tools import AgentTools
from researchwiki.errors import ResearchWikiError
from researchwiki.text.plain import shortened, storable
from researchwiki.version import __version__

_INSTRUCTIONS = (
    "A researcher's wiki of papers, read-only. Call `search` first, and go deeper only when that does not answer. "
    f"Cite each source with its page and link. Pass `next_offset` as `offset` for more. {NOTICE}"
)
_READ_ONLY = ToolAnnotations(read_only_hint=True, idempotent_hint=True, open_world_hint=False)
_LONGEST_ERROR = 1000


def create_server(root: Path | None) -> MCPServer:
    """Of one workspace and no other or, with None, of all the user's wikis."""
    tools = AgentTools(root) if root else AgentTools
    instructions = _INSTRUCTIONS if root else f"{_INSTRUCTIONS} {several_wikis.INSTRUCTIONS}"
    server = MCPServer("researchwiki", instructions=instructions, version=__version__, log_level="WARNING")
    offered: tuple[Callable[..., Json], ...] = (
        *(tools.search, tools.read_source, tools.read_concept, tools.read_evidence),
        *(tools.read_citations, tools.read_results, tools.read_table, tools.audit_passage),
    )
    for tool in offered if root else (*map(several_wikis.in_any_wiki, offered), several_wikis.list_wikis):
        server.add_tool(_as_text(tool), annotations=_READ_ONLY, structured_output=False)
    return server


def _as_text(tool: Callable[..., Json]) -> Callable[..., str]:
    """Compact JSON, sent once: the SDK would indent it, and repeat it as structured content."""

    @functools.wraps(tool)
    def call(**arguments: Any) -> str:
        try:
            return storable(json.dumps(tool(**arguments), ensure_ascii=False))
        except ResearchWikiError as error:
            raise ToolError(shortened(f"{error.message} {error.hint}", _LONGEST_ERROR)) from error

    return call
