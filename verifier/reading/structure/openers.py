"""The words that open a theorem, a proof or a case, and the marks that end one."""

from __future__ import annotations

import re
from typing import NamedTuple

from verifier.reading.document import BlockKind
from verifier.reading.source import Span

_WORDS = {
    BlockKind.THEOREM: "theorem lemma proposition corollary claim fact "
    "定理 補題 命題 系 主張 引理 命题 推论 推論 断言",
    BlockKind.ASSUMPTION: "assumption assumptions hypothesis condition 仮定 条件 假设 假設 假定",
    BlockKind.DEFINITION: "definition notation 定義 記法 定义 记号",
    BlockKind.PROOF: "proof solution 証明 解答 证明 證明 解 证",
    BlockKind.EXAMPLE: "example exercise problem remark "
    "例 例題 演習 演習問題 問題 問 注意 例题 习题 练习 问题 注",
}
KINDS = {word: kind for kind, words in _WORDS.items() for word in words.split()}
_EXAMPLES = ("example", "例")
_SHORT_NAMES = {
    short: word
    for word, shorts in {
        "theorem": "thm theo thrm",
        "lemma": "lem lemm lma",
        "proposition": "prop prp propo",
        "corollary": "cor coro corr corol",
        "claim": "clm",
        "assumption": "assum assump asm ass asmp",
        "hypothesis": "hyp",
        "condition": "cond",
        "definition": "def defn defi dfn",
        "proof": "pf prf ieeeproof proofof",
        "solution": "sol soln",
        "example": "ex exm exa eg exam exmp",
        "exercise": "exr exer exo",
        "problem": "prob",
        "remark": "rem rmk",
    }.items()
    for short in shorts.split()
}

_NUMBER = r"(?:[A-Z]\.?)?\d+(?:[.-]\d+)*[a-z']?|[IVX]+\b|[A-Z]\b|[一二三四五六七八九十]+"
_STRONG = r"[*_]{1,3}|<(?:b|strong|em|i|u)>|\\(?:text(?:bf|it|sc)|emph|underline) *\{|[【\[]"
_MARKS_ON = rf"(?:{_STRONG}|\{{\\(?:bf|it|em|sc|bfseries|itshape)\b *)"
_MARKS_OFF = r"(?:[*_]{1,3}|</(?:b|strong|em|i|u)>|[}】\]](?![(\[]))"
_OPENER = re.compile(
    rf"(?:(?P<on>{_MARKS_ON}+) *|(?P<round>[(（]))?"
    rf"(?P<name>(?i:{'|'.join(sorted(KINDS, key=len, reverse=True))}))(?![a-zA-Z])"
    rf"(?:[ ~]*(?P<number>{_NUMBER}))?(?P<early>\.?{_MARKS_OFF}+)?"
    r"(?: *[(（](?P<title>(?:[^()（）\n]|\([^()\n]*\)){1,200})[)）]"
    r"| (?P<subject>(?:of|to|sketch)\b(?:[^.:*\n{}]|\.\d|\{[^{}\n]*\}){0,80}))?"
    rf"(?(round)[)）])(?P<stop> ?[.:：．。](?!\d))?"
    rf"(?:(?(early)(?!)|(?(on) (?P<rest>[^*_{{}}<\n]{{1,100}})(?={_MARKS_OFF})|(?!))))?"
    rf"(?P<off>{_MARKS_OFF}*)(?P<late>[.:：](?!\d))?"
)
_LINE_ENDS = re.compile(r"[ \t]*(?:[\r\n]|\\\\|<br|\Z)")
_GOES_ON = re.compile(r" *(?:[a-z]{2}|[,、]|[ぁ-ん])")
_CASE = re.compile(
    r"(?:\(?\w{1,4}[.)] *)?(?:"
    r"(?:Case|CASE|Sub-?case|ケース|場合|情况|情形|情況) ?"
    rf"(?:[(（]?(?P<number>{_NUMBER}|[ivx]+\b|[a-z](?=[):.]))|\$|[:：]|(?:of|when|where|if)\b)"
    r"|(?i:(?:base|first|second|third|inductive|induction) (?:case|step)) ?(?:[:.($]|\Z)"
    r"|当? ?\$ ?(?:の場合|のとき|の時|时|的情况|的情形) ?(?:[:：]|\Z))"
)
_MOVING_ON = re.compile(
    r"(?i:(?:putting|combining|taking|collecting) (?:\w+ ){0,3}(?:together|cases)"
    r"|in (?:both|either|all|each|every|any) (?:\w+ )?cases?|altogether|in summary|to sum up"
    r"|(?:returning|(?:going |coming )?back|we (?:now )?return) to the (?:main|general))\b"
    r"|いずれの場合|どちらの場合|以上(?:より|から|をまとめ)|综上|两种情况"
)
_RUN_IN_TITLE = re.compile(
    r"(?:\*\*|__|\\textbf\{)(?!(?i:step|part|answer|hint|note|question|check|sub)|\W*\w\b)"
    r"[^*_{}$\n]{3,60}(?:[.:](?:\*\*|__|\})|(?:\*\*|__|\})[.:])"
)
_END_OF_PROOF = re.compile(
    r"(?:[∎□■◻◼]|\\(?:blacksquare|square|Box|qed|qedhere|qedsymbol|QED)|\bQ\.?E\.?D|証明終了?|証明終わり"
    r"|证毕)(?:[\s$}).*_）。]|\\[\])]|\\end\{\w+\*?\}|</\w+>)*\Z"
)


