"""SymPy, as an oracle that nobody trusts: the kernel checks whatever it proposes.

It sees only small terms, built from objects with letters of its own. Its work is counted,
from an empty cache, so an answer depends neither on the clock nor on what was asked before.
"""

from __future__ import annotations

import sys
import warnings
from collections.abc import Callable
from fractions import Fraction
from inspect import CO_GENERATOR
from types import FrameType
from typing import Any

from verifier.kernel.build import (
    PI,
    UNIT,
    exp,
    memo,
)
from verifier.prover.session import Stuck
from verifier.terms import (
    OPERATIONS,
    Op,
    Symbol,
    Term,
    make,
    number,
)

MAX_NODES, MAX_NUMBER, MAX_EXPONENT = 30, 100, 6
MAX_STEPS = 8
"""How many integrands the search for one antiderivative may consider. This count is exact."""
MAX_CALLS = 2_000_000
"""A backstop for the algebra between those steps. This count varies by about 1% with the order of
SymPy's sets, so it is several times what a question that gets an answer takes."""
_FUNCTIONS = {op: each.sympy for op, each in OPERATIONS.items() if each.sympy}
_OPERATIONS = {name: op for op, name in _FUNCTIONS.items()}
_ARITHMETIC = (Op.ADD, Op.MUL, Op.POW)


class _Overdue(BaseException):
    """Not an `Exception`, which SymPy might catch and carry on."""


class _Meter:
    """A profile function that stops the work after so many calls. Those of an import are free,
    since only the first question would pay for them."""

    def __init__(self) -> None:
        self.left, self.steps = MAX_CALLS, MAX_STEPS
        self.importing: FrameType | None = None

    def __call__(self, frame: FrameType, event: str, argument: object) -> None:
        if self.importing is not None:
            if event == "return" and frame is self.importing:
                self.importing = None
        elif event == "call":
            self.left -= 1
            self.steps -= frame.f_code.co_name == "integral_steps"
            if frame.f_code.co_filename.startswith("<frozen importlib"):
                self.importing = frame
            elif (self.left < 0 or self.steps < 0) and _can_be_stopped(frame):
                raise _Overdue


def _can_be_stopped(frame: FrameType) -> bool:
    """Python ignores what a finaliser raises, or a generator that is thrown away, and would let
    the work go on without its meter."""
    is_sympy = str(frame.f_globals.get("__name__")).startswith("sympy.")
    return is_sympy and not frame.f_code.co_flags & CO_GENERATOR


def _nodes(term: Term, variable: Symbol) -> int:
    """The size of a term that is multiplied out, or past the limit if SymPy is not to see it."""
    if isinstance(term.data, Fraction):
        return 1 if max(map(abs, term.data.as_integer_ratio())) <= MAX_NUMBER else MAX_NODES + 1
    if term.shape.is_scalar and (variable not in term.free or term.data == variable):
        return 1
    exponent = term.args[1].data if term.op == Op.POW else None
    high = isinstance(exponent, Fraction) and abs(exponent) > MAX_EXPONENT
    if high or not term.shape.is_scalar or term.op not in (*_ARITHMETIC, *_FUNCTIONS):
        return MAX_NODES + 1
    return 1 + sum(_nodes(arg, variable) for arg in term.args)


class _Translation:
    """Whatever does not depend on the variable, and is no number, goes as one letter."""

    def __init__(self, sympy: Any, variable: Term) -> None:
        self.sympy, self.variable = sympy, variable
        self.letters = {variable: sympy.Symbol("x"), PI: sympy.pi}

    def there(self, term: Term) -> Any:
        sympy = self.sympy
        if isinstance(term.data, Fraction):
            return sympy.Rational(*term.data.as_integer_ratio())
        if term in self.letters or self.variable.symbol not in term.free:
            letter = sympy.Symbol(f"c{len(self.letters)}", positive=True)
            return self.letters.setdefault(term, letter)
        name = _FUNCTIONS.get(term.op) or term.op.capitalize()
        return getattr(sympy, name)(*map(self.there, term.args))

    def back(self, value: Any) -> Term:
        for term, letter in self.letters.items():
            if value == letter:
                return term
        if value.is_Rational:
            return number(Fraction(int(value.p), int(value.q)))
        name = type(value).__name__
        if name == "Exp1":
            return exp(UNIT)
        if name == "Piecewise":
            return self.back(value.args[0].expr)
        if name not in (*_OPERATIONS, "Add", "Mul", "Pow"):
            raise Stuck(f"no term for {name}")
        return make(_OPERATIONS.get(name) or Op(name.lower()), *map(self.back, value.args))


def _ask(variable: Term, question: Callable[[_Translation], Any]) -> Term | None:
    import sympy
    import sympy.integrals.manualintegrate as by_hand
    from sympy.core.cache import clear_cache
    from sympy.core.random import seed

    translation, profiler = _Translation(sympy, variable), sys.getprofile()
    clear_cache()
    seed(0)
    # An interrupted search leaves its marks in these.
    by_hand._integral_cache.clear()
    by_hand._parts_u_cache.clear()
    try:
        with warnings.catch_warnings(action="ignore"):
            sys.setprofile(_Meter())
            answer = question(translation)
        return None if answer is None else translation.back(answer)
    except (Exception, _Overdue):
        return None
    finally:
        sys.setprofile(profiler)


@memo
def antiderivative(body: Term, x: Term) -> Term | None:
    """A function that may have this derivative."""

    def question(translation: _Translation) -> Any:
        from sympy.integrals.manualintegrate import manualintegrate

        integrand, variable = translation.there(body), translation.there(x)
        if integrand.is_rational_function(variable):
            parts = translation.sympy.Add.make_args(integrand.apart(variable))
            return sum(manualintegrate(part, variable) for part in parts)
        return manualintegrate(integrand, variable)

    return _ask(x, question) if _nodes(body, x.symbol) <= MAX_NODES else None


@memo
def summing_factor(rational: Term, ratio: Term, i: Term) -> Term | None:
    """For f(i) = rational(i) ratioⁱ, a g such that f may be the difference of g f. By Gosper."""

    def question(translation: _Translation) -> Any:
        from sympy.concrete.gosper import gosper_term

        there = translation.there
        factor = gosper_term(there(rational) * there(ratio) ** there(i), there(i))
        return None if factor is None else factor.factor()

    return _ask(i, question) if _nodes(rational, i.symbol) <= MAX_NODES else None
