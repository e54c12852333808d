import pytest

from verifier.reading import read_text
from verifier.reading.document import BlockKind, Formula, Words


def shown(part):
    if isinstance(part, Words):
        return part.text
    if isinstance(part, Formula):
        return f"${part.source.excerpt(part.span).strip()}$"
    return f"<{part.file}#{part.label}|{part.words}>"


def path(block):
    if block.parent is None:
        return ""
    return f"{path(block.parent)}/{block.kind.name.lower()}{block.number or ''}"


def outline(text, name="notes.md"):
    document = read_text(text, name)
    placed = [p for each in document.paragraphs for p in each.parts if isinstance(p, Formula)]
    assert list(map(id, placed)) == list(map(id, document.formulas))
    return [
        f"{path(each.block)} {''.join(map(shown, each.parts))}".strip()
        for each in document.paragraphs
    ]


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_sections_nest_and_blank_lines_end_paragraphs(line_end):
    text = "# One $x$\nSo *it*\nis $a$, **too**.\n\n$$b$$\n\n### Two\n\nc\n\nThree\n---\nd\n# Four"
    assert outline(text.replace("\n", line_end)) == [
        "/section One $x$",
        "/section So it is $a$, too.",
        "/section $b$",
        "/section/section Two",
        "/section/section c",
        "/section/section Three",
        "/section/section d",
        "/section Four",
    ]


@pytest.mark.parametrize(
    ("opener", "block", "title"),
    [
        ("**Theorem:**", "theorem", ""),
        ("*Proof.*", "proof", ""),
        ("Lemma 2.", "theorem2", ""),
        ("**Lemma 2.1 (Young).**", "theorem2.1", "Young"),
        ("**Lemma A** (Young).", "theoremA", "Young"),
        ("**Example 3: coins**", "example3", "coins"),
        ("__Definition__:", "definition", ""),
        ("**Assumption 1**", "assumption1", ""),
        ("Proof of Theorem 1.", "proof", "of Theorem 1"),
        ("<b>Remark.</b>", "example", ""),
        ("【証明】", "proof", ""),
        ("(証明)", "proof", ""),
        ("定理 1", "theorem1", ""),
        ("证明：", "proof", ""),
    ],
)
def test_words_open_a_block(opener, block, title):
    text = f"{opener} Let $x$ be.\n\nMore.\n\n---\n\nAfter."
    assert outline(text) == [f"/{block} Let $x$ be.", f"/{block} More.", "After."]
    assert read_text(text).paragraphs[0].block.title == title


@pytest.mark.parametrize(
    "text",
    [
        "Lemma 2 shows it.",
        "**Lemma 2** shows it.",
        "Examples abound.",
        "例えば、そう。",
        "定理 1 より従う。",
        "[Lemma 2](#two) Says so.",
        "Case studies help.",
        "This ends the\nProof. And so on.",
    ],
)
def test_a_mention_opens_nothing(text):
    assert {each.block.kind for each in read_text(text).paragraphs} == {BlockKind.DOCUMENT}


def test_a_proof_has_cases_and_ends_at_its_mark():
    text = (
        "**Theorem.** T\n**Proof.** P\n\nCase 1: $x<0$.\n\nCase 1a: u\n\n"
        "**Case $x>0$:** v\n\nw $\\square$\n\nAfter.\n\n> **Lemma.** L\n>\n> M\n\nOut."
    )
    assert outline(text) == [
        "/theorem T",
        "/proof P",
        "/proof/case1 Case 1: $x<0$.",
        "/proof/case1/case1a Case 1a: u",
        "/proof/case Case $x>0$: v",
        "/proof/case w $\\square$",
        "After.",
        "/theorem L",
        "/theorem M",
        "Out.",
    ]


def test_items_nest_and_keep_what_is_indented():
    text = "Given\n- $a$\n  - b\n\n    $$c$$\n\n  d\n- Case 2: e\n\n$$f$$\n\n1. g.\n\n$$h$$\n\ni"
    assert outline(text) == [
        "Given",
        "/item $a$",
        "/item/item b",
        "/item/item $c$",
        "/item d",
        "/case2 Case 2: e",
        "/case2 $f$",
        "/item1 g.",
        "$h$",
        "i",
    ]


