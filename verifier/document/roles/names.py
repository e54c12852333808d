"""`name = …`: a definition, a value, or a second formula for the name."""

from __future__ import annotations

from dataclasses import replace
from itertools import takewhile

from verifier.document import book, conventions
from verifier.document.answers import is_marked
from verifier.document.memory import Meaning, whole_names
from verifier.document.notation.defining import (
    defined_by,
    defined_in_reverse,
    is_recursive,
)
from verifier.document.notation.definitions import (
    Definition,
    is_density,
)
from verifier.document.notation.forms import (
    calculates,
    has,
    is_constraint,
    is_literal,
)
from verifier.document.notation.names import (
    Name,
    Slot,
    bases_in,
    call_of,
    light,
    names_in,
    use_of,
    whole_name,
)
from verifier.document.prose.descriptions import subjects_of
from verifier.document.prose.sentences import Sentence
from verifier.document.prose.vocabulary import Cue, Noun
from verifier.document.roles.consequences import (
    as_an_answer,
    best_value,
    is_solved_next,
)
from verifier.document.roles.equations import of_an_equation
from verifier.document.roles.occurrence import ASSUMING, DEFINING, Occurrence
from verifier.document.roles.role import AFTER_A_TURN, BROUGHT_IN, Casting, Role
from verifier.document.scopes import enclosing
from verifier.reading.document import BlockKind
from verifier.reading.syntax import Kind, Node

_SELF_CONTAINED = (BlockKind.THEOREM, BlockKind.PROOF, BlockKind.EXAMPLE, BlockKind.CASE)


_NEAR = 4
"""In sentences. A name is seldom given another meaning so soon, and without a word."""


def blocks_named(at: Occurrence) -> list[Definition]:
    """`A = (A₁₁ A₁₂; A₂₁ A₂₂)` names the blocks of what has a meaning already."""
    link, whole = at.link, use_of(at.link.left)
    if link.right.kind is not Kind.MATRIX or not whole or not at.is_known(whole.labelled().name):
        return []
    found = defined_by(link.right, replace(link, left=link.right, right=link.left), at.is_index)
    return [] if any(at.is_known(each.use.name) for each in found) else found


