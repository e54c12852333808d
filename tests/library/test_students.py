"""Habits of real solutions: the book's notation, set-ups, and what is left to the chapter."""

import pytest

from tests.support import verdict, verdicts
from verifier import library
from verifier.library import LibraryError
from verifier.library.solutions import Exercise
from verifier.reading import read_text

GOAL = "\n\n<!-- verify: goal -->\n\n"
MEAN = (
    r"Given $n = 1, \dots, N$, $x_n, \mu \in \mathbb R$, $g_n > 0$,"
    r" $Q := \sum_{n=1}^N g_n (x_n - \mu)^2 + N$."
    + GOAL
    + r"$$\frac{\partial Q}{\partial \mu} = 0 \Rightarrow"
    r" \mu = \frac{\sum_{n=1}^N g_n x_n}{\sum_{n=1}^N g_n}$$"
)
ALIASES = (
    "\n\n"
    r"The book writes $\gamma(z_n)$ or $p(z_n \mid \dots)$ for $g_n$,"
    r" and $\mathbb E[\ln p(X \mid \dots)]$ for $Q$."
)
ROOT = r"This vanishes, so $$\mu = \frac{\sum_n g_n x_n}{\sum_n g_n}$$"


@pytest.fixture
def mark(shelve):
    def marked(entry, text):
        shelve("toy", {"ex1.1": entry})
        return Exercise(library.find("ex1.1")).check(read_text(text))[0]

    return marked


@pytest.mark.parametrize(("factor", "is_true"), [("2", True), ("3", False)])
@pytest.mark.parametrize("weight", [r"\gamma(z_m)", r"p(z_m | x_m, \theta)"])
def test_a_solution_may_write_what_the_book_writes(mark, weight, factor, is_true):
    slope = r"\frac{\partial}{\partial \mu} E_Z[\ln p(\mathbf X | \mu)]"
    text = rf"$${slope} = {factor} \sum_{{m=1}}^N {weight} (\mu - x_m)$$ {ROOT}"
    report = mark(MEAN + ALIASES, text)
    assert (report.assessment.outcome == "reached") is is_true
    assert "ln" in {node.text for node in report.steps[0].link.walk()}


def test_an_alias_is_no_relation(mark):
    with pytest.raises(LibraryError, match="takes no relation"):
        mark(MEAN + "\n\nThe book writes $a = b$ for $Q$.", "")


@pytest.mark.parametrize(("factor", "is_true"), [("2", True), ("3", False)])
def test_an_objective_may_list_its_variables(mark, factor, is_true):
    text = rf"$$\frac{{\partial Q(\mu)}}{{\partial \mu}} = {factor} \sum_n g_n (\mu - x_n)$$ {ROOT}"
    assert (mark(MEAN, text).assessment.outcome == "reached") is is_true


@pytest.mark.parametrize(("sign", "is_true"), [("-", True), ("+", False)])
def test_steps_are_about_the_formula_that_was_set_up(mark, sign, is_true):
    name = r"\mathbb E[\ln p(X, Z)]"
    text = (
        rf"$${name} = -\frac12 \sum_n g_n (x_n - \mu)^2 + \text{{const}}$$"
        rf"$$\frac{{\partial}}{{\partial \mu}} {name} = \sum_n g_n (x_n {sign} \mu)$$ {ROOT}"
    )
    report = mark(MEAN, text)
    assert (report.steps[1].verdict in ("proved", "tested")) is is_true
    assert (report.assessment.outcome == "reached") is is_true


@pytest.mark.parametrize(
    ("text", "is_blamed"),
    [
        (r"$$H[x] = -\sum_{n=1}^N p(x_n) \ln p(x_n)$$", False),
        (r"$$2 (H[x] + \mu) = 2 H[x] + \mu$$", True),
        (r"$$\int_{R_1} p(y) dy + \int_{R_2} p(y) dy = \int p(y) dy$$", False),
        (r"$$\sum_n g_n (x_n - \mu)^2 > 0$$", False),
        (r"$$2 \mu^2 + g_n \le \mu^2 + g_n$$", True),
        (r"Suppose it holds for $N = k$. Hence it holds for $N = k + 1$.", False),
    ],
)
def test_what_is_left_to_the_chapter_is_not_blamed(mark, text, is_blamed):
    assert mark(MEAN, text).assessment.outcome.startswith("wrong") is is_blamed


