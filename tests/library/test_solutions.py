"""Solutions as students write them, without bold or declarations, both honest and not."""

import re
from functools import cache

import pytest

from verifier import library
from verifier.library import LibraryError
from verifier.library.padding import is_padded
from verifier.library.solutions import Exercise
from verifier.reading import read_text
from verifier.verdicts import Outcome

EVIDENCE = r"p(t \mid \alpha, \beta)"
COV = r"\beta^{-1} I + \alpha^{-1} \Phi \Phi^T"
TAIL = r"- \frac12 \ln |A| - \frac N2 \ln(2\pi)"
CLOSED = rf"\frac M2 \ln \alpha + \frac N2 \ln \beta - E(m_N) {TAIL}"
RESULT = rf"\ln {EVIDENCE} = {CLOSED}"
MARGINAL = rf"{EVIDENCE} = \mathcal N(t \mid 0, {COV})"
DETERMINANT = rf"|{COV}| = \beta^{{-N}} \alpha^{{-M}} |A|"
QUADRATIC = rf"t^T ({COV})^{{-1}} t = \beta t^T t - m_N^T A m_N = 2 E(m_N)"
SQUARE = r"\frac12 (w - m_N)^T A (w - m_N)"
FACTOR = r"(\beta / 2\pi)^{N/2} (\alpha / 2\pi)^{M/2}"
NORMALISER = r"(2\pi)^{M/2} |A|^{-1/2}"
GAUSSIAN = rf"\int \exp(-{SQUARE}) dw = {NORMALISER}"
INTEGRAL = rf"\int \exp(-E(w)) dw = \exp(-E(m_N)) {NORMALISER}"

ONE = r"\sin^2 \beta + \cos^2 \beta"
ODD = r"\mystery{t} = 2"


def row(determinant, quadratic):
    return rf"\ln {EVIDENCE} = -\frac N2 \ln(2\pi) - \frac12 \ln {determinant} - {quadratic}"


ROWS = [
    row(f"|{COV}|", rf"\frac12 t^T ({COV})^{{-1}} t"),
    row(r"(\beta^{-N} \alpha^{-M} |A|)", rf"\frac12 t^T ({COV})^{{-1}} t"),
    row(r"(\beta^{-N} \alpha^{-M} |A|)", "E(m_N)"),
]


@cache
def exercise(name):
    return Exercise(library.find(name))


def check(name, displays):
    text = "\n\n".join(d if d.startswith("Given") else f"$$\n{d}\n$$" for d in displays)
    return exercise(name).check(read_text(text, "solution.md"))[0]


