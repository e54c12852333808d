"""One pass over a document's sentences, which builds its model."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any, NamedTuple

from verifier.document import book, conventions
from verifier.document.answers import is_equation
from verifier.document.declarations import declare
from verifier.document.described import Described
from verifier.document.exercises import goals_of, suppositions_of
from verifier.document.facts import (
    EVERYWHERE,
    Fact,
    How,
    Property,
    Quality,
    Relation,
    Scope,
    Sort,
    Unexplained,
)
from verifier.document.given import declarations_in, starts_with_given
from verifier.document.memory import Equation, Memory
from verifier.document.model import Item, Model, Neighbours
from verifier.document.notation.definitions import Definition, with_indices
from verifier.document.notation.forms import COMPARING, has, is_literal, is_side_condition, is_zero
from verifier.document.notation.names import Name, bases_in, names_in, use_of
from verifier.document.notation.parts import roots
from verifier.document.notation.sizes import Rank, set_letter
from verifier.document.notation.steps import is_closed_form
from verifier.document.parameters import positive_parameters
from verifier.document.problems import updated
from verifier.document.prose import phrases
from verifier.document.prose.descriptions import subjects_of
from verifier.document.prose.presentation import Presentation, presentations
from verifier.document.prose.sentences import Mention, Sentence, sentences_of
from verifier.document.prose.vocabulary import Cue, Noun
from verifier.document.remarks import fixed_in
from verifier.document.roles import Casting, Occurrence, Role, cast
from verifier.document.roles.role import BROUGHT_IN
from verifier.document.scopes import Scopes, enclosing
from verifier.document.setting import Setting
from verifier.document.spellings import with_spellings
from verifier.document.stated import Stated
from verifier.document.symbols import Symbols
from verifier.document.usage import Usage
from verifier.document.visibility import NOTHING, in_scope
from verifier.reading.document import BlockKind, Document, Formula, Paragraph, Reference
from verifier.reading.syntax import Chain, Kind, Link, Node


class _Draft(NamedTuple):
    """An item before the facts in its scope are known."""

    item: Item
    declared: Symbols
    usage: Usage
    subject: Node
    is_quoted: bool = False


def model_of(document: Document, neighbours: Neighbours, background: Model | None) -> Model:
    return _Builder(document, neighbours, background).model()


class _Builder:
    def __init__(self, document: Document, neighbours: Neighbours, book: Model | None) -> None:
        self._document, self._neighbours, self._has_book = document, neighbours, book is not None
        self._goals = goals_of(book) if book else None
        self._sentences = sentences_of(document.paragraphs)
        self._scopes = Scopes(self._sentences)
        self._usage = Usage.of(
            (formula, self._scopes.section(sentence))
            for sentence in self._sentences
            for formula in {id(each.formula): each.formula for each in sentence.mentions}.values()
        )
        self._usage.speaks_of_complex_numbers = any(
            map(_speaks_of_complex_numbers, self._sentences)
        )
        self._usage.speaks_of_bits = any(map(_speaks_of_bits, self._sentences))
        self._usage.spoken = {name for each in self._sentences for name in _functions_named(each)}
        self._usage.iterated = {name for each in self._sentences for name in _iterated(each)}
        for sentence in self._sentences:
            for node in _beside_the_word_matrix(sentence):
                self._usage.suspect(node, Rank.MATRIX, self._scopes.section(sentence))
            for name in _averaged_over(sentence):
                self._usage.distributed[name].add(self._scopes.section(sentence))
        self._described = Described(self._scopes, self._usage)
        self._memory = Memory()
        self._own, self._book = Symbols(), book.declared if book else Symbols()
        if book:
            self._book = _as_written(book, sides_of(document))
        self._declared = self._book
        self._book_conditions = [
            (each.fact.body.link, item.link)
            for item in (book.items if book else ())
            for each in item.premises
        ]
        self._facts: list[Fact[Any]] = []
        for fact in suppositions_of(book) if book else ():
            self._facts.append(fact)
            self._memory.distributed.note(fact)
        self._drafts: list[_Draft] = []
        self._warnings: list[str] = []
        self._explicit: list[Definition] = []
        """Those by `:=` that use an undeclared letter. Another file may take them over too."""
        self._shown = {
            mention: (shown, sentence)
            for sentence in self._sentences
            for mention, shown in presentations(sentence).items()
        }
        self._following = _successors(self._shown)
        self._given: Paragraph | None = None
        self._display: tuple[Node, Node] | None = None
        """The first and the last side of the latest display."""

    def model(self) -> Model:
        for sentence in self._sentences:
            self._read(sentence)
        drafts = sorted(self._drafts, key=lambda each: each.item.place)
        scopes = in_scope(self._facts, (each.item.place for each in drafts))
        items = [
            replace(
                each.item,
                setting=Setting(
                    each.declared, each.usage, each.subject, NOTHING if each.is_quoted else facts
                ),
            )
            for each, facts in zip(drafts, scopes, strict=True)
        ]
        return Model(
            self._document,
            tuple(items),
            self._own.defining(x for x in self._explicit if not self._own.gives_a_meaning_to(x)),
            tuple(self._facts),
            self._memory.numbered,
            tuple(self._warnings),
        )

    def _read(self, sentence: Sentence) -> None:
        self._memory.enter(self._scopes.section(sentence), sentence)
        if sentence.paragraph is not self._given and starts_with_given(sentence.paragraph):
            self._declare(sentence)
        described, cited = self._described.facts(sentence), self._cited(sentence)
        is_explained = sentence.says(Cue.SUPPOSE) and _are_formulas(cited)
        for fact in described:
            if not (is_explained and isinstance(fact.body, Unexplained)):
                self._add(self._reaching_back(fact), sentence)
        declarations = declarations_in(sentence)
        for mention in sentence.mentions:
            if mention.chain and mention not in declarations:
                self._read_chain(mention, sentence, cited)
            elif not mention.chain and mention.formula.display and mention.formula.expressions:
                self._display = (mention.formula.expressions[-1],) * 2
            nodes = mention.formula.expressions if mention.chain is None else _sides(mention.chain)
            self._memory.mention(nodes, sentence)
            self._note_problem(mention, sentence)
            self._note_parameters(nodes, sentence, mention)
            chains = mention.formula.chains
            self._memory.displays += mention.formula.display and mention.chain in (
                None,
                *chains[-1:],
            )

    def _declare(self, first: Sentence) -> None:
        """A paragraph's declarations hold in any order."""
        self._given, own = first.paragraph, self._own
        found: list[Mention] = []
        for sentence in self._sentences[first.number :]:
            if sentence.paragraph is not first.paragraph:
                break
            found += declarations_in(sentence)
            for reference in (each for each in sentence.references if each.file):
                own |= self._neighbours.imported(self._document, reference.file, self._warnings)
        links = [(each, link) for each in found if each.chain for link in each.chain.links]
        own, unclear = declare(own, [link for _, link in links], self._usage.is_index, first.source)
        self._set(own, self._book)
        for mention, link in links:
            assert mention.chain is not None
            role = Role.UNCLEAR if any(link is each for each in unclear) else Role.DECLARATION
            place = mention.place + mention.chain.links.index(link)
            setting = Setting(self._declared, self._usage, link.left)
            item = Item(mention.formula, mention.chain, link, place, role, "Given", setting, own)
            self._drafts.append(
                _Draft(replace(item, declares=True), self._declared, self._usage, link.left)
            )

    def _set(self, own: Symbols, book: Symbols) -> None:
        if own is not self._own or book is not self._book:
            self._own, self._book = own, book
            self._declared = book | own if book.shapes else own

    def _reaching_back(self, fact: Fact[Any]) -> Fact[Any]:
        """A name may be explained just after its first use."""
        body = fact.body
        if fact.scope.end != EVERYWHERE.end or not isinstance(body, Sort | Property):
            return fact
        name = body.slot.name if isinstance(body, Sort) else body.subjects[0].name
        is_new = isinstance(body, Property) and body.quality in (Quality.NEW, Quality.RENEWED)
        is_sort = isinstance(body, Sort) or not self._sentences[fact.origin.sentence].says(
            Cue.THROUGHOUT
        )
        if is_new or self._memory.is_described(name) or not is_sort:
            return fact
        start = self._memory.first_use(name, fact.scope.start)
        return replace(fact, scope=fact.scope._replace(start=start))

    def _add(self, fact: Fact[Any], sentence: Sentence, *, defines: bool = False) -> None:
        self._facts.append(fact)
        self._memory.note(fact, sentence, defines=defines)
        if isinstance(fact.body, Definition) and not fact.rests_on:
            steps = self._usage.steps.shifted(fact.body, self._memory.formulas_in(fact.body.body))
            for each in [replace(fact, body=x) for x in steps if not self._memory.meaning(x)]:
                self._facts.append(each)
                if is_closed_form(fact.body):
                    self._memory.note(each, sentence, defines=defines)
            members = self._usage.steps.of_every_member(fact.body, self._usage.lengths)
            self._facts += (replace(fact, body=each) for each in members)
        for block in enclosing(sentence.block):
            if block.kind not in (BlockKind.SECTION, BlockKind.DOCUMENT) and block.label:
                self._memory.numbered[block.label].append(fact)
            if block.number and block.name:
                self._memory.numbered[f"{block.name} {block.number}"].append(fact)
        body = fact.body
        if self._has_book and isinstance(body, Sort) and self._book.disagrees(body):
            self._set(self._own, book.without(self._book, body.slot))

    def _note_problem(self, at: Mention, sentence: Sentence) -> None:
        origin = self._scopes.origin(sentence, at.formula.span.start, at.place)
        shown = self._shown[at][0] if at.chain else None
        self._memory.problem = updated(self._memory.problem, at, shown, sentence, origin)

    def _note_parameters(self, nodes: Sequence[Node], sentence: Sentence, at: Mention) -> None:
        origin = self._scopes.origin(sentence, at.formula.span.start, at.place, How.CONVENTION)
        for use in filter(None, (use_of(n) for each in nodes for n in positive_parameters(each))):
            use = with_indices(use, self._usage.is_index)
            if use.name.base not in conventions.CONSTANTS:
                end = (
                    EVERYWHERE.end
                    if use.name.letter.isupper()
                    else self._scopes.block_end(sentence)
                )
                scope = Scope(self._memory.first_use(use.name, sentence.start), end)
                body = Property(Quality.DEFINITE, (use,))
                self._facts.append(Fact(body, frozenset([use.name.base]), scope, origin))

    def _cited(self, sentence: Sentence) -> list[Fact[Any]]:
        """What a sentence refers to holds in it, and in the theorem that it may be part of."""
        names = [
            *sentence.numbers(),
            *(each.label for each in sentence.references if not each.file),
        ]
        found = [fact for name in names for fact in self._memory.numbered.get(name, ())]
        end = self._scopes.next_display_end(sentence)
        if sentence.block.kind is BlockKind.THEOREM:
            end = self._scopes.proviso_end(sentence)
        scope = Scope(self._scopes.start(sentence), end)
        self._facts += (_as_cited(fact, scope) for fact in found)
        if not starts_with_given(sentence.paragraph):
            for reference in (each for each in sentence.references if each.file):
                self._follow(reference, sentence, scope)
        return found

    def _follow(self, reference: Reference, sentence: Sentence, scope: Scope) -> None:
        """Another file's meanings hold for the rest of the block, where the text has none."""
        for fact in self._neighbours.linked(self._document, reference):
            if reference.label:
                self._facts.append(_as_cited(fact, scope))
                continue
            is_own = isinstance(fact.body, Definition) and self._memory.meaning(fact.body)
            if not is_own:
                origin = fact.origin._replace(place=-1, sentence=-1, section=-1)
                reach = scope._replace(end=self._scopes.block_end(sentence))
                self._add(replace(fact, scope=reach, origin=origin), sentence)

    def _read_chain(self, mention: Mention, sentence: Sentence, cited: list[Fact[Any]]) -> None:
        assert mention.chain is not None
        chain, formula = mention.chain, mention.formula
        subject, continues = chain.links[0].left, False
        goes_on = formula.display or chain.links[0].sign not in COMPARING
        if subject.kind is Kind.EMPTY and self._display and goes_on:
            subject, continues = self._display[0], True
            chain = replace(
                chain, links=(replace(chain.links[0], left=self._display[1]), *chain.links[1:])
            )
        section = self._scopes.section(sentence)
        usage = self._usage.at(formula, section, about_matrices=sentence.says(Rank.MATRIX))
        converse = self._memory.previous if chain.arrow in ("⇐", "⇔") else None
        fixed = fixed_in(sentence)
        closing: Stated | None = None
        for place, link in enumerate(chain.links, mention.place):
            own = [fact for name in link.citations for fact in self._memory.numbered.get(name, ())]
            self._facts += (_as_cited(fact, Scope(place, place + 1)) for fact in own)
            at = Occurrence(
                link,
                chain,
                subject,
                mention,
                sentence,
                self._shown[mention][0],
                self._following.get(mention),
                [*cited, *own],
                self._memory,
                self._usage,
                self._own,
                self._book,
                self._book_conditions,
                self._goals,
                section,
                continues,
            )
            casting = cast(at)
            quoted = self._neighbours.quoted(link) if self._has_book and link.tag else None
            is_kept = casting.role in (Role.SKIPPED, Role.APPROXIMATION, Role.DECLARATION)
            # The number of an implication makes no identity of either half.
            if quoted and not is_kept and not any(each.arrow for each in formula.chains[1:]):
                casting = Casting(Role.CLAIM, f"the book's ({link.tag})", casting.definitions)
            for each in casting.implied:
                origin = self._scopes.origin(sentence, link.span.start, place)
                about = frozenset([each.use.name.base])
                self._facts.append(Fact(each, about, Scope(place, place + 1), origin))
            closing = Stated(at, casting, place, self._scopes)
            is_declared = self._take_definitions(link, casting, formula)
            item = Item(
                formula,
                chain,
                link,
                place,
                casting.role,
                casting.cue,
                Setting(self._declared, usage, subject),
                self._own,
                casting.premises,
                converse.body.link if converse and link is chain.links[0] else None,
                continues,
                from_book=self._has_book,
                goals=self._goals,
                unresolved=tuple(n for n in link.citations if n not in self._memory.numbered),
                fixed=fixed,
            )
            self._drafts.append(
                _Draft(item, quoted or self._declared, usage, subject, bool(quoted))
            )
            # The steps that are to reach a goal may not start from its answer.
            is_sought = casting.role is Role.ANSWER and "goal" in formula.directives
            for fact in () if is_declared or is_sought else closing.facts():
                self._add(fact, sentence, defines=casting.role is Role.DEFINITION)
                for name in filter(None, (link.tag, link.label)):
                    self._memory.numbered[name].append(fact)
            for name in filter(None, (link.tag, link.label)):
                self._memory.numbered.setdefault(name, [])
            if link is chain.links[-1]:
                self._note_equation(at, casting, closing)
        if formula.display and not (chain.aside and all(map(is_side_condition, chain.links))):
            self._display = subject, chain.links[-1].right
            self._memory.previous_result = chain.links[-1].right

    def _take_definitions(self, link: Link, casting: Casting, formula: Formula) -> bool:
        """Returns whether they are made of declared things, and so are declarations themselves."""
        if casting.role is not Role.DEFINITION:
            return False
        definitions = [replace(each, source=formula.source) for each in casting.definitions]
        if link.sign == "≔" and definitions and all(map(self._own.is_made_of_these, definitions)):
            self._set(self._own.defining(definitions), self._book)
            return True
        self._explicit += definitions if link.sign == "≔" else ()
        for definition in definitions if self._has_book else ():
            self._set(self._own, book.without(self._book, definition))
        return False

    def _note_equation(self, at: Occurrence, casting: Casting, stated: Stated) -> None:
        """What the text may go on to solve, or to draw a conclusion from."""
        links, memory = at.chain.links, self._memory
        if casting.role in (Role.SKIPPED, Role.DENIED) or (
            at.shown.trails and is_side_condition(at.link)
        ):
            return
        if casting.role is Role.CLAIM and at.link.right.kind is Kind.UNREADABLE:
            return
        is_set = is_zero(at.subject) and len(links) > 1
        whole = (
            at.link
            if is_literal(at.link.right) or is_zero(at.link.left)
            else replace(at.link, left=at.subject)
        )
        is_assumed = is_set or casting.role in (Role.ASSUMPTION, Role.DEFINITION)
        fact = stated.relation(whole, () if is_assumed else links)
        memory.previous = fact
        if has(at.subject, Kind.DERIVATIVE) and not is_literal(at.link.right):
            memory.slope = fact
        is_named = bool(use_of(whole.left)) and set(names_in(whole.left)).isdisjoint(
            names_in(whole.right)
        )
        is_named |= bool(casting.definitions) and not is_literal(whole.right)
        is_defined = casting.role is Role.DEFINITION or (
            is_named and casting.role is not Role.ANSWER
        )
        if is_equation(whole) and not is_defined and casting.cue != BROUGHT_IN:
            is_condition = is_assumed or casting.role in (Role.ANSWER, Role.UNCLEAR)
            if not (is_named and at.shown.is_alternative):
                memory.equations.append(
                    Equation(
                        fact,
                        at.mention,
                        at.sentence,
                        is_condition,
                        at.shown.conclusion,
                        bool(casting.premises),
                    )
                )


