"""Findings about the example paper, for scripted reviewers to file."""

from tests.scripted import finding

GAIN = "lowers the mean test error of gradient descent by 40%"
GAIN_ARITHMETIC = "100 * (0.50 - 0.35) / 0.50"
EVERY_TASK = "has the lowest error on every task that we tried"
TUNING = "keep the one with the lowest test error"
ELSEWHERE = "We have not studied stochastic gradients."

WRONG_GAIN = finding(GAIN, "The table gives 30%.", category="numbers")
OVERCLAIM = finding(EVERY_TASK, "Huber wins on Ridge.", "minor", category="claims")
LEAK = finding(TUNING, "The cap is tuned on the test set.", "blocker", category="methods")
