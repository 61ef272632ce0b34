"""A scripted model. It exercises the machinery, and says nothing of a review's quality.

As a program it is a `--host-command`; `answer_inlined` does the same for a mock server.
"""

import json
import re
import sys
from pathlib import Path

ROLE_HEADINGS = {
    "reviewer": "# Your task: review a paper",
    "merger": "# Your task: group duplicate findings",
    "skeptic": "# Your task: try to refute findings",
    "triage": "# Your task: triage issues",
    "fixer": "# Your task: fix issues",
    "closer": "# Your task: check that fixes landed",
}
PLAIN_WORDS = re.compile(r"(?<= )(?:[a-z]{2,} ){6}[a-z]{2,}(?=[ .,])")
MARK = "indeed"


def finding(quote, summary=None, severity="major", **rest):
    return {
        "severity": severity,
        "section": "",
        "summary": summary or f"Scripted fault in: {quote}",
        "evidence_quote": quote,
        "close_criterion": "The passage is corrected.",
        **rest,
    }


def answer(role, text, items):
    """Faults the first plain passage, upholds everything, and fixes by adding one word."""
    match role:
        case "reviewer":
            return {"issues": [finding(quote) for quote in PLAIN_WORDS.findall(text)[:1]]}
        case "merger":
            groups = {}
            for item in items:
                groups.setdefault(item["summary"], []).append(item["id"])
            return {"groups": list(groups.values())}
        case "skeptic":
            return {
                "verdicts": [{"id": i["id"], "refuted": False, "reason": "Holds."} for i in items]
            }
        case "triage":
            decision = {"bucket": "fix-now", "reason": "A small edit."}
            return {"decisions": [{"id": item["id"], **decision} for item in items]}
        case "fixer":
            return {"fixes": [_fix(item) for item in items]}
        case "closer":
            return {"closures": [_closure(item, text) for item in items]}
    raise ValueError(f"no script for the role {role}")


def _marked(item):
    return item["evidence_quote"].replace(" ", f" {MARK} ", 1)


def _fix(item):
    edit = {"old": item["evidence_quote"], "new": _marked(item)}
    return {"id": item["id"], "reason": "One word.", "edits": [edit]}


def _closure(item, text):
    met = _marked(item) in text
    return {"id": item["id"], "reason": "Read.", "met": met, "snippets": [_marked(item)] * met}


def items_of(task):
    return json.loads(Path(task["items"]).read_bytes()) if task["items"] else None


def text_of(task):
    return "".join(Path(path).read_text(encoding="utf-8") for path in task["reads"])


def answer_task(task):
    """The answer to one task of `panel next --json`."""
    return answer(task["role"], text_of(task), items_of(task))


def answer_inlined(prompt):
    """The answer to a prompt that has its files inlined."""
    role = next(role for role, heading in ROLE_HEADINGS.items() if heading in prompt)
    items = re.search(r"<items>\n(.*)</items>", prompt, re.DOTALL)
    documents = re.findall(r"<(paper|document)[^>\n]*>\n(.*?)\n</\1>", prompt, re.DOTALL)
    return answer(role, "".join(text for _, text in documents), items and json.loads(items[1]))


def finish(referee, paper, *options, **scripts):
    """Answers tasks until none is left, and returns them all.

    A script, named after a role, takes a task and its items. It returns an answer, raw text, or
    None to fail the task.
    """
    seen = []
    for _ in range(200):
        turn = referee("panel", "next", paper, "--json", *options)
        assert turn.status == 0, turn.err
        if turn.json["done"]:
            return seen
        for task in turn.json["tasks"]:
            seen.append({**task, "prompt_text": Path(task["prompt"]).read_text(encoding="utf-8")})
            script = scripts.get(task["role"])
            reply = script(task, items_of(task)) if script else answer_task(task)
            if reply is None:
                assert referee("panel", "fail", paper, task["id"], *options).status == 0
            else:
                text = reply if isinstance(reply, str) else json.dumps(reply)
                Path(task["answer"]).write_text(text, encoding="utf-8")
    raise AssertionError("the tasks never end")


def review(referee, paper, findings, *options, **scripts):
    """Runs a whole review in which every reviewer files the same findings; returns the result."""
    started = referee("panel", "start", paper, *options)
    assert started.status == 0, started.err
    finish(referee, paper, **{"reviewer": lambda task, items: {"issues": findings}, **scripts})
    return referee("panel", "result", paper, "--json").json


if __name__ == "__main__":
    print(json.dumps(answer_inlined(sys.stdin.buffer.read().decode())))
