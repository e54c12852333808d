"""Finding the mathematics in Markdown, in its dialects, and in plain text."""

from __future__ import annotations

import re
from collections.abc import Iterator

from verifier.reading.formats.pieces import (
    BLANK_LINE,
    DISPLAY_ENVIRONMENT,
    Dialect,
    Found,
    Margin,
    Piece,
    Scanner,
)
from verifier.reading.formats.restructured import RestructuredScanner
from verifier.reading.formats.strays import is_bare_equation, is_evidently_mathematics
from verifier.reading.source import Span
from verifier.reading.structure.openers import full_name
from verifier.reading.tex.configuration import read_configured_macros
from verifier.reading.tex.macros import DEFINITION

_LINE_START = r"(?:^|(?<=\r))"
FRONT_MATTER = re.compile(
    r"(---|\+\+\+)[ \t]*\r?\n(?=[\w#\"'-]|\s*\w+ *[:=])(.*?\n)(\1|\.\.\.)\s", re.DOTALL
)
_TITLE = re.compile(r"^title *[:=] *[\"']?(.*?)[\"']?\s*$", re.MULTILINE)
_MATH_FENCES = ("math", "{math}", "katex", "{=latex}", "{=tex}")
_PROSE_DIRECTIVE = re.compile(
    r"\{(prf:\w+|admonition|attention|caution|danger|error|hint|important|note|seealso|tip|warning"
    r"|proof|theorem|lemma|corollary|proposition|definition|example|exercise|solution|remark"
    r"|dropdown|toggle|margin|sidebar|topic|card|tab-item|tab-set|grid|epigraph|figure|div"
    r"|list-table|table|only|container|block2?)[\w-]*[}, ]|ad-\w"
)
_BLOCK_HEAD = re.compile(
    r"(?:\{(?P<attributes>[^{}\r\n]*)\}|(?P<word>[\w-]+))[ \t:]*[\"\[]?(?P<title>[^\r\n]*?)"
    r"[\"\]]?[ \t:]*(?=[\r\n]|\Z)"
)
_NAME_ATTRIBUTE = re.compile(r"\b(?:name|title)=[\"']([^\"']*)")
_OBSIDIAN_OPTIONS = re.compile(
    r"(?:\s*(?:title: *(?P<title>[^\r\n]*)|(?:collapse|icon|color):[^\r\n]*))+"
)
_LABEL_AFTER = re.compile(
    r"[ \t]*(?:\{#([\w:.-]+)\}|\(([\w:.-]+)\)(?=[ \t]*\r?$))|\s*:eqlabel:`([^`\n]+)`", re.MULTILINE
)
_REST_OF_LINE = re.compile(r"[ \t.,;:。，]*(?:</?\w+ */?>)*[ \t]*(?:[\r\n]|$)")
_PROSE_LINE = re.compile(
    r"^[ \t>]*(?:#{1,6} |```|[^\\\n{}=^_]*?(?:(?:\b[A-Za-z]{2,}[,.:]? ){3}|[\u3040-\u9fff]{4}))",
    re.MULTILINE,
)
_AFTER_BLANK = re.compile(BLANK_LINE.pattern + r"\Z")
_DISPLAY_LINE = re.compile(r"^[ \t>]*(?:\$\$|[`:]{3,}\{math\})", re.MULTILINE)
_LONGEST_PARAGRAPH = 10_000
_CONTAINER = re.compile(r"\s*([-*+] |\d+[.)] |!!!|\?\?\?|<|:|\[\^)|\s")
_INDENTED = re.compile(r"(?:(?: {4}|\t)[^\r\n]*(?:\r\n?|\n|$)|[ \t]*(?:\r\n?|\n))+")
IN_ANY_LINE = (
    r"(?P<comment><!--)"
    r"|(?P<script><script[^<>]{0,200}>)"
    r"|(?P<html><(?P<element>pre|code|style|textarea|title|noscript)\b[^<>]{0,200}>)"
    r"|(?P<dollars>\$\$)"
    r"|(?P<dollar>\$(?:latex )?)"
    r"|(?P<bracket>\\\\?[(\[])"
    rf"|(?P<begin>{DISPLAY_ENVIRONMENT})"
    r"|(?P<other>\\(?P<edge>begin|end) *\{(?P<named>[\w*]+)\})"
    r"|(?P<headline><h(?P<rank>[1-6])\b(?P<marks>[^<>]{0,200})>(?=(?P<line>(?s:.{0,500}?))</h[1-6]>))"
    r"|(?P<division></?div\b[^<>]{0,500}>)"
    rf"|(?P<definition>{DEFINITION.pattern})"
    r"|(?P<skip>\\[$`\\]|\]\([^\s()]{1,500}\))"
)
"""What a web page may hold too."""
_CODE = re.compile(r"\{(?:code|literal|sourcecode|raw|test|doctest|mermaid|tikz|=|\.)")
_SOURCE_FILES = (".py", ".r", ".js", ".css", ".html", ".svg", ".json", ".yml", ".rs")


