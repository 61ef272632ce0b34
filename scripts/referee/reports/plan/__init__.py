"""The plan: what an author should do next, in the order to do it, on one page."""

from referee.reports.plan.build import plan_of
from referee.reports.plan.markdown import plan_markdown
from referee.reports.plan.model import Plan
from referee.reports.plan.terminal import plan_text

__all__ = ["Plan", "plan_markdown", "plan_of", "plan_text"]
