"""Whether a small edit makes an identity of a failing link, and one too rich to be chance."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Collection
from functools import lru_cache

from verifier.checking.finding import Way
from verifier.checking.probes import is_lopsided, vanishes
from verifier.checking.repairs import Repairer
from verifier.document import conventions
from verifier.document.facts import Quality
from verifier.document.model import Item
from verifier.document.notation.definitions import is_density
from verifier.document.notation.forms import ORDERING, is_literal
from verifier.document.notation.names import call_of, light, names_in, size_of, unbracketed
from verifier.document.notation.parts import roots
from verifier.document.roles import Role
from verifier.elaborate.drafts import Unknown
from verifier.elaborate.reading import Reading
from verifier.reading.syntax import Kind, Link, Node
from verifier.repair import find_repairs
from verifier.repair.candidates import (
    OF_A_NUMBER,
    OF_A_STRAIN,
    OF_CHANCE,
    OF_SHAPE,
    OF_THE_PEN,
    SLIPS,
    Slip,
)
from verifier.repair.changes import Patch
from verifier.terms import Op, Term, unfold
from verifier.verdicts import Fix

_COMMAND = re.compile(r"\\[a-zA-Z]+")
_PATCHES = 110
_STEPS, _STEPS_IN_SHAPE = 50_000, 20_000
"""What the patches may cost to read and screen. Four in five that mend are among the first 5."""
_SUBSTANCE = 9
"""The parts that a link must have, before and after the edit."""
_LONG = 16
_LARGEST_EDIT = 4
_LARGEST_READING = 200
"""In parts, with its definitions put in. A larger one is too dear to try a hundred edits of."""


def near_miss(item: Item, reading: Reading, repairer: Repairer) -> Fix | None:
    link = item.link
    if link.sign == "≠" or reading.size > _LARGEST_READING or not _is_fair(item, reading):
        return None
    if link.sign == "∝" and (reading.guesses or not all(is_density(d.use) for d in reading.used)):
        return None

    if link.sign in ORDERING and (is_literal(link.left) or is_literal(link.right)):
        return None

    def turns_the_sign(patch: Patch) -> bool:
        return patch[0][:2] == link.span

    admits = turns_the_sign if link.sign in ORDERING else _touching(item, reading, repairer)
    kinds = OF_CHANCE if reading.has_chance else SLIPS.keys()
    way = reading.setting, reading.choices
    return _search(item, way, repairer, admits, kinds, idle=_idle(reading))


def slip_of_the_pen(item: Item, reading: Reading, repairer: Repairer) -> Fix | None:
    """A sign, a digit, a power or a `ln` that makes an identity of a long step, despite doubts."""
    premise = reading.choices.premise
    size = size_of(item.link) + (size_of(premise.body.link) if premise else 0)
    is_long = size >= _LONG and reading.size <= 2 * _LARGEST_READING
    is_a_step = (item.in_chain or item.role is not Role.UNCLEAR) and item.link.sign == "="
    if not (is_long and is_a_step) or reading.introduced:
        return None
    is_exact = reading.statement.claim.op is Op.EQUAL and not premise
    if is_exact and is_lopsided(reading.statement, repairer.engines):
        return None  # None of these edits adds a symbol, or takes one away.
    kinds: Collection[Slip] = OF_A_STRAIN
    if not reading.is_strained:
        kinds = (*OF_THE_PEN, *OF_A_NUMBER) if _squares_matter(reading) else OF_THE_PEN
    nodes = item.link.walk() if reading.has_chance else ()
    events = [each.span for each in nodes if each.kind is Kind.RELATION]

    def spares_events(patch: Patch) -> bool:
        """An edit can make an event certain, whatever the step means."""
        return not any(each.start <= at <= each.end for at, _, _ in patch for each in events)

    way = reading.setting, reading.choices
    return _search(item, way, repairer, spares_events, kinds, idle=_idle(reading))


def _idle(reading: Reading) -> frozenset[Unknown]:
    """The symbols that an edit need not account for: both sides have them, or they cancel."""
    return frozenset(reading.symbols).difference(reading.unmatched)


def _squares_matter(reading: Reading) -> bool:
    """They do not to a symbol that is 0 or 1, or to a projection."""
    letters = {each.name.letter for each in reading.symbols}
    is_binary = reading.setting.usage.speaks_of_bits
    return not is_binary and letters.isdisjoint(conventions.PROJECTIONS)


def _is_fair(item: Item, reading: Reading) -> bool:
    """Whether its unmatched symbols are the author's doing: written here, and defined nowhere."""
    written = {name.letter for name in names_in(item.link.left, item.link.right)}
    unmatched = reading.introduced if reading.choices.premise else reading.unmatched
    alone = len(unmatched) == len(reading.used) == 1
    marked = (each.name for each in unmatched if each.name.label or each.name.base[1:])
    is_in_use = any(reading.setting.usage.mentions[name] > 1 or "′" in name.base for name in marked)
    is_all = is_literal(item.link.right) and len(reading.lost) == len(reading.symbols)
    is_all &= item.role is Role.UNCLEAR and not reading.used and not reading.choices.premise
    if is_in_use or is_all or (unmatched and len(reading.used) > 2):
        return False
    return all(each.name.letter in written or alone for each in unmatched)


