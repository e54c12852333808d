"""Solutions in letters of their own, and slips in what no step confirms."""

import pytest

from verifier import library
from verifier.library.solutions import Exercise
from verifier.reading import read_text

GOAL = "\n\n<!-- verify: goal -->\n\n"
GROWTH = (
    r"Given $x \in \mathbb R$, $\alpha > 0$, $f(x) := \frac{x}{1 + \alpha x^2}$."
    + GOAL
    + r"$$f'(x) = \frac{1 - \alpha x^2}{(1 + \alpha x^2)^2}$$"
)
SPREAD = (
    r"Given $n = 1, \dots, N$, $x_n \in \mathbb R$, $v > 0$,"
    r" $L := -\frac{N}{2} \ln v - \frac{1}{2 v} \sum_{n=1}^N x_n^2$."
    + GOAL
    + r"$$\frac{\partial L}{\partial v} = 0 \Rightarrow v = \frac{1}{N} \sum_{n=1}^N x_n^2$$"
    + "\n\n"
    + r"The book writes $\ln p(X \mid \dots)$ for $L$."
)
VARIANCE = r"$$v = \frac{1}{N} \sum_{n=1}^N x_n^2$$"
SHARES = (
    r"Given $j = 1, \dots, K$, $k = 1, \dots, K$, $l = 1, \dots, K$, $c_{jk} > 0$,"
    r" $s_j := \sum_{l=1}^K c_{jl}$."
    + GOAL
    + r"$$\frac{\partial}{\partial c_{jk}} \ln s_j = \frac{1}{\sum_{l=1}^K c_{jl}}$$"
)


@pytest.fixture
def assess(shelve):
    def assessed(entry, text):
        entry, text = (each.replace("$$", "\n$$\n") for each in (entry, text))
        shelve("toy", {"ex1.1": entry})
        return Exercise(library.find("ex1.1")).check(read_text(text))[0].assessment

    return assessed


@pytest.mark.parametrize(("power", "is_true"), [("2", True), ("3", False)])
def test_own_letters_are_paired_with_the_exercises(assess, power, is_true):
    entry = r"Given $x \in \mathbb R$, $\alpha > 0$, $f(x) := \frac{\alpha x}{1 + \alpha x}$."
    text = (
        r"I write $c$ for the rate and $u$ for the input, and $h(u) = \frac{c u}{1 + c u}$."
        r"$$1 - h(u) = \frac{1}{1 + c u} = \frac{1 / (c u)}{1 + 1 / (c u)}"
        rf" = h\left( \frac{{1}}{{c^{power} u}} \right)$$"
    )
    found = assess(entry + GOAL + r"$$f\left( \frac{1}{\alpha^2 x} \right) = 1 - f(x)$$", text)
    assert found.outcome[:5] == ("reach" if is_true else "wrong")
    assert "c as α" in found.reason or not is_true


def test_a_letter_that_only_the_result_has_is_no_notation(assess):
    text = (
        r"$$f'(x) = \frac{(1 + \alpha x^2) - 2 \alpha x^2}{(1 + \alpha x^2)^2}$$ So with $c > 0$,"
        r"$$f'(x) = \frac{1 - c x^2}{(1 + c x^2)^2}$$"
    )
    assert assess(GROWTH, text).outcome != "reached"


@pytest.mark.parametrize(("pair", "is_true"), [("jk'", True), ("k'j", False)])
def test_a_primed_index_runs_as_the_plain_one(assess, pair, is_true):
    text = (
        r"$$\frac{\partial}{\partial c_{jk}} \ln s_j"
        r" = \frac{1}{s_j} \frac{\partial s_j}{\partial c_{jk}}"
        rf" = \frac{{1}}{{\sum_{{k'}} c_{{{pair}}}}}$$"
    )
    assert (assess(SHARES, text).outcome == "reached") is is_true


@pytest.mark.parametrize(("pair", "result"), [("jl", "right"), ("lj", "wrong")])
def test_an_answer_with_its_indices_exchanged_is_another(assess, pair, result):
    given, _ = SHARES.split(GOAL)
    goal = r"$$c_{jk} / s_j = \frac{c_{jk}}{\sum_{l=1}^K c_{jl}}$$"
    text = rf"$$R_{{jk}} = \frac{{c_{{jk}}}}{{\sum_{{l=1}}^K c_{{{pair}}}}}$$"
    assert assess(given + GOAL + goal, text).result == result


@pytest.mark.parametrize(("power", "is_true"), [("2", True), ("3", False)])
def test_a_bare_log_density_is_the_exercises(assess, power, is_true):
    slope = rf"-\frac{{N}}{{2 v}} + \frac{{1}}{{2 v^{power}}} \sum_n x_n^2"
    text = rf"$$\frac{{\partial}}{{\partial v}} \ln p = {slope}$$ In the end, {VARIANCE}"
    assert (assess(SPREAD, text).outcome == "reached") is is_true


@pytest.mark.parametrize("name", ["", "G ="])
@pytest.mark.parametrize(("factor", "is_true"), [("N", True), ("2 N", False)])
def test_a_miscopied_objective_keeps_a_solution_from_passing(assess, name, factor, is_true):
    text = (
        rf"The terms that matter are $${name} {factor} \ln v + \frac{{1}}{{v}} \sum_n x_n^2$$"
        r"Setting the derivative to zero, $$\frac{N}{v} - \frac{1}{v^2} \sum_n x_n^2 = 0$$"
        rf"so {VARIANCE}"
    )
    assert (assess(SPREAD, text).outcome == "reached") is is_true


