"""A failing trial in words and figures."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction

from flint import ctx

from verifier.numeric.arithmetic import values as v
from verifier.numeric.arithmetic.frame import Key
from verifier.numeric.arithmetic.values import Value
from verifier.numeric.arithmetic.writing import written
from verifier.numeric.building import infinite
from verifier.numeric.limits import Divergent
from verifier.numeric.sampling.trial import Trial
from verifier.terms import Op, show
from verifier.terms.scripts import subscript
from verifier.verdicts import Counterexample

_DIGITS = (6, 12, 20)
_ALL_BITS = 50_000
_MOST_VALUES = 40

Table = tuple[tuple[Fraction, ...], ...]


@dataclass(frozen=True, slots=True)
class Witness:
    """An instance as plain data, which can be sent between processes."""

    values: Mapping[Key, Table]
    second: Mapping[Key, Table]
    """What is different at the second point of a claim up to a constant."""
    spin: int


def difference(trial: Trial) -> str:
    if trial.note:
        return trial.note
    claim = trial.claim
    for name, side, value in zip(
        ("left", "right"), claim.args, (trial.left, trial.right), strict=False
    ):
        if isinstance(value[0], Divergent) and not infinite(side):
            return f"on the {name}, {value[0]}"
    return {
        Op.EQUAL: "the sides differ",
        Op.UNEQUAL: "the sides are equal",
        Op.PROPORTIONAL: "the ratio of the sides is not constant",
        Op.UP_TO_CONSTANT: "the difference of the sides is not constant",
    }.get(claim.op, "the inequality fails")


def _rank(key: Key) -> list[tuple[bool, object]]:
    """One name may have both indices and arguments, which do not compare."""
    return [(True, each) if isinstance(each, int) else (False, str(each)) for each in key[1]]


def counterexample(trial: Trial) -> Counterexample:
    instance = trial.instance
    order = {symbol: place for place, symbol in enumerate(instance.problem.symbols)}
    known = {**instance.values, **trial.frame.members}
    keys = sorted(known, key=lambda key: (order.get(key[0], len(order)), key[0], _rank(key)))
    values = {show(call): show(formula) for call, formula in instance.problem.functions[:3]}
    for key in keys[:_MOST_VALUES]:
        points = [known[key], *([trial.moved[key]] if key in trial.moved else [])]
        values[label(key)] = ", then ".join(map(written, points))
    if len(keys) > _MOST_VALUES:
        values["…"] = f"{len(keys) - _MOST_VALUES} more values"
    left, right = _told_apart(trial.left, trial.right)
    return Counterexample(dict(instance.sizes), values, left, right, _witness(trial, known))


def _told_apart(*sides: tuple[Value, ...]) -> tuple[str, str]:
    """Both sides to as many digits as show the difference, or else one by way of the other."""
    for digits in _DIGITS:
        left, right = (", then ".join(written(value, digits) for value in side) for side in sides)
        if left != right:
            return left, right
    (this, *_), (that, *_) = sides
    common = ", then ".join(map(written, sides[0]))
    if isinstance(this, Divergent):
        return common, common
    with ctx.workprec(_ALL_BITS):
        gap = this - that if v.is_exact(that) else that - this
    if all(map(v.may_be_zero, v.entries(gap))):
        return common, common
    shifted = f"{common} + {written(gap)}".replace("+ -", "- ")
    return (shifted, common) if v.is_exact(that) else (common, shifted)


def _witness(trial: Trial, known: Mapping[Key, Value]) -> Witness:
    def plain(values: Mapping[Key, Value]) -> dict[Key, Table]:
        return {
            key: tuple(tuple(map(v.fraction, row)) for row in v.table(value))
            for key, value in values.items()
        }

    return Witness(plain(known), plain(trial.moved), trial.instance.spin)


def label(key: Key) -> str:
    symbol, indices = key
    if all(isinstance(index, int) for index in indices):
        return symbol.name + (subscript(",".join(map(str, indices))) if indices else "")
    points = (
        ", ".join(f"{float(x):.6g}" for x in point) if isinstance(point, tuple) else ""
        for point in indices
    )
    return f"{symbol.name}({'; '.join(points)})"
