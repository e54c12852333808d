"""A pass may rest on what the author sets or asserts, and not on what is only spoken of."""

import pytest

from tests.support import verdicts

MIRROR = r"\nabla_v (v^T M v) = 2 M v"
PRODUCT = "E[U V] = E[U] E[V]"
UNITARY = "M^T M v = v"
CENTRED = "Var(U) = E[U^2]"
SQUARE = "Let $M$ be a square matrix. "
RANDOM = "Let $U$ and $V$ be random variables. "

TWINS = [
    (SQUARE + "«In this chapter¦In the next chapter» we assume that $M$ is symmetric.", MIRROR),
    (SQUARE + "«We saw in the last lecture that¦In the last lecture» $M$ was symmetric.", MIRROR),
    (SQUARE + "«Clearly¦Later we will see that» $M$ is diagonal.", MIRROR),
    (SQUARE + "«In our application¦In many applications» $M$ is symmetric.", MIRROR),
    (SQUARE + "$M$ is symmetric «in our case¦only in the lossless case».", MIRROR),
    (SQUARE + "«We treat¦Other books treat» symmetric $M$.", MIRROR),
    (
        SQUARE + "«We work with symmetric $M$¦The case of symmetric $M$ is left to the reader».",
        MIRROR,
    ),
    (SQUARE + "«It is easy¦It remains» to show that $M$ is symmetric.", MIRROR),
    ("Show that «for a symmetric matrix $M$ we have¦the matrix $M$ is symmetric, using»", MIRROR),
    ("Assume first that $M$ is a symmetric matrix. That is easy. «So¦In general,»", MIRROR),
    ("Assume that $M$ is a symmetric matrix. That is easy. «So¦In the general case,»", MIRROR),
    ("Assume that $M$ is a symmetric matrix. «With¦Without» this assumption,", MIRROR),
    (SQUARE + "For open chains, $M$ is symmetric. For «open¦closed» chains,", MIRROR),
    ("Let $M$ be a symmetric matrix.\n\n# Flows\n\nWe come to «the¦a» matrix $M$.", MIRROR),
    ("$M$ を正方行列とする。«¦次節では» $M$ は対称行列であるとする。", MIRROR),
    ("设 $M$ 为方阵。«我们¦下一节»假设 $M$ 是对称矩阵。", MIRROR),
    (RANDOM + "They are «statistically¦linearly» independent.", PRODUCT),
    (
        RANDOM + "We «make¦test» the hypothesis that $U$ and $V$ are independent.",
        "E[U V] = E[U] E[V]",
    ),
    ("«Here¦In Section 4» we will take $c = 3$. Expanding,", "(y + c)^2 = y^2 + 6 y + 9"),
    (
        "Take a function $h$, «namely¦for example» $h(y) = 2 y$.\n\nWe get",
        "h(3 a) = 3 h(a)",
    ),
    ("We drop constants in «this¦the next» section. Now", r"\ln(3 e^{y^2}) = y^2"),
    ("Let $y > 0$. «Also¦Now» let $y$ be real.", r"\sqrt{y^2} = y"),
    ("«Take the weight $w$.¦Take $p(w | D)$.» Let $X$ be random.", "E[w^2 X] = w^2 E[X]"),
    (r"Let $X$ be random. We «scale by¦average over» $\tau$.", r"E[\tau X] = \tau E[X]"),
    (
        "Let $M$ be a symmetric matrix.\n\n«Further let¦Let» $M$ be an $n \\times n$ matrix.",
        MIRROR,
    ),
    (
        SQUARE + "Suppose $M^T = M$.\n\n«We go on¦We reuse the letter»: $M$ is the kernel matrix.",
        MIRROR,
    ),
    ("$M$ を対称行列とする。\n\n«さらに¦記号を改めて»、$M$ を $n$ 次正方行列とする。", MIRROR),
    ("Let «$M$ and $K$¦$K$ and $M$» be symmetric and triangular matrices, respectively.", MIRROR),
    (
        "# A\n\nLet $M$ be a symmetric matrix.\n\n# B\n\nWe «¦do not» keep the same assumptions.",
        MIRROR,
    ),
    ("Let $M$ be a symmetric matrix. After a step $M$ «keeps¦stops» being symmetric.", MIRROR),
    (SQUARE + "We note that $M$ is orthogonal«¦ to our topic».", UNITARY),
    (
        "Let $y$ be real.\n\nCase 1: $y < 0$. Easy.\n\nCase 2: $y > 0$. Easy.\n\n«So¦In all cases»",
        r"\sqrt{y^2} = y",
    ),
    (
        "Let $K$ and $M$ be square matrices.\n\n**Example.** We set $M = K + K^T$.\n\n"
        "«Hence¦**Training.** Now»",
        MIRROR,
    ),
    (
        RANDOM + "Let $W$ be random. $U$ is independent of $W$ «and¦but not» of $V$.",
        PRODUCT,
    ),
    (RANDOM + "Shifts do no harm, so «we may take $U$ to have¦$V$ has» mean zero.", CENTRED),
    ("確率変数 $U$ と $V$ は独立であると«仮定する¦は仮定しない»。", PRODUCT),
    ("確率変数 $U$ と $V$ は独立である«¦という保証はない»。", PRODUCT),
    ("行列 $M$ は«¦ほぼ»対称である。", MIRROR),
    ("矩阵 $M$ «是对称的¦是否对称并不清楚»。", MIRROR),
    ("随机变量 $U$ 与 $V$ «相互独立¦的独立性不成立»。", PRODUCT),
    (RANDOM + "«Here $U$ and $V$ are independent.¦Are $U$ and $V$ independent?»", PRODUCT),
    (RANDOM + "That $U$ and $V$ are independent is «¦not» guaranteed.", PRODUCT),
    (
        "Let $U$, $V$ and $W$ be «mutually¦pairwise» independent random variables.",
        "E[U V W] = E[U] E[V] E[W]",
    ),
    (
        "The input $U$ is random. The gain $V$ has variance $1$ and is independent of the "
        "«input¦clock».",
        PRODUCT,
    ),
    (
        "Let $F$ and $G$ be events. «They are disjoint¦Had they been disjoint, all would be easy».",
        r"P(F \cup G) = P(F) + P(G)",
    ),
    (
        "**Theorem.** If $c = 1 / y$, all is well.\n\n«Then¦# Other rates\n\nNext,»",
        "c y + c = 1 + c",
    ),
    ("An even split «has¦would have» $c = 1/2$. So", "c^2 + (1 - c)^2 = 1/2"),
    ("«We said¦Nobody said» that $y$ is positive.", r"\sqrt{y^2} = y"),
    (
        "Let $a$ and $b$ be real.\n\n**Example.** Take $a = b$.\n\n«Hence¦**Summary.** So»",
        "a + b = 2 a",
    ),
    ("The «probability¦probability ratio» $r$ is known.", "|1 - r| = 1 - r"),
    ("«Let $X$ be invertible.¦We simplify.»", "(X^T X)^{-1} X^T t = X^{-1} t"),
    (
        r"«Let $\Sigma$ and $\Lambda$ be scalars.¦We reorder.»",
        r"\Sigma \Lambda m = \Lambda \Sigma m",
    ),
]


@pytest.mark.parametrize(("words", "claim"), TWINS)
def test_only_what_holds_here_can_confirm_a_step(words, claim):
    before, _, rest = words.partition("«")
    either, _, after = rest.partition("»")
    firm, aside = (f"{before}{each}{after}\n\n$${claim}$$\n" for each in either.split("¦"))
    assert verdicts(firm)[-1] in ("proved", "tested")
    assert verdicts(aside)[-1] in ("conditional", "refuted", "unchecked")