@pytest.mark.parametrize(("half", "is_true"), [(r"\frac12", True), ("", False)])
def test_a_passing_value_of_a_variable_makes_no_result_true(mark, half, is_true):
    entry = r"Given $a, x \in \mathbb R$, $F(x) := \frac12 x^2 - a x$." + GOAL
    text = (
        r"$$F(x) = \frac12 (x^2 - 2 a x + a^2) - \frac12 a^2$$"
        "\n\nThe square vanishes at $x = a$. Therefore\n\n"
        rf"$$F(x) = {half} (x - a)^2 - \frac12 a^2$$"
    )
    report = mark(entry + r"$$F(x) = \frac12 (x - a)^2 - \frac12 a^2$$", text)
    assert (report.steps[-1].verdict in ("proved", "tested")) is is_true


def test_a_rewriting_of_a_derivative_does_not_pass_at_its_root(mark):
    entry = (
        r"Given $x, \mu \in \mathbb R$, $\mathbf x, \mathbf m \in \mathbb R^D$."
        + GOAL
        + r"$$\nabla_{\mathbf x} \|\mathbf x - \mathbf m\|^2 = \mathbf 0"
        r" \Rightarrow \mathbf x = \mathbf m$$"
    )
    slope = r"\frac{\partial}{\partial \mathbf x} \|\mathbf x - \mathbf m\|^2"
    for factor, is_blamed in (("2", False), ("3", True)):
        text = rf"$${slope} = {factor} (\mathbf x - \mathbf m)$$"
        assert mark(entry, text).assessment.outcome.startswith("wrong") is is_blamed


@pytest.mark.parametrize(("factor", "is_true"), [("M^2", True), ("M", False)])
def test_what_is_assumed_off_the_diagonal_says_nothing_of_it(factor, is_true):
    text = (
        r"Assume that $\mathbb E[\epsilon_m \epsilon_l] = 0$ for $m \ne l$. Then"
        r"$$\frac{1}{M^2} \sum_{m=1}^M \sum_{l=1}^M \mathbb E[\epsilon_m \epsilon_l]"
        rf" = \frac{{1}}{{{factor}}} \sum_{{m=1}}^M \mathbb E[\epsilon_m^2]$$"
    )
    assert (verdicts(text)[-1] in ("proved", "tested")) is is_true


@pytest.mark.parametrize(("below", "is_true"), [("(n - k)! k!", True), ("(n - k)!", False)])
def test_a_binomial_coefficient_may_be_set_as_an_array(below, is_true):
    array = r"\left(\begin{array}{c} n \\ k \end{array}\right)"
    found = verdict(rf"{array} = \frac{{n!}}{{{below}}}", r"$n, k \in \mathbb N$, $k \le n$")
    assert (found != "refuted") is is_true


@pytest.mark.parametrize(("part", "is_true"), [(r"\cos", True), (r"\sin", False)])
def test_a_real_part_may_be_taken_of_braces(part, is_true):
    found = verdict(rf"\Re\{{e^{{i a}}\}} = {part} a", r"$a \in \mathbb R$")
    assert (found in ("proved", "tested")) is is_true


@pytest.mark.parametrize(("value", "is_true"), [("2", True), ("1", False)])
def test_a_declaration_is_no_condition_of_an_independence(value, is_true):
    text = (
        r"Given $\mu \in \mathbb R$, and the independent variables $z \sim \mathcal N(\mu, 1)$,"
        rf" $u \sim \mathcal N(0, 1)$.{chr(10) * 2}$$\mathrm{{var}}[z + u - \mu] = {value}$$"
    )
    assert (verdicts(text)[-1] in ("proved", "tested")) is is_true


def test_a_constant_does_not_swallow_an_average():
    average = r"$$\mathbb E[\ln p(X, Z)] = -\sum_n g_n (x_n - \mu)^2 + \text{const}$$"
    density = r"$$\ln p(Z \mid X) = \ln p(X, Z) + \text{const}$$"
    assert [verdicts(each) == ["proved"] for each in (average, density)] == [False, True]


@pytest.mark.parametrize(("factor", "found"), [("2", "proved"), ("3", "refuted")])
def test_an_identity_before_an_implication_is_not_its_hypothesis(factor, found):
    text = (
        rf"Given $x \in \mathbb R$. Start from{chr(10) * 2}$$(x + 1)^2 = x^2 + {factor} x + 1$$"
        "\n\nand show that where it is stationary,\n\n"
        r"$$\frac{d}{dx} (x + 1)^2 = 0 \Rightarrow x = -1$$"
    )
    assert verdicts(text)[0] == found