def of_a_name(at: Occurrence, found: list[Definition]) -> Casting:
    """`name = …`."""
    definition, shown = found[0], at.shown
    use = definition.use
    if shown.cue is Cue.IF and all(at.is_index(x.text) for x in (at.link.left, at.link.right)):
        return Casting(Role.ASSUMPTION, at.governor)
    if (earlier := at.memory.meaning(definition)) and (word := _parting(at, earlier)):
        return Casting(Role.DEFINITION, word, found)
    if shown.cue in (*DEFINING, Cue.SUBSTITUTE) and _is_put_for_its_source(at, definition):
        return Casting(Role.DECLARATION, "a formula is applied to another name")
    is_an_update = is_recursive(definition) and not at.is_concluded
    if not is_an_update and (answer := as_an_answer(at, found)):
        return answer
    has_a_value = at.is_declared(definition) or at.memory.meaning(definition)
    if at.leads_on and len(at.chain.links) == 1 and (has_a_value or at.is_a_function(definition)):
        return Casting(Role.ASSUMPTION, "⇒")
    is_hypothesis = at.following and at.following[0].formula is at.mention.formula
    is_hypothesis = is_hypothesis and not _is_brought_in(at, use.name)
    if at.leads_on and is_hypothesis and len(at.chain.links) == 1 and shown.cue not in DEFINING:
        return Casting(Role.ASSUMPTION, "⇒", () if is_recursive(definition) else found)
    if book.solves_for(definition, at.book_conditions, at.is_index):
        return Casting(Role.ASSUMPTION, "a condition that the book states", found)
    if is_recursive(definition):
        is_derived = at.is_concluded and (bool(at.conclusion) or not is_solved_next(at))
        if at.is_closed or is_derived or is_constraint(at.link):
            return of_an_equation(at)
        return Casting(Role.ASSUMPTION, at.governor or "the name is on both sides")
    if is_literal(definition.body) and not use.arguments and _is_a_value(at):
        return Casting(Role.ASSUMPTION, at.governor or "a value", found)
    if at.is_declared(definition):
        if shown.cue in (*DEFINING, Cue.SUBSTITUTE) or not at.is_display:
            is_set = not at.is_concluded and not at.own.definitions.get(use.slot)
            is_set |= is_literal(definition.body) and use.name.base in at.own.sizes
            if is_set:
                return Casting(Role.ASSUMPTION, at.governor or "an aside", found)
        return Casting(Role.CLAIM, "the name is declared")
    meaning = at.memory.meaning(definition)
    if not meaning and (best := best_value(at, found)):
        return best
    if meaning and not at.book.gives_a_meaning_to(definition):
        return _again(at, found, meaning)
    if shown.cue is Cue.SUPPOSE and at.book.gives_a_meaning_to(definition) and not use.arguments:
        return Casting(Role.ASSUMPTION, at.governor)
    is_derived = at.is_concluded or (meaning is not None and shown.cue not in DEFINING)
    if book.restates(definition, at.book, at.memory, is_concluded=is_derived):
        return Casting(Role.CLAIM, "the book defines the name", found)
    is_set = shown.cue in (*DEFINING, Cue.NAME) or at.sentence.says(Cue.ANEW)
    if use.arguments and not is_set and at.book.gives_a_meaning_to(definition):
        role = Role.UNCLEAR if call_of(at.link.left) and at.sentence.words else Role.CLAIM
        return Casting(role, "the book defines the name", found)
    if _inverts(at, definition) and shown.cue not in DEFINING:
        return Casting(Role.ANSWER, at.conclusion or "a definition solved", found)
    other = use_of(definition.body)
    if other and shown.cue is Cue.IF and all(at.is_index(str(x.name)) for x in (use, other)):
        return Casting(Role.ASSUMPTION, at.governor, found)
    if other and all(at.memory.is_in_use(each.labelled().name) for each in (use, other)):
        if shown.cue is not Cue.DEFINE and not (at.is_display or at.is_concluded or use.arguments):
            return Casting(Role.ASSUMPTION, at.governor or "names set equal", found)
    is_set = shown.cue in (Cue.LET, Cue.DEFINE, Cue.NAME, Cue.WHERE, Cue.CONSIDER)
    is_passing = shown.cue in (Cue.WITH, Cue.IF) or (use_of(definition.body) and not is_set)
    if is_passing and at.is_a_variable(definition) and not (at.is_display or at.is_concluded):
        return Casting(Role.ASSUMPTION, at.governor or "a value", found)
    is_worked_out = len(at.chain.links) > 1 or _explains(at, use.name) or _is_aside(at, use.name)
    if at.is_concluded and not is_worked_out and not is_density(use):
        if _is_named_by_a_noun(at, use.name):
            return Casting(Role.ANSWER, BROUGHT_IN, found)
        return Casting(Role.ANSWER, at.conclusion or at.word(Cue.SOLVE, Cue.VANISHES), found)
    reverse = defined_in_reverse(at.link, at.is_index)
    reverse = [each for each in reverse if not at.is_known(each.use.name)]
    return Casting(Role.DEFINITION, at.governor or "a new name", [*found, *reverse])


def _is_named_by_a_noun(at: Occurrence, name: Name) -> bool:
    """As in "this leaves the residual r = …", and not in "so z = …"."""
    before = reversed(at.sentence.tokens[: at.sentence.tokens.index(at.mention)])
    between = takewhile(lambda each: each is not at.shown.conclusion, before)
    has_a_noun = any(each.meaning in (Cue.UNKNOWN, *Noun) for each in between)
    is_new = at.memory.is_new_in(name, at.sentence) and not is_marked(name)
    return has_a_noun and is_new and at.shown.conclusion is not None


def _is_brought_in(at: Occurrence, name: Name) -> bool:
    """As in "Let x̃ be the centred vector: …"."""
    return at.sentence.says(Cue.LET, Cue.DEFINE) and at.memory.is_new_in(name, at.sentence)


def _is_put_for_its_source(at: Occurrence, definition: Definition) -> bool:
    """`with A = T`, where T is made from A, only puts T into an earlier formula."""
    other = whole_name(definition.body)
    meanings = at.memory.meanings(Slot(other)) if other and not at.is_display else ()
    return any(
        definition.use.name in whole_names(each.definition.body)
        and has(each.definition.body, Kind.SUM)
        for each in meanings
    )


