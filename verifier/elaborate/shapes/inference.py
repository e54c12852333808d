"""The most general shapes that let a draft make sense, once each symbol has a kind."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from functools import lru_cache, reduce
from typing import cast

from verifier.document.notation.names import Slot
from verifier.document.notation.sizes import Rank
from verifier.elaborate.drafts import LETS, Draft, Pending, Unknown
from verifier.elaborate.shapes import entrywise
from verifier.elaborate.shapes.unification import UNIT, Sizes
from verifier.terms import ONE, OPERATIONS, Dim, Op, Shape
from verifier.terms import signatures as fits
from verifier.terms.symbol import Data

Pair = tuple[int, int]
"""Rows and columns, as size variables."""
SCALAR_PAIR: Pair = (UNIT, UNIT)
_BORROWING = LETS | {Pending.SHAPED}
_KEEP_SCALARS = frozenset({Op.NUMBER, Op.NEG, Op.NAMED, Op.EQUAL, Op.LESS, Op.AT_MOST, Op.PI})
_KEEP_SCALARS |= entrywise.OPERATIONS


class Inference:
    """One pass of the shape rules over some drafts. It notes what does not fit and carries on."""

    one = UNIT
    node: Draft
    """The draft whose rule is running."""

    def __init__(self, shapes: Mapping[Slot, Shape], ranks: Mapping[Slot, Rank]) -> None:
        self.sizes = Sizes()
        self.pairs: dict[Draft, Pair] = {}
        self.symbols: dict[Slot, Pair] = {}
        self.extents: dict[object, int] = {}
        self.errors: list[Draft] = []
        self.oddities: list[Draft] = []
        """What is legal but unlikely, such as the transpose of a scalar."""
        self.lenders: dict[Draft, Draft] = {}
        """For each variable that has the shape of a value, that value."""
        self.visits = 0
        """The drafts that were visited to find it, in all the passes that were tried."""
        self._shapes, self._ranks = shapes, ranks
        self._arguments: dict[tuple[Slot, int], Pair] = {}
        self._wishes: list[tuple[int, int]] = []
        self._namesakes: list[tuple[int, int]] = []
        self._firsts: dict[object, int] = {}

    def run(self, drafts: Sequence[Draft]) -> Inference:
        for each in drafts:
            self.visit(each)
        for a, b in (*self._wishes, *self._namesakes):
            if not self.sizes.is_unit(a) and not self.sizes.is_unit(b):
                self.sizes.unify(a, b)
        return self

    def visit(self, node: Draft) -> Pair:
        if (pair := self.pairs.get(node)) is None:
            if node.op in _BORROWING:
                self._lend(node)
            args = [*map(self.visit, node.args)]
            self.node = node
            if node.op in _KEEP_SCALARS and args.count(SCALAR_PAIR) == len(args):
                pair = SCALAR_PAIR
            else:
                pair = _NOTATION.get(node.op, _as_a_term)(self, node, args)
            self.pairs[node] = pair
        return pair

    def _lend(self, node: Draft) -> None:
        """Give the first operand, a symbol, the shape that the last one has or suggests."""
        symbol, (rows, columns) = node.args[0], self.visit(node.args[-1])
        self.lenders[symbol] = node.args[-1]
        if node.op is Pending.SHAPED and not (symbol.op is Pending.UNKNOWN and symbol.data.depth):
            if symbol.op is Pending.UNKNOWN and symbol.data.slot not in self._shapes:
                self.symbols.setdefault(symbol.data.slot, (rows, columns))
        elif node.op is Pending.ALONG:
            self.pairs[symbol] = rows if self.is_one(columns) else columns, UNIT
        else:
            self.pairs[symbol] = SCALAR_PAIR if node.op is Pending.EACH else (rows, columns)

    def apply(self, op: Op, *args: Pair, data: Data = None) -> Pair:
        return OPERATIONS[op].shape(self, args, data)

    def given(self, dim: Dim) -> int:
        return self.sizes.rigid(dim)

    def is_one(self, size: int) -> bool:
        return size == UNIT or self.sizes.find(size) == UNIT

    def same(self, a: int, b: int) -> bool:
        return a == b or self.sizes.unify(a, b)

    def total(self, parts: Sequence[int]) -> int:
        return self.sizes.total(parts)

    def times(self, a: int, b: int) -> int:
        ours, theirs = self.sizes.known(a), self.sizes.known(b)
        return self.sizes.rigid(ours * theirs) if ours and theirs else self.sizes.new()

    def indexes(self, operand: int, size: int) -> None:
        self.runs_over(self.node.args[operand], size)

    def refuse(self, message: str = "", *shapes: Pair) -> None:
        if self.node not in self.errors:
            self.errors.append(self.node)

    def symbol(self, slot: Slot) -> Pair:
        if slot not in self.symbols:
            if (shape := self._shapes.get(slot)) is not None:
                self.symbols[slot] = self.rigid(shape)
            else:
                rank = self._ranks.get(slot, Rank.SCALAR)
                rows = self.sizes.new() if rank in (Rank.COLUMN, Rank.MATRIX) else UNIT
                self.symbols[slot] = rows, self.sizes.new() if rank >= Rank.MATRIX else UNIT
        return self.symbols[slot]

    def rigid(self, shape: Shape) -> Pair:
        return self.sizes.rigid(shape.rows), self.sizes.rigid(shape.columns)

    def extent(self, key: object) -> int:
        if key not in self.extents:
            self.extents[key] = self.sizes.new()
        return self.extents[key]

    def runs_over(self, index: Draft, size: int) -> None:
        """An index has the range of whatever it indexes, if nothing says otherwise."""
        if index.op == Pending.FROM_ZERO:
            index = index.args[0]
        if index.op == Pending.UNKNOWN and index.data.integer:
            self._wishes.append((self.extent(index_key(index)), size))

    def is_like_its_namesakes(self, size: int, name: object) -> None:
        """Things that are written alike have one size, if nothing tells them apart."""
        self._namesakes.append((size, self._firsts.setdefault(name, size)))

    def takes(self, function: Slot, place: int, argument: Pair) -> None:
        """An arbitrary function is seldom given arguments of different shapes."""
        usual = self._arguments.setdefault((function, place), argument)
        if not (self.same(usual[0], argument[0]) and self.same(usual[1], argument[1])):
            self.oddities.append(self.node)

    def is_scalar(self, pair: Pair) -> bool:
        return pair == SCALAR_PAIR or (self.is_one(pair[0]) and self.is_one(pair[1]))

    def is_column(self, pair: Pair) -> bool:
        return self.sizes.is_unit(pair[1]) and not self.sizes.is_unit(pair[0])


def index_key(index: Draft) -> object:
    """Each binder's index is its own; a free index is the same wherever it stands."""
    symbol: Unknown = index.data
    return index if symbol.depth else symbol


