"""Symbols that may have a value, or a tie to another, which was not understood."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from verifier.checking.doubts.doubt import DECLARE, Doubt
from verifier.checking.doubts.functions import is_an_expansion, quantified
from verifier.document import conventions
from verifier.document.answers import is_marked
from verifier.document.facts import Behaviour, Fact, How, Quality, Relation, Remark
from verifier.document.memory import whole_names
from verifier.document.model import Item
from verifier.document.notation.definitions import Definition
from verifier.document.notation.forms import (
    ORDERING,
    calculates,
    has,
    is_bound,
    is_literal,
    is_zero,
)
from verifier.document.notation.laws import Law
from verifier.document.notation.names import Slot, bases_in, names_in, use_of, whole_name
from verifier.document.roles import Role
from verifier.document.visibility import NO_SUBJECT
from verifier.elaborate.assumptions import is_left_open
from verifier.elaborate.drafts import Unknown
from verifier.elaborate.reading import Reading
from verifier.reading.syntax import Kind
from verifier.terms import Op, Term


def about_values(item: Item, reading: Reading) -> Iterator[Doubt]:
    modelled = names_in(*(each.body for each in reading.used))
    for each in reading.introduced:
        if each.name.letter in conventions.NOISE and each.name not in modelled:
            if item.link.sign in ORDERING and reading.setting.facts.of(Relation, [each.name.base]):
                continue
            yield Doubt(f"`{each.name}` may stand for whatever is left over", DECLARE, True)
    for each in reading.unmatched:
        if _may_stand_for_something(each, item, reading):
            reason = f"`{each.name}` stands on one side only, and is not defined"
            yield Doubt(reason, f"if that is no typo, write `Let ${each.name} := …$.`")


def about_numbers(item: Item, reading: Reading) -> Iterator[Doubt]:
    """A number on the right may come of values that the words gave the symbols."""
    right, premise = item.link.right, reading.choices.premise
    numerals = [each.text for each in right.walk() if each.kind is Kind.NUMBER]
    is_worked_out = any("." in each for each in numerals) or (premise and len(numerals) > 1)
    is_open = len(reading.undeclared) > bool(premise) and not reading.has_chance
    is_abstract = reading.has_chance and not any(map(_gives_values, reading.facts))
    if is_literal(right) and is_worked_out and (is_open or is_abstract):
        yield Doubt(
            "it may be worked out at values that were not found", "write `Let $x = …$.`", True
        )
    earlier = (each for each in item.chain.links if each.span.start < item.link.span.start)
    if reading.lost and item.link.sign == "=" and any(x.sign in ORDERING for x in earlier):
        name = reading.lost[0].name
        yield Doubt(f"`{name}` may have been given its best value", f"write `Let ${name} := …$.`")


def _gives_values(fact: Fact[Any]) -> bool:
    return isinstance(fact.body, Relation | Definition | Law)


def about_solutions(item: Item, reading: Reading) -> Iterator[Doubt]:
    """A symbol that goes may have been replaced by a value that the text has worked out."""
    facts, usage = reading.setting.facts, reading.setting.usage
    subject = use_of(item.link.left)
    for each in reading.undeclared if reading.choices.premise else reading.lost:
        name = each.name
        if reading.choices.premise:
            is_own = name.letter in {x.letter for x in names_in(item.link.left, item.link.right)}
            is_solved = not is_own and bool(facts.definitions(each.slot))
        else:
            equations = (x.body.link for x in facts.of(Relation, [name.base]))
            is_solved = name.letter in conventions.MULTIPLIERS and any(
                x.sign == "=" and is_zero(x.right) for x in equations
            )
            is_solved |= bool(reading.introduced) and name.base in usage.solved and not subject
        if is_solved:
            yield Doubt(f"`{name}` may have a value here", f"write `Let ${name} := …$.`", True)


def about_later_names(item: Item, reading: Reading) -> Iterator[Doubt]:
    """A theorem that uses a formula of its proof gets its letters, but not their values."""
    origins = (each.origin for each in reading.facts[: len(reading.used)])
    if any(x.source is item.formula.source and x.place > item.place for x in origins):
        written = bases_in(item.link.left, item.link.right)
        written |= conventions.BUILT_IN | {each.use.name.base for each in reading.used}
        for name in sorted(bases_in(*(each.body for each in reading.used)) - written):
            yield Doubt(f"`{name}` may be given a value later", f"write `Let ${name} := …$.`")


def about_ties(item: Item, reading: Reading) -> Iterator[Doubt]:
    ends = [whole_name(side) for side in (item.link.left, item.link.right)]
    if reading.choices.premise and all(each and is_marked(each) for each in ends):
        yield Doubt("it may hold only with the other conditions", "give each its own value", True)
    if statistic := _statistic(reading):
        hint = f"write `Let ${statistic.name} := …$.`"
        yield Doubt(f"it is not said how `{statistic.name}` is made from the data", hint, True)
    if _has_unordered_cases(item, reading):
        yield Doubt("its cases may presuppose an order of their ends", "state it, as in `$a < b$`")
    slots = {(x.name.base, x.name.bold, x.indices) for x in reading.symbols if not x.name.label}
    for base, is_bold, count in sorted(slots) if reading.choices.premise else ():
        if is_bold and (base, False, count + 1) in slots:
            reason = f"the entries of `{base}` were not tied to the vector"
            yield Doubt(reason, "declare the vector, as in `Given $x \\in \\mathbb R^n$.`", True)
    means = (x for x in reading.symbols if x.name.base == x.name.letter + conventions.MEAN_ACCENT)
    for each in means:
        remarks = reading.setting.facts.of(Remark, [NO_SUBJECT])
        if any(x.body.quality is Quality.CENTRED for x in remarks):
            yield Doubt(f"`{each.name}` may be zero here", f"write `Let ${each.name} = 0$.`", True)
    if pair := _kindred(reading):
        hint = f"write `Let ${pair[0].name} := …$.`"
        yield Doubt(f"it is not said how `{pair[0].name}` and `{pair[1].name}` are related", hint)


def _may_stand_for_something(unknown: Unknown, item: Item, reading: Reading) -> bool:
    """Whether a symbol of one side alone may have a value that was not understood."""
    name, symbol = unknown.name, reading.symbols[unknown]
    about = [each for each in reading.statement.assumptions if symbol in each.free]
    is_marked = bool(name.label or name.base[1:])
    is_a_coefficient = name.label.isdigit() and name not in whole_names(item.link.left)
    if is_a_coefficient and unknown in reading.lost and has(item.link.left, Kind.DERIVATIVE):
        return False
    subject = use_of(item.link.left)
    is_matched = subject and all(
        each.name.letter != subject.name.letter for each in reading.unmatched
    )
    is_inverted = is_matched and name.base in bases_in(*(each.body for each in reading.used))
    if item.role is Role.ANSWER and reading.choices.premise is None and is_inverted:
        return False
    is_any = reading.setting.facts.has(name, Quality.QUANTIFIED, Quality.ARBITRARY)
    is_any |= is_left_open(reading.setting.facts.qualities(name))
    is_any &= item.link.sign in ORDERING or unknown in reading.lost
    if symbol in quantified(reading) or is_any or _belongs_to_another_formula(unknown, reading):
        return False
    claim = reading.statement.claim
    is_assumed = any(name.base in x.about and not x.rests_on for x in reading.choices.equations)
    if is_assumed and any(each.op == Op.EQUAL and each.free <= claim.free for each in about):
        return False
    bounds = reading.setting.facts.of(Relation, [name.base])
    is_a_parameter = any(each.about == {name.base} and is_bound(each.body.link) for each in bounds)
    if item.link.sign in ORDERING and any(len(each.free) > 1 for each in about):
        return False
    if unknown in reading.introduced:
        return is_marked or not (is_a_parameter or _has_escaped(unknown, item))
    if reading.choices.premise or (item.role is Role.UNCLEAR and is_literal(item.link.right)):
        return False
    if any(each.op == Op.EQUAL and _is_about_few(each) for each in about):
        return False
    is_all = len(reading.lost) == len(reading.symbols)
    is_a_parameter &= not is_all or (len(reading.lost) == 1 and not unknown.indices)
    left = item.link.left
    asks = calculates(left) or any(each.base.endswith("′") for each in names_in(left))
    is_written = name in names_in(left)
    if any(reading.setting.facts.definitions(Slot(name, count)) for count in (1, 2)):
        return True
    if is_marked or (is_a_parameter and (is_written or not _is_explained(unknown, reading))):
        return is_marked
    if asks and not (is_literal(item.link.right) and has(left, Kind.INTEGRAL, Kind.BIG)):
        return False
    return is_all or not is_written or subject is not None


def _has_escaped(unknown: Unknown, item: Item) -> bool:
    """Whether it is the variable of a definite integral, which is gone once that is taken."""
    integrals = [each for each in item.link.left.walk() if each.kind is Kind.INTEGRAL]
    is_definite = all(each.args[2].kind is not Kind.EMPTY for each in integrals)
    return is_definite and unknown.name in names_in(*(each.args[3] for each in integrals))


def _belongs_to_another_formula(unknown: Unknown, reading: Reading) -> bool:
    """Whether the link cites one formula for a name, and has a plain letter of some other."""
    name, usage = unknown.name, reading.setting.usage
    is_cited = any(each.origin.how is How.CITED for each in reading.facts[: len(reading.used)])
    is_plain = not (name.label or name.base[1:]) and name.base not in usage.subjects
    is_a_symbol = name in usage.operands and unknown in reading.introduced
    return is_cited and is_plain and is_a_symbol


def _is_explained(unknown: Unknown, reading: Reading) -> bool:
    """Whether words that were not understood stand beside a symbol."""
    remarks = (each.body for each in reading.setting.facts.of(Remark, [unknown.name.base]))
    return any(each.name == unknown.name and each.quality is None for each in remarks)


def _is_about_few(relation: Term) -> bool:
    return sum(not each.integer for each in relation.free) <= 2 and not relation.args[1].free


def _has_unordered_cases(item: Item, reading: Reading) -> bool:
    """Cases that part at a and at b."""
    sides = item.link.left, item.link.right, *(each.body for each in reading.used)
    cases = (node for side in sides for node in side.walk() if node.kind is Kind.CASES)
    free = {each.name for each in reading.undeclared}
    return any(
        len(free.intersection(names_in(*(row.args[1] for row in x.args)))) > 1 for x in cases
    )


def _statistic(reading: Reading) -> Unknown | None:
    """An undefined name such as `s_xy`, whose label is made of the link's other letters."""
    letters = {each.name.letter for each in reading.symbols if each.indices}
    named = (each for each in reading.undeclared if each.name.label)
    return next((each for each in named if letters.issuperset(each.name.label)), None)


