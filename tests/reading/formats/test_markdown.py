import pytest

from tests.reading.spelling import chains_in, found, places
from verifier.reading import read_text


@pytest.mark.parametrize(
    ("text", "display"),
    [
        ("so $a = b$ here", False),
        ("so $ a = b $ here", False),
        ("so $$a = b$$ here", False),
        ("so $`a = b`$ here", False),
        ("so $`a\n= b`$ here", False),
        (r"so \(a = b\) here", False),
        (r"so \\(a = b\\) here", False),
        ("so {math}`a = b` here", False),
        ("so [tex: a = b] here", False),
        ("so $latex a = b$ here", False),
        ("$$a = b$$", True),
        ("$$\n\na = b\n\n$$ {#eq-one}", True),
        ("> $$\n> a\n> = b\n> $$", True),
        ("- " + "long item " * 60 + "\n\n    $$a = b$$", True),
        ("1. item\n\n    $$a = b$$", True),
        (r"\[ a = b \]", True),
        (r"\\[ a = b \\]", True),
        ("\\begin{align*}\na &= b\n\\end{align*}", True),
        ("```math\na = b\n```", True),
        ("```math\na = b\n\nand prose goes on", True),
        ("```{math}\n:label: one\na = b\n```", True),
        (":::{math}\na = b\n:::", True),
        ("```{note}\n$$a = b$$\n```", True),
        ("{% math %} a = b {% endmath %}", True),
        ('<script type="math/tex; mode=display">a = b</script>', True),
    ],
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_delimiters(text, display, line_end):
    document = read_text(f"Intro.\n\n{text}\n\nThen $c = d$.\n".replace("\n", line_end))
    assert chains_in(document) == ["a = b", "c = d"]
    assert document.formulas[0].display is display


@pytest.mark.parametrize(
    "text",
    [
        "`$a = b$`",
        "``a ` $a = b$``",
        "```python\nx = '$a = b$'\n```",
        "~~~\n$$a = b$$\n~~~",
        "````\n```math\na = b\n```\n````",
        "```{code-cell}\n$a = b$\n```",
        "    $$a = b$$",
        "<!-- $a = b$ -->",
        "<pre>$a = b$</pre>",
        "{% highlight tex %}$a = b${% endhighlight %}",
        r"\$a = b\$",
        "It costs $5 if n = 1 and $6 if not.",
        "It costs 5$ when n = 1, or 6$ each.",
        "Pay $5 and",
        "Set $HOME=here and $PATH too.",
        "[a link](http://example.org/?$a=b$)",
        r"See \[1\].",
    ],
)
def test_what_is_not_mathematics(text):
    assert found(f"Intro.\n\n{text}\n\nThen $c = d$.\n") == ["c = d"]


def test_a_price_does_not_hide_the_formula_after_it():
    assert found("For $5 we get $2x = y$.") == ["2x = y"]


def test_an_unclosed_math_fence_leaves_its_environments_readable():
    text = "```math\n\\begin{align}a=b\\end{align}\nso $c=d$\n\\begin{align}e=f\\end{align}"
    assert found(text, "notes.txt") == ["a = b", "c = d", "e = f"]


def test_a_stray_delimiter_is_reported_and_costs_no_other_formula():
    document = read_text("$$ a = b\n\nThis is plain prose again.\n\n$$c = d$$\n", "notes.md")
    assert chains_in(document)[1:] == ["c = d"]
    assert document.formulas[0].unread == "`$$` is never closed"


@pytest.mark.parametrize(
    ("written", "read"),
    [
        (r"x\_i^\* = y", "x*ᵢ = y"),
        (r"\\alpha = \\{ b \\} \\\\ = c", "α = {b} = c"),
        (r"\alpha = \left\\{ b \right\\}", "α = {b}"),
        (r"\alpha = \\|b\\|", "α = ‖b‖"),
        (r"a &amp;&lt; b", "a < b"),
        (r"a = b \\c = \delta", "a = b; c = δ"),
        ("a = 50%", "a = 0.50"),
    ],
)
def test_escapes_that_leak_from_markdown(written, read):
    assert "; ".join(found(f"$${written}$$")) == read


@pytest.mark.parametrize(
    "text", ["$$a = b$$\n$$+ c$$", "$$a = b +$$\n\n$$c$$", "$a = b$ $+ c$", r"\[a = b\] \[+ c\]"]
)
def test_a_side_may_go_on_in_the_next_formula(text):
    assert found(text) == ["a = b + c"]


@pytest.mark.parametrize(
    "saved", ["é $a = b$\n $c\n= d$", "\ufeffé $a = b$\r\n $c\r\n= d$", "é $a = b$\r $c\r= d$"]
)
def test_positions_are_an_editors(saved):
    assert places(read_text(saved)) == [(1, 6), (3, 1)]


def test_paragraphs_sections_and_passages():
    document = read_text(
        "# Title\nGiven the [model](model.md), $a > 0$ and\n$$b := a$$\n\n"
        "So $a = b$ holds, see [this](other.md).\n\nPart\n====\nNot covered: the\nlimit $n$.\n"
    )
    facts = [(f.paragraph, f.section) for f in document.formulas]
    assert facts == [(0, 1), (0, 1), (1, 1), (2, 2)]
    assert document.title == "Title"
    assert [passage.text for passage in document.imports] == ["model.md"]
    assert [passage.text for passage in document.not_covered] == ["Not covered: the limit $n$."]


def test_directives_reach_the_next_formula_that_says_something():
    text = "<!-- verify: skip --><!-- verify: goal -->\nFor $x$:\n$$a = b$$\n$$c = d$$"
    *_, first, second = read_text(text).formulas
    assert (first.directives, second.directives) == ({"skip", "goal"}, set())


@pytest.mark.parametrize("given", ["$a > 0$, $b > 0$", "a > 0, b > 0"])
def test_hidden_givens(given):
    document = read_text(f"<!-- verify: given {given} -->\n$$a = b$$")
    assert chains_in(document) == ["a > 0", "b > 0", "a = b"]
    assert [each.hidden for each in document.paragraphs] == [True, False]


def test_a_mistyped_directive_is_reported():
    assert "`verify: skpi`" in read_text("<!-- verify: skpi -->").warnings[0]