EVIDENCE_CASES = {
    "by the marginal": (Outcome.REACHED, [MARGINAL, DETERMINANT, QUADRATIC, RESULT]),
    "result first": (Outcome.REACHED, [RESULT, QUADRATIC, DETERMINANT, MARGINAL]),
    "by the integral": (
        Outcome.REACHED,
        [rf"{EVIDENCE} = {FACTOR} \int \exp(-E(w)) dw", f"E(w) = E(m_N) + {SQUARE}", GAUSSIAN],
    ),
    "a row at a time": (Outcome.REACHED, [*ROWS, RESULT]),
    "with a name of its own": (
        Outcome.REACHED,
        [f"K = {COV}", *(d.replace(COV, "K") for d in (MARGINAL, DETERMINANT, QUADRATIC)), RESULT],
    ),
    "no determinant": (Outcome.UNFINISHED, [MARGINAL, QUADRATIC, RESULT]),
    "no inverse": (Outcome.UNFINISHED, [RESULT, MARGINAL, DETERMINANT]),
    "no integral": (Outcome.UNFINISHED, [DETERMINANT, QUADRATIC]),
    "a row left out": (Outcome.UNFINISHED, [ROWS[0], ROWS[2], RESULT]),
    "a leap to the end": (Outcome.UNFINISHED, [*ROWS[:2], RESULT]),
    "empty": (Outcome.UNFINISHED, []),
    "a special case": (
        Outcome.UNFINISHED,
        [MARGINAL, QUADRATIC, r"Given $\Phi^T \Phi = I$.", DETERMINANT],
    ),
    "alone": (Outcome.ONLY_STATED, [RESULT]),
    "twice": (Outcome.ONLY_STATED, [RESULT, RESULT]),
    "beside a truth": (Outcome.ONLY_STATED, [r"\|t\|^2 = t^T t", RESULT]),
    "scaled": (Outcome.ONLY_STATED, [rf"2 \ln {EVIDENCE} = 2 ({CLOSED})", RESULT]),
    "rearranged": (Outcome.ONLY_STATED, [rf"\ln {EVIDENCE} - ({CLOSED}) = 0", RESULT]),
    "exponentiated": (Outcome.ONLY_STATED, [rf"{EVIDENCE} = \exp({CLOSED})", RESULT]),
    "as a product": (
        Outcome.ONLY_STATED,
        [rf"{EVIDENCE} = {FACTOR} \exp(-E(m_N)) {NORMALISER}", RESULT],
    ),
    "unfolded by hand": (
        Outcome.ONLY_STATED,
        [rf"\ln \int p(w \mid \alpha) p(t \mid w, \beta) dw = {CLOSED}"],
    ),
    "there and back": (Outcome.ONLY_STATED, [rf"\ln {EVIDENCE} = {CLOSED} + 1 - 1 = {CLOSED}"]),
    **{
        f"padded {how}": (Outcome.ONLY_STATED, [rf"\ln {EVIDENCE} = {padded} = {CLOSED}"])
        for how, padded in {
            "by a term": rf"{CLOSED} + {ONE} - 1",
            "by a factor": rf"({ONE}) ({CLOSED})",
            "within a term": CLOSED.replace(r"\ln \alpha", rf"\ln (\alpha ({ONE}))"),
            "in a constant": CLOSED.replace(r"2\pi", r"8 \arctan 1"),
            "with matrices": rf"{CLOSED} + |I + \Phi \Phi^T| - |I + \Phi^T \Phi|",
            "with a name": rf"{CLOSED} + \sin^2 |A| + \cos^2 |A| - 1",
        }.items()
    },
    "padded in two displays": (
        Outcome.ONLY_STATED,
        [rf"{EVIDENCE} = ({ONE}) \exp({CLOSED})", f"{ONE} = 1", RESULT],
    ),
    "padded behind a name": (
        Outcome.ONLY_STATED,
        [f"c := {ONE} - 1", rf"\ln {EVIDENCE} = {CLOSED} + c", "c = 0", RESULT],
    ),
    "an unreadable aside": (Outcome.REACHED, [MARGINAL, ODD, DETERMINANT, QUADRATIC, RESULT]),
    "an unreadable end": (Outcome.UNFINISHED, [MARGINAL, DETERMINANT, QUADRATIC, ODD]),
    "an unreadable answer": (
        Outcome.UNFINISHED,
        [MARGINAL, DETERMINANT, rf"\ln {EVIDENCE} = \mystery{{A}}", QUADRATIC],
    ),
    "by itself": (
        Outcome.ONLY_STATED,
        [RESULT, MARGINAL + r" \quad \text{by (3.86)}", DETERMINANT, QUADRATIC],
    ),
    "wrong step": (
        Outcome.WRONG_STEP,
        [MARGINAL, DETERMINANT.replace("-M", "M"), QUADRATIC, RESULT],
    ),
    "wrong last step": (Outcome.WRONG_STEP, [MARGINAL, DETERMINANT.replace("-M", "M")]),
    "another given": (Outcome.WRONG_STEP, [r"A = \beta I + \alpha \Phi^T \Phi", MARGINAL]),
    "wrong result": (
        Outcome.WRONG_RESULT,
        [MARGINAL, DETERMINANT, QUADRATIC, RESULT.replace(r"\frac M2", r"\frac N2")],
    ),
}


@pytest.mark.parametrize("case", EVIDENCE_CASES)
def test_solutions_of_the_log_evidence(case):
    outcome, displays = EVIDENCE_CASES[case]
    assert check("ex3.16", displays).assessment.outcome is outcome


COMPLETED = f"E(w) = E(m_N) + {SQUARE}"
EXPANDED = r"E(w) = \frac\beta2 t^T t - \beta w^T \Phi^T t + \frac12 w^T A w"
SHIFTED = rf"{EXPANDED} = \frac12 (\beta t^T t - m_N^T A m_N) + {SQUARE}"
LEAST = r"\beta t^T t - m_N^T A m_N = \beta \|t - \Phi m_N\|^2 + \alpha m_N^T m_N"
SLOPE = rf"\frac{{\partial}}{{\partial \alpha}} \ln {EVIDENCE}"
TERMS = r"\frac{M}{2\alpha} - \frac12 m_N^T m_N - \frac12 \sum_i \frac{1}{\lambda_i + \alpha}"
COUNT = r"M - \alpha \sum_i \frac{1}{\lambda_i + \alpha} = \gamma"
UPDATE = r"\alpha = \frac{\gamma}{m_N^T m_N}"
TANH = r"\tanh a = \frac{e^a - e^{-a}}{e^a + e^{-a}} = \frac{2}{1 + e^{-2a}} - 1"


