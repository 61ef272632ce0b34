"""Registers the tools and prompts with the official SDK."""

import gc
from collections.abc import Callable
from functools import wraps
from typing import Any

from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations

from referee import __version__
from referee.errors import RefereeError, explain
from referee.ledger.briefs import reference
from referee.mcp.tools import Fields, Tools

_READS = ToolAnnotations(read_only_hint=True, open_world_hint=False)
_KEEPS_BOOKS = ToolAnnotations(read_only_hint=False, destructive_hint=False, open_world_hint=False)
_CHANGES_PAPER = ToolAnnotations(read_only_hint=False, destructive_hint=True, open_world_hint=False)


def build_server(tools: Tools) -> MCPServer:
    server = MCPServer("referee", instructions=reference("mcp"), version=__version__)
    offered: list[tuple[ToolAnnotations, list[Callable[..., Fields]]]] = [
        (_READS, [tools.check, tools.verify_quote, tools.issues]),
        (_KEEPS_BOOKS, [tools.start_review, tools.next_tasks, tools.read_task, tools.answer_task]),
        (_KEEPS_BOOKS, [tools.decide, tools.gate]),
        (_CHANGES_PAPER, [tools.repair, tools.patch, tools.revert]),
    ]
    for annotations, functions in offered:
        for function in functions:
            server.tool(annotations=annotations)(_with_clear_errors(function))

    @server.prompt(name="review-paper")
    def review_paper(paper: str) -> str:
        """Review a paper, and report the verified issues."""
        return f"{reference('mcp')}\n\nReview the paper at this path: {paper}"

    @server.prompt(name="fix-paper")
    def fix_paper(paper: str) -> str:
        """Fix a reviewed paper's fix-now issues, and prove that the fixes landed."""
        return f"{reference('mcp')}\n\nFix the fix-now issues of the paper at this path: {paper}"

    return server


def _with_clear_errors(function: Callable[..., Fields]) -> Callable[..., Fields]:
    """The SDK passes on the message of a ToolError only."""

    @wraps(function)
    def guarded(**arguments: Any) -> Fields:
        try:
            return function(**arguments)
        except (RefereeError, OSError) as error:
            raise ToolError(explain(error)) from error
        finally:
            # The command line seldom collects garbage, and each call leaves a whole paper of it.
            gc.collect()

    return guarded
