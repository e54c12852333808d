"""A reason not to blame a link that fails, and what would remove it."""

from typing import NamedTuple


class Doubt(NamedTuple):
    reason: str
    hint: str
    forbids_blame: bool = False
    """Whether not even a small repair shows that the link is a mistake."""
    allows_a_slip: bool = True
    """Whether a wrong sign, digit or power in a long step still does."""


DECLARE = r"declare its symbols, as in `Given $x \in \mathbb R^n$.`"
STATE_THE_LAW = r"state the law, as in `Let $x \sim \mathcal N(\mu, \Sigma)$.`"
NO_IDENTITY = Doubt(
    "it is no identity, and no word says that it is derived, assumed or defined",
    "write `so` before it if it is derived, or `Assume that` if it is not",
)


def decisive(reason: str, hint: str) -> Doubt:
    """One that no repair overrules."""
    return Doubt(reason, hint, forbids_blame=True, allows_a_slip=False)
