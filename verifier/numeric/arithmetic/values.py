"""Arithmetic on values: exact rationals for as long as possible, and balls after that."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import lru_cache, reduce
from operator import add
from typing import Any, TypeAlias

from flint import arb, arb_mat, ctx, fmpq, fmpq_mat

from verifier.numeric.limits import (
    EXACT_BITS,
    Fractional,
    Imprecise,
    NearlySingular,
    Singular,
)

Value: TypeAlias = Any
"""An `fmpq`, `arb`, `fmpq_mat` or `arb_mat`. Whatever is 1×1 is a scalar, never a matrix.

Terms have had their shapes checked, which the type of a value cannot express."""

_COUNTS = [fmpq(count) for count in range(2048)]
_PLACES = {id(value): count for count, value in enumerate(_COUNTS)}
"""An index is known by its identity: taking an `fmpq` apart costs more than most operations."""
ZERO, ONE, HALF = _COUNTS[0], _COUNTS[1], fmpq(1, 2)
MATRICES = (fmpq_mat, arb_mat)
_EXACT = (fmpq, fmpq_mat)


def is_matrix(value: Value) -> bool:
    return type(value) in MATRICES


def is_exact(value: Value) -> bool:
    return type(value) in _EXACT


def dimensions(value: Value) -> tuple[int, int]:
    return (value.nrows(), value.ncols()) if type(value) in MATRICES else (1, 1)


def entries(value: Value) -> list[Value]:
    """Row by row."""
    return value.entries() if type(value) in MATRICES else [value]


def table(value: Value) -> list[list[Value]]:
    if type(value) not in MATRICES:
        return [[value]]
    items, width = value.entries(), value.ncols()
    return [items[at : at + width] for at in range(0, len(items), width)]


def matrix(rows: int, columns: int, items: Sequence[Value]) -> Value:
    if rows == 1 == columns:
        return items[0]
    return (arb_mat if arb in map(type, items) else fmpq_mat)(rows, columns, items)


def from_table(rows: Sequence[Sequence[Value]]) -> Value:
    return matrix(len(rows), len(rows[0]), [item for row in rows for item in row])


def diagonal_matrix(items: Sequence[Value]) -> Value:
    side = len(items)
    filled = [ZERO] * side**2
    filled[:: side + 1] = items
    return matrix(side, side, filled)


@lru_cache(maxsize=16)
def identity(side: int) -> Value:
    return diagonal_matrix([ONE] * side)


def diagonal(value: Value) -> list[Value]:
    return [value[i, i] for i in range(value.nrows())] if is_matrix(value) else [value]


def ball(value: Value) -> Value:
    if type(value) is fmpq:
        return arb(value)
    return arb_mat(value) if type(value) is fmpq_mat else value


def widen(value: Value, radius: Value) -> Value:
    """Add an error of at most `radius` to every entry."""
    error = arb(0, arb(radius).abs_upper())
    return matrix(*dimensions(value), [item + error for item in entries(value)])


def midpoint(value: Value) -> Value:
    return value if is_exact(value) else value.mid()


def rational(value: Fraction | float) -> fmpq:
    above, below = value.as_integer_ratio()
    return integer(above) if below == 1 else fmpq(above, below)


def binary_exponent(scalar: Value) -> int:
    """The logarithm to base 2 of a midpoint's absolute value, rounded up; 0 for zero."""
    mantissa, exponent = arb(scalar).mid().man_exp()
    return int(exponent + mantissa.bit_length())


def nearby_rational(scalar: Value) -> fmpq:
    """A rational itself, or the midpoint of a ball. A minute one is taken for zero."""
    if type(scalar) is fmpq:
        return scalar
    if (exponent := binary_exponent(finite(scalar))) > EXACT_BITS:
        raise Imprecise("a number is too large to be written out")
    return ZERO if exponent < -EXACT_BITS else scalar.mid().fmpq()


def fraction(scalar: Value) -> Fraction:
    exact = nearby_rational(scalar)
    return Fraction(int(exact.p), int(exact.q))


def integer(count: int) -> fmpq:
    return _COUNTS[count] if 0 <= count < len(_COUNTS) else fmpq(count)


def whole(scalar: Value) -> int:
    if (count := _PLACES.get(id(scalar))) is not None:
        return count
    if type(scalar) is fmpq:
        if scalar.q == 1:
            return int(scalar.p)
    elif scalar.contains_integer():
        raise Imprecise("an index is not known exactly")
    raise Fractional("an index is not a whole number")


def wholes(scalars: Sequence[Value]) -> tuple[int, ...]:
    try:
        return tuple([_PLACES[id(each)] for each in scalars])
    except KeyError:
        return tuple(map(whole, scalars))


def sign(scalar: Value) -> int:
    if type(scalar) is fmpq:
        scalar = scalar.p
    if scalar > 0:
        return 1
    if scalar < 0:
        return -1
    if scalar == 0:
        return 0
    raise Imprecise("a sign cannot be determined")


def may_be_zero(scalar: Value) -> bool:
    return not scalar if type(scalar) is fmpq else not (scalar > 0 or scalar < 0)


def magnitude(value: Value) -> arb:
    """An exact upper bound on the absolute value of every entry."""
    if type(value) is arb:
        return value.abs_upper()
    return max(map(arb.abs_upper, entries(ball(value))))


def finite(value: Value) -> Value:
    kind = type(value)
    if kind is arb:
        if value.is_finite():
            return value
    elif kind in _EXACT or all(map(arb.is_finite, value.entries())):
        return value
    raise Imprecise("a value overflows or is not a number")