@pytest.mark.parametrize(("last", "is_true"), [("y, z", True), ("z, z", False)])
def test_a_letter_has_the_same_values_in_each_sum(last, is_true):
    text = (
        r"Let $x$, $y$ and $z$ be discrete. $$\sum_y g(x, y) \sum_z h(y, z)"
        rf" = \sum_y \sum_z g(x, y) h({last})$$"
    )
    assert (verdicts(text)[-1] in ("proved", "tested")) is is_true


@pytest.mark.parametrize(("factor", "is_true"), [("2", True), ("3", False)])
def test_a_sum_may_run_over_a_class(factor, is_true):
    claim = rf"\sum_{{n \in \mathcal C_1}} (x_n + x_n) = {factor} \sum_{{n \in C_1}} x_n"
    found = verdict(claim, r"$n = 1, \dots, N$, $x_n \in \mathbb R$")
    assert (found in ("proved", "tested")) is is_true


WORKED = r"$$\frac{\partial Q}{\partial \mu} = 2 \sum_n g_n (\mu - x_n)$$" + "\n\n" + ROOT


@pytest.mark.parametrize(
    ("right", "wrong"),
    [
        (r"Q = \sum_n g_n (x_n - \mu)^2 + N", r"Q = \sum_n g_n (x_n + \mu)^2 + N"),
        (
            r"Q(\mu) = \sum_n \gamma(z_n) (x_n - \mu)^2 + N",
            r"Q = \sum_n \gamma(z_n) (x_n - \mu)^3 + N",
        ),
        (
            r"\frac{\partial U}{\partial \mu} = \sum_n g_n (x_n - \mu)",
            r"\frac{\partial U}{\partial \mu} = \sum_n g_n (x_n + \mu)",
        ),
        (
            r"u = (\mu + N)^2$$ Now" "\n\n" r"$$u = \mu^2 + 2 N \mu + N^2",
            r"u = (\mu + N)^2$$ Now" "\n\n" r"$$u = \mu^2 + N^2",
        ),
    ],
)
def test_a_slip_in_a_line_that_cannot_be_blamed_is_not_passed(mark, right, wrong):
    outcomes = [
        mark(MEAN + ALIASES, f"$${x}$$ {WORKED}".replace("$$ ", "$$\n\n")).assessment.outcome
        for x in (right, wrong)
    ]
    assert outcomes[0] == "reached" != outcomes[1]


def test_a_step_in_the_books_letters_is_offered_a_repair(mark):
    text = r"$$\gamma(z_n) (x_n - \mu) (x_n + \mu) = \gamma(z_n) (x_n^2 + \mu^2)$$"
    assert mark(MEAN + ALIASES, text).steps[0].fixes


@pytest.mark.parametrize(("factor", "is_true"), [("2", True), ("3", False)])
def test_a_label_and_the_variable_of_a_gradient_may_be_left_out(mark, factor, is_true):
    entry = (
        r"Given $\mathbf v, \mathbf c_0 \in \mathbb R^D$, $G := \|\mathbf v - \mathbf c_0\|^2$."
        + GOAL
        + r"$$\nabla_{\mathbf v} G = 2 (\mathbf v - \mathbf c_0)$$"
    )
    text = rf"$$\nabla G = \nabla (v^T v - 2 c^T v) = {factor} (v - c)$$"
    assert mark(entry, text).assessment.outcome == ("reached" if is_true else "wrong result")


@pytest.mark.parametrize(("sign", "is_true"), [("", True), ("-", False)])
def test_the_equations_answer_for_the_derivative(mark, sign, is_true):
    entry = (
        r"Given $a, b, x \in \mathbb R$, $F := \frac12 (a x - b)^2 + \frac12 x^2$."
        + GOAL
        + r"$$\frac{\partial F}{\partial x} = (a^2 + 1) x - a b$$"
    )
    text = (
        r"$$\frac{\partial F}{\partial x} = a (a x - b) + x$$"
        f"\n\nThis vanishes, so\n\n$$a^2 x + x = {sign} a b$$"
    )
    assessment = mark(entry, text).assessment
    assert (assessment.parts[0].result_line == 5 and assessment.outcome == "reached") is is_true


