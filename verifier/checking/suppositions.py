"""The ordinary assumptions that authors leave unsaid. One that saves a link is never a pass."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice, product, takewhile
from math import inf
from typing import NamedTuple

from verifier.checking.engines import Engines
from verifier.checking.probes import vanishes
from verifier.document import conventions
from verifier.document.facts import Fact, How, Quality, Relation, Remark, are_exclusive
from verifier.document.notation.sizes import Rank
from verifier.document.setting import Setting
from verifier.document.visibility import NO_SUBJECT
from verifier.elaborate.assumptions import is_left_open, qualities_of
from verifier.elaborate.context import Choices
from verifier.elaborate.drafts import Unknown
from verifier.elaborate.expressions.losses import GRADIENT
from verifier.elaborate.links import elaborate
from verifier.elaborate.properties import NEED_A_SQUARE, of_symbol, together
from verifier.elaborate.reading import Reading
from verifier.elaborate.shapes.sorts import is_unlikely
from verifier.reading.syntax import Kind, Link
from verifier.terms import ONE, Op, Symbol, Term, make, number, show, subterms, var

_CHANCES, _ORDERS = 4, 6
_UNUSUAL = {
    Quality.ORTHOGONAL: conventions.ORTHOGONAL_MATRICES,
    Quality.UNIT: conventions.UNIT_VECTORS,
    Quality.IDEMPOTENT: conventions.PROJECTIONS,
    Quality.SIGN: conventions.LABELS,
}
"""The letters of which an author would take each of these for granted."""
_OF_MATRICES = (
    *(Quality.ORTHOGONAL, Quality.IDEMPOTENT, Quality.SKEW, Quality.DIAGONAL),
    *(Quality.TRACELESS, Quality.STOCHASTIC),
)
"""What a predicate that was not understood may say."""
_RESCALINGS = (Quality.UNIT, Quality.NORMALISED, Quality.STOCHASTIC)
"""What "normalised" may say."""
_TRIVIALISES = {Quality.IDEMPOTENT: (Op.INVERSE, Op.DET, Op.LN), Quality.ORTHOGONAL: (Op.LN,)}
"""Nobody applies these to a symbol that has the quality."""
_MATTERS_TO = {
    Quality.POSITIVE: (Op.INTEGRAL, Op.LN, Op.POW, Op.ABS),
    Quality.SYMMETRIC: (Op.TRANSPOSE,),
}
"""The operations without which an identity seldom needs a quality."""


class Supposition(NamedTuple):
    words: str
    relations: Sequence[Term]
    is_open: bool = True
    """Whether the text leaves room for it. If not, it only explains a refutation."""


class Rescue(NamedTuple):
    words: str
    reading: Reading
    is_open: bool = True
    hint: str = ""


def rescue_of(link: Link, reading: Reading, engines: Engines, steps: float = inf) -> Rescue | None:
    """Assumptions under which a link holds, with no more than it needs.

    No further set of them is tried after so many `steps` of evaluation.
    """

    def saves(group: Sequence[Supposition], thorough: bool) -> bool:
        statement = _supposing(reading, group).statement
        holds = engines.agrees(statement, thorough=thorough)
        return holds and not (thorough and vanishes(link, statement, engines))

    def least(group: list[Supposition], thorough: bool) -> list[Supposition]:
        for each in sorted(group, key=lambda each: each.is_open):
            fewer = [other for other in group if other is not each]
            group = fewer if fewer and saves(fewer, thorough) else group
        return group

    last = engines.spent + steps
    groups = takewhile(lambda _: engines.spent < last, _groups(reading))
    for whole in (each for each in groups if saves(each, False)):
        # The few that screenings pick out mostly do, and then one full test is enough.
        if not saves(group := least(whole, False), True):
            if not saves(whole, True):
                continue
            group = least(whole, True)
        words = " and ".join(each.words for each in group)
        hint = "write " + " ".join(f"`Assume that {_pasteable(each.words)}.`" for each in group)
        return Rescue(words, _supposing(reading, group), all(s.is_open for s in group), hint)
    return _by_chance(link, reading, engines) or by_another_convention(link, reading, engines)


def _by_chance(link: Link, reading: Reading, engines: Engines) -> Rescue | None:
    """An independence that nobody has stated, or another meaning of a law's parameter."""
    for words in reading.suppositions[:_CHANCES]:
        choices = replace(reading.choices, supposed=frozenset([words]))
        readings = elaborate(link, reading.setting, choices).readings
        if readings and all(engines.agrees(each.statement, thorough=True) for each in readings):
            random = [each.name for each in reading.undeclared if each.by_outcome]
            facts, freeing = reading.setting.facts, (Quality.QUANTIFIED, Quality.ARBITRARY)
            is_open = not random or not all(facts.has(each, *freeing) for each in random)
            return Rescue(words, readings[0], is_open, f"write `Assume that {words}.`")
    return None