def _kindred(reading: Reading) -> tuple[Unknown, Unknown] | None:
    """Two symbols of one letter, such as `ŵ` and `w`, of which one is made from the other."""
    facts = (each.body for each in reading.grounds)
    if is_an_expansion(reading) or any(isinstance(each, Behaviour) for each in facts):
        return None
    own = (x for x in reading.undeclared if x.name.letter.isalpha())
    own = (each for each in own if not each.name.base[1:].strip()[:1].isalpha())
    for ours in sorted(own, key=lambda each: -len(each.name.base)):
        for theirs in reading.undeclared if len(ours.name.base) > 1 or not ours.name.label else ():
            pair = {reading.symbols[ours], reading.symbols[theirs]}
            if ours.by_outcome or theirs.by_outcome:
                continue
            if any(pair <= each.free for each in reading.statement.assumptions):
                continue
            if ours != theirs and ours.name.letter.lower() == theirs.name.letter.lower():
                is_case = ours.name.base.swapcase() == theirs.name.base
                if (
                    not is_case
                    or ours.indices + ours.arguments != theirs.indices + theirs.arguments
                ):
                    return ours, theirs
    return None


def remote(item: Item, reading: Reading, is_needed: bool) -> Iterator[Doubt]:
    """A letter that was defined long ago, under another heading, may have been put to a new use.

    `is_needed` says that the link is no rewriting that could do without the definitions.
    """
    written = names_in(item.link.left, item.link.right)
    for fact in reading.facts[: len(reading.used)]:
        origin = fact.origin
        name = fact.body.use.name
        is_restyled = name.twin in written and name not in written
        # Each section of a catalogue has a variable of its own, under one letter.
        is_restyled |= name.base in conventions.AVERAGES and bool(fact.rests_on)
        is_restyled &= origin.section != item.setting.usage.section
        is_far = is_restyled or (is_needed and item.is_far_from(origin))
        if origin.how is How.STATED and is_far and origin.source:
            name, line = fact.body.use.labelled().name, origin.source.position(origin.offset)[0]
            reason = f"`{name}` may no longer mean what line {line} says"
            yield Doubt(reason, f"write `Let ${name} := …$.`", is_restyled)


def written_out(plainest: Reading, fullest: Reading) -> Iterator[Doubt]:
    """Where new symbols take the place of one, they may be what it stands for."""
    lost = [each for each in plainest.lost if each in fullest.lost]
    if lost and set(plainest.introduced) - set(fullest.introduced) - {*_defined(fullest, plainest)}:
        name = lost[0].name
        reason = f"`{name}` stands on one side only, and is not defined"
        yield Doubt(reason, f"if that is no typo, write `Let ${name} := …$.`")


def _defined(fullest: Reading, plainest: Reading) -> Iterator[Unknown]:
    names = {each.use.name for each in fullest.used}
    return (each for each in plainest.introduced if each.name in names)
