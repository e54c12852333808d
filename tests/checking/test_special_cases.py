"""A value that the text may have left behind passes no step."""

import pytest

from tests.support import steps


@pytest.mark.parametrize(
    ("words", "verdict"),
    [
        ("The choice $c = 0$ recovers the plain fit.", "conditional"),
        ("The curve is symmetric about $c = 0$.", "conditional"),
        ("Take $c = 0$ for example.", "conditional"),
        ("Let $c = 0$.", "proved"),
        ("The data are centred, so $c = 0$.", "proved"),
        ("Nothing is known of $c$.", "refuted"),
    ],
)
def test_a_special_case_that_was_remarked_on_passes_no_later_step(words, verdict):
    text = f"A weight $c$ shifts $u$. {words}\n\nThe cost is\n\n$$(c + u)^2 = u^2$$"
    assert steps(text)[-1].verdict == verdict


@pytest.mark.parametrize(
    "words",
    [
        "We initialise $c = 0$ and iterate.",
        "We test $H_0: c = 0$.",
        "The null hypothesis is that $c$ is zero.",
    ],
)
@pytest.mark.parametrize(
    ("ending", "verdict"),
    [
        ("- 2 u c + c^2$$", "proved"),
        ("+ 2 u c + c^2$$", "conditional"),
        ("+ 2 u c + c^2$$ for $c = 0$.", "proved"),
    ],
)
def test_a_letter_that_both_sides_keep_is_not_taken_at_its_value(words, ending, verdict):
    text = f"{words}\n\nThe cost is $$(u - c)^2 = u^2 {ending}"
    assert [x.verdict for x in steps(text) if x.verdict != "given"] == [verdict]


@pytest.mark.parametrize(("slope", "verdict"), [("(2m - 2x)", "proved"), ("(2x - 2m)", "refuted")])
def test_the_point_that_a_theorem_locates_is_no_hypothesis_of_its_proof(slope, verdict):
    text = (
        "**Theorem.** The bump $g(x) = e^{-(x-m)^2}$ has its peak at $x = m$.\n\n"
        f"**Proof.** We have $$-2 (x - m) g(x) = {slope} g(x)$$"
    )
    assert steps(text)[-1].verdict == verdict


@pytest.mark.parametrize(
    ("words", "verdict"), [("", "conditional"), ("Assume that $w$ is a constant.", "proved")]
)
def test_a_mean_loses_its_brackets_only_if_it_is_of_a_constant(words, verdict):
    text = rf"{words} $$2 (\langle w \rangle + u) = 2 w + 2 u$$"
    assert steps(text)[-1].verdict == verdict


@pytest.mark.parametrize(
    ("words", "right", "wrong"),
    [
        ("The figure has $k = 2$.", "(k u)^2 = k^2 u^2", "(k u)^2 = 2 k u^2"),
        ("Equality holds iff $u = v$.", "u (u + v) = u^2 + u v", "u (u + v) = u v + u v"),
        (
            "",
            r"E[u v \mid u] + 1 = u E[v \mid u] + 1",
            r"2 E[t^2 \mid x] = 2 t^2",
        ),
    ],
)
def test_nothing_is_passed_on_a_coincidence(words, right, wrong):
    assert steps(f"{words}\n\nExpanding, $${right}$$")[-1].verdict == "proved"
    assert steps(f"{words}\n\nExpanding, $${wrong}$$")[-1].verdict not in ("proved", "tested")


@pytest.mark.parametrize(
    ("words", "is_said"),
    [
        ("$B$ is symmetric.", True),
        ("Is $B$ symmetric? We shall see.", False),
        ("The Hessian at $B$ is symmetric.", False),
        ("The simple method pretends that $B$ is symmetric.", False),
    ],
)
def test_a_quality_that_is_only_mentioned_passes_no_step(words, is_said):
    verdict = steps(rf"{words} $$\nabla_u u^T B u = 2 B u$$")[-1].verdict
    assert (verdict == "proved") is is_said


@pytest.mark.parametrize(("sign", "verdict"), [("+", "proved"), ("-", "refuted")])
def test_a_starting_value_says_nothing_of_the_variable_of_a_derivative(sign, verdict):
    text = (
        r"We initialise $c = 0$ and minimise $$J(c) = (u - c)^2 + k c^2.$$ The slope is"
        rf" $$\frac{{dJ}}{{dc}} = -2 (u - c) + 2 k c = 2 (k {sign} 1) c - 2 u$$"
    )
    assert [each.verdict for each in steps(text)[-2:]] == ["proved", verdict]
