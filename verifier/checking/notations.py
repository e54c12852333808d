"""What a link's notation may mean, where the text does not say: entries, rows, sizes, rounding."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import combinations, islice, permutations

from verifier.document import conventions
from verifier.document.facts import Behaviour, Relation
from verifier.document.notation.forms import ORDERING, is_a_logarithm, rounded_decimal
from verifier.document.notation.names import (
    Slot,
    bases_in,
    free_indices,
    is_ambiguous_slash,
    summed_letters,
)
from verifier.document.notation.reach import narrowed
from verifier.document.randomness import Members
from verifier.elaborate.context import Choices
from verifier.elaborate.drafts import Unknown
from verifier.elaborate.expressions.statistics import averaged_in, sample_behind
from verifier.elaborate.reading import Outcome, Reading
from verifier.reading.syntax import Kind, Link, Node
from verifier.terms import (
    ONE,
    Dim,
    Op,
    ShapeError,
    Statement,
    Term,
    make,
    number,
    resize,
    size,
    substitute,
    subterms,
)

_SIZE_GUESSES = 6


def likely_notation(outcome: Outcome) -> Choices:
    """`x_i` is an entry of `x`, `x_n` a row of `X`, `x̄` their mean, and bold `x` the plain one.

    An index that no sum binds belongs to a sum whose brackets were left out.
    """
    choices = outcome.choices
    if not outcome.readings or not outcome.readings[0].undeclared:
        return choices
    reading = outcome.readings[0]
    claim = reading.statement.claim
    symbols = [each for each in reading.undeclared if not each.by_outcome]
    wholes = {(part.slot, whole.name) for part in symbols if (whole := _whole_of(part, reading))}
    random = [each.slot for each in reading.undeclared if each.by_outcome]
    wholes |= {(it, it.name) for it in random if it.indices and it._replace(indices=0) in random}
    summed = {term.args[0].symbol.name for term in subterms(claim) if term.op == Op.SUM}
    families = {
        each.name.base for each in (*(x.slot for x in symbols), *random) if each.indices == 1
    }
    if reading.has_chance:
        families |= {each.body.name.base for each in reading.setting.facts.of(Members)}
    columns = {x.name.base: x.name for x in symbols if _is_a_column(x, reading)}
    made = {
        x.name: sample_behind(x.name, reading.setting)
        for x in reading.undeclared
        if not x.slot.indices
    }
    families |= {base for name, own in made.items() if not averaged_in(name) for base in own}
    made = {name: own for name, own in made.items() if own and {*own} <= {*families, *columns}}
    sampled = {base for own in made.values() for base in own}
    wholes |= {(Slot(columns[base], 1), columns[base]) for base in sampled & columns.keys()}
    has_escaped = any(each.integer and each.name in summed for each in claim.free)
    if choices.premise:
        solved = choices.premise.body.link.left
        has_escaped |= not summed_letters(solved).keys().isdisjoint(free_indices(solved))
    return replace(
        choices,
        wholes=choices.wholes | wholes,
        one_weight=choices.one_weight
        or any(s._replace(name=s.name.twin) in symbols for s in symbols),
        wide_sums=choices.wide_sums or has_escaped,
        statistics=choices.statistics.union(made),
    )


def _is_a_column(unknown: Unknown, reading: Reading) -> bool:
    """Whether it is a vector of numbers, of which the link has a statistic that is one number."""
    shape, name = reading.symbols[unknown].shape, unknown.name
    if unknown.indices or unknown.arguments or name.label or shape.is_scalar or not shape.is_column:
        return False
    means = (each for key, each in reading.symbols.items() if averaged_in(key.name) == name.base)
    return all(each.shape.is_scalar for each in means)


def other_notations(link: Link, subject: Node, outcome: Outcome) -> Iterator[Choices]:
    """`subject` is the first side of the link's chain."""
    choices = outcome.choices
    if link.sign == "∝" and is_a_logarithm(subject):
        yield replace(choices, additive=True)
    is_open = not outcome.readings or outcome.readings[0].undeclared
    if is_open and any(map(is_ambiguous_slash, link.walk())):
        yield replace(choices, narrow_slashes=True)
    if any(each.needs for each in outcome.readings):
        yield replace(choices, lawless=True)
    if any(narrowed(side) != side for side in (link.left, link.right)):
        yield replace(choices, narrow_operators=True)
    if any(slot.indices < 2 and slot.name.letter != name.letter for slot, name in choices.wholes):
        yield replace(choices, columns=True)