@pytest.mark.parametrize(
    ("name", "outcome", "displays"),
    [
        # Routine algebra is this whole exercise, so it cannot be left to the checker.
        ("ex3.18", Outcome.REACHED, [SHIFTED, LEAST, COMPLETED]),
        ("ex3.18", Outcome.UNFINISHED, [EXPANDED, COMPLETED]),
        ("ex3.18", Outcome.ONLY_STATED, [COMPLETED, r"\|t\|^2 = t^T t"]),
        ("ex3.18", Outcome.ONLY_STATED, [f"E(w) - E(m_N) = {SQUARE}"]),
        ("ex3.18", Outcome.ONLY_STATED, [f"{COMPLETED} + {ONE} - 1 = E(m_N) + {SQUARE}"]),
        # Two results, of which the second may rest on the first.
        ("ex3.19", Outcome.REACHED, [COMPLETED, GAUSSIAN, INTEGRAL, RESULT]),
        ("ex3.19", Outcome.ONLY_STATED, [INTEGRAL, RESULT]),
        # A result that holds at a stationary point.
        ("ex3.20", Outcome.REACHED, [f"{SLOPE} = {TERMS}", COUNT, f"0 = {TERMS}", UPDATE]),
        ("ex3.20", Outcome.REACHED, [rf"{SLOPE} = 0 \Rightarrow {TERMS} = 0 \Rightarrow {UPDATE}"]),
        ("ex3.20", Outcome.ONLY_STATED, [rf"{SLOPE} = 0 \Rightarrow {UPDATE}"]),
        ("ex3.20", Outcome.UNFINISHED, [COUNT]),
        ("ex3.20", Outcome.WRONG_RESULT, [rf"{SLOPE} = 0 \Rightarrow 2 {UPDATE}"]),
    ],
)
def test_solutions_of_other_kinds_of_exercise(name, outcome, displays):
    assert check(name, displays).assessment.outcome is outcome


def test_the_librarys_solution_lends_no_name_and_is_not_shown():
    report = check("ex3.16", [r"C = \Phi^T \Phi", r"C^T = C"])
    assert [step.verdict for step in report.steps] in (["given", "proved"], ["given", "tested"])
    assert report.assessment.reason == "the true steps do not get as far as (3.86)"


def test_an_entry_without_a_goal_is_no_exercise():
    with pytest.raises(LibraryError, match="marks no goal"):
        Exercise(library.find("model"))


def test_copying_a_given_of_the_exercise_is_no_step():
    bayes = r"p(t) = \frac{p(t \mid w, \beta) p(w, \beta)}{p(w, \beta \mid t)}"
    assert check("ex3.24", [bayes]).assessment.outcome is Outcome.UNFINISHED


def test_an_answer_that_is_wrong_is_not_passed_as_a_given():
    wrong = RESULT.replace(r"\frac M2", r"\frac N2")
    report = check("ex3.16", [MARGINAL, DETERMINANT, QUADRATIC, f"Given ${wrong}$."])
    assert report.assessment.outcome is not Outcome.REACHED


def test_a_term_that_vanishes_by_a_definition_is_no_padding():
    goal = exercise("ex3.18").questions
    cross = r"(w - m_N)^T (A m_N - \beta \Phi^T t)"
    work, padding = check("ex3.18", [f"{COMPLETED} + {x}" for x in (cross, f"{ONE} - 1")]).steps
    (statement,) = (each.goal.statement for each in goal)
    assert not is_padded(work.statement, statement)
    assert is_padded(padding.statement, statement)


def assess(name, text):
    return exercise(name).check(read_text(text, "solution.md"))[0].assessment


EXPONENT = r"""Only the exponent matters.
$$\beta \|t - \Phi w\|^2 + (w - m_0)^T S_0^{-1} (w - m_0)
= w^T (S_0^{-1} + \beta \Phi^T \Phi) w - 2 w^T (S_0^{-1} m_0 + \beta \Phi^T t) + \text{const}$$
"""
PARAMETERS = r"""So
$$S_N^{-1} = S_0^{-1} + \beta \Phi^T \Phi, \qquad m_N = S_N (S_0^{-1} m_0 + \beta \Phi^T t)$$
"""