def sides_of(document: Document) -> list[Node]:
    chains = (chain for formula in document.formulas for chain in formula.chains)
    alone = (node for formula in document.formulas for node in formula.expressions)
    return [*(side for chain in chains for side in _sides(chain)), *alone]


def _as_written(background: Model, sides: Sequence[Node]) -> Symbols:
    """An exercise's givens all hold in its solution, but notes may use a part of a notation."""
    is_exercise = goals_of(background) is not None
    symbols = background.declared
    return with_spellings(symbols if is_exercise else book.shared_with(symbols, sides)[0], sides)


def _sides(chain: Chain) -> list[Node]:
    return [chain.links[0].left, *(link.right for link in chain.links)]


def _speaks_of_complex_numbers(sentence: Sentence) -> bool:
    sets = (each.chain.links[0] for each in sentence.mentions if each.chain)
    words = [each.meaning for each in sentence.tokens]
    is_said = any(a is Quality.COMPLEX and isinstance(b, Rank) for a, b in pairwise(words))
    return is_said or any(each.sign == "∈" and set_letter(each.right) == "C" for each in sets)


def _speaks_of_bits(sentence: Sentence) -> bool:
    nodes = (node for each in sentence.mentions for x in roots(each.formula) for node in x.walk())
    is_listed = any(x.text == "{,}" and all(map(is_literal, x.args)) for x in nodes)
    is_said = sentence.says(Quality.BINARY, Quality.SIGN, Noun.ONE_HOT)
    return is_listed or is_said or bool(re.search(phrases.BITS, sentence.wording))


