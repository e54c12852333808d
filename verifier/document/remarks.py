"""Special cases that the text remarks on, as in "λ = 0 recovers least squares"."""

from __future__ import annotations

from itertools import takewhile

from verifier.document import conventions
from verifier.document.notation.definitions import Definition
from verifier.document.notation.forms import EQUATING, is_literal, is_side_condition, value_of
from verifier.document.notation.names import bases_in, light, names_in, use_of
from verifier.document.prose.descriptions import subjects_of
from verifier.document.prose.english import LASTING, PLACING
from verifier.document.prose.lexicon import Word
from verifier.document.prose.sentences import Sentence
from verifier.document.prose.standing import is_an_instance, is_elsewhere
from verifier.document.prose.vocabulary import HEDGES, NEGATIONS, Cue
from verifier.document.roles import Occurrence
from verifier.reading.syntax import Node

_SETTING = (Cue.LET, Cue.CONSIDER, Cue.DEFINE, Cue.NAME)
_TENTATIVE = (*HEDGES, *NEGATIONS)


def is_a_remark(at: Occurrence, definition: Definition) -> bool:
    """Whether it names a point, or a special value of a letter in use that is not set for good."""
    use, body = definition.use, definition.body
    if not at.is_display and _is_spoken_of(at, definition):
        return True
    if at.is_display or use.arguments or use.subscripts or use.name.label:
        return False
    if names_a_point(at):
        return True
    other = use_of(body)
    is_special = value_of(body) in (0, 1) or bases_in(body) == {conventions.IDENTITY}
    is_special |= other is not None and not at.memory.is_new_in(other.name, at.sentence)
    return is_special and not at.memory.is_new_in(use.name, at.sentence) and not _is_set(at)


def _is_spoken_of(at: Occurrence, definition: Definition) -> bool:
    """Whether it is a value for another place, or an instance of something that stays general."""
    sentence, name = at.sentence, definition.use.name
    place = sentence.tokens.index(at.mention)
    earlier = (node for each in sentence.tokens[:place] for node in subjects_of(each))
    is_known = not at.memory.is_new_in(name, sentence) or name in names_in(*earlier)
    if is_known and is_an_instance(sentence, place):
        return True
    is_aside = is_imagined(at) or is_elsewhere(sentence, place)
    return (is_known or is_literal(definition.body)) and is_aside


def is_imagined(at: Occurrence) -> bool:
    """As in "a fair coin would have p = 1/2"."""
    before = at.sentence.tokens[: at.sentence.tokens.index(at.mention)]
    return at.shown.governor is None and any(each.meaning in HEDGES for each in before[-2:])


def names_a_point(at: Occurrence) -> bool:
    """As "the peak is at x = μ" does, whereas "At x = μ, …" opens a case."""
    is_placed = at.governor.lower() == PLACING and not is_literal(at.link.right)
    return is_placed and at.shown.governor not in at.sentence.tokens[:3]


def fixed_in(sentence: Sentence) -> frozenset[Node]:
    """What it sets equal to something."""
    links = (each.chain.links[0] for each in sentence.mentions if each.chain)
    return frozenset(light(each.left) for each in links if each.sign in EQUATING)


def has_a_claim(at: Occurrence) -> bool:
    """Whether its sentence has a formula that it may qualify, or opens by setting the case."""
    chains = (each.chain for each in at.sentence.mentions if each.chain and each is not at.mention)
    tokens = at.sentence.tokens
    following = tokens[tokens.index(at.mention) + 1 :][:1]
    is_a_subject = any(each.meaning in (Cue.UNKNOWN, Cue.IS, Cue.SO) for each in following)
    is_fronted = at.shown.governor in tokens[:3] and not is_a_subject
    return is_fronted or any(not all(map(is_side_condition, each.links)) for each in chains)


def _is_set(at: Occurrence) -> bool:
    sentence, shown = at.sentence, at.shown
    place = sentence.tokens.index(at.mention)
    before, after = sentence.tokens[:place], sentence.tokens[place + 1 :]
    if any(each.meaning in _TENTATIVE for each in before):
        return False
    if sentence.says(Cue.THROUGHOUT, Cue.LOCALLY) or any(x in sentence.wording for x in LASTING):
        return True
    clause = takewhile(lambda each: each.meaning is not Cue.COMMA, reversed(before))
    if any(each.meaning is Cue.IF and each is not shown.governor for each in clause):
        return False
    if shown.cue in _SETTING:
        is_illustration = any(each.meaning is Cue.ANEW for each in after[:1])
        return not at.governor.lower().endswith("ing") and not is_illustration
    if shown.cue in (Cue.SUPPOSE, Cue.BECAUSE) or (shown.trails and shown.cue is not Cue.IF):
        return True
    # "The data are centred, so μ = 0", but not "so a = 0 is one solution".
    is_last = not any(isinstance(each, Word) for each in after[:1] if each.meaning is not Cue.AND)
    is_a_place = any(each.meaning in (Cue.IF, Cue.AROUND, Cue.PREPOSITION) for each in before[-1:])
    is_plain = all(each.meaning is not Cue.UNKNOWN for each in before)
    return is_last and not is_a_place and (is_plain or shown.conclusion is not None)