@pytest.mark.parametrize(("sign", "is_true"), [("+", True), ("-", False)])
@pytest.mark.parametrize("row", [r"\nabla_w a^T", r"(\nabla_w a)^T", "g^T"])
def test_a_gradient_may_stand_in_an_outer_product(row, sign, is_true):
    given = r"$w \in \mathbb R^D$, $f(w) \in \mathbb R$, $a := f(w)$, $g := \nabla_w a$"
    claim = rf"\nabla_w \nabla_w (a^2 / 2) = a \nabla_w \nabla_w a {sign} \nabla_w a {row}"
    assert (verdict(claim, given) in ("proved", "tested")) is is_true


@pytest.mark.parametrize(("power", "is_true"), [("2", True), ("3", False)])
def test_an_index_that_an_alias_drops_stands_for_no_other(mark, power, is_true):
    entry = r"Given $v \in \mathbb R^K$, $u := 2 v$." + GOAL + r"$$u - v = v$$"
    text = rf"$$v_n^T v_n = \sum_{{k=1}}^K v_k^{power}$$"
    report = mark(entry + "\n\nThe book writes $v_n$ for $v$.", text)
    assert (report.steps[0].verdict in ("proved", "tested")) is is_true


@pytest.mark.parametrize(("mean", "is_true"), [("u", True), ("2 u", False)])
def test_a_declared_matrix_is_constant_in_an_average(mean, is_true):
    given = r"$u \in \mathbb R^D$, $W \in \mathbb R^{D \times D}$, $z \sim \mathcal N(u, I_D)$"
    found = verdict(rf"\mathbb E[y] = W ({mean})", given + r", $y := W z$")
    assert (found in ("proved", "tested")) is is_true


@pytest.mark.parametrize(("chance", "is_true"), [("0.5", True), ("0.4", False)])
def test_the_probabilities_of_an_exercise_hold_in_its_solution(mark, chance, is_true):
    entry = (
        r"Let $A$ and $B$ be binary random variables. Suppose that $p(A = 1) = 0.2$,"
        r" $p(B = 1 \mid A = 1) = 0.5$, $p(B = 1 \mid A = 0) = 0.25$."
    )
    text = rf"$$p(B = 1) = 0.2 \cdot {chance} + 0.8 \cdot 0.25 = 0.3$$"
    outcome = mark(entry + GOAL + "$$p(B = 1) = 0.3$$", text).assessment.outcome
    assert outcome == ("reached" if is_true else "wrong step")


@pytest.mark.parametrize("is_worked", [True, False])
def test_a_slight_result_needs_no_step_beside_one_that_does(mark, is_worked):
    square = r"\int_0^\infty u^2 e^{-u} du"
    slight = r"$$\int_0^\infty e^{-u} du = 1$$"
    entry = rf"Given $u > 0$.{GOAL}{slight}{GOAL}$${square} = 2$$"
    between = r"= 2 \int_0^\infty u e^{-u} du" if is_worked else ""
    text = f"{slight}\n\n$${square} {between} = 2$$"
    assert (mark(entry, text).assessment.outcome == "reached") is is_worked


@pytest.mark.parametrize(("sign", "is_true"), [("+", True), ("-", False)])
def test_writing_an_average_out_is_a_step(mark, sign, is_true):
    entry = (
        r"Given $m \in \mathbb R$, $s > 0$, $x \sim \mathcal N(m, s^2)$,"
        r" $G := \mathbb E[(x + 1)^2]$." + GOAL + "$$G = m^2 + s^2 + 2 m + 1$$"
    )
    text = rf"$$G = \mathbb E[x^2] {sign} 2 \mathbb E[x] + 1 = m^2 + s^2 + 2 m + 1$$"
    assert (mark(entry, text).assessment.outcome == "reached") is is_true
    assert mark(entry, "$$G = m^2 + s^2 + 2 m + 1$$").assessment.outcome != "reached"


NETWORK = (
    r"Given $j = 1, \dots, M$, $k = 1, \dots, K$, $x, v_j, w_{kj}, c_j \in \mathbb R$,"
    r" $a_j := v_j x$, $y_k := \sum_{j=1}^M w_{kj} a_j$, $g(u, x) := u x$."
    + GOAL
    + r"$$\frac{\partial y_k}{\partial x} = \sum_{j=1}^M w_{kj} v_j$$"
)