def _is_a_value(at: Occurrence) -> bool:
    """`k = 3`, and not a quantity that has been worked out to be 3."""
    found = defined_by(at.link.left, at.link, at.is_index)
    is_known = at.memory.meaning(found[0]) or at.is_declared(found[0])
    if at.shown.cue in (*DEFINING, Cue.SUBSTITUTE) or at.shown.trails:
        return True
    if len(at.chain.links) > 1 or has(at.link.right, Kind.MATRIX, Kind.GROUP):
        return False
    return not (is_known and (at.is_concluded or at.is_display))


def _is_aside(at: Occurrence, name: Name) -> bool:
    """Whether a solution brings in a name that its exercise does not ask about."""
    asked = names_in(*(side for each in at.goals or () for side in (each.left, each.right)))
    is_new = not at.is_known(name) and all(each.letter != name.letter for each in asked)
    return bool(asked) and is_new and not is_marked(name)


def _explains(at: Occurrence, name: Name) -> bool:
    """Whether the name has just been used on the right of a formula, and is now explained."""
    if at.sentence.says(Cue.WHERE) and at.memory.is_mentioned(name):
        return not at.memory.is_in_use(name)
    if at.memory.problem and at.shown.is_concluded:
        return False
    previous = at.memory.previous_result
    return previous is not None and name._replace(bold=False) in whole_names(previous)


def _inverts(at: Occurrence, definition: Definition) -> bool:
    """Whether it solves a definition for one of that one's letters."""
    own = definition.use.name._replace(bold=False)
    slots = (Slot(name) for name in whole_names(definition.body))
    meanings = (each for slot in slots for each in at.memory.meanings(slot))
    if definition.use.arguments or calculates(definition.body):
        return False
    return any(
        each.section == at.section
        and not each.definition.parameters
        and own in whole_names(each.definition.body)
        and whole_names(definition.body) <= whole_names(each.definition.body, *_left(each))
        for each in meanings
    )