class Opener(NamedTuple):
    name: str
    number: str | None
    title: Span
    end: int
    is_marked: bool
    """Whether emphasis or brackets set it off, so that it may also stand inside a paragraph."""


def full_name(name: str) -> str:
    """The word of `KINDS` that the name or printed title of an environment means, if any."""
    for word in reversed(re.findall(r"[^\W\d_]+", name.lower())):
        for spelling in (word, word.removeprefix("my")):
            if (full := _SHORT_NAMES.get(spelling, spelling)) in KINDS:
                return full
    return ""


def opener_at(text: str, start: int, end: int) -> Opener | None:
    """`**Lemma 2.**` opens a block, but "Lemma 2 shows" and "**Lemma 2** shows" do not."""
    match = _OPENER.match(text, start, end)
    if match is None or match["name"].islower():
        return None
    is_marked = bool(match["on"] and (match["early"] or match["off"])) or bool(match["round"])
    has_stop = bool(match["stop"] or match["late"] or "." in (match["early"] or ""))
    stands_alone = bool(_LINE_ENDS.match(text, match.end(), end)) and not match["subject"]
    is_set_off = is_marked or (
        not match["name"].isascii() and text[match.end() : match.end() + 1].isspace()
    )
    if match["rest"] and not (match["number"] or match["stop"]):
        return None
    if not (has_stop or stands_alone or (is_set_off and not _GOES_ON.match(text, match.end()))):
        return None
    titles = (match.span(group) for group in ("title", "subject", "rest") if match[group])
    title = Span(*next(titles, (match.end(), match.end())))
    return Opener(match["name"].lower(), match["number"], title, match.end(), is_marked)


def case_number(words: str) -> str | None:
    """Empty for a case without a number, and None for no case. Each formula is written `$`."""
    match = _CASE.match(words)
    return (match["number"] or "") if match else None


def ends_proof(text: str, span: Span) -> bool:
    return bool(_END_OF_PROOF.search(text, max(span.start, span.end - 60), span.end))


def moves_on(words: str) -> bool:
    """Whether a paragraph leaves the cases or the example before it, as "In both cases" does."""
    return bool(_MOVING_ON.match(words))


def has_a_title(text: str, start: int) -> bool:
    """Whether a paragraph opens with a bold title, which is not that of a step or a part."""
    return bool(_RUN_IN_TITLE.match(text, start))


def is_an_instance(kind: BlockKind | None, name: str | None) -> bool:
    """Whether a block is a case or an example, and no exercise or remark."""
    return kind is BlockKind.CASE or name in _EXAMPLES
