"""The MCP server, through the SDK's own client."""

import asyncio
import sys

from mcp import Client, StdioServerParameters

from referee.mcp.server import build_server
from referee.mcp.tools import Tools
from tests.flaws import EVERY_TASK
from tests.scripted import answer_inlined
from tests.support import REPOSITORY, contents, edit


def session(paper, script, server=None):
    async def run():
        async with Client(server or build_server(Tools(None, None, None))) as client:

            async def call(tool, **arguments):
                result = await client.call_tool(tool, {"paper": str(paper), **arguments})
                return result.content[0].text if result.is_error else result.structured_content

            return await script(call, client)

    return asyncio.run(run())


async def do_tasks(call, turn):
    while not turn["done"]:
        task = turn["tasks"][0]["id"]
        pages = [await call("read_task", task=task)]
        pages += [
            await call("read_task", task=task, page=n) for n in range(2, pages[0]["pages"] + 1)
        ]
        assert all(len(page["text"].encode()) < 29_000 for page in pages)
        answer = answer_inlined("".join(page["text"] for page in pages))
        turn = await call("answer_task", task=task, answer=answer)


def test_a_client_with_no_files_reviews_fixes_and_gates_over_stdio(paper):
    filler = "".join(f"Run {n} gave the same picture as the one before it.\n\n" for n in range(700))
    edit(paper / "main.tex", "\\section{Conclusion}", filler + "\\section{Conclusion}")
    before = contents(paper)

    async def script(call, _):
        await do_tasks(call, await call("start_review", preset="cheapest"))
        assert "I-01" in (await call("issues"))["text"]
        assert not (await call("gate"))["ready"]
        assert contents(paper) == before
        await do_tasks(call, await call("repair", action="fix"))
        assert (await call("gate"))["verdict"] == "READY"
        assert await call("revert", id="I-01") == {"reverted": ["P-01"]}
        assert not (await call("gate"))["ready"]

    command = StdioServerParameters(
        command=sys.executable, args=["-m", "referee", "mcp"], cwd=REPOSITORY / "scripts"
    )
    session(paper, script, command)
    assert contents(paper) == before


def test_the_same_gates_hold_and_errors_name_their_cause(referee, paper):
    referee("add", paper, "--quote", EVERY_TASK, "--summary", "Too strong.")

    async def script(call, _):
        assert "madeup" in await call("patch", id="I-01", old="every task", new="it \\cite{madeup}")
        await call("decide", id="I-01", decision="author-required")
        assert "only fix-now" in await call("patch", id="I-01", old="every task", new="most tasks")
        assert "no review has been started" in await call("next_tasks")
        assert "nowhere" in await call("check", paper=str(paper / "nowhere"))
        assert (await call("check"))["n"] == referee("check", paper, "--format", "json").json["n"]
        assert (await call("verify_quote", quote=EVERY_TASK))["found"]
        missed = await call("verify_quote", quote=EVERY_TASK.replace("lowest", "highest"))
        assert (missed["found"], "lowest" in missed["nearest"]) == (False, True)

    session(paper, script)


def test_the_prompts_are_offered(paper):
    async def script(_, client):
        assert {p.name for p in (await client.list_prompts()).prompts} == {
            "review-paper",
            "fix-paper",
        }
        prompt = await client.get_prompt("review-paper", {"paper": "thesis.tex"})
        assert "start_review" in prompt.messages[0].content.text

    session(paper, script)