@pytest.mark.parametrize(
    ("name", "text", "label"),
    [
        ("a.md", "```{prf:theorem} Young\n:label: y\n\nSo $a$.\n```", "y"),
        ("a.md", ":::{prf:lemma} Young\n:label: y\nSo $a$.\n:::", "y"),
        ("a.qmd", "::: {#thm-y}\n## Young\n\nSo $a$.\n:::", "thm-y"),
        ("a.rmd", '::: {.theorem #y name="Young"}\nSo $a$.\n:::', "y"),
        ("a.md", "> [!theorem] Young\n> So $a$.", None),
        ("a.md", "```ad-theorem\ntitle: Young\nSo $a$.\n```", None),
        ("a.md", '!!! lemma "Young"\n\n    So $a$.', None),
        ("a.rst", ".. prf:theorem:: Young\n   :label: y\n\n   So :math:`a`.", "y"),
        ("a.tex", "\\begin{thm}[Young]\\label{y}\nSo $a$.\n\\end{thm}", "y"),
        ("a.tex", "\\newtheorem{zz}[a]{Main Lemma}\\begin{zz}[Young] So $a$.\\end{zz}", None),
    ],
)
def test_theorem_environments(name, text, label):
    assert outline(text + "\n\nAfter.", name) == ["/theorem So $a$.", "After."]
    block = read_text(text, name).paragraphs[0].block
    assert (block.title, block.label) == ("Young", label)


def test_latex_structure():
    text = (
        "\\def\\iid{i.i.d.}\\section{One}\\label{s} An \\emph{\\iid} draw~$x$ % no\n"
        "\\cite[p.~2]{k}by \\eqref{a} and $\\ref{b}$.\n\\begin{proof}[Of \\cref{t}]\n"
        "\\begin{itemize}\\item u \\begin{enumerate}[(a)]\\item v\\end{enumerate}\n"
        "\\item[Case $y$:] w\\end{itemize} z\\end{proof}\\paragraph{Two} p\n"
        "\\subsection{Three}\\begin{tabular}{ll} $a$ & b \\\\ c & d\\end{tabular}"
    )
    assert outline(text, "a.tex") == [
        "/section One",
        "/section An i.i.d. draw $x$ by <#a|> and <#b|>.",
        "/section/proof Of <#t|>",
        "/section/proof/item u",
        "/section/proof/item/item v",
        "/section/proof/case Case $y$: w",
        "/section/proof z",
        "/section/section Two",
        "/section/section p",
        "/section/section Three",
        "/section/section $a$ | b",
        "/section/section c | d",
    ]
    assert read_text(text, "a.tex").paragraphs[0].block.label == "s"


def test_restructured_structure():
    text = ".. _s:\n\nOne\n===\n\n- a\n\n  .. math:: b\n\nBy :eq:`e`.\n\nTwo\n---\nc\n\nEnd\n===\n"
    assert outline(text, "a.rst") == [
        "/section One",
        "/section/item a",
        "/section/item $b$",
        "/section By <#e|>.",
        "/section/section Two",
        "/section/section c",
        "/section End",
    ]
    assert read_text(text, "a.rst").paragraphs[0].block.label == "s"


@pytest.mark.parametrize(
    ("written", "read"),
    [
        ("[the *model*](../m.md#top)", "<../m.md#top|the model>"),
        ("[here](#top)", "<#top|here>"),
        ("[a site](https://example.org/a_(b))", "a site"),
        ("[mean](/D/mean)", "mean"),
        ("![plot](a.png)x_1", "x_1"),
        ("{eq}`one`", "<#one|>"),
        ("{ref}`that <one>`", "<#one|that>"),
        ("@eq-one", "<#eq-one|>"),
        ("$\\eqref{eq:a_b}$", "<#eq:a_b|>"),
        ("(3) <em>and</em>&nbsp;`x`", "(3) and x"),
    ],
)
def test_references(written, read):
    assert outline(f"By {written}.") == [f"By {read}."]


def test_hidden_paragraphs_and_tables():
    text = "a\n<!-- verify: given $x$ is real -->\nb\n| s | t |\n|---|---|\n| $y$ | u |\n\nc"
    assert outline(text) == ["a", "$x$ is real", "b", "| s | t |", "| $y$ | u |", "c"]
    paragraphs = read_text(text).paragraphs
    assert [each.hidden for each in paragraphs] == [False, True, *[False] * 4]
    assert [each.in_table for each in paragraphs] == [False] * 3 + [True, True, False]


def test_a_quoted_heading_opens_a_section():
    assert outline("> ## One\n\na\n\n> ## Two\n\nb")[-1] == "/section b"
    assert outline("> One\n\na")[-1] == "a"