@pytest.mark.parametrize(
    ("text", "is_blamed"),
    [
        (r"$$y_k = \sum_{j=0}^M w_{kj} a_j$$", False),
        (r"$$\frac{\partial a_k}{\partial a_j} = w_{kj}$$", False),
        (r"So $$\sum_{j=1}^M a_j^2 = \sum_{j=1}^M c_j x$$", False),
        (r"So $$2 g(x) = g(x, x) + g(x)$$", False),
        (r"Take $w_{kj} = 1$ for one unit. Then $$y_k = a_j$$", False),
        (r"$$\frac{\partial y_k}{\partial x} = -\sum_{j=1}^M w_{kj} v_j$$", True),
    ],
)
def test_what_the_book_may_tie_together_is_not_blamed(mark, text, is_blamed):
    assert mark(NETWORK, text).assessment.outcome.startswith("wrong") is is_blamed


@pytest.mark.parametrize(("power", "is_true"), [("2", True), ("3", False)])
@pytest.mark.parametrize("sign", [r"\sum_k", r"\sum_{k=1}^H"])
def test_a_sum_runs_over_what_it_indexes(mark, sign, power, is_true):
    text = rf"$${sign} a_k^2 = x^{power} \sum_{{j=1}}^M v_j^2$$"
    assert (mark(NETWORK, text).steps[0].verdict in ("proved", "tested")) is is_true


@pytest.mark.parametrize(("factor", "is_true"), [("2", True), ("3", False)])
def test_a_letter_that_was_lent_to_a_quoted_result_is_the_exercises_again(mark, factor, is_true):
    entry = r"Given $u, v \in \mathbb R$, $B := u + v$." + GOAL + "$$B^2 - u^2 = 2 u v + v^2$$"
    text = f"In the lemma put\n\n$$B = v$$\n\nThen\n\n$$B^2 - u^2 = v ({factor} u + v)$$"
    assert (mark(entry, text).steps[-1].verdict in ("proved", "tested")) is is_true


@pytest.mark.parametrize(("sign", "is_true"), [("-", True), ("+", False)])
def test_a_density_may_lose_its_arguments_and_its_script(mark, sign, is_true):
    entry = (
        r"Given $x, m \in \mathbb R$, $p(x \mid \mathcal C) := \mathcal N(x \mid m, 1)$."
        + GOAL
        + r"$$\frac{\partial}{\partial m} \ln p(x \mid \mathcal C) = x - m$$"
    )
    for name in ("p", "p(x | C)"):
        step = mark(entry, rf"$$\frac{{\partial \ln {name}}}{{\partial m}} = x {sign} m$$").steps[0]
        assert (step.verdict in ("proved", "tested")) is is_true


@pytest.mark.parametrize(("power", "is_true"), [("2", True), ("4", False)])
def test_a_constant_that_varies_with_the_unknown_is_not_passed(mark, power, is_true):
    entry = MEAN.replace(" + N$", r" + s^2$, $s \in \mathbb R$") + GOAL
    entry += r"$$\frac{\partial Q}{\partial s} = 2 s$$"
    text = (
        rf"$$Q = \sum_n g_n (x_n - \mu)^{power} + s^{power} + \text{{const}}$$ {WORKED} and"
        "\n\n"
        r"$$\frac{\partial Q}{\partial s} = \frac{\partial s^2}{\partial s} = 2 s$$"
    ).replace("$$ $$", "$$\n\n$$")
    assert (mark(entry, text).assessment.outcome == "reached") is is_true


@pytest.mark.parametrize(("sign", "is_true"), [("", True), ("-", False)])
def test_an_answer_may_undo_the_goals_function_of_the_unknown(mark, sign, is_true):
    entry = (
        r"Given $a, b > 0$, $0 < u < 1$."
        + GOAL
        + r"$$a \cos u - b \sin u = 0 \Rightarrow \tan u = \frac{a}{b}$$"
    )
    text = rf"$$a \cos u = b \sin u$$ {chr(10) * 2}So $$u = {sign} \arctan \frac{{a}}{{b}}$$"
    assert (mark(entry, text).assessment.result == "right") is is_true


@pytest.mark.parametrize(("power", "is_true"), [("2", True), ("3", False)])
def test_a_strict_bound_will_do_for_a_weak_one(mark, power, is_true):
    entry = r"Given $u, v \in \mathbb R$." + GOAL + r"$$u^2 - 2 u v + v^2 \ge 0$$"
    text = rf"$$u^2 - 2 u v + v^2 = (u - v)^{power} > 0$$"
    assert (mark(entry, text).assessment.outcome == "reached") is is_true


