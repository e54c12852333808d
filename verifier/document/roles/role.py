"""The parts that a link can play."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from verifier.document.answers import Premise
from verifier.document.notation.definitions import (
    Definition,
)

SOLVED_NEXT = "solved next"
BROUGHT_IN = "a conclusion that names something new"
"""Nothing can check it, and the later steps are checked from it."""
AFTER_A_TURN = "the text has turned to something else"
"""The cue of a second formula for a name, with an "another" or the like since the first."""


class Role(StrEnum):
    DECLARATION = "declaration"
    DEFINITION = "definition"
    ASSUMPTION = "assumption"
    APPROXIMATION = "approximation"
    SKIPPED = "skipped"
    DENIED = "denied"
    CLAIM = "claim"
    ANSWER = "answer"
    UNCLEAR = "unclear"

    @property
    def is_checked(self) -> bool:
        return self in (Role.CLAIM, Role.ANSWER, Role.UNCLEAR)


@dataclass(frozen=True, slots=True)
class Casting:
    role: Role
    cue: str
    """The words, the sign or the form that decided it."""
    definitions: Sequence[Definition] = ()
    """What it gives a value to, whether by definition or by assertion."""
    premises: Sequence[Premise] = ()
    implied: Sequence[Definition] = ()
    """What words have made its left side stand for."""
