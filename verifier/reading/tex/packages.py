"""The macros that documents use without defining them. A document's own definition comes first."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cache

from verifier.reading.tex.macros import Macro, Macros

_KATEX = r"""
\def\R{\mathbb R} \def\Reals{\mathbb R} \def\reals{\mathbb R} \def\N{\mathbb N}
\def\Re{\@ifnextchar(\@Re{\@ifnextchar\left\@Re{\@ifnextchar\{\@Re{\@ifnextchar[\@Re\@Reals}}}}
\def\@Reals{\@ifnextchar\exp\@Re{\mathbb R}} \def\@Re{\operatorname{Re}}
\def\Im{\operatorname{Im}}
\def\natnums{\mathbb N} \def\Z{\mathbb Z} \def\Complex{\mathbb C} \def\cnums{\mathbb C}
"""
# Sites define these out of sight, and always with the one meaning.
_CUSTOMARY = r"""
\def\E{\mathbb E} \def\RR{\mathbb R} \def\Var{\operatorname{Var}} \def\Cov{\operatorname{Cov}}
\def\var{\operatorname{var}} \def\cov{\operatorname{cov}}
\def\Beta{\operatorname{Beta}} \def\KL{\operatorname{KL}}
\def\EE{\mathbb E} \def\PP{\mathbb P} \def\CC{\mathbb C} \def\NN{\mathbb N} \def\ZZ{\mathbb Z}
\def\softmax{\operatorname{softmax}} \def\defeq{\coloneqq}
"""
_LATEX = r"""
\def\ensuremath#1{#1} \def\mathchoice#1#2#3#4{#1} \def\@firstoftwo#1#2{#1}
\def\@secondoftwo#1#2{#2} \def\@ifstar#1#2{\@ifnextchar*{\@firstoftwo{#1}}{#2}}
\def\nicefrac#1#2{\frac{#1}{#2}} \def\sfrac#1#2{\frac{#1}{#2}}
\def\mleft{\left} \def\mright{\right} \def\fbox{\mbox} \newcommand\bbox[2][]{{#2}}
"""
_PLAIN_TEX = r"""
\def\eqalign#1{\begin{aligned}#1\end{aligned}} \def\eqalignno{\eqalign} \def\displaylines{\eqalign}
\def\pmatrix#1{\begin{pmatrix}#1\end{pmatrix}} \def\matrix#1{\begin{matrix}#1\end{matrix}}
\def\cases#1{\begin{cases}#1\end{cases}}
\newenvironment{numcases}[1]{#1\begin{cases}}{\end{cases}}
\newenvironment{subnumcases}[1]{#1\begin{cases}}{\end{cases}}
"""
_PHYSICS = r"""
\def\@bracketed#1#2{\@ifstar{\@brackets#1#2}{\@brackets#1#2}}
\def\@brackets#1#2#3{\left#1#3\right#2}
\def\abs{\@bracketed||} \def\norm{\@bracketed\|\|} \def\pqty{\@bracketed()}
\def\bqty{\@bracketed[]} \def\Bqty{\@bracketed\{\}} \def\vqty{\@bracketed||}
\def\ev{\@bracketed\langle\rangle} \def\expval{\ev} \def\eval{\@bracketed.|}
\def\qty{\@ifnextchar\bgroup\Bqty{}} \def\order#1{\mathcal O(#1)}
\def\vb{\@ifstar\mathbf\mathbf} \def\va{\vb} \def\vu#1{\hat{\mathbf{#1}}}
\def\grad{\nabla} \def\vdot{\cdot} \def\cross{\times} \def\flatfrac#1#2{\frac{#1}{#2}}
\def\dd{\@ifnextchar[\@dd{\mathrm d}} \def\@dd[#1]{\mathrm d^{#1}}
\def\dv{\@ifstar{\@dv d}{\@dv d}} \def\pdv{\@ifstar{\@dv\partial}{\@dv\partial}}
\def\derivative{\dv} \def\partialderivative{\pdv}
\def\@dv#1{\@ifnextchar[{\@dv@order#1}{\@dv@first#1{}}}
\def\@dv@order#1[#2]{\@dv@first#1{^{#2}}}
\def\@dv@first#1#2#3{\@ifnextchar\bgroup{\@dv@second#1{#2}{#3}}{\frac{#1#2}{#1#3#2}}}
\def\@dv@second#1#2#3#4{\@ifnextchar\bgroup{\@dv@mixed#1{#3}{#4}}{\frac{#1#2#3}{#1#4#2}}}
\def\@dv@mixed#1#2#3#4{\frac{#1^2#2}{#1#3#1#4}}
\def\pmqty#1{\begin{pmatrix}#1\end{pmatrix}} \def\bmqty{\pmqty}
\def\vmqty#1{\begin{vmatrix}#1\end{vmatrix}} \def\mdet{\vmqty}
\def\mqty{\@ifnextchar(\@mqty@round{\@ifnextchar[\@mqty@square{\@ifnextchar|\@mqty@bars\pmqty}}}
\def\@mqty@round(#1){\pmqty{#1}} \def\@mqty@square[#1]{\pmqty{#1}} \def\@mqty@bars|#1|{\vmqty{#1}}
\def\qq#1{\quad\text{ #1 }\quad} \def\qc{,\quad} \def\qand{\qq{and}}
"""


@cache
def package_macros() -> Mapping[str, Macro]:
    macros = Macros()
    macros.read_definitions(_KATEX + _CUSTOMARY + _LATEX + _PLAIN_TEX + _PHYSICS)
    return macros.defined