def _pasteable(words: str) -> str:
    subject, verb, rest = words.partition(" is ")
    return f"${subject}${verb}{rest}" if verb and " " not in subject else words


def by_another_convention(
    link: Link, like: Reading | tuple[Setting, Choices], engines: Engines
) -> Rescue | None:
    """The other layout of gradients, the other meaning of `‖A‖₂`, or logarithms in bits."""
    setting, choices = (like.setting, like.choices) if isinstance(like, Reading) else like
    kinds = {node.text if node.kind is Kind.FUNCTION else node.kind for node in link.walk()}
    if any(node.kind is Kind.NORM and node.args[-1].text == "F" for node in link.walk()):
        kinds.discard(Kind.NORM)
    frobenius, rows = replace(choices, frobenius=True), replace(choices, row_gradients=True)
    columns, path = replace(choices, column_jacobians=True), replace(choices, one_path=True)
    bits = replace(choices, base_two=True)
    options = [
        (Kind.NORM, "‖·‖₂ is the Frobenius norm", r"write `\|A\|_F`", frobenius),
        (Kind.DERIVATIVE, "gradients are rows", "transpose one side", rows),
        (Kind.DERIVATIVE, "a Jacobian has a column for each output", "transpose it", columns),
        (
            Kind.DERIVATIVE,
            "the loss feels the variable by no other path",
            "say `only through`",
            path,
        ),
        ("log", "logarithms have the base 2", "write `Logarithms are in base 2.`", bits),
    ]
    for _, words, hint, other in (each for each in options if each[0] in kinds):
        readings = elaborate(link, setting, other).readings
        is_fair = readings and not (isinstance(like, Reading) and _flattens(readings[0], like))
        if is_fair and all(engines.agrees(each.statement, thorough=True) for each in readings):
            is_open = readings[0].undeclared or (other is bits and setting.usage.has_base_two)
            return Rescue(words, readings[0], bool(is_open), hint)
    return None


def _flattens(new: Reading, old: Reading) -> bool:
    """Whether a matrix has become a vector, or a vector a number."""
    pairs = ((each, old.symbols[key]) for key, each in new.symbols.items() if key in old.symbols)
    return any(ours.shape.count(ONE) > theirs.shape.count(ONE) for ours, theirs in pairs)


def _supposing(reading: Reading, group: Sequence[Supposition]) -> Reading:
    relations = (relation for each in group for relation in each.relations)
    assumptions = tuple(dict.fromkeys((*reading.statement.assumptions, *relations)))
    return replace(reading, statement=replace(reading.statement, assumptions=assumptions))


def granting(reading: Reading, qualities: Iterable[Quality]) -> Reading:
    """The reading in which symbols have whichever of some qualities is open and could matter."""
    if not reading.undeclared:
        return reading
    operations = {term.op for term in subterms(reading.statement.claim)}
    relevant = [each for each in qualities if not operations.isdisjoint(_MATTERS_TO[each])]
    return _supposing(reading, [each for each in _having(reading, *relevant) if each.is_open])