def _whole_of(part: Unknown, reading: Reading) -> Unknown | None:
    """The symbol with the same letter whose entries or rows a family or a function may be."""

    def holds_it(whole: Unknown) -> bool:
        ours, theirs = part.name, whole.name
        if (
            whole.indices
            or whole.by_outcome
            or (ours.label, ours.base.lower()) != (theirs.label, theirs.base.lower())
        ):
            return False
        if (ours.letter, theirs.letter) == (conventions.DEVIATION, conventions.COVARIANCE):
            return part.indices == 2
        if not part.arguments:
            return not whole.arguments and part.indices in (1, 2)
        if whole.arguments:
            return part.indices == 1 and ours.base == theirs.base
        return part.arguments == 1 and part.indices < 2 and ours.base != theirs.base

    bounds = (each for each in reading.grounds if isinstance(each.body, Relation))
    compared = {x for each in bounds if each.body.link.sign in ORDERING for x in each.about}
    kin = [
        x for x in reading.symbols if holds_it(x) and x.name.base not in compared - {part.name.base}
    ]
    is_entry = part.indices == 1
    return max(kin, key=lambda each: (each.name.base == part.name.base) == is_entry, default=None)


def with_sizes(reading: Reading) -> Iterator[Reading]:
    """In `(2π)^{M/2}`, M may be the length of a vector whose length nothing else has named."""
    bounds = bases_in(*filter(None, (x.body.constant for x in reading.setting.facts.of(Behaviour))))
    letters = [
        symbol
        for unknown, symbol in reading.symbols.items()
        if unknown in reading.undeclared and symbol.shape.is_scalar and not symbol.arity
        if unknown.name.base in (conventions.SIZES - bounds) | reading.setting.usage.sizes
    ]
    named = sorted(reading.statement.claim.sizes - set(reading.invented))
    names = [symbol.name for symbol in letters] + named
    guesses = (
        dict(zip(invented, chosen, strict=True))
        for count in ((2, 1) if len(letters) > 1 else (1, 2))
        for invented in combinations(reading.invented, count)
        for chosen in permutations(names, count)
    )
    for guess in islice(guesses, _SIZE_GUESSES):
        counted = {s: size(Dim.of(s.name)) for s in letters if s.name in guess.values()}
        dims = {old: Dim.of(new) for old, new in guess.items()}
        measured = {name for symbol in reading.symbols.values() for name in symbol.shape.names}
        idle = counted or measured.isdisjoint(guess.values())
        if not idle and not _counts_terms(reading.statement.claim, list(guess)):
            continue
        if any(_is_counted_otherwise(reading, *each) for each in guess.items()):
            continue
        with suppress(ShapeError):
            terms = (reading.statement.claim, *reading.statement.assumptions)
            claim, *rest = (resize(substitute(term, counted), dims) for term in terms)
            symbols = {
                unknown: replace(symbol, shape=symbol.shape.replace(dims))
                for unknown, symbol in reading.symbols.items()
                if symbol not in counted
            }
            yield replace(
                reading,
                statement=Statement(claim, tuple(rest)),
                symbols=symbols,
                undeclared=tuple(each for each in reading.undeclared if each in symbols),
                lost=tuple(each for each in reading.lost if each in symbols),
                introduced=tuple(each for each in reading.introduced if each in symbols),
                guesses=(
                    *reading.guesses,
                    *(f"`{s.name}` is a size" for s in counted if s.name[1:]),
                ),
                invented=tuple(name for name in reading.invented if name not in guess),
                conventions=(
                    *reading.conventions,
                    *(_size_note(reading, *each) for each in guess.items()),
                ),
            )


