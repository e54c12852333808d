"""What a formula is taken to say."""

import pytest

from tests.support import holds, statement, step, steps, verdict, verdicts
from verifier.terms import show

MATRICES = (
    r"$A, B \in \mathbb R^{N \times N}$, $x, y \in \mathbb R^N$, $a, b > 0$, $f(t) := t^3$,"
    r" $z \sim \mathcal N(a, b)$"
)


@pytest.mark.parametrize(
    ("written", "meant", "not_meant"),
    [
        (r"\mathbf{AB}^T", r"A (B^T)", r"(A B)^T"),
        (r"\ln ab", r"\ln(a b)", r"\ln(a) b"),
        (r"\ln a + b", r"\ln(a) + b", r"\ln(a + b)"),
        (r"\sum_i x_i + a", r"a + \sum_i x_i", r"\sum_i (x_i + a)"),
        (r"|A|", r"\det A", r"\|A\|"),
        (r"|x|", r"\sqrt{x^T x}", r"x^T x"),
        (r"a (b + 1)", r"a b + a", r"a b + 1"),
        (r"A x^T y", r"(x^T y) A", r"A y x^T"),
        (r"x \cdot y", r"y^T x", r"x^T x"),
        (r"A^T_{ij}", r"A_{ji}", r"A_{ij}"),
        (r"A^{-1}_{ij}", r"(A^{-1})_{ij}", r"1 / A_{ij}"),
        (r"\sqrt[3]{(a - b)^3}", r"a - b", r"|a - b|"),
        (r"f^{(2)}(a)", r"6 a", r"a^6"),
        (r"f^2(a)", r"a^6", r"6 a"),
        (r"\mathbb E (z - a)^2", r"b", r"0"),
        (r"\mathbb E z^2", r"a^2 + b", r"a^2"),
        (r"\mathbb E [z]^2", r"a^2", r"a^2 + b"),
        (r"a / 2b", r"\frac{a}{2b}", r"\frac{a b}{2}"),
    ],
)
def test_conventions(written, meant, not_meant):
    assert holds(f"{written} = {meant}", MATRICES)
    assert verdict(f"{written} = {not_meant}", MATRICES) == "refuted"


def test_shapes_are_as_general_as_use_allows():
    shapes = step(r"(X w - y)^T (X w - y) = \|y - X w\|^2").shapes
    rows, columns = shapes["X"].split("×")
    assert rows != columns
    assert (shapes["y"], shapes["w"]) == (f"{rows}×1", f"{columns}×1")


def test_a_covariance_is_positive_definite_by_its_role():
    found = statement(r"\ln \mathcal N(\mathbf x | \mathbf m, C) < 1")
    assert list(map(show, found.assumptions)) == ["C ≻ 0"]


def test_a_bound_variable_captures_nothing():
    given = r"$i, j = 1, \dots, N$, $x_i \in \mathbb R$, $f(a) := \sum_i a x_i$"
    assert step(r"\sum_i f(x_i) = (\sum_j x_j)^2", given).verdict == "proved"
    assert step(r"\sum_i f(x_i) = N \sum_j x_j^2", given).verdict == "refuted"


def test_a_letter_may_be_given_a_new_meaning():
    text = "$$c = (a + b)^2$$\n\n$$c - 2 a b = a^2 + b^2$$\n\n"
    text += "Now let $$c = a - b$$\n\n$$c + b = a$$"
    assert [each.verdict for each in steps(text)] == ["given", "proved", "given", "proved"]


def test_circular_definitions_are_named():
    found = step("a = 1", "$a := b + 1$, $b := a + 1$")
    assert found.verdict == "unchecked" and "circular" in found.reason


def test_an_undefined_word_is_named_with_the_line_that_would_mend_it():
    found = step(r"2 (\mathrm{cost} + 1) = 2 + 2 \mathrm{cost}")
    assert found.verdict == "unchecked" and "`cost`" in found.reason and ":=" in found.hint


def test_a_capital_d_before_a_function_is_its_derivative():
    given = r"$x \in \mathbb R$, $g(x) := x^3$"
    assert holds("D g(x) = 3 x^2", given)
    assert not holds("D g(x) = 2 x^2", given)


@pytest.mark.parametrize(
    "text",
    [
        "The plain loss is\n\n$$r(s) = s$$\n\n$$r(s) = 2 (\\sqrt{1 + s} - 1)$$\n",
        "The transform is\n\n$$y^{(\\lambda)} = \\frac{y^\\lambda - 1}{\\lambda}$$\n",
        "Require that\n\n$$u \\ge 0$$\n\nIdeally the margin would be $\\ge 1$.\n",
    ],
)
def test_what_only_introduces_something_is_not_blamed(text):
    assert "refuted" not in verdicts(text)


@pytest.mark.parametrize(
    "claim", [r"\int p(x \mid y) = 1", r"\int q(z) \ln p(z) + q(z) = 1 + \int q(z) \ln p(z) \, dz"]
)
def test_an_integral_needs_its_differential_where_its_variable_or_its_end_is_unclear(claim):
    assert "lacks the differential" in step(claim).reason
