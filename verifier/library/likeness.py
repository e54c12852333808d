"""Whether an answer is the exercise's, written in letters and sizes of its own."""

from __future__ import annotations

from collections.abc import Hashable, Mapping
from itertools import permutations
from typing import NamedTuple

from verifier.library.forms import Bound, Form, Forms
from verifier.terms import OPERATIONS, Op, Term, subterms, unfold

_MOST_RENAMED = 4
_PARTS = (Op.ENTRY, Op.ROW)


class _Letter(NamedTuple):
    """A symbol, an entry of one, or a function of such: `x_n`, `φ(x_n)`, `γ(z_nk)`."""

    head: str
    rest: tuple[str, ...]
    """Its arguments and its free indices."""
    summed: int


def is_like(value: Term, answer: Term, question: Term) -> bool:
    """Whether the two differ only in letters that neither the question nor its answer has."""
    taken = {_head(each) for each in subterms(question, answer) if _is_a_letter(each)}
    views = (dict.fromkeys((each, _opened(each), unfold(each))) for each in (value, answer))
    ours, theirs = map(list, views)
    return any(_matches(a, b, taken) for a in ours for b in theirs)


def _opened(term: Term) -> Term:
    """With its outermost name written out."""
    return term.args[0] if term.op == Op.NAMED else term


def _matches(value: Term, answer: Term, taken: set[str]) -> bool:
    outlines = _Outlines()
    _, own = outlines.with_letters(value, {})
    wanted, known = outlines.with_letters(answer, {})
    new, spare = sorted(own - known), sorted(known - own)
    if len(new) != len(spare) or len(new) > _MOST_RENAMED:
        return False
    for order in permutations(spare):
        pairs = dict(zip(new, order, strict=True))
        if all(_may_stand_for(a, b, taken) for a, b in pairs.items()):
            if outlines.with_letters(value, pairs)[0] == wanted:
                return True
    return False


def _may_stand_for(own: _Letter, known: _Letter, taken: set[str]) -> bool:
    """`φ_n` may for `φ(x_n)`, and `r_nk` for `γ_nk`, but not `y_j` for `y_k`, nor `M` for `N`."""
    if own.summed != known.summed:
        return False
    return len(own.rest) != len(known.rest) if own.head == known.head else own.head not in taken


def _is_a_letter(term: Term) -> bool:
    if term.op == Op.NAMED:
        return all(map(_is_a_letter, term.args[1:]))
    if term.op in (*_PARTS, Op.CALL, Op.VAR):
        return all(_is_a_letter(each) or not each.free for each in term.args)
    return term.op == Op.SIZE


def _head(letter: Term) -> str:
    if letter.op in _PARTS:
        return _head(letter.args[0])
    return letter.symbol.name if letter.op in (Op.VAR, Op.CALL) else str(letter.data)


def _within(letter: Term) -> list[Term]:
    """Its arguments and indices, as they are written."""
    inner = letter.args[letter.op == Op.NAMED or letter.op in _PARTS :]
    start = _within(letter.args[0]) if letter.op in _PARTS else []
    return [*start, *(x for each in inner for x in (each, *_within(each)))]


class _Outlines(Forms):
    """Forms that are blind to shapes, and to how far a sum goes."""

    def __init__(self) -> None:
        super().__init__()
        self._renamed: Mapping[_Letter, _Letter] = {}
        self._seen: set[_Letter] = set()

    def with_letters(
        self, term: Term, renamed: Mapping[_Letter, _Letter]
    ) -> tuple[Form, set[_Letter]]:
        self._known, self._renamed, self._seen = {}, renamed, set()
        return self.of(term), self._seen

    def _value(self, term: Term) -> Term:
        return term if _is_a_letter(term) else super()._value(term)

    def _form(self, term: Term, bound: Bound) -> Form:
        if term.op == Op.VAR and term.symbol in bound:
            return self._number(("bound", bound.index(term.symbol)))
        if _is_a_letter(term):
            return self._number(self._letter(term, bound))
        if term.op in (Op.IDENTITY, Op.ZERO, Op.ONES):
            return self._number(term.op)
        if OPERATIONS[term.op].binds:
            variable, body, *limits = term.args
            ends = (self.of(each, bound) for each in limits if each.op != Op.SIZE)
            return self._number((term.op, self.of(body, (variable.symbol, *bound)), *ends))
        return super()._form(term, bound)

    def _letter(self, term: Term, bound: Bound) -> Hashable:
        parts = _within(term)
        summed = [bound.index(x.symbol) for x in parts if x.op == Op.VAR and x.symbol in bound]
        free = (x for x in parts if not (x.op == Op.VAR and x.symbol in bound))
        rest = tuple(_head(each) if _is_a_letter(each) else repr(each) for each in free)
        letter = _Letter(_head(term), rest, len(summed))
        self._seen.add(letter)
        order = [x.symbol in bound for x in parts if x.op == Op.VAR and x.symbol.integer]
        return self._renamed.get(letter, letter), *summed, tuple(order if any(order) else ())
