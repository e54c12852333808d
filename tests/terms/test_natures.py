"""What the table says of each function is true of it. The kernel rests on its oddness."""

import math

import mpmath
import numpy as np
import pytest
import sympy

from tests.support import verdict
from verifier.terms import OPERATIONS, Nature, Op, with_nature

POINTS = (0.1, 0.4, 0.9)


def value(op, x):
    source = "np.exp({0})" if op is Op.EXP else OPERATIONS[op].numpy
    return eval(source.format("x"), {"np": np, "math": math, "mpmath": mpmath, "x": x})


def is_odd(op):
    return all(value(op, -x) == pytest.approx(-value(op, x)) for x in (0, *POINTS))


def is_rising(op):
    points = (*POINTS, 2, 5) if op is Op.LN else (-5, -2, *POINTS, 2, 5)
    return all(np.diff([value(op, x) for x in points]) > 0)


@pytest.mark.parametrize(("nature", "test"), [(Nature.ODD, is_odd), (Nature.RISING, is_rising)])
def test_a_nature_is_true_of_its_functions_and_not_of_the_cosine(nature, test):
    assert [op for op in with_nature(nature) if not test(op)] == []
    assert not test(Op.COS)


@pytest.mark.parametrize("op", [op for op, each in OPERATIONS.items() if each.inverse])
def test_an_inverse_undoes_its_function(op):
    assert [value(OPERATIONS[op].inverse, value(op, x)) for x in POINTS] == pytest.approx(POINTS)


@pytest.mark.parametrize("op", [op for op, each in OPERATIONS.items() if each.sympy])
def test_sympy_means_the_same_function(op):
    assert float(getattr(sympy, OPERATIONS[op].sympy)(0.4)) == pytest.approx(value(op, 0.4))


@pytest.mark.parametrize(("sign", "expected"), [("-", "proved"), ("", "refuted")])
def test_an_odd_function_is_proved_to_be(sign, expected):
    claim = rf"\operatorname{{arsinh}}(-x) + x = x {sign or '+'} \operatorname{{arsinh}}(x)"
    assert verdict(claim, r"$x \in \mathbb R$") == expected
