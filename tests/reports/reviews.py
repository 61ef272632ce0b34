"""A scripted review of the example paper with one issue of every kind."""

from tests.flaws import ELSEWHERE, EVERY_TASK, GAIN, GAIN_ARITHMETIC, TUNING
from tests.scripted import finding, review
from tests.support import write_files

DROPPED_FACTOR = r"Since $\alpha_t \leq 1$, we may drop $\alpha_t$ from the sum"
TABLE_ROW = "Huber loss | 0.41 | 0.27 | 0.46 | 0.38"
RATE = "keeps the $O(1/T)$ rate of gradient descent"
SEEDS = "No standard deviation over the seeds exceeds 0.01"
FRAGILE = "Gradient descent is fragile when a few gradients are very large"
REMEDY = "Clipping is a common remedy for exploding gradients"

MARKUP = '"></title></script><img src=x onerror=pwned()><script>pwned()</script>'
HOSTILE = (
    f"{MARKUP} [a](javascript:pwned()) ![b](x.png) {{{{ 7 * 7 }}}} {{n}} \x1b[2J\r\u202e\n```\n# "
    r"$\href{javascript:pwned()}{x}$ $\includegraphics{x.png}$ $\def\a{\a\a}\a$ $<b>\oops</b>$"
)

FINDINGS = [
    finding(DROPPED_FACTOR, "The inequality goes the wrong way.", "blocker", title="Proof"),
    finding(RATE, "The rate is not proved.", title="Rate"),
    finding(TUNING, "The cap is tuned on the test set.", title="Leak", effort="new-work"),
    finding(
        GAIN,
        "The table gives 30%.",
        title="Gain",
        edit={"old": "40%", "new": "30%", "derivation": GAIN_ARITHMETIC},
    ),
    finding(
        EVERY_TASK,
        "Huber wins on Ridge.",
        title="Overclaim",
        further_quotes=[TABLE_ROW],
        edit={"old": "every task", "new": "most tasks"},
    ),
    finding(SEEDS, "The deviations are not given.", "minor", title="Seeds"),
    finding(FRAGILE, "Fragile is vague.", "nit", title="Wording"),
    finding(ELSEWHERE, "Stochastic gradients are missing.", title="Scope"),
    finding(REMEDY, "It is not common.", "minor", title="Remedy"),
    finding("a sentence that the paper never had in it", "Invented.", title="Invented"),
]
DECISIONS = {
    "The inequality goes the wrong way.": {"bucket": "author-required", "reason": "Which rate?"},
    "The rate is not proved.": {"same_cause_as": "I-01"},
    "The cap is tuned on the test set.": {"bucket": "author-required", "reason": "Tune again."},
    "It is not common.": {"bucket": "drop", "reason": "The cited paper says that it is."},
}


def skeptic(task, items):
    def verdict(item):
        refuted = item["evidence_quote"] == ELSEWHERE
        reason = "The paper says so itself." if refuted else "I checked the table."
        return {"id": item["id"], "refuted": refuted, "reason": reason, "counter_quote": ELSEWHERE}

    return {"verdicts": [*map(verdict, items)]}


def triage(task, items):
    default = {"bucket": "fix-now", "reason": "A small edit."}
    return {
        "decisions": [{"id": i["id"], **default, **DECISIONS.get(i["summary"], {})} for i in items]
    }


def reviewed(referee, paper, *options, findings=FINDINGS, **scripts):
    """Returns each issue's id, by its title."""
    scripts = {"skeptic": skeptic, "triage": triage, **scripts}
    result = review(referee, paper, findings, "--max-rounds", "1", *options, **scripts)
    return {issue["title"]: issue["id"] for issue in result["issues"]}


def hostile_review(referee, folder):
    """A paper and a review in which every piece of text tries to be something else."""
    quote = f"Our method always wins {MARKUP}"
    text = f"{MARKUP} wins\n\n{quote}, as $\\href{{javascript:pwned()}}{{x}}$ shows.\n"
    paper = write_files(folder, {"a'b&c.txt": text}) / "a'b&c.txt"
    edit = {"old": "always", "new": f"'{MARKUP}"}
    issues = [
        finding(quote, HOSTILE, title=HOSTILE, close_criterion=HOSTILE, section=HOSTILE, edit=edit),
        finding(f"{HOSTILE} is nowhere in the paper", HOSTILE),
    ]
    notes = {"confirmed": [HOSTILE], "not_checked": [HOSTILE], "report": HOSTILE}

    def judged(key, **fields):
        return lambda task, items: {
            key: [{"id": i["id"], "reason": HOSTILE, **fields} for i in items]
        }

    reviewed(
        referee,
        paper,
        reviewer=lambda task, items: {"issues": issues, **notes},
        skeptic=judged("verdicts", refuted=False),
        triage=judged("decisions", bucket="fix-now"),
    )
    return paper