def _remarks(unknown: Unknown, reading: Reading) -> list[Quality | None]:
    """The qualities that the text has named near a symbol. `None` is for unknown words."""
    name = unknown.name
    facts = reading.setting.facts.of(Remark, [name.base, NO_SUBJECT])
    own = [
        each.body for each in facts if each.body.name in (name, name.twin, None) and not each.denied
    ]
    is_a_matrix = not reading.symbols[unknown].shape.is_column
    is_obscure = is_a_matrix and any(each.is_predicate for each in own)
    named = [quality for each in own for quality in _meant(each.quality)]
    return [*named, *(_OF_MATRICES if is_obscure else ())]


def _meant(quality: Quality | None) -> tuple[Quality | None, ...]:
    return (*_RESCALINGS, None) if quality is Quality.RESCALED else (quality,)


def _is_denied(quality: Quality, setting: Setting, *letters: str) -> bool:
    """Whether the text denies it of one of some letters, or of something that was not made out."""
    remarks = setting.facts.of(Remark, [NO_SUBJECT, *letters])
    return any(each.denied and quality in _meant(each.body.quality) for each in remarks)


def _is_open(unknown: Unknown, quality: Quality, reading: Reading) -> bool:
    """A symbol that is declared, or described in words that were understood, is settled."""
    setting = reading.setting
    said = [
        each for each in qualities_of(unknown, setting) if each.origin.how is not How.CONVENTION
    ]
    is_any = any(each.body.quality is Quality.QUANTIFIED for each in said)
    if unknown not in reading.undeclared or is_left_open(said) or is_any:
        return False
    sort = setting.sort(unknown.slot)
    is_introduced = sort is not None and sort.origin.section == setting.usage.section
    remarks = _remarks(unknown, reading)
    if _is_denied(quality, setting, unknown.name.base):
        return False
    if any(each.denied and quality in _meant(each.body.quality) for each in said):
        return False
    is_described = any(
        of_symbol(each.body.quality, reading.symbols[unknown], reading.statement.claim)
        for each in said
    )
    is_described &= quality is not Quality.NORMALISED
    may_be_weights = quality is Quality.POSITIVE and unknown.indices > 0
    is_described |= not may_be_weights and any(
        each.op == Op.EQUAL and each.free == {reading.symbols[unknown]}
        for each in reading.statement.assumptions
    )
    return quality in remarks or not (is_described or (is_introduced and None not in remarks))


def _having(reading: Reading, *qualities: Quality) -> list[Supposition]:
    """That each symbol has each quality that it could have, and is not known to."""
    claim, known = reading.statement.claim, set(reading.statement.assumptions)
    definite = {symbol for each in known if each.op == Op.DEFINITE for symbol in each.args[0].free}
    found = []
    for quality in qualities:
        for unknown, symbol in reading.symbols.items():
            if (
                unknown.arguments
                or symbol in definite
                or not _is_plausible(quality, unknown, reading)
            ):
                continue
            relations = of_symbol(quality, symbol, claim)
            if not known.issuperset(relations) and not (
                quality is Quality.DEFINITE and symbol.shape.is_scalar
            ):
                words = f"{symbol.name} is {quality.value}"
                found.append(Supposition(words, relations, _is_open(unknown, quality, reading)))
    return found


def _named(reading: Reading, quality: Quality) -> list[Supposition]:
    """Of the symbols near which the text has named the quality."""
    own = {u: symbol for u, symbol in reading.symbols.items() if quality in _remarks(u, reading)}
    return _having(replace(reading, symbols=own), quality)