@pytest.mark.parametrize(("value", "is_true"), [("0.5", True), ("0.7", False)])
def test_arithmetic_is_working(mark, value, is_true):
    entry = r"Given $u := 0.2$, $v := 0.3$." + GOAL + "$$u + v = 0.5$$"
    assert (
        mark(entry, f"$$u + v = 0.2 + 0.3 = {value}$$").assessment.outcome == "reached"
    ) is is_true


@pytest.mark.parametrize(("factor", "is_true"), [("", True), ("2", False)])
def test_a_label_in_italics_is_the_books(mark, factor, is_true):
    entry = r"Given $u, v \in \mathbb R$." + GOAL + "$$(u + v)^2 - u^2 = 2 u v + v^2$$"
    entry += "\n\n" + r"Solutions may write $u_\mathrm{ML}$ for $u$."
    step = mark(entry, f"$$u_{{ML}} + u = {factor} (u + u)$$").steps[0]
    assert (step.verdict in ("proved", "tested")) is is_true


def _verdicts_against(name, text):
    return [each.verdict for each in Exercise(library.find(name)).check(read_text(text))[0].steps]


@pytest.mark.parametrize(("sign", "is_true"), [("+", True), ("-", False)])
def test_an_equation_is_not_passed_as_a_proportion(sign, is_true):
    ratio = r"\frac{b^a \Gamma(a + 2)}{b^{a+2} \Gamma(a)}"
    text = (
        rf"$$E[\lambda^2] = {ratio} = \frac{{a (a {sign} 1)}}{{b^2}}$$"
        "\n\nよって分散は\n\n"
        r"$$\mathrm{var}[\lambda] = \frac{a (a + 1)}{b^2} - \frac{a^2}{b^2}$$"
        "\n\nモードは $a \\ge 1$ のとき、定数倍を除いた密度の微分\n\n"
        r"$$\frac{d}{d\lambda} \lambda^a = a \lambda^{a-1}$$"
    )
    assert (_verdicts_against("ex2.42", text)[1] in ("proved", "tested")) is is_true


@pytest.mark.parametrize(("sign", "is_true"), [("+", True), ("-", False)])
def test_the_case_of_equality_is_not_blamed(sign, is_true):
    text = (
        r"$$H[\mathbf x] + H[\mathbf y] - H[\mathbf x, \mathbf y] = I[\mathbf x, \mathbf y]"
        r" = KL(p(\mathbf x, \mathbf y) \| p(\mathbf x) p(\mathbf y)) \ge 0$$ "
        r"If they are independent, $p(\mathbf x, \mathbf y) = p(\mathbf x) p(\mathbf y)$, and"
        rf" $$H[\mathbf x, \mathbf y] = H[\mathbf x] {sign} H[\mathbf y]$$"
    )
    assert ("refuted" not in _verdicts_against("ex1.31", text)) is is_true


@pytest.mark.parametrize(("case", "is_true"), [("=", True), (r"\ne", False)])
def test_equal_indices_are_not_tried_apart(case, is_true):
    mean = r"$$\mathbb E[\mathbf x_n \mathbf x_m^T] = \boldsymbol\mu \boldsymbol\mu^T"
    text = rf"If $n \ne m$, {mean}$$ and if $n {case} m$, {mean} + \boldsymbol\Sigma$$"
    text += r" So $$\mathbb E[\boldsymbol\Sigma_{ML}] = \frac{N - 1}{N} \boldsymbol\Sigma$$"
    assert ("refuted" not in _verdicts_against("ex2.35", text)) is is_true


@pytest.mark.parametrize("name", ["ex4.25", "ex10.29", "ex13.12"])
@pytest.mark.parametrize("is_solved", [True, False])
def test_a_least_value_or_a_root_is_not_reached_by_stating_it(name, is_solved):
    entry = library.find(name)
    text = read_text(entry.text if is_solved else entry.problem)
    assert (Exercise(entry).check(text)[0].assessment.outcome == "reached") is is_solved


def test_a_conclusion_that_rests_on_an_unconfirmed_line_is_not_reached():
    lines = (
        r"Let $h_m$ count the graphs: $$h_m = 2^m h_{m-1}$$",
        r"Take logarithms: $$\log_2 h_M = \sum_{m=2}^M m = \frac{M (M + 1)}{2} - 1$$",
        r"Therefore $$h_M = 2^{M (M + 1) / 2 - 1}$$",
    )
    report = Exercise(library.find("ex8.12")).check(read_text("\n\n".join(lines)))
    assert report[0].assessment.outcome == "unfinished"