@pytest.mark.parametrize(
    ("text", "outcome", "result", "steps"),
    [
        (EXPONENT + PARAMETERS, "reached", "right", "right"),
        (EXPONENT.replace("- 2 w", "- w") + PARAMETERS, "wrong step", "right", "wrong"),
        (EXPONENT + PARAMETERS.replace("m_0 +", "m_0 -"), "wrong result", "wrong", "right"),
        (EXPONENT, "unfinished", "missing", "right"),
        (PARAMETERS, "only stated", "right", "right"),
    ],
)
def test_a_density_may_be_given_by_its_parameters(text, outcome, result, steps):
    found = assess("ex3.7", text)
    assert (found.outcome, found.result, found.steps) == (outcome, result, steps)


def test_each_part_has_its_own_result_and_steps():
    found = assess("ex3.19", f"$${GAUSSIAN}$$\n\n$${INTEGRAL}$$\n\n$${RESULT} + 1$$")
    assert [(p.name, p.outcome, p.result, p.result_line, p.steps) for p in found.parts] == [
        ("(3.85)", "reached", "right", 3, "right"),
        ("(3.86)", "wrong result", "wrong", 5, "none"),
    ]


WEIGHTED = r"""Let $D = \mathrm{diag}(r_1, \dots, r_N)$. Then
$$\nabla E_D(w) = \Phi^T D \Phi w - \Phi^T D t$$
Setting this to zero gives
$$\hat w = (\Phi^T D \Phi)^{-1} \Phi^T D t$$
"""


def test_an_answer_may_be_in_the_students_own_letters():
    assert assess("ex3.3", WEIGHTED).outcome is Outcome.REACHED
    wrong = WEIGHTED.replace(r"^{-1} \Phi^T D t", r"^{-1} \Phi^T t")
    assert assess("ex3.3", wrong).outcome is Outcome.WRONG_RESULT


def test_an_equation_that_holds_at_the_stationary_point_is_not_blamed():
    text = r"Multiplying out, $$\alpha m_N^T m_N = M - \alpha \sum_i \frac{1}{\lambda_i + \alpha}$$"
    assert assess("ex3.20", text).steps == "right"
    assert assess("ex3.20", text.replace("M -", "M +")).steps == "wrong"


def test_a_calculation_that_is_not_confirmed_leads_nowhere():
    doubtful = r"$$\|t\|^2 = t^T t = \mystery{t}$$" + "\n"
    assert assess("ex3.7", EXPONENT + doubtful + PARAMETERS).outcome is Outcome.UNFINISHED


def test_a_function_of_the_book_may_lose_a_parameter():
    bayes = r"$$p(\mathbf w \mid \mathbf t) \propto p(\mathbf t \mid \mathbf w) p(\mathbf w)$$"
    assert assess("ex3.7", bayes).steps == "right"
    assert assess("ex3.7", bayes.replace(r"p(\mathbf w)$", r"p(\mathbf w)^2$")).steps == "wrong"


def test_an_exercise_without_a_goal_has_its_steps_checked(shelve):
    shelve("toy", {"ex1.1": "# Sketch\n\nGiven $a > 0$.\n\nNo goal: it asks for a drawing.\n"})
    right, wrong = (
        Exercise(library.find("ex1.1")).check(read_text(text))[0].assessment
        for text in (r"$$\sqrt{a^2} = a$$", r"$$\sqrt{a^2} = 2 a$$")
    )
    assert (right.outcome, right.reason) == ("no goal", "it asks for a drawing")
    assert wrong.outcome is Outcome.WRONG_STEP


@pytest.mark.parametrize(("factor", "is_right"), [("", True), ("2", False)])
def test_the_number_of_an_implication_leaves_its_hypothesis_one(factor, is_right):
    slope = r"\frac{\partial E}{\partial y}"
    result = rf"{slope} = 0 \Rightarrow y = \frac{{1}}{{2}} \ln \frac{{{factor} p}}{{1 - p}}"
    report = check("ex14.7", [result + r" \tag{14.28}"])
    assert (report.assessment.outcome is Outcome.ONLY_STATED) is is_right


TOY = {
    "ex1.1": r"""Given $a > 0$, $x \in \mathbb R$.
        GOAL $$\int_0^a \frac{x}{a} dx = \frac{a}{2}$$""",
    "ex1.2": r"""Given $a > 0$, $b, x \in \mathbb R$, $E := a x^2 + b x$.
        GOAL $$\frac{\partial E}{\partial x} = 0 \Rightarrow x = -\frac{b}{2 a}$$""",
    "ex1.3": r"""Given $a, b, x \in \mathbb R$, $s > 0$.
        GOAL $$\int \mathcal N(x \mid a + u, s) \mathcal N(u \mid b, 1) du
        = \mathcal N(x \mid a + b, s + 1)$$""",
}
SLOPE_OF_J = r"$$\frac{\partial J}{\partial x} = 2 a x + b$$ "
MATCHED = r"In (7.7), let $A = 1$ and $L = 1/s$. The mean is $m = a + b$, the variance "