def _is_plausible(quality: Quality, unknown: Unknown, reading: Reading) -> bool:
    letter = unknown.name.letter
    said = (each for each in qualities_of(unknown, reading.setting) if not each.denied)
    if unknown.is_a_set or any(are_exclusive(quality, each.body.quality) for each in said):
        return False
    sort = reading.setting.sort(unknown.slot)
    if quality in NEED_A_SQUARE and sort and sort.body.shape and not sort.body.shape.is_square:
        return False
    parts = subterms(reading.statement.claim) if quality in _TRIVIALISES else ()
    operands = (each.args[0].free for each in parts if each.op in _TRIVIALISES[quality])
    own = {reading.symbols[unknown]}
    if any({x for x in free if not (x.serial or x.integer)} == own for free in operands):
        return False
    parts = subterms(reading.statement.claim) if quality is Quality.SIGN else ()
    if any(x.op == Op.GAMMA and reading.symbols[unknown] in x.free for x in parts):
        return False
    if quality is Quality.SIGN and not (unknown.indices or unknown.name.label):
        return quality in _remarks(unknown, reading)
    is_large = letter in reading.setting.usage.sizes or letter in conventions.UNBOUNDED
    if quality is Quality.PROBABILITY and is_large:
        return False
    if quality in _remarks(unknown, reading):
        return True
    if quality in NEED_A_SQUARE and is_unlikely((unknown.slot, _rank_of(reading.symbols[unknown]))):
        return False
    measured = (x.args[0].data for x in subterms(reading.statement.claim) if x.op == Op.NORM)
    if quality is Quality.UNIT and reading.symbols[unknown] in measured:
        return False
    is_a_network = any(each.name.letter == GRADIENT for each in reading.symbols)
    is_an_inequality = reading.statement.claim.op in (Op.LESS, Op.AT_MOST)
    is_bounded = is_an_inequality and reading.setting.facts.of(Relation, [unknown.name.base])
    if is_a_network or (is_an_inequality and quality in _UNUSUAL) or is_bounded:
        return quality is Quality.POSITIVE and letter != GRADIENT
    if quality in (Quality.SYMMETRIC, Quality.DEFINITE):
        return (
            not reading.setting.usage.is_oblong(unknown.name) or letter in conventions.PROJECTIONS
        )
    return quality not in _UNUSUAL or letter in _UNUSUAL[quality]


def _rank_of(symbol: Symbol) -> Rank:
    return Rank.COLUMN if symbol.shape.is_column else Rank.MATRIX


def _groups(reading: Reading) -> Iterator[list[Supposition]]:
    """Sets of assumptions, the mildest first."""

    def every(*qualities: Quality) -> list[Supposition]:
        return _having(reading, *qualities)

    mirrored = list(_mirrored(reading))
    named = {each for unknown in reading.symbols for each in _remarks(unknown, reading) if each}
    groups = [
        every(Quality.SYMMETRIC) + mirrored,
        every(Quality.POSITIVE),
        every(Quality.DEFINITE, Quality.POSITIVE) + mirrored,
        every(Quality.PROBABILITY),
        *([each] for each in every(Quality.SIGN)[:1]),
        *([each] for each in _complementary(reading)),
        *([each] for each in _counting(reading)),
        *([each] for each in islice(_ordered(reading), _ORDERS)),
        *([each] for each in _distinct(reading.statement.claim)),
        *([each] for each in every(Quality.ORTHOGONAL, Quality.UNIT)[:4]),
        *([each] for each in every(Quality.NORMALISED) if _is_a_weight(each, reading)),
        *([*every(Quality.SYMMETRIC), each] for each in every(Quality.IDEMPOTENT)[:2]),
        *(
            [each]
            for quality in Quality
            if quality in named
            for each in _named(reading, quality)[:2]
        ),
        *([each] for each in _commuting(reading) if Quality.COMMUTING in named),
    ]
    for place, group in enumerate(groups):
        if group and group not in groups[:place]:
            yield group


def _is_a_weight(supposition: Supposition, reading: Reading) -> bool:
    """Whether a family is summed against something, and its sum is not itself a side."""
    sides = reading.statement.claim.args
    totals = [
        each
        for relation in supposition.relations
        for each in subterms(relation)
        if each.op == Op.SUM
    ]
    return bool(totals) and not any(each in sides for each in totals)


