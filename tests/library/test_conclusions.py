"""A solution's result, compared with the goal by its value and in whatever form it is put."""

import re

import pytest

from verifier import library
from verifier.library.solutions import Exercise
from verifier.reading import read_text

GOAL = "\n\n<!-- verify: goal -->\n\n"
SAMPLE = r"Given $n = 1, \dots, N$, $x_n, c \in \mathbb R$, $b > 0$, $k > 0$, "
RATE = (
    SAMPLE
    + r"$L := k N \ln b - b \sum_{n=1}^N (x_n - c)^2$."
    + GOAL
    + r"$$\frac{\partial L}{\partial c} = 2 b \sum_{n=1}^N (x_n - c)$$"
    + GOAL
    + r"$$\frac{\partial L}{\partial b} = \frac{k N}{b} - \sum_{n=1}^N (x_n - c)^2$$"
)
SLOPES = (
    r"$$\frac{\partial L}{\partial c} = -b \frac{d}{dc} \sum_n (x_n^2 - 2 c x_n + c^2)"
    r" = b (2 \sum_n x_n - 2 N c)$$ It vanishes at $$c = \frac1N \sum_n x_n$$ Next"
    r"$$\frac{\partial L}{\partial b} = \frac{d}{db} \sum_n (k \ln b - b (c - x_n)^2)"
    r" = \sum_n \left( \frac{k}{b} - (x_n - c)^2 \right)$$"
)
SHARES = (
    r"Given $i = 1, \dots, K$, $n_i > 0$, $h \in \mathbb R^K$, $h_i > 0$, $\sum_{i=1}^K h_i = 1$,"
    r" $\lambda \in \mathbb R$, $T := \sum_{i=1}^K n_i$,"
    r" $F := \sum_{i=1}^K n_i \ln h_i + \lambda (\sum_{i=1}^K h_i - 1)$."
    + GOAL
    + r"$$\nabla_h F = 0 \Rightarrow h_i = \frac{n_i}{T}$$"
)
COUNT = (
    r"Given $D, M \in \mathbb N$." + GOAL + r"$$D M + \sum_{j=1}^M j = D M + \frac{M (M + 1)}{2}$$"
)
COUNTED = r"The triangle has $$M + \frac{M^2 - M}{2} = \frac{M (M + 1)}{2}$$ entries. "
SUM = (
    r"Given $x, y, m \in \mathbb R$, $u, v > 0$."
    + GOAL
    + r"$$\int \mathcal N(y \mid x, u) \mathcal N(x \mid m, v) dx"
    r" = \mathcal N(y \mid m, u + v) \tag{1.9}$$"
    "\n\nIt may be read off (1.2).\n"
)


@pytest.fixture
def outcome(shelve):
    def assessed(entry, text):
        shelve("toy", {"ex1.1": entry})
        text = re.sub(r"\$\$(.*?)\$\$", r"\n\n$$\n\1\n$$\n\n", text)
        return Exercise(library.find("ex1.1")).check(read_text(text))[0].assessment.outcome

    return assessed


@pytest.mark.parametrize(("sizes", "is_true"), [("k N", True), ("k", False)])
@pytest.mark.parametrize("name", [r"\hat b", r"b^{\text{new}}", "b_{ML}"])
def test_a_derivative_is_answered_by_its_root(outcome, name, sizes, is_true):
    text = SLOPES + rf" Therefore $${name} = \frac{{{sizes}}}{{\sum_n (x_n - c)^2}}$$"
    assert (outcome(RATE, text) == "reached") is is_true
    assert outcome(RATE, text).startswith("wrong") is not is_true


@pytest.mark.parametrize(("factor", "is_true"), [("", True), ("2", False)])
def test_a_wrong_root_does_not_pass_under_the_exercises_condition(outcome, factor, is_true):
    text = (
        r"Maximise $\sum_i n_i \ln h_i$ subject to $\sum_i h_i = 1$, with a multiplier."
        r" Setting the derivative to zero, $$\frac{n_i}{h_i} + \lambda = 0$$"
        rf" Summing gives $\lambda = -T$, so $$h_i = {factor} \frac{{n_i}}{{T}}$$"
    )
    assert (outcome(SHARES, text) == "reached") is is_true
    assert outcome(SHARES, text).startswith("wrong") is not is_true


def test_a_root_that_is_only_moved_across_is_no_working(outcome):
    text = r"$$h_i - \frac{n_i}{T} = 0$$ so $$h_i = \frac{n_i}{T}$$"
    assert outcome(SHARES, text) == "only stated"


@pytest.mark.parametrize(
    ("name", "sign", "expected"),
    [
        ("P =", "+", "reached"),
        ("P =", "-", "wrong result"),
        ("", "+", "reached"),
        ("", "-", "unfinished"),
    ],
)
def test_a_conclusion_is_compared_whatever_its_name(outcome, name, sign, expected):
    text = COUNTED + rf"In all, $${name} M D {sign} \frac{{M (M + 1)}}{{2}}$$"
    assert outcome(COUNT, text) == expected


@pytest.mark.parametrize("value", [r"2 M D + M (M + 1)", r"M D", r"D + \frac{M}{2}"])
def test_another_quantity_is_no_wrong_result(outcome, value):
    assert outcome(COUNT, COUNTED + f"Put $$P = {value}$$") == "unfinished"


@pytest.mark.parametrize(
    ("words", "variance", "expected"),
    [
        ("By (1.2),", "v + u", "reached"),
        ("By (1.2),", "v + 2 u", "wrong result"),
        ("By (1.3),", "v + u", "only stated"),
        ("Use (1.2) to show that", "v + u", "only stated"),
    ],
)
def test_a_case_of_a_result_may_be_read_off_it(outcome, words, variance, expected):
    integral = r"\int \mathcal N(y | x, u) \mathcal N(x | m, v) dx"
    assert outcome(SUM, rf"{words} $${integral} = \mathcal N(y | m, {variance})$$") == expected


@pytest.mark.parametrize(("sign", "is_true"), [("+", True), ("-", False)])
def test_the_moments_of_a_gaussian_are_told_apart(outcome, sign, is_true):
    text = rf"By (1.2), $$\mathbb E[t] = m$$ $$\mathrm{{var}}[t] = u {sign} v$$"
    assert outcome(SUM, text) == ("reached" if is_true else "wrong result")


@pytest.mark.parametrize(("last", "is_true"), [("b^2", True), ("2 b^2", False)])
def test_an_exercise_may_have_two_forms_of_its_goal(outcome, last, is_true):
    entry = (
        r"Given $a, b \in \mathbb R$."
        + GOAL
        + "$$(a + b)^3 = a^3 + 3 a^2 b + 3 a b^2 + b^3$$\n\nOr else take the square."
        + GOAL
        + "$$(a + b)^2 = a^2 + 2 a b + b^2$$"
    )
    text = f"$$(a + b)^2 = a (a + b) + b (a + b) = a^2 + 2 a b + {last}$$"
    assert outcome(entry, text) == ("reached" if is_true else "wrong step")


@pytest.mark.parametrize(("factor", "is_true"), [("2", True), ("3", False)])
def test_a_log_likelihood_may_be_written_as_a_logarithm(outcome, factor, is_true):
    text = SLOPES.replace("L}", r"\ln L}").replace("2 N c", f"{factor} N c")
    assert (outcome(RATE, text) == "reached") is is_true