Rule = Callable[[Inference, Draft, Sequence[Pair]], Pair]


def _as_a_term(run: Inference, node: Draft, args: Sequence[Pair]) -> Pair:
    return OPERATIONS[cast("Op", node.op)].shape(run, args, node.data)


def _like(rule: fits.ShapeRule) -> Rule:
    return lambda run, node, args: rule(run, args, None)


def _seldom_of_a_scalar(rule: Rule) -> Rule:
    """An operation that nobody applies to a lone scalar."""

    def checked(run: Inference, node: Draft, args: Sequence[Pair]) -> Pair:
        lone = node.args[0].op != Op.MUL or node.op in (Op.NORM, Pending.TWO_NORM)
        if run.is_scalar(args[0]) and (lone or not _has_transpose(node.args[0])):
            run.oddities.append(node)
        return rule(run, node, args)

    return checked


def _never_of_a_scalar(run: Inference, node: Draft, args: Sequence[Pair]) -> Pair:
    if run.is_scalar(args[0]):
        run.refuse()
    return _as_a_term(run, node, args)


def _has_transpose(product: Draft) -> bool:
    return any(factor.op == Op.TRANSPOSE for factor in product.args)


def _unknown(run: Inference, node: Draft, args: Sequence[Pair]) -> Pair:
    symbol: Unknown = node.data
    if symbol.integer and not args:
        return SCALAR_PAIR
    slot = symbol.slot
    for place, pair in enumerate(args):
        if place >= symbol.indices:
            run.takes(slot, place, pair)
            continue
        if pair != SCALAR_PAIR:
            fits.scalars(run, [pair])
        run.runs_over(node.args[place], run.extent((slot, place)))
    return SCALAR_PAIR if symbol.integer else run.symbols.get(slot) or run.symbol(slot)


def _filled(run: Inference, node: Draft, args: Sequence[Pair]) -> Pair:
    """Zeros or ones, which take the shape that their place needs."""
    if isinstance(node.data, tuple):
        dims = [run.given(dim) for dim in node.data]
        return dims[0], dims[1] if len(dims) == 2 else UNIT
    columns = run.sizes.new(loose=True) if node.op == Op.ZERO else UNIT
    rows = run.sizes.new(loose=True)
    if node.op == Op.ONES:
        run.is_like_its_namesakes(rows, Op.ONES)
    return rows, columns


def _identity(run: Inference, node: Draft, args: Sequence[Pair]) -> Pair:
    size = run.given(node.data) if node.data else run.sizes.new(loose=True)
    return size, size