def _again(at: Occurrence, found: list[Definition], meaning: Meaning) -> Casting:
    """A second formula for a name is a claim, unless the text redefines the name."""
    old, new = meaning.definition, found[0]
    if is_literal(old.body) and is_literal(new.body) and has(new.body, Kind.MATRIX):
        if not calculates(old.body) and old.body.kind is new.body.kind:
            return Casting(Role.DEFINITION, "another value", found)
    cells = [use_of(cell) for row in new.body.args for cell in row.args]
    if new.body.kind is Kind.MATRIX and all(x and x.name == new.use.name for x in cells):
        return Casting(Role.DECLARATION, "a matrix by its entries")
    if new.parameters and is_literal(new.body) and not (at.is_display or is_literal(old.body)):
        return Casting(Role.UNCLEAR, "a function set to a number")
    is_computed = new.use.arguments and not all(map(use_of, new.use.arguments.args))
    if len(old.parameters) > len(new.parameters) and (is_computed or not is_density(new.use)):
        if at.shown.cue not in ASSUMING:
            return Casting(Role.CLAIM, "a value of a defined function")
    is_set = at.is_in(BlockKind.DEFINITION) or at.is_in(BlockKind.ASSUMPTION)
    if (is_set or at.shown.cue in DEFINING) and not at.is_concluded:
        return Casting(Role.DEFINITION, at.governor or "its block", found)
    if at.shown.cue is Cue.SUBSTITUTE and light(old.body) != light(new.body):
        return Casting(Role.ASSUMPTION, at.governor, found)
    fresh = {name for name in names_in(new.body) if not at.is_known(name)}
    fresh -= {*names_in(old.body, at.link.left), *new.parameters}
    named = names_in(
        *(
            each
            for token in at.sentence.tokens
            for each in subjects_of(token)
            if token is not at.mention
        )
    )
    if brought := [name for name in fresh & set(named) if at.memory.is_new_in(name, at.sentence)]:
        return Casting(Role.DEFINITION, f"the new symbol {min(brought)}", found)
    is_derived = at.is_concluded or bool(at.cited) or old.body.text.startswith("arg")
    if word := at.word(Cue.DEFINE) or (not is_derived and at.word(Cue.ANEW)):
        return Casting(Role.DEFINITION, word, found)
    is_elsewhere = meaning.section != at.section or _has_ended(meaning, at.sentence)
    if is_elsewhere and not is_derived and (fresh or _has_ended(meaning, at.sentence)):
        return Casting(Role.DEFINITION, "another part of the text", found)
    is_next = meaning.sentence.number + 1 >= at.sentence.number and not at.sentence.words
    is_near = meaning.sentence.number + _NEAR >= at.sentence.number
    are_numbered = all(each and (each.tag or each.label) for each in (old.link, new.link))
    is_next |= is_near and not fresh and not are_numbered
    if call_of(at.link.left) is None and old.link and call_of(old.link.left) and is_near:
        return Casting(Role.CLAIM, at.conclusion or "a function of a defined name", found)
    is_far = meaning.sentence.number + _NEAR <= at.sentence.number
    is_far &= at.memory.displays == meaning.displays + 1
    is_apart = are_numbered and meaning.sentence.number + 1 < at.sentence.number
    is_apart &= not (at.cited or (at.is_plainly_concluded and not is_far))
    is_apart |= is_literal(old.body) and is_literal(new.body) and at.sentence.says(Cue.IF)
    is_turned = at.memory.turn > meaning.sentence.number or at.is_labelled
    if is_apart or (is_turned and not is_derived):
        return Casting(Role.UNCLEAR, AFTER_A_TURN, found)
    if is_derived or is_next or meaning.sentence is at.sentence:
        is_special = at.shown.trails or at.sentence.says(Cue.ANEW)
        is_special = is_special or (at.sentence.says(Cue.WITH) and len(at.sentence.mentions) > 2)
        # A catalogue gives one letter to function after function.
        is_listed = bool(new.parameters) and len(at.chain.links) == 1 and not is_density(new.use)
        is_firm = meaning.sentence.has_display or meaning.sentence.says(Cue.DEFINE, Cue.LET)
        is_listed &= not (at.is_display and at.sentence.words and is_firm)
        is_special = is_special or (is_listed and not is_derived and not _share_a_part(old, new))
        role = Role.UNCLEAR if is_elsewhere or is_special else Role.CLAIM
        return Casting(role, at.conclusion or "the name is defined", found)
    return Casting(Role.UNCLEAR, "the name is defined", found)


def _parting(at: Occurrence, meaning: Meaning) -> str:
    """What sets two neighbouring formulas apart as cases: "or", "whereas", or a row's label."""
    if at.sentence.number - meaning.sentence.number > 1 or at.chain.arrow or at.chain.links[1:]:
        return ""
    if at.is_display:
        formula = at.mention.formula
        row = formula.source.text[formula.span.start : at.link.left.span.start].split(r"\\")[-1]
        return "a row's label" if ":" in row and meaning.sentence is at.sentence else ""
    before = takewhile(lambda each: each is not at.mention, at.sentence.tokens)
    words = (each for each in before if each.meaning in (Cue.OR, Cue.BUT))
    return "" if at.shown.is_alternative else next((each.text for each in words), "")


def _left(meaning: Meaning) -> list[Node]:
    return [meaning.definition.link.left] if meaning.definition.link else []


def _share_a_part(old: Definition, new: Definition) -> bool:
    """Whether two formulas have a letter in common that is not a parameter."""
    shared = bases_in(old.body) & bases_in(new.body) - {each.base for each in new.parameters}
    return not shared <= conventions.BUILT_IN


def _has_ended(meaning: Meaning, sentence: Sentence) -> bool:
    """Whether a name was defined in an example or the like that the text has left."""
    here = set(enclosing(sentence.block))
    blocks = (each for each in enclosing(meaning.sentence.block) if each not in here)
    is_proof = any(each.kind is BlockKind.PROOF for each in here)
    return any(
        each.kind in (*_SELF_CONTAINED, BlockKind.ITEM)
        and not (is_proof and each.kind is BlockKind.THEOREM)
        for each in blocks
    )