def near_miss_in_shape(item: Item, way: Way, repairer: Repairer) -> Fix | None:
    return _search(item, way, repairer, kinds=OF_SHAPE, steps=_STEPS_IN_SHAPE)


def _touching(item: Item, reading: Reading, repairer: Repairer) -> Callable[[Patch], bool]:
    """Only an edit that removes or copies each symbol of one side alone can make the two agree."""
    spellings: dict[str, set[str]] = {each.name.letter: set() for each in reading.unmatched}
    for formula in (item.formula, *repairer.nearby(item)) if spellings else ():
        for node in (node for root in roots(formula) for node in root.walk()):
            if node.kind is Kind.LETTER and node.text in spellings:
                spellings[node.text].add(formula.source.excerpt(node.span))
    text = item.formula.source.text

    def admits(patch: Patch) -> bool:
        touched = " ".join(f"{text[start:end]} {new}" for start, end, new in patch)
        letters = _COMMAND.sub("", touched)
        return all(
            any(each in (touched if "\\" in each else letters) for each in forms)
            for forms in spellings.values()
        )

    return admits


def _search(
    item: Item,
    way: Way,
    repairer: Repairer,
    admits: Callable[[Patch], bool] = lambda _: True,
    kinds: Collection[Slip] = SLIPS.keys(),
    steps: int = _STEPS,
    idle: frozenset[Unknown] = frozenset(),
) -> Fix | None:
    premise = way[1].premise
    known = size_of(premise.body.link) if premise else 0
    size = known + size_of(item.link)
    if not repairer.active or size < _SUBSTANCE:
        return None
    holding = repairer.oracle(item, way, lenient=(Quality.POSITIVE, Quality.SYMMETRIC), steps=steps)

    def holds(link: Link, thorough: bool) -> bool:
        edited = known + size_of(link)
        if abs(edited - size) > _LARGEST_EDIT or edited < _SUBSTANCE - 1:
            return False
        reading = holding(link, thorough)
        if reading is None or not idle.issuperset(reading.introduced):
            return False
        return _is_telling(item, link, reading, repairer)

    found = find_repairs(
        item.formula, item.link, holds, admits=admits, kinds=kinds, budget=_PATCHES, limit=1
    )
    return next(iter(found), None)


def _is_telling(item: Item, link: Link, reading: Reading, repairer: Repairer) -> bool:
    if reading.is_strained or (reading.used and not reading.symbols):
        return False
    if light(unbracketed(link.left)) == light(unbracketed(link.right)):
        return False
    assumed = [
        each.body.link for each in (reading.choices.premise, *reading.choices.equations) if each
    ]
    if any(light(each.left) == light(link.left) and is_literal(link.right) for each in assumed):
        return False
    # A step of a chain may do no more than write a name out, or reorder many terms. Elsewhere,
    # the first is a new definition.
    is_opening = item.link is item.chain.links[0] and call_of(link.left) and not item.continues
    is_step = item.in_chain and not is_opening
    is_step &= bool(reading.used or reading.has_chance or size_of(link) > 2 * _LONG)
    is_step |= reading.has_chance and item.role is Role.CLAIM and _is_a_measure(link.left)
    left, right = (_leaves(unfold(side)) for side in reading.statement.claim.args[:2])
    return bool(is_step or left != right) and not vanishes(
        link, reading.statement, repairer.engines
    )


def _is_a_measure(side: Node) -> bool:
    """A divergence or an entropy has a value of its own, which a step may write out."""
    use = call_of(side)
    return use is not None and use.name.base in conventions.DIVERGENCES | conventions.ENTROPIES


@lru_cache(maxsize=1024)
def _leaves(term: Term) -> Counter[str]:
    """What a term is made of, however its sums and products are ordered and bracketed."""
    own = [] if term.op in (Op.ADD, Op.MUL) else [term.op if term.args else repr(term)]
    return sum(map(_leaves, term.args), Counter(own))
