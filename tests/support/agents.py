"""`researchwiki mcp` in a child process, called through the SDK's client."""

import json
import os
import sys
from contextlib import contextmanager

import mcp
from anyio.from_thread import start_blocking_portal

from tests.support.models import reply_to


@contextmanager
def mcp_session(root):
    """Yields a function that calls a tool and returns its result. Its `tools` are those that the server lists."""
    command = ["-m", "researchwiki", *(["-w", str(root)] if root else []), "mcp"]
    server = mcp.StdioServerParameters(command=sys.executable, args=command, env=dict(os.environ))
    with start_blocking_portal() as portal, portal.wrap_async_context_manager(mcp.Client(server)) as client:

        def call(tool, **arguments):
            return portal.call(client.call_tool, tool, arguments)

        call.tools = portal.call(client.list_tools).tools
        yield call


def answer_all(wiki, reply=reply_to):
    """Answers the tasks that wait now, and returns their kinds."""
    tasks = json.loads(wiki.run("tasks", "list", "--json").stdout)["tasks"]
    for task in tasks:
        shown = json.loads(wiki.run("tasks", "show", task["id"], "--json").stdout)
        result = wiki.run("tasks", "answer", task["id"], input=json.dumps(reply(shown)))
        assert result.exit_code in (0, 3), result.output
    return [task["kind"] for task in tasks]
