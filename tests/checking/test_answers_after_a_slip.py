"""A mistake is blamed where it begins."""

import pytest

from tests.support import steps


@pytest.mark.parametrize(("below", "holds"), [("k + 1", True), ("k - 1", True), ("k + 2", False)])
def test_a_right_answer_is_not_blamed_for_a_slip_in_its_derivative(below, holds):
    text = (
        r"With $k > 1$ we minimise $$J(c) = (u - c)^2 + k c^2.$$ The slope is"
        r" $$\frac{dJ}{dc} = -2 (u - c) + 2 k c = 2 (k - 1) c - 2 u.$$"
        rf" Setting it to zero gives $$\hat c = \frac{{u}}{{{below}}}$$"
    )
    *_, slip, answer = steps(text)
    assert slip.verdict == "refuted"
    assert (answer.verdict in ("proved", "tested")) is holds
