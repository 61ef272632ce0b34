#!/usr/bin/env python3
"""`referee verify-quote PAPER QUOTE`: is this quote in the paper, and where?"""

from run import launch

launch("verify-quote")
