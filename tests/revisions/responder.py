"""A scripted model for `respond`. As a program it is a `--host-command`."""

import json
import re
import sys


def point(quote, reviewer="Reviewer 1", kind="major", report="report-1", **rest):
    return {
        "report": report,
        "reviewer": reviewer,
        "quote": quote,
        "kind": kind,
        "title": "",
        **rest,
    }


def plan(task, items):
    return {"plan": [{"id": item["id"], "status": "open", "action": "Do it."} for item in items]}


def draft(task, items):
    return {"replies": [{"id": item["id"], "text": "We agree."} for item in items]}


if __name__ == "__main__":
    prompt = sys.stdin.buffer.read().decode()
    if listing := re.search(r"<items>\n(.*)</items>", prompt, re.DOTALL):
        script = plan if "# Your task: plan a revision" in prompt else draft
        print(json.dumps(script(None, json.loads(listing[1]))))
    else:
        print(
            json.dumps({"points": [point(line) for line in re.findall(r"(?m)^\d\. (.+)", prompt)]})
        )