def _open_numbers(reading: Reading) -> dict[str, Symbol]:
    """The plain numbers that no stated relation ties to another, or to a value."""

    def is_idle(fact: Fact[Relation]) -> bool:
        return bool(fact.rests_on) or len(fact.about) < 2

    facts = reading.setting.facts
    plain = (each for each in reading.undeclared if not (each.indices or each.arguments))
    free = (x for x in plain if all(map(is_idle, facts.of(Relation, [x.name.base]))))
    return {str(x.name): it for x in free if (it := reading.symbols[x]).shape.is_scalar}


def _complementary(reading: Reading) -> Iterator[Supposition]:
    numbers = _open_numbers(reading)
    if numbers.keys() >= {*conventions.COMPLEMENTARY}:
        total = make(Op.ADD, *(var(numbers[each]) for each in conventions.COMPLEMENTARY))
        relation = make(Op.EQUAL, total, number(1))
        yield Supposition(f"${show(relation)}$", [relation])


def _counting(reading: Reading) -> Iterator[Supposition]:
    """That the counts of a family add up to the `n` that one side has."""
    claim = reading.statement.claim
    totals = (x for name, x in _open_numbers(reading).items() if name in conventions.COUNTS)
    families = [reading.symbols[x] for x in reading.undeclared if x.indices == 1]
    for total, family in product(totals, families if len(families) == 1 else ()):
        for relation in of_symbol(Quality.NORMALISED, family, claim)[:1]:
            if relation.op == Op.EQUAL:
                counted = make(Op.EQUAL, relation.args[0], var(total))
                yield Supposition(f"the ${family.name}_i$ add up to ${total.name}$", [counted])


def _ordered(reading: Reading) -> Iterator[Supposition]:
    """One side of a kink under an integral, which the words may have picked."""
    integrals = [each for each in subterms(reading.statement.claim) if each.op == Op.INTEGRAL]
    numbers = set(_open_numbers(reading).values())
    for integral in integrals:
        kinks = (each for each in subterms(integral.args[1]) if each.op == Op.ABS)
        ends = (each for each in integral.args[2:] if each.data in numbers)
        for end, kink in product(ends, kinks):
            for point in map(var, sorted(kink.free & numbers)):
                for relation in (make(Op.AT_MOST, end, point), make(Op.AT_MOST, point, end)):
                    yield Supposition(f"${show(relation)}$", [relation])


def _commuting(reading: Reading) -> Iterator[Supposition]:
    matrices = [
        each for each in reading.symbols.values() if not each.shape.is_column and not each.arity
    ]
    if relations := list(together(Quality.COMMUTING, list(map(var, matrices)))):
        words = f"{' and '.join(each.name for each in matrices)} commute"
        yield Supposition(words, relations, not _is_denied(Quality.COMMUTING, reading.setting))


def _distinct(claim: Term) -> Iterator[Supposition]:
    """That the two free indices of a derivative differ, or do not, as the text may say in words."""
    indices = sorted(each for each in claim.free if each.integer and not each.arity)
    if len(indices) == 2 and any(term.op == Op.DERIVATIVE for term in subterms(claim)):
        answer = claim.args[1]
        is_general = any(each.op in (Op.DELTA, Op.IF) for each in subterms(answer))
        for sign in (Op.UNEQUAL, Op.EQUAL):
            relation = make(sign, *map(var, indices))
            is_case = sign is Op.UNEQUAL or not answer.free.issuperset(indices)
            yield Supposition(f"${show(relation)}$", [relation], is_case and not is_general)


def _mirrored(reading: Reading) -> Iterator[Supposition]:
    """The blocks `ab` and `ba` of a symmetric matrix."""
    symbols = {unknown.name: symbol for unknown, symbol in reading.symbols.items()}
    undeclared = {each.name for each in reading.undeclared}
    for name, symbol in symbols.items():
        other = symbols.get(name._replace(label=name.label[::-1]))
        if other and len(name.label) == 2 and name.label[0] < name.label[1] and not symbol.arity:
            if other.shape == symbol.shape.transposed:
                relation = make(Op.EQUAL, var(other), make(Op.TRANSPOSE, var(symbol)))
                words = f"${other.name} = {symbol.name}^T$"
                yield Supposition(words, [relation], name in undeclared)