def as_numbers(reading: Reading) -> Reading | None:
    """A rewriting that holds for matrices of any size holds for numbers, whatever the shapes."""
    claim, ones = reading.statement.claim, dict.fromkeys(reading.invented, ONE)
    sizes = conventions.SIZES | reading.setting.usage.sizes
    is_sized = any(each.name.base in sizes and not each.name.bold for each in reading.symbols)
    if is_sized or reading.unmatched or reading.has_chance or claim.sizes - ones.keys():
        return None
    symbols = {key: replace(x, shape=x.shape.replace(ones)) for key, x in reading.symbols.items()}
    if not all(each.shape.is_scalar and not each.arity for each in symbols.values()):
        return None
    with suppress(ShapeError):
        claim, *rest = (resize(each, ones) for each in (claim, *reading.statement.assumptions))
        statement = Statement(claim, tuple(rest))
        return replace(
            reading, statement=statement, symbols=symbols, invented=(), is_strained=False
        )
    return None


def _is_counted_otherwise(reading: Reading, invented: str, name: str) -> bool:
    """An index runs to its own capital, if the document has that letter."""
    sums = (each for each in subterms(reading.statement.claim) if each.op in (Op.SUM, Op.PRODUCT))
    capitals = {each.args[0].symbol.name.upper() for each in sums if invented in each.args[3].sizes}
    capitals &= reading.setting.usage.letters - conventions.CONSTANTS
    return bool(capitals) and name not in capitals


def _counts_terms(claim: Term, invented: Sequence[str]) -> bool:
    ends = (term.args[3] for term in subterms(claim) if term.op in (Op.SUM, Op.PRODUCT))
    # Where all else has one size, so has the identity in a trace.
    traced = (term for term in subterms(claim) if term.op == Op.TRACE and not term.free)
    counts = (*ends, *traced) if len(claim.sizes) == 2 else ends
    return {name for each in counts for name in each.sizes}.issuperset(invented)


def _size_note(reading: Reading, invented: str, name: str) -> str:
    for symbol in reading.symbols.values():
        if invented in symbol.shape.names:
            return f"{symbol.name} is {symbol.shape.replace({invented: Dim.of(name)})}"
    if not any(each.op in (Op.SUM, Op.PRODUCT) for each in subterms(reading.statement.claim)):
        return f"the identity is {name}×{name}"
    return f"the sums have {name} terms"


def rounded(link: Link, reading: Reading) -> Reading | None:
    """That a decimal is the other side, rounded or cut off at its last place."""
    claim = reading.statement.claim
    for place, side in ((1, link.right), (0, link.left)):
        decimal = rounded_decimal(side)
        has_point = any(node.kind is Kind.NUMBER and "." in node.text for node in link.walk())
        if decimal and (has_point or link.sign == "≈") and claim.op == Op.EQUAL:
            if claim.args[0].shape.is_scalar and reading.choices.premise is None:
                value, unit = decimal
                slack = unit / 10**9
                middle = value + (unit / 4 - slack) * (1 if value >= 0 else -1)
                gap = make(Op.ABS, make(Op.ADD, claim.args[1 - place], number(-middle)))
                # Half a unit too little is still rounded, but a whole unit too much is not cut off.
                within = make(Op.AT_MOST, gap, number(unit * 3 / 4))
                statement = replace(reading.statement, claim=within)
                return replace(reading, statement=statement, notes=("to the places shown",))
    return None


def variants(link: Link, reading: Reading) -> Iterator[Reading]:
    """Those that need no new elaboration."""
    yield from with_sizes(reading)
    yield from filter(None, [rounded(link, reading)])
