"""The value of an optimum: exact for a quadratic, and otherwise what a search comes to."""

from __future__ import annotations

import math
from functools import partial
from random import Random
from typing import TYPE_CHECKING, cast

from verifier.numeric.arithmetic import values as v
from verifier.numeric.arithmetic.frame import Frame
from verifier.numeric.arithmetic.values import ONE, ZERO, Value
from verifier.numeric.building import peeled
from verifier.numeric.calculus.gaussian import quadratic
from verifier.numeric.calculus.structure import is_within
from verifier.numeric.limits import Divergent, Undefined, Unsupported
from verifier.numeric.optimisation.curvature import has_few_optima, is_convex, is_semidefinite
from verifier.numeric.optimisation.programme import ARGUMENTS, Point, Programme
from verifier.terms import Term

if TYPE_CHECKING:
    from verifier.numeric.optimisation.descent import Descent

SEARCH = "a numerical search for an optimum"
_ACCURACY, _ROUGH_ACCURACY = 1e-11, 1e-6
_STARTS = 3


def optimum(frame: Frame, term: Term) -> Value:
    programme, context = Programme(frame, term), frame.context
    is_argument = term.op in ARGUMENTS
    try:
        solved = stationary_point(programme)
    except Divergent:
        if is_argument:
            raise Undefined("an objective has no optimum") from None
        raise
    if solved:
        point, is_unique = solved
        if is_argument and not is_unique:
            raise Undefined("an optimum is attained at many points")
        return programme.place(point).value(term.args[0] if is_argument else programme.objective)
    if context.second and not (is_convex(programme) or has_few_optima(programme)):
        raise Unsupported("a search may have missed the optimum")
    best = min(descents(programme), key=lambda descent: descent.height.mid())
    if best.error == math.inf and is_argument:
        raise Undefined("the search for an optimum does not come to rest")
    if best.error == math.inf:
        raise Unsupported("the search for an optimum does not come to rest")
    context.estimate(SEARCH, 6 if context.rough else 18)
    if is_argument:
        return v.widen(programme.value_at(best.point, term.args[0]), best.reach)
    return v.widen(best.height * programme.sign, best.error)


def descents(programme: Programme) -> list[Descent]:
    """From a few random starts, done once for each place at which the optimum is met."""
    from verifier.numeric.optimisation.descent import descend

    context = programme.context
    key = id(programme.frame), (programme.searched, programme.sign, *programme.conditions)
    if key not in context.derived:
        random = Random(context.spin + context.second)
        count = 1 if context.rough or is_convex(programme) else _STARTS
        search = partial(descend, accuracy=_ROUGH_ACCURACY if context.rough else _ACCURACY)
        found = [search(programme, programme.start(random)) for _ in range(count)]
        if programme.equations and not is_convex(programme):
            # On a sphere, a search may come to rest just opposite the optimum.
            opposite = [-x for x in min(found, key=lambda each: each.height.mid()).point]
            found += [search(programme, opposite)] if programme.read(opposite) else []
        context.derived[key] = programme.frame, found
    return cast("list[Descent]", context.derived[key][1])


def is_quadratic(programme: Programme) -> bool:
    sides = (side for equation in programme.equations for side in peeled(equation)[0].args)
    return is_within(programme.searched, programme.symbols, 2) and all(
        is_within(side, programme.symbols, 1) for side in sides
    )


def stationary_point(programme: Programme) -> tuple[Point, bool] | None:
    """The optimum of a convex quadratic under linear equations, if it meets the other conditions,
    and whether it is the only one. Raises `Divergent` if a quadratic is free to fall for ever."""
    if not is_quadratic(programme):
        return None
    size, sign = programme.size, programme.sign
    slope, falling = quadratic(programme.place, size, programme.searched)
    programme.context.budget.spend(10 + size**3 // 4)
    is_certain = v.is_exact(slope) and v.is_exact(falling)
    unbounded = Divergent("an objective is unbounded", -sign)
    if not is_semidefinite(bend := falling * -sign):
        if is_certain and not programme.conditions:
            raise unbounded
        return None
    units = [[ONE if i == j else ZERO for j in range(size)] for i in range(size)]
    origin, *ahead = (programme.zeros(point) for point in ([ZERO] * size, *units))
    normals = [[b - a for a, b in zip(origin, there, strict=True)] for there in ahead]
    rows = [[*row, *more] for row, more in zip(v.table(bend), normals, strict=True)]
    rows += [[*column, *[ZERO] * len(origin)] for column in zip(*normals, strict=True)]
    system = v.from_table(rows)
    wanted = v.matrix(len(rows), 1, [*v.entries(slope * -sign), *(-x for x in origin)])
    solution = v.solution(system, wanted)
    if not all(map(v.may_be_zero, v.entries(v.multiply(system, solution) - wanted))):
        if is_certain and not programme.conditions:
            raise unbounded
        return None
    point = v.entries(solution)[:size]
    is_unique = len(v.echelon([row[:size] for row in rows], size)) == size
    return (point, is_unique) if programme.allows(programme.place(point)) else None