def _product(run: Inference, node: Draft, args: Sequence[Pair]) -> Pair:
    """In `A xᵀy`, the factors that make a scalar are multiplied first."""
    open_: list[Pair] = []
    for factor, pair in zip(node.args, args, strict=True):
        if pair == SCALAR_PAIR:
            continue
        if factor.op == Op.ZERO and not isinstance(factor.data, tuple):
            fits.alike(
                run,
                [
                    (
                        pair[0] if factor.data else UNIT,
                        pair[1] if factor.data == "matrix" else UNIT,
                    ),
                    pair,
                ],
            )
        if run.is_scalar(pair):
            continue
        if open_ and run.is_one(open_[-1][1]) == run.is_one(pair[0]):
            pair = run.apply(Op.MUL, open_.pop(), pair)
            if factor.op is Op.NAMED and sum(map(entrywise.is_result, node.args)) > 1:
                run.oddities.append(node)
        if not run.is_scalar(pair):
            open_.append(pair)
    if len(open_) > 1:
        run.refuse()
    return (open_[0][0], open_[-1][1]) if open_ else SCALAR_PAIR


def _dot(run: Inference, node: Draft, args: Sequence[Pair]) -> Pair:
    if all(map(run.is_column, args)):
        return run.apply(Op.EQUAL, *args)
    return _product(run, node, args)


def _bars(run: Inference, node: Draft, args: Sequence[Pair]) -> Pair:
    return run.apply(Op.NORM if any(map(run.is_one, args[0])) else Op.DET, *args)


def _perhaps_entrywise(run: Inference, node: Draft, args: Sequence[Pair]) -> Pair:
    if all(map(run.is_scalar, args)):
        return SCALAR_PAIR
    arrays = [pair for pair in args if not run.is_scalar(pair)]
    if entrywise.applies(node, [2 - sum(map(run.is_one, pair)) for pair in args]):
        return fits.alike(run, arrays)
    if node.op is Op.EXP:
        run.oddities.append(node)
    return _as_a_term(run, node, args)


def _each(run: Inference, node: Draft, args: Sequence[Pair]) -> Pair:
    fits.scalars(run, args[1:2])
    return args[2]


def _along(run: Inference, node: Draft, args: Sequence[Pair]) -> Pair:
    _, result, whole = args
    if run.is_scalar(whole):
        run.refuse()
    if run.is_one(whole[1]):
        return result
    return whole[0], result[0]


def _plus(run: Inference, node: Draft, args: Sequence[Pair]) -> Pair:
    return args[0] if any(map(run.is_one, args[0])) else run.apply(Op.PSEUDOINVERSE, *args)


def _laid_out(run: Inference, node: Draft, args: Sequence[Pair]) -> Pair:
    return run.apply(Op.TRANSPOSE, args[0]) if run.is_scalar(args[1]) == node.data else args[0]


def _gathered(run: Inference, node: Draft, args: Sequence[Pair]) -> Pair:
    fits.scalars(run, args)
    return run.extent(index_key(node.args[0])), UNIT


def _every(run: Inference, node: Draft, args: Sequence[Pair]) -> Pair:
    if arrays := [pair for pair in args if not run.is_scalar(pair)]:
        fits.alike(run, arrays)
    return SCALAR_PAIR


def _upright(run: Inference, pair: Pair) -> Pair:
    """A row is as good as a column, where only a list of numbers is needed."""
    return (pair[1], pair[0]) if run.is_one(pair[0]) else pair


def _diag(run: Inference, node: Draft, args: Sequence[Pair]) -> Pair:
    whole = _upright(run, args[0])
    return run.apply(Op.DIAG if run.is_one(whole[1]) else Op.DIAGONAL, whole)


def _entry(run: Inference, node: Draft, args: Sequence[Pair]) -> Pair:
    whole = _upright(run, args[0]) if len(args) == 2 else args[0]
    return _never_of_a_scalar(run, node, [whole, *args[1:]])


def _part(run: Inference, node: Draft, args: Sequence[Pair]) -> Pair:
    row, column, slots = node.data
    pairs = [run.symbol(slot) for line in slots for slot in line]
    fits.alike(run, [args[0], run.apply(Op.BLOCK, *pairs, data=len(slots[0]))])
    return run.symbol(slots[row][column])


def _member(run: Inference, node: Draft, args: Sequence[Pair]) -> Pair:
    """Given a family, the whole is a matrix with a row for each member."""
    if node.data is None:
        if run.is_scalar(args[0]):
            run.refuse()
        return run.apply(Op.TRANSPOSE, run.apply(Op.ROW, *args))
    pair = run.symbol(node.data)
    whole = run.extent((node.data, 0)), pair[0]
    run.symbols[node.args[0].data.slot] = run.pairs[node.args[0]] = whole
    run.indexes(1, whole[0])
    return pair