def _beside_the_word_matrix(sentence: Sentence) -> list[Node]:
    """The capitals of a sentence about matrices, whether or not its grammar is made out."""
    alone = (each.formula.expressions for each in sentence.mentions if not each.chain)
    nodes = (node for each in alone for node in each if node.kind is Kind.LETTER)
    capitals = [x for x in nodes if x.text.isupper() and x.text not in conventions.SIZES]
    return capitals if sentence.says(Rank.MATRIX) else []


def _averaged_over(sentence: Sentence) -> list[Name]:
    alone = (node for each in sentence.tokens for node in subjects_of(each))
    return names_in(*alone) if re.search(phrases.AVERAGING, sentence.wording) else []


def _functions_named(sentence: Sentence) -> set[str]:
    text = sentence.wording
    named = {name for name, words in phrases.FUNCTIONS.items() if re.search(words, text)}
    letters = bases_in(*(node for each in sentence.mentions for node in roots(each.formula)))
    return named - (conventions.FUNCTIONS_IF_NAMED - letters)


def _iterated(sentence: Sentence) -> set[str]:
    alone = (node for each in sentence.mentions for node in roots(each.formula))
    powers = {x.args[0].text for x in alone if x.kind is Kind.POWER and use_of(x.args[0])}
    return powers if powers and re.search(phrases.ITERATING, sentence.wording) else set()


def _are_formulas(facts: Sequence[Fact[Any]]) -> bool:
    """Whether a cited assumption is stated in formulas, and has no clause that was not read."""
    kinds = {type(each.body) for each in facts}
    return Unexplained not in kinds and not kinds.isdisjoint((Relation, Definition))


def _as_cited(fact: Fact[Any], scope: Scope) -> Fact[Any]:
    return replace(fact, scope=scope, origin=fact.origin._replace(how=How.CITED))


def _successors(
    shown: dict[Mention, tuple[Presentation, Sentence]],
) -> dict[Mention, tuple[Mention, Presentation, Sentence]]:
    """For each chain, the next that is more than a proviso."""
    found = {}
    following = None
    for mention, (presentation, sentence) in reversed(shown.items()):
        if following:
            found[mention] = following
        is_located = presentation.cue is Cue.IF and presentation.is_concluded
        is_aside = presentation.cue in (Cue.IF, Cue.WHERE, Cue.WITH, Cue.BECAUSE)
        if not presentation.trails and (not is_aside or (is_located and mention.formula.display)):
            following = mention, presentation, sentence
    return found
