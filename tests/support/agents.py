"""`researchwiki mcp` in a child process, called through the SDK's client."""

import os
import sys
from contextlib import contextmanager

import mcp
from anyio.from_thread import start_blocking_portal


@contextmanager
def mcp_session(root):
    """Yields a function that calls a tool and returns its result. Its `tools` are those that the server lists."""
    command = ["-m", "researchwiki", "-w", str(root), "mcp"]
    server = mcp.StdioServerParameters(command=sys.executable, args=command, env=dict(os.environ))
    with start_blocking_portal() as portal, portal.wrap_async_context_manager(mcp.Client(server)) as client:

        def call(tool, **arguments):
            return portal.call(client.call_tool, tool, arguments)

        call.tools = portal.call(client.list_tools).tools
        yield call
