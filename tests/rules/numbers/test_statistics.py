import pytest

from tests.rules.cases import check, expect, markdown


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        (r"$t(28) = 1.20,~p = .003$", "major: “t(28) = 1.20, p = .003”"),
        (r"$t(28) = 1.20$, $p < .05$", "p = 0.24"),
        (r"\textit{F}(2, 57) = 1.10, \textit{p} = .01", "p = 0.34"),
        (r"$F_{1,28} = 9.00, p = .60$", "major"),
        (r"$\chi^2(1, N = 90) = 0.89, p \leq .04$", "p = 0.35"),
        (r"$\chi^2 = 0.89$, df = 1, $p = .04$", "major"),
        (r"$r(13) = -.20$, $p = .002$", "p = 0.47"),
        (r"$r = .20$, $n = 15$, $p = .002$", "major"),
        (r"$r = .10$ ($n = 20$, $p$-value $< .001$)", "major"),
        (r"$z = 1.00$, $p = .01$", "p = 0.32"),
        (r"$t(28) = 2.20$, $d = 0.80$, $p = .004$", "minor"),
        (r"$t(28) = 1.80$, $p = .041$", "minor"),
        (r"$t(28) = 1.80$, $p = .041$, two-tailed", "major"),
        (r"$t(28) = 5.00$, ns", "major"),
        (r"$t(28) = 2.20$, $p = 3 \times 10^{-5}$", "minor"),
        (r"Bonferroni-corrected, $t(28) = 1.20$, $p = .003$", "major"),
        (r"t(28) = 1,20, p = 0,003", "major"),
        (r"$t(28) = 2.20$, $p = .036$", None),
        (r"$t(28) = 2.0$, $p = .06$", None),
        (r"$t(23.4) = -2.50$, $p = .020$", None),
        (r"$t(1,200) = 2.00$, $p = .046$", None),
        (r"$F(1,200) = 4.00$, $p = .047$", None),
        (r"$F(1, 1,200) = 4.00$, $p = .046$", None),
        (r"$F(1, 28) < 1$, $p > .3$", None),
        (r"$t(49) = 10.5$, $p = .000$", None),
        (r"$t(49) = 8.764$, $p = 1.3 \times 10^{-11}$", None),
        (r"$t(28) = 1.80$, $p = .041$, one-tailed", None),
        (r"$t(28) = 2.20$, $p = .108$, Bonferroni-corrected", None),
        (r"$t(28) = 2.20$, $p_{adj} = .108$", None),
        (r"a permutation test, $t(28) = 1.20$, $p = .03$", None),
        (r"$x = 10, y = 20, z = 1, p < .001$", None),
        (r"$F(100000, 100000) = 1.01$, $p = .9$", None),
        (r"$F(200, 9000000) = 5.9$, $p < .001$", None),
        (r"$t(0) = 1.5$, $p = .9$ and $r(5) = 1.00$, $p < .001$", None),
    ],
)
def test_p_values(tmp_path, text, verdict):
    expect(tmp_path, "p_value_mismatch", f"It differed ({text}).", *filter(None, [verdict]))


def test_a_test_that_is_too_large_to_recompute_is_listed_as_not_checked(tmp_path):
    checked = check(tmp_path, "It differed, $F(900, 9000) = 1.01$, $p = .01$.", "p_value_mismatch")
    assert checked.findings == []
    assert "degrees of freedom is not recomputed" in checked.not_run[0].reason


def test_p_values_need_no_latex(tmp_path):
    paper = markdown("It differed, χ²(2) = 1.30, *p* = .02, and *t*(9) = −2.26, *p* = .05.")
    expect(tmp_path, "p_value_mismatch", paper, "p = 0.52")


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        (r"OR = 2.4, 95\% CI [0.9, 1.6]", "major: The estimate 2.4"),
        (r"a hazard ratio of 0.52 (95\% CI, 0.61 to 0.89; $P<0.001$)", "major"),
        (r"$b = -0.40$, $SE = 0.20$, 95\% CI $[0.01, 0.79]$", "-0.40"),
        (r"45\% (95\% confidence interval 51--58\%)", "major"),
        (r"$OR = 0.72,\ \lambda_{LR} = 5.11,\ 95\%\ CI = [0.09, 0.14]$", "estimate 5.11"),
        (r"$OR = 0.30,\ \lambda_{LR} = 5.11,\ 95\%\ CI = [4.62, 5.65]$", None),
        (r"5.2 kg (95\% CI: 1.1-3.0)", "major"),
        (r"OR 1.2 (95\% CI 1.1--1.3) and OR 1.2 (95\% CI 2.1--2.3)", "2.1 to 2.3"),
        (r"OR = 1.6, 95\% CI [0.90, 1.58]", None),
        (r"$d = -0.5$, 95\% CI [-0.8, -0.2]", None),
        (r"$t(28) = 2.2$, $p = .04$, 95\% CI [10.1, 30.9]", None),
        (r"$d = 0.5$, $p = .04$, 95\% CI [10.1, 30.9]", None),
        (r"5.2 vs. 3.1 (95\% CI 1.5 to 2.7)", None),
        (r"it fell by 5.2 (95\% CI -7.1 to -3.3)", None),
        (r"30\% lower (95\% CI 0.55--0.89)", None),
        (r"$b = 0.70$, 95\% CI [1.5, 2.7]", None),
        (r"in Study 2 (95\% CI 4.5--6.7)", None),
        (r"1,5 (95\% CI 1,2--1,9)", None),
        (r"1,500 (95\% CI 1,200--1,900)", None),
    ],
)
def test_intervals(tmp_path, text, verdict):
    expect(tmp_path, "estimate_outside_interval", f"We saw {text}.", *filter(None, [verdict]))


def test_intervals_in_cells(tmp_path):
    table = "| Group | OR (95% CI) |\n|--|--|\n| A | 1.2 (1.1–1.4) |\n| B | 3.2 (1.1–1.4) |\n"
    expect(tmp_path, "estimate_outside_interval", markdown(table), "major: The estimate 3.2")


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        (
            "On a 7-point scale, liking was high ($M = 5.19$, $SD = 1.34$, $n = 28$).",
            "5.18 and 5.21",
        ),
        ("The 20 participants gave one Likert rating, with a mean of 3.48.", "3.45 and 3.50"),
        ("On a 7-point scale, liking was high ($M = 5.18$, $n = 28$).", None),
        ("Three items on a 7-point scale were averaged ($M = 5.19$, $n = 28$).", None),
        ("Responses were slow ($M = 5.19$, $n = 28$).", None),
        ("Of 20 participants, on a 7-point scale, men ($M = 3.43$) beat women ($M = 3.08$).", None),
    ],
)
def test_means(tmp_path, text, verdict):
    expect(tmp_path, "impossible_mean", text, *filter(None, [verdict]))