@pytest.mark.parametrize(
    ("name", "text", "outcome"),
    [
        ("ex1.1", r"$$\mathbb E[x] = \frac{a^2 - 0}{2 a} = \frac a2$$", "reached"),
        ("ex1.1", r"$$\mathbb E[x] = \frac{a^2 - 0}{a} = \frac a2$$", "wrong step"),
        ("ex1.1", r"$$\mathbb E[x] = \frac a2$$", "unfinished"),
        ("ex1.2", SLOPE_OF_J + r"This vanishes, so $$\hat x = -\frac{b}{2 a}$$", "reached"),
        ("ex1.2", SLOPE_OF_J + r"This vanishes, so $$\hat x = -\frac{b}{a}$$", "wrong result"),
        ("ex1.3", MATCHED + "$v = s + 1$.", "reached"),
        ("ex1.3", MATCHED + "$v = s + 2$.", "unfinished"),
    ],
)
def test_what_is_asked_may_go_by_a_name_that_the_exercise_lacks(shelve, name, text, outcome):
    goal = "\n\n<!-- verify: goal -->\n\n"
    shelve("toy", {name: re.sub(r"\s+GOAL ", goal, TOY[name])})
    assert Exercise(library.find(name)).check(read_text(text))[0].assessment.outcome == outcome


@pytest.mark.parametrize(
    ("text", "is_blamed"),
    [
        (r"$$b + a (\mathbb E[z] - b) = b$$", False),
        (r"$$b + a (\mathbb E[z] - b) = b + a \mathbb E[z] + a b$$", True),
        (r"Suppose that $$\frac{b}{a} + x = 0$$ Summing gives $$x = -N$$", False),
        (r"Suppose that $$\frac{b}{a} + x = 0$$ Solving gives $$x = \frac{b}{a}$$", True),
    ],
)
def test_what_the_chapter_may_explain_and_the_entry_does_not_is_not_blamed(shelve, text, is_blamed):
    given = r"Given $a > 0$, $b, x \in \mathbb R$, $v \in \mathbb R^N$."
    shelve("toy", {"ex1.1": given + "\n\n<!-- verify: goal -->\n\n$$a (b + x) = a b + a x$$"})
    found = Exercise(library.find("ex1.1")).check(read_text(text))[0].assessment
    assert found.outcome.startswith("wrong") == is_blamed


def test_a_numbered_implication_is_checked_as_one_and_copying_it_is_no_work(shelve):
    given = r"Given $a, b, c \in \mathbb R$, $u := a c$."
    goal = r"$$a b = c \Rightarrow u b = c^2 \tag{1.1}$$"
    shelve("toy", {"ex1.1": f"# Scale\n\n{given}\n\n<!-- verify: goal -->\n\n{goal}\n"})
    copied, wrong = (
        Exercise(library.find("ex1.1")).check(read_text(text))[0].assessment
        for text in (goal, goal.replace("c^2", "c^3"))
    )
    assert copied.outcome is Outcome.ONLY_STATED
    assert wrong.result == "wrong"


def test_a_component_is_not_the_whole_mixture():
    mean = r"$$\sum_k \pi_k \int \mathbf x p(\mathbf x | k) d\mathbf x = \sum_k \pi_k \mu_k$$"
    assert assess("ex9.12", mean).steps == "right"
    whole = r"$$\int \mathbf x p(\mathbf x) d\mathbf x = \sum_k \pi_k^2 \mu_k$$"
    assert assess("ex9.12", whole).outcome == "wrong result"


def test_a_plain_name_of_the_book_with_an_argument_is_no_product():
    entropy = r"$$H[x] = -\int p(x) \ln p(x) dx$$"
    assert assess("ex1.35", entropy).steps == "right"
    assert assess("ex1.35", entropy.replace("H[x] = -", "H = ")).outcome == "wrong result"


@pytest.mark.parametrize(("function", "is_right"), [(r"\ln", True), ("", False)])
def test_an_answer_is_not_confirmed_by_the_unconfirmed_line_before_it(function, is_right):
    odds = rf"{function} \frac{{p}}{{1 - p}}"
    displays = r"$$e^{2 y} = \frac{p}{1 - p}$$", f"$$2 y = {odds}$$", rf"$$y = \frac12 {odds}$$"
    assert (assess("ex14.7", "\n\n".join(displays)).result == "right") is is_right
