"""Scripted models that follow the skills through a real host's tools.

An actor is a generator. It yields the tool calls of one message and is sent their results, so it
knows only what the host really showed it.
"""

import json
import re
import shlex
from pathlib import PurePath

from tests import scripted
from tests.hosts.mock import call, say

PRIVATE_REMARK = "I-secretly-doubt-the-third-lemma"


def signature(task):
    return f"signed-by-{task}-alone"


def signed(answer, task):
    """Marks an answer, so that it can be recognised in another task's request."""
    for issue in answer.get("issues", ()):
        issue["close_criterion"] += f" {signature(task)}"
    for verdict in answer.get("verdicts", ()):
        verdict["reason"] += f" {signature(task)}"
    return answer


class ClaudeTools:
    def run(self, command):
        (printed,) = yield [call("Bash", {"command": command})]
        return printed

    def read(self, paths):
        pages = yield [call("Read", {"file_path": path}) for path in paths]
        return ["\n".join(re.findall(r"^ *\d+\t(.*)", page, re.MULTILINE)) for page in pages]

    def write(self, path, text):
        yield [call("Write", {"file_path": path, "content": text})]

    def delegate(self, tasks):
        options = {"subagent_type": "referee:panelist", "run_in_background": False}
        yield [
            call(
                "Agent",
                {"description": t["id"], "prompt": f"Do the task in {t['prompt']}", **options},
            )
            for t in tasks
        ]


class CodexTools:
    WAVE = 3

    def __init__(self):
        self.spawned = 0

    def _shell(self, command):
        arguments = json.dumps({"cmd": command, "yield_time_ms": 30_000})
        return call("exec", f"text((await tools.exec_command({arguments})).output)", "functions")

    def run(self, command):
        (printed,) = yield [self._shell(command)]
        return printed.partition("Output:\n\n")[2]

    def read(self, paths):
        pages = []
        for path in paths:
            pages.append((yield from self.run(f"cat {shlex.quote(path)}")))
        return pages

    def write(self, path, text):
        patch = json.dumps(f"*** Begin Patch\n*** Add File: {path}\n+{text}\n*** End Patch")
        yield [call("exec", f"text(await tools.apply_patch({patch}))", "functions")]

    def delegate(self, tasks):
        for first in range(0, len(tasks), self.WAVE):
            yield [self._spawn(task) for task in tasks[first : first + self.WAVE]]
            while True:
                (agents,) = yield [call("list_agents", {}, "collaboration")]
                if agents.count('"completed"') == len(json.loads(agents)["agents"]) - 1:
                    break
                yield [call("wait_agent", {"timeout_ms": 10_000}, "collaboration")]

    def _spawn(self, task):
        self.spawned += 1
        message = f"Do the task in {task['prompt']}"
        arguments = {"task_name": f"task_{self.spawned}", "message": message, "fork_turns": "none"}
        return call("spawn_agent", arguments, "collaboration")


def panelist(tools, prompt_path):
    (prompt,) = yield from tools.read([prompt_path])
    role = next(role for role, heading in scripted.ROLE_HEADINGS.items() if heading in prompt)
    files = prompt.rpartition("## Your files")[2]
    reads = re.findall(r"^- (/.*)", files, re.MULTILINE)
    items = re.findall(r"items are in (/.*)", files)
    pages = yield from tools.read(reads + items)
    answer = scripted.answer(role, "".join(pages[: len(reads)]), items and json.loads(pages[-1]))
    text = json.dumps(signed(answer, PurePath(prompt_path).parent.name))
    yield from tools.write(re.search(r"nothing else, to (/.*)", files)[1], text)


def courier(tools, message):
    for command in re.findall(r"^ *(python3 .*)", message, re.MULTILINE):
        printed = yield from tools.run(command)
    if printed.startswith("{"):
        turn = json.loads(printed)
        tasks = [{"id": task["id"], "prompt": task["prompt"]} for task in turn["tasks"]]
        yield [call("StructuredOutput", {"done": turn["done"], "tasks": tasks})]
    else:
        yield [call("StructuredOutput", {"done": False, "tasks": [], "error": printed})]


class Cast:
    """The mock's brain: an orchestrator that reviews and then fixes, and whoever it starts."""

    def __init__(self, host, tier, paper, *options, panelist=panelist):
        self.tools = {"claude": ClaudeTools, "codex": CodexTools}[host]()
        self.tier, self.paper, self.options, self.panelist = tier, str(paper), options, panelist
        self.actors, self.printed, self.by_task = {}, {}, {}

    def __call__(self, request):
        name = request.agent
        if name not in self.actors:
            self.actors[name] = self.cast(request), len(request.results)
            results = None
        else:
            results = request.results[self.actors[name][1] :]
        actor = self.actors[name][0]
        self.actors[name] = actor, len(request.results)
        if task := self.task_of(request):
            self.by_task[PurePath(task).parent.name] = request
        try:
            return actor.send(results)
        except StopIteration:
            return [say("done")]

    def task_of(self, request):
        task = request.agent and re.search(r"Do the task in (/.*prompt\.md)", request.text)
        return task and task[1]

    def cast(self, request):
        if not request.agent:
            return self.orchestrator(request.text)
        if task := self.task_of(request):
            return self.panelist(self.tools, task)
        return courier(self.tools, request.text)

    def orchestrator(self, context):
        skill = re.findall(r"(/[^\s<>`]*/skills/review-paper)\b", context)[-1]
        stated = re.search(r"`python3 (/\S*run\.py)`", context)
        self.launcher = stated[1] if stated else f"{skill}/../../scripts/run.py"
        self.skill_text = context
        yield from self.referee("check")
        yield from self.tools.read([f"{skill}/references/tiers.md"])
        yield from self.referee("panel start", "--tier", self.tier, *self.options)
        yield from self.loop()
        yield from self.tools.read([f"{skill}/../fix-paper/SKILL.md"])
        yield from self.referee("issues")
        yield from self.referee("fix")
        yield from self.loop()
        for command in ("regate", "gate"):
            yield from self.referee(command)

    def referee(self, command, *options):
        line = f"python3 {self.launcher} {command} {shlex.join([self.paper, *options])}"
        self.printed[command] = yield from self.tools.run(line)
        return self.printed[command]

    def loop(self):
        if self.tier == "workflow":
            arguments = {"launcher": self.launcher, "paper": self.paper}
            yield [call("Workflow", {"name": "referee:panel", "args": arguments})]
            while (yield from self.referee("wait", "--seconds", "5")).startswith("working"):
                pass
            return
        while not (turn := json.loads((yield from self.referee("panel next", "--json"))))["done"]:
            if self.tier == "subagents":
                yield from self.tools.delegate(turn["tasks"])
            else:
                for task in turn["tasks"]:
                    yield from self.panelist(self.tools, task["prompt"])


def answers_at_once(request):
    """The mock's brain for a headless call."""
    if request.results:
        return [say("done")]
    answer = signed(scripted.answer_inlined(request.text), id(request))
    if "StructuredOutput" in request.tools:
        return [call("StructuredOutput", answer)]
    return [say(json.dumps(answer))]