def bits(value: Value) -> int:
    """The length of the longest entry of an exact value; 0 for a ball."""
    if type(value) is fmpq_mat:
        return max(map(fmpq.height_bits, value.entries()))
    return value.height_bits() if type(value) is fmpq else 0


def work(value: Value) -> int:
    """The steps that it takes to eliminate in a matrix. Exact entries grow as that goes on."""
    if type(value) not in MATRICES:
        return 0
    rows, columns = value.nrows(), value.ncols()
    side: int = min(rows, columns)
    length = side * bits(value) or ctx.prec
    return int(rows * columns * side * (400 + length + length**2 // 30_000) // 12_800)


def multiply(left: Value, right: Value) -> Value:
    if type(left) in MATRICES:
        if type(right) in MATRICES:
            product = left * right
            return product[0, 0] if left.nrows() == 1 == right.ncols() else product
        left, right = right, left
    if type(right) is fmpq_mat and type(left) is arb:
        return arb_mat(right) * left
    return right * left


def total(values: Iterable[Value]) -> Value:
    return reduce(add, values)


def transpose(value: Value) -> Value:
    return value.transpose() if type(value) in MATRICES else value


def inner(left: Value, right: Value) -> Value:
    """The sum of the products of corresponding entries."""
    if type(left) in MATRICES and left.ncols() == 1:
        return (left.transpose() * right)[0, 0]
    return total(a * b for a, b in zip(entries(left), entries(right), strict=True))


def inverse(value: Value) -> Value:
    if type(value) in MATRICES:
        try:
            return value.inv()
        except ZeroDivisionError:
            failure = Singular if is_exact(value) else NearlySingular
            raise failure("an inverted matrix is singular") from None
    if may_be_zero(value):
        raise (Singular if value == 0 else NearlySingular)("a divisor is zero")
    return 1 / value


def determinant(value: Value) -> Value:
    return value.det() if type(value) in MATRICES else value


def whole_power(base: Value, exponent: int) -> Value:
    if exponent < 0:
        return whole_power(inverse(base), -exponent)
    if type(base) is fmpq and base.height_bits() <= 1:
        return base ** min(exponent, 2 + exponent % 2)
    if (bits(base) + 1) * exponent > EXACT_BITS:
        base = ball(base)
    if type(base) is arb and may_be_zero(base):
        # Arb gives no number for a power of a ball that contains zero.
        return arb(0, base.abs_upper() ** exponent) if exponent else ONE
    if type(base) in MATRICES and exponent.bit_length() > 32:
        # The library takes a matrix's exponent as a machine word.
        high, low = divmod(exponent, 2**30)
        return whole_power(base ** (2**30), high) * base**low
    return base**exponent


def pivots(value: Value) -> tuple[list[list[Value]], list[Value]]:
    """L and the diagonal of D in `value` = L D Lᵀ, up to the first pivot that is not positive."""
    rows = table(value)
    lower = [[ONE if i == j else ZERO for j in range(len(rows))] for i in range(len(rows))]
    found = []
    for k, row in enumerate(rows):
        found.append(row[k])
        if not row[k] > 0:
            break
        for i in range(k + 1, len(rows)):
            factor = lower[i][k] = row[i] / row[k]
            for j in range(i, len(rows)):
                rows[i][j] -= factor * row[j]
    return lower, found


def echelon(rows: list[list[Value]], columns: int) -> list[int]:
    """Reduce the first `columns` columns in place, and return those that hold a pivot.

    A ball that contains zero is taken for zero.
    """
    chosen: list[int] = []
    for column in range(columns):
        top = len(chosen)
        usable = [i for i in range(top, len(rows)) if not may_be_zero(rows[i][column])]
        if not usable:
            continue
        best = max(usable, key=lambda i: magnitude(rows[i][column]))
        rows[top], rows[best] = rows[best], rows[top]
        scale = 1 / rows[top][column]
        rows[top] = [item * scale for item in rows[top]]
        for i, row in enumerate(rows):
            if i != top and not (factor := row[column]) == 0:  # noqa: SIM201  (three-valued)
                rows[i] = [a - factor * b for a, b in zip(row, rows[top], strict=True)]
        chosen.append(column)
    return chosen


def solution(system: Value, wanted: Value) -> Value:
    """A column x with `system` · x = `wanted` if there is one, with its free unknowns zero."""
    rows = [[*row, item] for row, item in zip(table(system), entries(wanted), strict=True)]
    items = [ZERO] * dimensions(system)[1]
    for column, row in zip(echelon(rows, len(items)), rows, strict=False):
        items[column] = row[-1]
    return matrix(len(items), 1, items)


def rank(value: Value, is_deficient: bool = False) -> int:
    if type(value) is fmpq_mat:
        return value.rank()
    found = len(echelon(table(value), dimensions(value)[1]))
    if found < min(dimensions(value)) - is_deficient and not is_exact(value):
        raise Imprecise("the rank of an inexact matrix cannot be determined")
    return found


def pseudoinverse(value: Value) -> Value:
    """Rᵀ (Cᵀ A Rᵀ)⁻¹ Cᵀ, where C and R are independent columns and rows that span the rest."""
    if rank(value) == 0:
        return transpose(value)
    rows, columns = table(value), table(transpose(value))
    across = from_table([columns[j] for j in echelon(table(value), len(columns))])
    down = transpose(from_table([rows[i] for i in echelon(table(transpose(value)), len(rows))]))
    return multiply(multiply(down, inverse(multiply(multiply(across, value), down))), across)
