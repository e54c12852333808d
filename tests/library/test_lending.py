"""What an exercise lends never blames a true line, and an answer may be in other letters."""

import pytest

from verifier import library
from verifier.library.solutions import Exercise
from verifier.reading import read_text

GOAL = "\n\n<!-- verify: goal -->\n\n"
LINE = (
    r"Given $a > 0$, $b, x \in \mathbb R$, $u := a x$."
    "\n\n"
    r"$$E := a x^2 + b x \tag{1.1}$$ $$c := a b^2 + 1 \tag{1.2}$$"
)
SLOPE = rf"{LINE}{GOAL}$$\frac{{\partial E}}{{\partial x}} = 2 a x + b$$"
ROOT = rf"{LINE}{GOAL}$$\frac{{\partial E}}{{\partial x}} = 0 \Rightarrow x = -\frac{{b}}{{2 a}}$$"
MEAN = (
    r"Given $n = 1, \dots, N$, $x_n \in \mathbb R$, $w_n > 0$, $m \in \mathbb R$,"
    r" $J := \sum_{n=1}^N w_n (x_n - m)^2$."
    rf"{GOAL}$$\frac{{\partial J}}{{\partial m}} = 0"
    r" \Rightarrow m = \frac{\sum_{n=1}^N w_n x_n}{\sum_{n=1}^N w_n}$$"
)
BOUND = rf"Given $a, b \in \mathbb R$.{GOAL}$$2 a b \le a^2 + b^2$$"
SWAP = rf"Given $A, B \in \mathbb R^{{N \times N}}$.{GOAL}$$(A B)^T = B^T A^T$$"
CHANCE = rf"Let $x$ and $z$ be independent random variables.{GOAL}$$E[x z] = E[x] E[z]$$"


@pytest.fixture
def assess(shelve):
    def assessed(problem, text):
        shelve("toy", {"ex1.1": problem})
        return Exercise(library.find("ex1.1")).check(read_text(text))[0].assessment

    return assessed


@pytest.mark.parametrize(
    ("problem", "text", "is_blamed"),
    [
        # A name that only the entry has, and one that the book numbers.
        (ROOT, "$$u = 2 a x$$", False),
        (ROOT, "$$c = 2 a b^2 + 1$$", True),
        # An objective may be scaled, but its own derivative must then be right.
        (ROOT, r"$$E = 2 a x^2 + 2 b x$$ $$\frac{\partial E}{\partial x} = 4 a x + 2 b$$", False),
        (ROOT, r"$$E = 2 a x^2 + 2 b x$$ $$\frac{\partial E}{\partial x} = 4 a x + 3 b$$", True),
        # A step may take the unknown at its best value.
        (ROOT, r"$$(2 a x)^2 + b^2 = 4 a^2 x^2 + b^2 = 2 b^2 = b^2 + b^2$$", False),
        (ROOT, r"$$(2 a x)^2 + b^2 = 4 a^2 x^2 + b^2 = 4 a^2 x^2 - b^2$$", True),
        # The exercise's matrices do not become numbers.
        (SWAP, "$$(A + B)^2 = A^2 + A B + B A + B^2$$", False),
        (SWAP, "$$A B A + B = A A B + B$$", True),
    ],
)
def test_blame_needs_a_meaning_that_the_solution_shares(assess, problem, text, is_blamed):
    assert assess(problem, text).outcome.startswith("wrong") == is_blamed


@pytest.mark.parametrize(
    ("weight", "is_reached"), [(r"\sum_i r_i", True), (r"\sum_i r_i y_i", False), ("N", False)]
)
def test_an_answer_may_be_in_letters_that_the_exercise_lacks(assess, weight, is_reached):
    text = (
        r"$$\frac{\partial}{\partial m} \sum_i r_i (y_i - m)^2 = -2 \sum_i r_i (y_i - m)$$"
        rf" This vanishes at $$m = \frac{{\sum_i r_i y_i}}{{{weight}}}$$"
    )
    assert (assess(MEAN, text).outcome == "reached") == is_reached


@pytest.mark.parametrize(("root", "is_right"), [("2 a", True), ("a", False)])
def test_the_root_answers_for_the_derivative(assess, root, is_right):
    found = assess(SLOPE, rf"The best value is $$x = -\frac{{b}}{{{root}}}$$")
    assert (found.result == "right") == is_right
    assert found.outcome != "reached"


@pytest.mark.parametrize(
    ("text", "is_reached"),
    [
        (r"$$a^2 + b^2 = (a - b)^2 + 2 a b \ge 2 a b$$", True),
        (r"$$a^2 + b^2 = (a + b)^2 - 2 a b \ge -2 a b$$", False),
        (r"$$a^2 + b^2 \ge 2 a b$$", False),
    ],
)
def test_a_chain_of_inequalities_reaches_a_bound(assess, text, is_reached):
    assert (assess(BOUND, text).outcome == "reached") == is_reached


def test_what_the_exercise_says_in_words_holds_in_its_solution(assess):
    text = r"$$\mathbb E[x z] = \mathbb E[x] \mathbb E[z]$$"
    assert assess(CHANCE, text).steps == "right"
    assert assess(CHANCE, text.replace("E[z]", "E[z^2]")).steps != "right"


@pytest.mark.parametrize(
    ("text", "is_blamed"),
    [
        (r"Let $u = x^2$. $$\frac{df}{du} = \frac{f'(x)}{2 x}$$", False),
        (r"$$\frac{df}{dy} = 2 y$$", False),
        (r"$$\frac{df}{dy} = 3 y$$", True),
    ],
)
def test_a_goal_lends_a_composed_argument_only_to_its_own_variable(assess, text, is_blamed):
    problem = rf"Given $x, y > 0$, $f(x) := x^4$.{GOAL}$$\frac{{d}}{{dy}} f(\sqrt y) = 2 y$$"
    assert ("wrong" in assess(problem, text).outcome.value) is is_blamed