def _delta(run: Inference, node: Draft, args: Sequence[Pair]) -> Pair:
    for index, other in (node.args, node.args[::-1]):
        if other.op == Pending.UNKNOWN and other.data.integer:
            run.runs_over(index, run.extent(index_key(other)))
    return _as_a_term(run, node, args)


def _over_a_range(run: Inference, node: Draft, args: Sequence[Pair]) -> Pair:
    index, _, first, last = node.args
    if last.op is Pending.EXTENT and not index.data.made:
        run.is_like_its_namesakes(run.extent(index_key(index)), index.data.name)
    _note_sizes(run, first)
    _note_sizes(run, last)
    if (count := _counted(last)) is not None:
        count = count + ONE if first.op is Op.ZERO else count
        if count is not ONE:
            run.runs_over(index, run.given(count))
    elif last.op == Pending.EXTENT and index_key(index) not in run.extents:
        # A letter that indexes nothing has the same values under every sign.
        run.runs_over(index, run.extent(index.data.name))
    return _as_a_term(run, node, args)


def _note_sizes(run: Inference, whole: Draft) -> None:
    """The letters in `n/2` or `2k − 1` count things, where a whole number is needed."""
    while whole.op is Op.DIV or whole.op is Op.FLOOR:
        whole = whole.args[0]
    count = _counted(whole)
    for name in count.names if count else ():
        run.given(Dim.of(name))


def _double_factorial(run: Inference, node: Draft, args: Sequence[Pair]) -> Pair:
    _note_sizes(run, node.args[0])
    return _as_a_term(run, node, args)


@lru_cache(maxsize=1024)
def _counted(limit: Draft) -> Dim | None:
    """The size that an upper limit spells."""
    match limit:
        case Draft(Op.SIZE, _, Dim() as dim):
            return dim
        case Draft(Pending.UNKNOWN, (), Unknown(name, integer=False, depth=0)):
            return Dim.of(str(name))
        case Draft(Op.NUMBER, _, Fraction(denominator=1) as value):
            return Dim.of(int(value))
        case Draft(Op.ADD | Op.NEG | Op.MUL):
            parts = [dim for dim in map(_counted, limit.args) if dim is not None]
            if len(parts) == len(limit.args):
                joined = reduce(Dim.__add__ if limit.op == Op.ADD else Dim.__mul__, parts)
                return joined * Dim.of(-1) if limit.op == Op.NEG else joined
    return None


_NOTATION: dict[Op | Pending, Rule] = {
    Pending.UNKNOWN: _unknown,
    Pending.BARS: _bars,
    Pending.DOT: _dot,
    Pending.INNER: _like(fits.scalar_after(fits.alike)),
    Pending.TWO_NORM: _seldom_of_a_scalar(_like(fits.measure)),
    Pending.FLIP: _like(fits.transposed),
    Pending.MEMBER: _member,
    Pending.PART: _part,
    Pending.FROM_ZERO: _like(fits.scalars),
    **dict.fromkeys((Pending.EXTENT, Pending.DIMENSION, Pending.LENGTH), _like(fits.measure)),
    **dict.fromkeys((Pending.SHAPED, Pending.ZERO_LIKE), _like(fits.alike)),
    **dict.fromkeys((Op.ZERO, Op.ONES), _filled),
    Op.IDENTITY: _identity,
    Op.MUL: _product,
    Pending.LET: lambda run, node, args: args[1],
    Pending.EACH: _each,
    Pending.ALONG: _along,
    Pending.PLUS: _plus,
    Pending.MATRIX_INVERSE: lambda run, node, args: fits.square(run, args[:1]),
    Pending.EVERY: _every,
    Pending.GATHERED: _gathered,
    Pending.LAID_OUT: _laid_out,
    **dict.fromkeys(entrywise.OPERATIONS, _perhaps_entrywise),
    Op.DIAG: _diag,
    Op.ENTRY: _entry,
    Op.DELTA: _delta,
    Op.DOUBLE_FACTORIAL: _double_factorial,
    **dict.fromkeys(
        (Op.TRANSPOSE, Op.NORM, Op.DET, Op.TRACE, Op.HADAMARD, Op.PSEUDOINVERSE),
        _seldom_of_a_scalar(_as_a_term),
    ),
    **dict.fromkeys((Op.ROW, Op.EIGENVALUE, Op.EIGENVECTOR, Op.SINGULAR_VALUE), _never_of_a_scalar),
    **dict.fromkeys((Op.SUM, Op.PRODUCT, Op.MINIMUM, Op.MAXIMUM, Op.FORALL), _over_a_range),
}
"""Where what authors write is looser than the term language, or tells more than its shape rule."""