class MarkdownScanner(Scanner):
    dialect = Dialect.MARKDOWN
    pattern = (
        rf"{_LINE_START}(?:(?P<fence>[ \t>]*(?:[-*] +)?(?P<ticks>`{{3,}}|~{{3,}}|:{{3,}}"
        r"(?= *\{(?:math|code|include|eval-rst)))"
        r"[ \t]*(?P<info>[^`\r\n]*)(?=[\r\n]|\Z))"
        r"|(?P<heading>(?: {0,3}>)* {0,3}(?P<hashes>#{1,6})[ \t]+(?=(?P<words>[^\r\n]*)))"
        r"|(?P<underlined>(?=(?P<title>\w[^\r\n]*)\r?\n(?P<rule>={3,}|-{3,})[ \t]*\r?$))"
        r"|(?P<div>[ \t>]*:{3,}[ \t]*)"
        r"|(?P<callout>(?P<quotes>[ \t>]*>)[ \t]*\[!(?P<type>[\w-]+)[^\]\r\n]*\][-+]?[ \t]*"
        r"(?=(?P<caption>[^\r\n]*)))"
        r"|(?P<admonition>(?P<inset>[ \t]*)(?:!!!|\?\?\?\+?) +(?=\w))"
        r"|(?P<target>\((?P<label>[\w:.-]+)\)=[ \t]*(?=\r?$))"
        r"|(?P<break>[ >]*(?P<stroke>[-*_])(?: *(?P=stroke)){2,}[ \t]*(?=\r?$))"
        r"|(?P<item>(?P<margin>[ \t>]*)(?:[-*+]|(?P<number>\d{1,3})[.)])[ \t]+)"
        r"|(?P<indented>(?: {4}|\t)(?=[ \t]*[^\s<>])))"
        r"|(?P<role>\{math\}`|:math:`|\$`(?=(?:[^`\n]|\n(?![ \t\r]*\n))+`\$))"
        r"|(?P<code>`+)"
        r"|(?P<liquid>\{%-? *(?P<block>highlight|comment|math|katex|m)\b[^%{}]{0,80}%\})"
        r"|(?P<hatena>\[tex:)"
        r"|(?P<include>(?:\{\{< *include|\{\{#include|\{%-? *include_relative|--8<--) +"
        r"\"?(?P<file>[^\s<>\"{}%:]+)[^\r\n{}]*?(?:[>%]?\}\}?|\"))"
        rf"|{IN_ANY_LINE}"
    )
    has_indented_code = True

    def pieces(self) -> Iterator[Piece]:
        self.closing_fences: set[int] = set()
        self.divisions: list[bool] = []
        """For each open `<div>`, whether it is a block."""
        if self.position == 0 and (matter := FRONT_MATTER.match(self.text)):
            self.position = matter.end()
            read_configured_macros(matter[2], self.macros)
            if title := _TITLE.search(matter[2]):
                yield Piece(Found.HEADING, Span(0, 0), title[1])
        yield from super().pieces()

    def on_heading(self, match: re.Match[str]) -> list[Piece]:
        words, start = match["words"].rstrip("# \t"), match.start("words")
        span, title = Span(match.start(), match.end("words")), Span(start, start + len(words))
        return [Piece(Found.HEADING, span, words, title=title, level=len(match["hashes"]))]

    def on_underlined(self, match: re.Match[str]) -> list[Piece]:
        span, title = Span(match.start(), match.end("rule")), Span(*match.span("title"))
        level = 1 if "=" in match["rule"] else 2
        return [Piece(Found.HEADING, span, match["title"].strip(), title=title, level=level)]

    def on_target(self, match: re.Match[str]) -> list[Piece]:
        return [Piece(Found.LABEL, Span(*match.span()), label=match["label"])]

    def on_break(self, match: re.Match[str]) -> list[Piece]:
        return [Piece(Found.RULE, Span(*match.span()))]

    def on_item(self, match: re.Match[str]) -> list[Piece]:
        margin = Margin.under(match["margin"])
        if margin.spaces >= 4 and not margin.quotes and (code := self.on_indented(match)):
            return code
        return [Piece(Found.ITEM, Span(*match.span()), match["number"] or "", margin=margin)]

    def on_callout(self, match: re.Match[str]) -> list[Piece]:
        span, title = Span(match.start(), match.end("caption")), Span(*match.span("caption"))
        margin = Margin(match["quotes"].count(">"))
        return [Piece(Found.OPEN, span, match["type"], title=title, margin=margin)]

    def on_admonition(self, match: re.Match[str]) -> list[Piece]:
        return self.block(match, match.end(), margin=Margin.under(match["inset"]))

    def on_div(self, match: re.Match[str]) -> list[Piece]:
        return self.block(match, match.end(), fence=":::") or [
            Piece(Found.CLOSE, Span(*match.span()), fence=":::")
        ]

    def block(
        self, match: re.Match[str], start: int, *, fence: str = "", margin: Margin | None = None
    ) -> list[Piece]:
        """The mark that `{prf:lemma} Title`, `{#lem-one}`, `{.proof}` or `note "Title"` makes."""
        head = _BLOCK_HEAD.match(self.text, start, self.end)
        if head is None:
            return []
        attributes, title = head["attributes"] or "", Span(*head.span("title"))
        label, end = self.options(head.end(), self.end)
        name = head["word"] or re.sub(r"#\S+|\w+=.*|^prf:", "", attributes)
        if anchor := re.search(r"#([\w:.-]+)|label=[\"']([^\"']+)", attributes):
            label = anchor[anchor.lastindex or 0]
            name = name if full_name(name) or "-" not in label else label.partition("-")[0]
        if named := _NAME_ATTRIBUTE.search(self.text, *head.span("attributes")):
            title = Span(*named.span(1))
        if name.startswith("ad-") and (options := _OBSIDIAN_OPTIONS.match(self.text, end)):
            title, end = Span(*options.span("title")) if options["title"] else title, options.end()
        span = Span(match.start(), end)
        return self.titled(Piece(Found.OPEN, span, name, label, title, fence=fence, margin=margin))

    def on_include(self, match: re.Match[str]) -> list[Piece]:
        return self.include(Span(*match.span()), match["file"])

    def include(self, span: Span, name: str) -> list[Piece]:
        return [] if name.lower().endswith(_SOURCE_FILES) else [Piece(Found.INCLUDE, span, name)]

    def on_headline(self, match: re.Match[str]) -> list[Piece]:
        span, title = Span(match.start(), match.end("line")), Span(*match.span("line"))
        label = _attribute("id", match["marks"])
        return [Piece(Found.HEADING, span, match["line"], label, title, int(match["rank"]))]

    def on_division(self, match: re.Match[str]) -> list[Piece]:
        """Only one that is a theorem or the like is a block; the rest are there for looks."""
        tag, span = match.group(), Span(*match.span())
        if tag[1] == "/":
            is_block = bool(self.divisions) and self.divisions.pop()
            return [Piece(Found.CLOSE, span, fence="div")] if is_block else []
        name = full_name(_attribute("class", tag))
        self.divisions.append(bool(name))
        return [Piece(Found.OPEN, span, name, _attribute("id", tag), fence="div")] if name else []

    def on_other(self, match: re.Match[str]) -> list[Piece] | None:
        """MathJax typesets every environment, and Pandoc those of text as well."""
        name, span = match["named"], Span(*match.span())
        if theorem := full_name(self.macros.theorems.get(name, name)):
            kind = Found.OPEN if match["edge"] == "begin" else Found.CLOSE
            return [Piece(kind, span, theorem, fence=name)]
        if match["edge"] == "end":
            return None
        found = self.find(rf"\\end *\{{{re.escape(name)}\}}")
        inner = self.find(rf"\$|\\[(\[]|{DISPLAY_ENVIRONMENT}")
        if not found or (not self.is_own_display(name) and inner and inner.start() < found.start()):
            return None
        body = Span(self.position, found.start())
        is_mathematics = is_evidently_mathematics(self.text, body) or is_bare_equation(
            self.text, body
        )
        is_display = self.is_own_display(name) or (is_mathematics and not name.startswith("tikz"))
        return self.environment(match, name) if is_display else None

    def on_fence(self, match: re.Match[str]) -> list[Piece]:
        ticks, info = match["ticks"], match["info"].strip()
        here = [Piece(Found.BREAK, Span(*match.span()))]
        if match.start() in self.closing_fences:
            return [*here, Piece(Found.CLOSE, Span(*match.span()), fence=str(match.start()))]
        closing = rf"{_LINE_START}[ \t>]*{ticks}{ticks[0]}*[ \t]*(?=[\r\n]|\Z)"
        is_math = info.partition(" ")[0] in _MATH_FENCES
        found = self.find(closing)
        body = Span(self.position, found.start() if found else self.end)
        if included := re.match(r"\{include\} +(.+)|\{r\b.*\bchild *= *[\"']([^\"']+)", info):
            is_code = re.search(":(?:literal|code):", self.text[body.start : body.end])
            name = included[included.lastindex or 0]
            return self.skip_to(closing) + ([] if is_code else self.include(here[0].span, name))
        if info == "{eval-rst}":
            self.skip_to(closing)
            return [*here, *RestructuredScanner(self.text, self.macros, body).pieces(), *here]
        is_directive = info.startswith("{") and not _CODE.match(info)
        display = self.find(_DISPLAY_LINE.pattern) if is_directive else None
        has_display = display and display.start() < body.end
        if not (is_math or has_display or _PROSE_DIRECTIVE.match(info)):
            return self.skip_to(closing)
        if is_math:
            return self.math_fence(found)
        if found:
            self.closing_fences.add(found.start())
        fence = str(found.start() if found else self.end)
        return here + self.block(match, match.start("info"), fence=fence)

    def math_fence(self, closing: re.Match[str] | None) -> list[Piece]:
        label, start = self.options(self.position, self.end)
        opening = self.find(rf"{_LINE_START}[ \t>]*```+[ \t]*[\w{{]")
        if opening and closing and opening.start() < closing.start():
            closing = None
        blank = self.find(BLANK_LINE.pattern)
        end = closing.start() if closing else max(start, blank.start()) if blank else self.end
        body = self.text[start:end].lstrip()
        has_own_delimiters = body.startswith("$$") or (
            re.match(DISPLAY_ENVIRONMENT, body) and (not closing or body.count("\\end{") > 1)
        )
        if has_own_delimiters and (not closing or body[0] == "$" or _PROSE_LINE.search(body)):
            self.position = start
            self.closing_fences.update([closing.start()] if closing else [])
            return []
        self.position = closing.end() if closing else end
        return [Piece(Found.DISPLAY, Span(start, end), label=label)]

    def on_indented(self, match: re.Match[str]) -> list[Piece] | None:
        """Indentation makes code only after a blank line, and outside a list."""
        start = match.start()
        if not self.has_indented_code or not _AFTER_BLANK.search(
            self.text, max(0, start - 80), start
        ):
            return None
        before = (
            self.text[max(0, start - _LONGEST_PARAGRAPH) : start].rstrip().replace("\r\n", "\n")
        )
        paragraph = before[before.rfind("\n\n") + 1 :].strip("\n").splitlines()
        if not paragraph or any(_CONTAINER.match(line) for line in paragraph):
            return None
        block = _INDENTED.match(self.text, match.start(), self.end)
        self.position = block.end() if block else self.position
        return [Piece(Found.BREAK, Span(match.start(), self.position))]

    def in_paragraph(self, closing: str) -> re.Match[str] | None:
        found, blank = self.find(closing), self.find(BLANK_LINE.pattern)
        return found if found and (blank is None or found.start() < blank.start()) else None

    def on_code(self, match: re.Match[str]) -> None:
        """TeX's quotation marks are backticks too, and a second quotation closes no code."""
        if found := self.in_paragraph(rf"(?<!`)`{{{min(len(match.group()), 9)}}}(?!`)"):
            inside, after = (
                self.text[self.position : found.start()],
                self.text[found.end() : found.end() + 1],
            )
            opens_quotation = inside[-1:].isspace() and (after.isalnum() or after == "$")
            is_quoted = opens_quotation and re.search("['\"]", inside)
            if not (is_quoted or ("\n" in inside and _DISPLAY_LINE.search(inside, 1))):
                self.position = found.end()

    def on_role(self, match: re.Match[str]) -> list[Piece]:
        return self.enclosed(Found.INLINE, match, r"`\$" if match.group() == "$`" else "`")

    def on_comment(self, match: re.Match[str]) -> list[Piece]:
        return self.enclosed(Found.COMMENT, match, "-->") if self.find("-->") else []

    def on_script(self, match: re.Match[str]) -> list[Piece]:
        if "math/tex" in match.group():
            kind = Found.DISPLAY if "mode=display" in match.group() else Found.INLINE
            return self.enclosed(kind, match, "</script>")
        pieces = self.enclosed(Found.BREAK, match, "</script>") if self.find("</script>") else []
        read_configured_macros(self.text[match.end() : self.position], self.macros)
        return pieces

    def on_html(self, match: re.Match[str]) -> list[Piece] | None:
        if found := self.find(f"</{match['element']}>"):
            self.position = found.end()
        return [] if found else None

    def on_liquid(self, match: re.Match[str]) -> list[Piece]:
        block = match["block"]
        closing = r"\{%-? *em *-?%\}" if block == "m" else rf"\{{%-? *end{block} *-?%\}}"
        is_display = block == "math" or "display" in match.group()
        kind = Found.DISPLAY if is_display else Found.INLINE
        return self.enclosed(
            Found.BREAK if block in ("highlight", "comment") else kind, match, closing
        )

    def on_hatena(self, match: re.Match[str]) -> list[Piece]:
        return self.placed(match, self.enclosed(Found.INLINE, match, r"(?<!\\)\]"))

    def placed(self, opening: re.Match[str], pieces: list[Piece]) -> list[Piece]:
        """Mathematics that has its lines to itself is a display; in mid-sentence it is inline."""
        kind, span = pieces[0].kind, pieces[0].span
        if kind is Found.UNREAD:
            return pieces
        name = ""
        if label := _LABEL_AFTER.match(self.text, self.position):
            self.position, name = label.end(), label[label.lastindex or 0]
        before = self.text[max(0, opening.start() - 40) : opening.start()]
        starts_line = not re.sub(r"<[^<>]*>|[ \t>]", "", re.split(r"[\r\n]", before)[-1])
        ends_line = _REST_OF_LINE.match(self.text, self.position)
        body = self.text[span.start : span.end]
        is_display = (
            (starts_line and ends_line) or "\n" in body or "\\begin{al" in body or "\\tag" in body
        )
        return [Piece(Found.DISPLAY if is_display else Found.INLINE, span, label=name)]

    def swallows_prose(self, closing: re.Match[str] | None) -> bool:
        """Whether a delimiter is a stray one, whose seeming partner belongs to a later formula."""
        blank = self.find(BLANK_LINE.pattern)
        if closing is None or blank is None or closing.start() <= blank.start():
            return closing is None
        start = self.position
        self.position = blank.start()
        prose = self.find(_PROSE_LINE.pattern)
        self.position = start
        return prose is not None and prose.start() < closing.start()

    def on_dollars(self, match: re.Match[str]) -> list[Piece]:
        closing = r"(?<!\\)\$\$|(?<=\\\\)\$\$"
        if self.swallows_prose(self.find(closing)):
            return self.unclosed(match)
        return self.placed(match, self.enclosed(Found.DISPLAY, match, closing))

    def on_dollar(self, match: re.Match[str]) -> list[Piece] | None:
        end = self.closing_dollar()
        if end is None:
            is_attached = re.match(r"[a-zA-Z\\(]", self.text[self.position : self.position + 1])
            return self.stray(match) if is_attached else None
        if _is_money(self.text, match.start(), end):
            return None
        span, self.position = Span(self.position, end), end + 1
        while rest := self.continuation(span, "$", r"(?<!\\)\$"):
            span, self.position = Span(span.start, rest.start()), rest.end()
        return [Piece(Found.INLINE, span)]

    def stray(self, opening: re.Match[str]) -> list[Piece] | None:
        """A delimiter without a partner may be a plain sign, unless mathematics follows it."""
        blank = self.find(BLANK_LINE.pattern)
        rest = Span(self.position, min(blank.start() if blank else self.end, self.position + 500))
        is_lost = is_evidently_mathematics(self.text, rest) or is_bare_equation(self.text, rest)
        return self.unclosed(opening) if is_lost else None

    def on_bracket(self, match: re.Match[str]) -> list[Piece] | None:
        opening = match.group()
        closing = r"(?<!\\)" + re.escape(opening[:-1] + (")" if opening[-1] == "(" else "]"))
        if opening[-1] == "(":
            return (
                self.enclosed(Found.INLINE, match, closing)
                if self.in_paragraph(closing)
                else self.stray(match)
            )
        found = self.find(closing)
        # `\[1\]` is also how Markdown escapes a plain bracket.
        if self.swallows_prose(found) or not found:
            return self.stray(match)
        if not re.search(r"[=<>\\^_＝]", self.text[self.position : found.start()][:2000]):
            return None
        return self.enclosed(Found.DISPLAY, match, closing)


class TextScanner(MarkdownScanner):
    """Plain text, in which indentation means nothing."""

    has_indented_code = False


def _attribute(name: str, tag: str) -> str:
    found = re.search(rf"\b{name}=[\"']([^\"']*)", tag)
    return found[1] if found else ""


def _is_money(text: str, opening: int, closing: int) -> bool:
    """Whether a `$` is a currency sign or starts a shell variable, by what it would hold."""
    body = text[opening + 1 : closing]
    if not body.strip():
        return True
    if re.search(r"\\[a-zA-Z]", body):
        return False
    has_word = re.search(r"(?<!\S)(?:[A-Za-z]{3,}|or|to|is|so|a)[,.]?\s|[\u3040-\u9fff]", body)
    if body[0].isdigit():
        return (
            text[closing + 1 : closing + 2].isdigit()
            or "`" in body
            or bool(body[-1].isspace() and (has_word or not re.search(r"[=<>^_]", body)))
        )
    is_lopsided = body[0].isspace() != body[-1].isspace() or text[opening - 1 : opening].isdigit()
    return bool(has_word) and (is_lopsided or body[0] in ",.)")
