"""Answers, and equations that follow from an earlier one."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile

from verifier.document import answers, conventions
from verifier.document.answers import Premise
from verifier.document.facts import Fact, Relation
from verifier.document.memory import Equation
from verifier.document.notation.defining import (
    defined_by,
)
from verifier.document.notation.definitions import (
    Definition,
)
from verifier.document.notation.forms import (
    has,
    is_literal,
    listed,
)
from verifier.document.notation.names import (
    Name,
    Slot,
    Use,
    bases_in,
    call_of,
    calls_in,
    is_ellipsis,
    names_in,
    use_of,
)
from verifier.document.problems import Solution
from verifier.document.prose.english import LOCATING
from verifier.document.prose.sentences import Mention, Sentence
from verifier.document.prose.vocabulary import Cue
from verifier.document.roles.occurrence import DEFINING, Occurrence
from verifier.document.roles.role import Casting, Role
from verifier.reading.syntax import Kind, Link, Node


def of_a_list(at: Occurrence) -> Casting:
    """`a, b = 1, 2`, or the roots `x = 1, 2`."""
    use = call_of(at.link.left)
    roots = listed(at.link.right)
    if use and at.is_concluded and not any(map(is_ellipsis, roots)):
        if premises := answers.solved_by(use, at.memory.equations):
            return Casting(Role.ANSWER, at.conclusion, (), premises)
    return Casting(Role.DECLARATION, "a list")


def after_an_arrow(at: Occurrence) -> Casting:
    previous = at.memory.previous
    premises = [Premise(previous, not at.shown.is_alternative)] if previous else []
    return Casting(Role.ANSWER, at.chain.arrow, (), premises * (at.chain.arrow != "⇐"))


def is_solved_next(at: Occurrence) -> bool:
    """Whether the text goes on to give a value of one of its symbols."""
    if at.following is None:
        return False
    mention, shown, sentence = at.following
    assert mention.chain is not None
    first = mention.chain.links[0]
    found = defined_by(first.left, first, at.is_index)
    is_next = mention.formula is at.mention.formula or shown.conclusion or not sentence.words
    is_next = is_next or (shown.is_alternative and _ends_in_roots(first, sentence, at.sentence))
    is_signalled = is_next or sentence.says(Cue.SOLVE, Cue.VANISHES, Cue.OPTIMISE)
    is_set = shown.cue in DEFINING and not (shown.cue is Cue.IF and shown.conclusion)
    if not found or found[0].use.arguments or not is_signalled or is_set:
        return False
    return answers.unknown_in(at.link, found[0].use) is not None


def _ends_in_roots(value: Link, sentence: Sentence, equation: Sentence) -> bool:
    """Whether "x = 1 or x = 2" follows an equation closely enough to need no other word."""
    return is_literal(value.right) and sentence.number <= equation.number + 1


def premises_of_chain(at: Occurrence) -> Sequence[Premise]:
    return after_an_arrow(at).premises if at.chain.arrow else ()


def as_an_answer(at: Occurrence, found: list[Definition]) -> Casting | None:
    """A value of an unknown of an earlier equation."""
    use, shown = found[0].use, at.shown
    if at.chain.arrow and at.memory.previous:
        previous = at.memory.previous.body.link
        if use.arguments is None and answers.unknown_in(previous, use):
            return replace(after_an_arrow(at), definitions=found)
    is_named = shown.cue is Cue.NAME and not at.sentence.says(Cue.SOLVE)
    is_set = shown.cue in (*DEFINING, Cue.SUBSTITUTE) and not _is_a_location(at)
    if use.arguments or is_named or is_set or shown.trails:
        return None
    equations = _cited_equations(at) or _earlier_equations(at)
    if at.cited and not _cited_equations(at) and at.memory.meaning(found[0]):
        return None
    is_next = (
        bool(equations)
        and at.is_display
        and at.is_next_to(equations[-1])
        and equations[-1].is_condition
    )
    word = at.conclusion or at.word(Cue.SOLVE, Cue.VANISHES, Cue.OPTIMISE)
    if equations and shown.is_alternative and at.is_display:
        word = word or "or" * _ends_in_roots(at.link, at.sentence, equations[-1].sentence)
    is_shown = at.is_display or shown.cue is Cue.IF
    if not (word or is_next or (answers.is_marked(use.name) and is_shown)):
        return None
    conditions = [each for each in equations if each.is_condition or at.is_next_to(each)]
    premises = (
        answers.solved_by(use, [each for each in conditions if each.is_condition])
        or _unwritten_condition(at, found[0])
        or answers.solved_by(use, conditions)
        or _through_a_definition(at, use, conditions)
    )
    premises = _nearer(at, premises, conditions)
    if optimal := _as_an_optimum(at, found, premises):
        return optimal
    if not premises:
        return None
    premises = [each._replace(is_implied=False) for each in premises]
    is_said = word or answers.is_marked(use.name)
    return Casting(
        Role.ANSWER if is_said else Role.UNCLEAR, word or "follows a condition", found, premises
    )


def _nearer(
    at: Occurrence, premises: list[Premise], equations: Sequence[Equation]
) -> list[Premise]:
    """The latest condition instead, if it alone has the letters of the answer."""
    letters = bases_in(at.link.right) - conventions.CONSTANTS

    def has_them(fact: Fact[Relation]) -> bool:
        return letters <= bases_in(fact.body.link.left, fact.body.link.right)

    is_stale = premises and not any(has_them(each.fact) for each in premises)
    if is_stale and equations and equations[-1].is_condition and has_them(equations[-1].fact):
        return [Premise(equations[-1].fact)]
    return premises


def _through_a_definition(at: Occurrence, use: Use, equations: Sequence[Equation]) -> list[Premise]:
    """The latest equation, if one of its names has just been written in terms of the unknown."""
    link = equations[-1].fact.body.link if equations else None
    names = names_in(link.left, link.right) if link and not use.subscripts else []
    meanings = (each for name in names for each in at.memory.meanings(Slot(name)))
    last = equations[-1].sentence.number if equations else 0
    near = (x.definition for x in meanings if x.sentence.number + 1 >= last)
    is_its_own = any(use.name in names_in(each.body) for each in near)
    return [Premise(equations[-1].fact)] if is_its_own else []


def _is_a_location(at: Occurrence) -> bool:
    """Whether "at x = 3" ends a sentence that says where an equation holds or a function peaks."""
    tokens, equations = at.sentence.tokens, at.memory.equations
    own = (each for each in at.sentence.mentions if each.formula is at.mention.formula)
    place = tokens.index(next(own))
    later = (each for each in tokens[place + 1 :] if isinstance(each, Mention) and each.chain)
    if at.shown.cue is not Cue.IF or any(each.formula is not at.mention.formula for each in later):
        return False
    if tokens[place - 1] is at.shown.governor and _locates_a_root(at):
        return True
    if tokens[place - 1] is not at.shown.governor or at.governor.lower() not in LOCATING:
        return False
    is_said = any(each.meaning in (Cue.OPTIMISE, Cue.VANISHES) for each in tokens[:place])
    is_own = bool(equations) and equations[-1].is_condition
    if is_own and not at.is_next_to(equations[-1]):
        is_own = at.shown.is_alternative and _ends_in_roots(
            at.link, at.sentence, equations[-1].sentence
        )
    if is_own and any(map(answers.is_marked, names_in(at.link.left))):
        return True
    is_own = is_own and (at.is_display or equations[-1].sentence is at.sentence)
    return is_said or (is_own and at.shown.is_concluded)


def _locates_a_root(at: Occurrence) -> bool:
    """A display that ends its sentence, just after an equation in its letter, qualifies nothing."""
    use, last = use_of(at.link.left), next(reversed(at.memory.equations), None)
    if not (use and last and at.is_display and last.is_condition):
        return False
    is_next = at.is_next_to(last) or (
        at.shown.is_alternative and _ends_in_roots(at.link, at.sentence, last.sentence)
    )
    return is_next and answers.unknown_in(last.fact.body.link, use) is not None


def _as_an_optimum(
    at: Occurrence, found: list[Definition], written: Sequence[Premise]
) -> Casting | None:
    """ "Maximising this gives …". A constraint alone does not make a value the best."""
    problem, word = at.memory.problem, at.word(Cue.OPTIMISE, Cue.SOLVE, Cue.VANISHES)
    if problem is None or not problem.is_near(at.sentence):
        return None
    if at.link.right.kind is Kind.BIG and at.link.right.text.startswith("arg"):
        return None
    solution = Solution.of(problem, at.link, found[0].use, at.sentence)
    if solution is None or (written and not solution.is_constrained):
        return None
    if not (word or written or (problem.is_posed and answers.is_marked(found[0].use.name))):
        return None
    slopes = [each for each in written if has(each.fact.body.link.left, Kind.DERIVATIVE)]
    role = Role.ANSWER if solution.is_sure else Role.UNCLEAR
    return Casting(role, word or at.conclusion, found, [*slopes, *solution.premises()])


def as_a_best_function(at: Occurrence) -> Casting | None:
    """ "Maximising this over q gives q*(z) ∝ …"."""
    problem, best = at.memory.problem, answers.best_function(at.link)
    if (
        problem is None
        or best is None
        or not problem.is_near(at.sentence)
        or at.shown.cue in DEFINING
    ):
        return None
    word = at.word(Cue.OPTIMISE, Cue.SOLVE, Cue.VANISHES)
    is_marked = any(answers.is_marked(each) for each in names_in(at.link.left)[:1])
    if not (word or (problem.sign and is_marked)) or at.link.right.text.startswith("arg"):
        return None
    if not problem.is_a_functional_of(best.use) or best.use.labelled() in map(
        Use.labelled, calls_in(best.value)
    ):
        return None
    link = answers.stationary_in_a_function(
        problem.objective, replace(at.link, span=problem.objective.span)
    )
    is_free = all(_normalises(each, best.use.name) for each in problem.constraints)
    found = defined_by(at.link.left, at.link, at.is_index) if not best.is_unscaled else []
    return Casting(
        Role.ANSWER if is_free else Role.UNCLEAR,
        word or "an optimum",
        found,
        [problem.premise(link)],
    )


def _normalises(constraint: Node, name: Name) -> bool:
    """`Σ q(z) = 1` or `q(z) ≥ 0`."""
    called = {use.name for use in calls_in(constraint)}
    return (
        called == {name}
        and constraint.args[-1].text in ("0", "1")
        and not has(constraint, Kind.POWER)
    )


def as_stationary(at: Occurrence) -> Casting | None:
    """ "Setting the gradient to zero gives S u = λ u"."""
    problem, word = at.memory.problem, at.word(Cue.SOLVE, Cue.VANISHES, Cue.OPTIMISE)
    is_written = at.memory.slope or any(each.is_condition for each in _equations_since(at))
    if not (problem and word and problem.is_near(at.sentence)) or is_written:
        return None
    premises = problem.stationarity(at.link, at.sentence)
    role = Role.ANSWER if at.sentence.says(Cue.GRADIENT) else Role.UNCLEAR
    return Casting(role, word, (), premises) if premises and at.is_concluded else None


def _equations_since(at: Occurrence) -> list[Equation]:
    start = at.memory.problem.origin.place if at.memory.problem else 0
    return [each for each in at.memory.equations if each.fact.origin.place > start]


def best_value(at: Occurrence, found: list[Definition]) -> Casting | None:
    """ "Minimising over x gives g(λ) = …"."""
    problem, word = at.memory.problem, at.word(Cue.OPTIMISE, Cue.DUAL)
    if not (problem and word and problem.is_near(at.sentence) and at.is_concluded):
        return None
    if (value := problem.best_value(at.link, at.sentence)) is None:
        return None
    is_sure = not at.word(Cue.DUAL) or len(value.args[1].args) == 1
    implied = [replace(found[0], body=value)]
    return Casting(Role.CLAIM if is_sure else Role.UNCLEAR, word, found, implied=implied)


def _unwritten_condition(at: Occurrence, definition: Definition) -> list[Premise]:
    """ "Setting this to zero gives …"."""
    slope = at.memory.slope
    if slope is None or not at.word(Cue.SOLVE, Cue.VANISHES, Cue.OPTIMISE):
        return []
    # A bare ∇ leaves its variable to the brackets of its function.
    variables = (
        node.args[0 if node.args[-1].kind is Kind.EMPTY else -1]
        for node in slope.body.link.left.walk()
        if node.kind is Kind.DERIVATIVE
    )
    condition = answers.set_to_zero(slope.body.link.right, slope.body.link)
    if any(name.letter == definition.use.name.letter for name in names_in(*variables)):
        root = Relation(answers.set_to_zero(slope.body.link.left, slope.body.link))
        worked_out = replace(slope, body=Relation(condition), rests_on=())
        return [Premise(worked_out, root=replace(slope, body=root))]
    return []


def _cited_equations(at: Occurrence) -> list[Equation]:
    relations = [each for each in at.cited if isinstance(each.body, Relation)]
    return [Equation(each, at.mention, at.sentence, True) for each in relations]


def is_condition(at: Occurrence, premise: Premise) -> bool:
    equations = (*at.memory.equations, *_cited_equations(at))
    return any(each.fact is premise.fact and each.is_condition for each in equations)


def premises_of(at: Occurrence) -> list[Premise]:
    return answers.follows_from(at.link, _cited_equations(at) or _earlier_equations(at))


def _earlier_equations(at: Occurrence) -> list[Equation]:
    """Of "so A and B", B does not follow from A."""
    word = at.shown.conclusion
    before = reversed(at.sentence.tokens[: at.sentence.tokens.index(at.mention)])
    lead = takewhile(
        lambda x: not isinstance(x, Mention) or x.formula is at.mention.formula, before
    )
    is_solved = any(each.meaning is Cue.SOLVE for each in lead)
    is_listed = (at.chain.aside or not at.is_next_row) and not is_solved
    return [
        each
        for each in at.memory.equations
        if not (word and each.conclusion is word and is_listed)
        if each.fact.scope.end > at.mention.place or at.is_next_to(each, adjacent=True)
    ]