@pytest.mark.parametrize(
    ("value", "is_true"),
    [(r"\frac13 \cdot \frac23 = \frac29", True), (r"\frac13 \cdot \frac13 = \frac19", False)],
)
def test_a_number_in_the_goal_is_not_defined_afresh(assess, value, is_true):
    entry = (
        r"Given $G(p) := p (1 - p)$, $A := G(1/2)$, $B := G(1/3)$. Show that" + GOAL + "$$B < A$$"
    )
    text = (
        r"$$A = \frac12 \cdot \frac12 = \frac{1}{4}$$"
        rf"$$B = {value}$$ So $$B \le \frac29 < \frac14 = A$$"
    )
    assert (assess(entry, text).outcome == "reached") is is_true


def test_two_answers_in_one_display_need_not_solve_one_equation(assess):
    entry = (
        r"Given $a, b, y \in \mathbb R$, $E := (y - a b)^2 + a^2 + 2 b^2$."
        + GOAL
        + r"$$\frac{\partial E}{\partial a} = 0 \Rightarrow a = \frac{y b}{b^2 + 1}$$"
    )
    start = r"Setting the derivative to zero, $$a b^2 - y b + a = 0$$ so "
    other = r"b = \frac{y a}{a^2 + 2}"
    for below, is_true in (("1", True), ("2", False)):
        text = rf"{start} $$a = \frac{{y b}}{{b^2 + {below}}}, \qquad {other}$$"
        found = assess(entry, text)
        assert (found.result == "right") is is_true
        assert found.steps != "wrong" or not is_true


@pytest.mark.parametrize(("weights", "is_true"), [("w_{kj} w_{ji}", True), ("w_{kj}^2", False)])
def test_an_alias_tells_two_layers_by_the_ranges_of_their_indices(assess, weights, is_true):
    entry = (
        r"Given $i = 1, \dots, D$, $j = 1, \dots, M$, $k = 1, \dots, K$, $x_i \in \mathbb R$,"
        r" $u_{ji}, v_{kj} \in \mathbb R$, $a_j := \sum_{i=1}^D u_{ji} x_i$,"
        r" $y_k := \sum_{j=1}^M v_{kj} a_j$."
        "\n\nThe book writes $w_{ji}$ for $u_{ji}$, and $w_{kj}$ for $v_{kj}$."
    )
    slope = r"\frac{\partial y_k}{\partial x_i}"
    text = (
        rf"$${slope} = \sum_j w_{{kj}} \frac{{\partial a_j}}{{\partial x_i}} = \sum_j {weights}$$"
    )
    found = assess(entry + GOAL + rf"$${slope} = \sum_{{j=1}}^M v_{{kj}} u_{{ji}}$$", text)
    assert (found.outcome == "reached") is is_true


@pytest.mark.parametrize(("other", "is_true"), [("0.6", True), ("1", False)])
def test_a_probability_that_the_exercise_fixes_is_no_definition(assess, other, is_true):
    entry = (
        r"Let $A$ and $B$ be binary random variables. Suppose that $p(A = 1) = 0.4$,"
        r" $p(B = 1 \mid A = 1) = 0.5$, $p(B = 1 \mid A = 0) = 0.25$."
    )
    text = (
        r"$$p(B = 1) = 0.4 \cdot 0.5 + 0.6 \cdot 0.25 = 0.2 + 0.15 = 0.35$$ Also"
        rf"$$p(A = 0 \mid B = 1) = \frac{{{other} \cdot 0.25}}{{0.35}}$$"
    )
    assert (assess(entry + GOAL + "$$p(B = 1) = 0.35$$", text).outcome == "reached") is is_true


def test_an_update_is_no_stationary_point(assess):
    entry = r"Given $x, w \in \mathbb R$, $\eta > 0$, $E := (x - w)^2$."
    slope = r"$$\frac{\partial E}{\partial w} = 2 (w - x)$$"
    text = slope + r"Descent gives $$w^{new} = w^{old} + 2 \eta (x - w^{old})$$"
    assert assess(entry + GOAL + slope, text).steps != "wrong"


@pytest.mark.parametrize(("power", "is_true"), [("2", True), ("3", False)])
def test_an_objective_may_be_set_in_another_face(assess, power, is_true):
    slope = rf"-\frac{{N}}{{2 v}} + \frac{{1}}{{2 v^{power}}} \sum_n x_n^2"
    text = rf"$$\frac{{\partial \mathcal L}}{{\partial v}} = {slope}$$ In the end, {VARIANCE}"
    assert (assess(SPREAD, text).outcome == "reached") is is_true


@pytest.mark.parametrize(("square", "is_true"), [("m^2", True), ("m", False)])
def test_a_miscopied_condition_gives_no_right_result(assess, square, is_true):
    entry = r"Given $a, s > 0$, $m \in \mathbb R$, $g := 1 - a s$."
    goal = r"$$a (m^2 + s) = 1 \Rightarrow a = \frac{g}{m^2}$$"
    text = (
        r"Recall that $g = 1 - a s$. "
        rf"The update is $$a = \frac{{1}}{{{square} + s}}$$ Clearing the denominator,"
        rf"$$a {square} = 1 - a s = g$$ so $a = g / {square}$."
    )
    assert (assess(entry + GOAL + goal, text).result == "right") is is_true


@pytest.mark.parametrize(("mean", "is_true"), [("c_1", True), ("c_2", False)])
def test_one_symbol_of_the_exercise_does_not_pass_for_another(assess, mean, is_true):
    entry = r"Given $x, c_1, c_2 \in \mathbb R$, $E := (x - c_1)^2 + c_2$."
    goal = r"$$\frac{\partial E}{\partial x} = 0 \Rightarrow x = c_1$$"
    text = rf"Setting the derivative to zero, $$2 (x - {mean}) = 0$$ so $$x = {mean}$$"
    assert (assess(entry + GOAL + goal, text).result == "right") is is_true
