"""Every spelling that the reader knows, and the role that each plays."""

from __future__ import annotations

import unicodedata
from enum import Enum, auto

from verifier.reading.syntax import NOT_INDEPENDENT
from verifier.terms import OPERATIONS


class Role(Enum):
    """What a piece of a formula does there."""

    __hash__ = object.__hash__

    LETTER = auto()
    NUMBER = auto()
    WORD = auto()
    MARK = auto()
    FUNCTION = auto()
    BIG = auto()
    INTEGRAL = auto()
    PARTIAL = auto()
    NABLA = auto()
    SIGN = auto()
    """Plus, minus, or both."""
    TIMES = auto()
    SLASH = auto()
    CONNECTIVE = auto()
    """What joins sets or conditions."""
    PREFIX = auto()
    RELATION = auto()
    ARROW = auto()
    OPEN = auto()
    CLOSE = auto()
    BAR = auto()
    """A bar that may yet turn out to be a bracket, a separator or an evaluation."""
    SEPARATOR = auto()
    EVALUATION = auto()
    STOP = auto()
    POSTFIX = auto()
    """A prime, or a factorial or per cent sign."""
    SYMBOL = auto()
    """What only has a meaning as a superscript."""
    SCRIPT = auto()
    FRACTION = auto()
    BINOMIAL = auto()
    ROOT = auto()
    ACCENT = auto()
    MATRIX = auto()
    CASES = auto()
    GROUP = auto()
    PROSE = auto()
    TAB = auto()
    ROW = auto()
    BAD = auto()
    """What cannot be read; its text is the reason."""
    OPERAND = auto()
    """A finished node."""
    DERIVATIVE = auto()
    """An operator such as `d/dx`."""


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())


def _table(**spellings: str) -> dict[str, str]:
    return {spelling: name for name, line in spellings.items() for spelling in line.split()}


def _greek() -> dict[str, str]:
    names = (
        "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi omicron pi rho "
        "sigma tau upsilon phi chi psi omega"
    )
    letters = {}
    for name in names.split():
        small = unicodedata.lookup(f"GREEK SMALL LETTER {name.replace('lambda', 'lamda')}")
        for prefix in ("\\", "\\var", "\\up"):
            letters[prefix + name] = small
            letters[prefix + name.capitalize()] = small.upper()
    return letters


LETTERS = {
    **_greek(),
    "\\ell": "ℓ",
    "ℓ": "ℓ",
    "\\hbar": "ħ",
    "\\imath": "i",
    "\\jmath": "j",
    "ϵ": "ε",
    "ϱ": "ρ",
    "\\varpi": "ϖ",
    "\\varsigma": "ς",
    "∆": "Δ",
    "\\triangle": "Δ",
}

FUNCTIONS = {
    **{
        name: name
        for name in words(
            "ln log exp det tr rank sin cos tan cot sec csc sinh cosh tanh coth sech arcsin arccos "
            "arctan arcsinh arccosh arctanh max min argmax argmin sup inf"
        )
    },
    **_table(tr="Tr trace Trace", det="Det", arcsin="asin", arccos="acos", arctan="atan"),
    **_table(arcsinh="arsinh asinh", arccosh="arcosh acosh", arctanh="artanh atanh"),
    **_table(min="minimize minimise Minimize", max="maximize maximise Maximize"),
}
"""From each spelling of a function to its name."""
EXTREMA = frozenset({"max", "min", "argmax", "argmin", "sup", "inf"})
LOGARITHMS = frozenset({"ln", "log"})
TRIGONOMETRIC = frozenset({"sin", "cos", "tan", "cot", "sec", "csc", "sinh", "cosh", "tanh"})

OPERATION_WORDS = frozenset(
    word
    for each in OPERATIONS.values()
    for word in each.words.split()
    if len(word) > 2 and word not in FUNCTIONS
)
"""These may be written as commands too."""
CALLED_WORDS = OPERATION_WORDS | words(
    "var Var cov Cov corr Corr Gam Gamma Beta Bin Bern Dir Mult St KL erfc softmax sigmoid logit "
    "relu ReLU Pr Exp Poi Unif std MSE sqrt softplus logsumexp"
)
"""Names that are taken for one word before a bracket even when typed as bare letters."""
ACRONYMS = words("RSS SSE SSR SST TSS ESS MSE RMSE MAE NLL ELBO BIC AIC LHS RHS")
"""Bare capitals that are one name wherever they stand."""
SCRIPT_WORDS = words("MN NG IG LN")
"""The same, of script capitals."""
PROSE_WORDS = words(
    "and or where with for if iff when whenever then so since because by as thus hence therefore "
    "otherwise else all any each every let given using from st s.t. i.e. e.g. subject such that "
    "is are in at on to we gives implies while but provided see use"
)

PROBABILITIES = words("P p Pr")
"""What words in brackets just after it are the argument of, and no remark on."""
OTHERWISE = words("otherwise else elsewhere o.w o/w それ以外 その他 其他 其它 否则")
BEFORE_OR_AFTER_A_CONDITION = words("if for when のとき の時 の場合 若 如果 当 时")
"""With `OTHERWISE`, the words that a row of cases may have."""
OPERATOR_WORDS = words(
    "mod modulo times plus minus over divided multiplied squared cubed percent million thousand"
)
"""Words that change the value of what they follow."""
STACKED_ACCENTS = {"\\sim": "tilde", "\\wedge": "hat", "-": "bar", "\\cdot": "dot", ".": "dot"}
"""What `\\overset` may put on a letter."""
LABELS = words("old new prev next opt est true init ref avg tot total prior post test train")
"""What bare letters in a script spell as a label, and never as a product."""

ONE_SIDED = {"\\downarrow": "+", "\\searrow": "+", "\\uparrow": "-", "\\nearrow": "-"}
"""The arrows of a limit from above or from below."""

_RELATIONS = {
    "=": "=",
    "≔": r"≔ ≕ ≜ ≝ \coloneqq \coloneq \colonequals \eqqcolon \triangleq \doteq \Coloneqq",
    "≡": r"≡ \equiv",
    "≈": r"≈ ≃ ≅ ≒ \approx \simeq \cong \approxeq \fallingdotseq \thickapprox \risingdotseq",
    "∝": r"∝ \propto \varpropto",
    "<": r"< \lt",
    ">": r"> \gt",
    "≤": r"≤ ≦ ⩽ \le \leq \leqq \leqslant",
    "≥": r"≥ ≧ ⩾ \ge \geq \geqq \geqslant",
    "≠": r"≠ \ne \neq",
    "≻": r"≻ \succ",
    "⪰": r"⪰ ≽ \succeq \succcurlyeq",
    "≺": r"≺ \prec",
    "⪯": r"⪯ ≼ \preceq \preccurlyeq",
    "∈": r"∈ \in \isin",
    "∼": r"∼ \sim \thicksim \backsim",
    "→": r"→ ⟶ \to \rightarrow \longrightarrow \rarr \mapsto ↦ " + " ".join(ONE_SIDED),
    "←": r"← \gets \leftarrow \longleftarrow \larr",
    "∉": r"∉ \notin",
    "⊂": r"⊂ ⊊ \subset \subsetneq",
    "⊆": r"⊆ \subseteq",
    "⊃": r"⊃ ⊋ \supset \supsetneq",
    "⊇": r"⊇ \supseteq",
    "⊥": r"⊥ ⟂ ⫫ \perp \bot \Perp \upmodels \Vbar \indep \independent",
    NOT_INDEPENDENT: r"\nperp \nindep \notindep",
    "≪": r"≪ \ll",
    "≫": r"≫ \gg",
}
NEGATED = {"=": "≠", "∈": "∉", "⊥": NOT_INDEPENDENT}
"""What `\\not` makes of a relation."""
UNCLEAR_COMMA = "\\@comma"
_ROLES: dict[Role, dict[str, str]] = {
    Role.BAD: {"it is unclear whether a comma parts thousands or decimals": UNCLEAR_COMMA},
    Role.RELATION: _RELATIONS,
    Role.ARROW: {
        "⇒": r"⇒ ⟹ ∴ \Rightarrow \Longrightarrow \implies \therefore \rArr \Downarrow",
        "⇐": r"⇐ ⟸ \Leftarrow \Longleftarrow \impliedby",
        "⇔": r"⇔ ⟺ ↔ \Leftrightarrow \Longleftrightarrow \iff \leftrightarrow \longleftrightarrow"
        r" \Updownarrow",
    },
    Role.SIGN: {"+": "+", "-": "-", "±": r"± \pm \plusmn", "∓": r"∓ \mp"},
    Role.CONNECTIVE: {
        "∩": r"∩ \cap",
        "∪": r"∪ \cup \sqcup \uplus",
        "∖": r"∖ \setminus \smallsetminus \backslash",
        "∧": r"∧ \wedge \land",
        "∨": r"∨ \vee \lor",
    },
    Role.PREFIX: {"¬": r"¬ \neg \lnot", "#": r"\#"},
    Role.TIMES: {
        "·": r"· ⋅ ∙ \cdot \cdotp \centerdot \bullet \sdot",
        "*": r"* ∗ \ast",
        "×": r"× \times",
        "⊙": r"⊙ \odot",
        "∘": r"∘ \circ",
        "⊗": r"⊗ \otimes",
        "⊘": r"⊘ \oslash",
    },
    Role.SLASH: {"/": r"/ ÷ ∕ \div \slash"},
    Role.MARK: {
        "∞": r"∞ \infty \infin",
        "∅": r"∅ \emptyset \varnothing",
        "…": r"… ⋯ ⋮ ⋱ \dots \ldots \cdots \vdots \ddots \dotsc \dotsb \dotsm \dotsi \dotso",
    },
    Role.BIG: {
        "sum": r"∑ \sum",
        "prod": r"∏ \prod",
        "lim": r"\lim",
        "union": r"⋃ \bigcup \bigsqcup",
        "intersection": r"⋂ \bigcap",
    },
    Role.INTEGRAL: {"∫": r"∫ \int \intop", "∫∫": r"∬ \iint", "∫∫∫": r"∭ \iiint"},
    Role.PARTIAL: {"∂": r"∂ \partial \part"},
    Role.NABLA: {"∇": r"∇ ▽ \nabla \triangledown \bigtriangledown"},
    Role.OPEN: {
        "(": r"( \lparen \lgroup",
        "[": r"[ ⟦ \lbrack \llbracket",
        "{": r"\{ \lbrace",
        "⟨": r"⟨ 〈 \langle \lang",
        "⌊": r"⌊ \lfloor",
        "⌈": r"⌈ \lceil",
    },
    Role.CLOSE: {
        ")": r") \rparen \rgroup",
        "]": r"] ⟧ \rbrack \rrbracket",
        "}": r"\} \rbrace",
        "⟩": r"⟩ 〉 \rangle \rang",
        "⌋": r"⌋ \rfloor",
        "⌉": r"⌉ \rceil",
    },
    Role.BAR: {
        "|": r"| ∣ \vert \lvert \rvert \mid",
        "‖": r"‖ ∥ \| \Vert \lVert \rVert \parallel",
    },
    Role.SEPARATOR: {",": ",", ";": ";", ":": r": \colon \vcentcolon"},
    Role.STOP: {".": "."},
    Role.POSTFIX: {"'": r"' \prime", "!": "!", "%": r"% \%"},
    Role.SYMBOL: {
        "⊤": r"⊤ ⊺ \top \intercal",
        "⋆": r"⋆ \star",
        "†": r"† \dagger \dag",
        "∁": r"∁ \complement",
    },
    Role.TAB: {"&": "&"},
    Role.PROSE: {
        "for all": r"∀ \forall",
        "there is": r"∃ \exists",
        "because": r"∵ \because",
        "∎": r"∎ □ ■ \blacksquare \square \Box \checkmark",
    },
    Role.WORD: {name: "\\" + name for name in ("Pr", "arg", "dim", "ker", "gcd")},
}
SYMBOLS: dict[str, tuple[Role, str]] = {
    **{
        spelling: (role, text)
        for role, table in _ROLES.items()
        for text, spellings in table.items()
        for spelling in spellings.split()
    },
    **{"\\" + spelling: (Role.FUNCTION, name) for spelling, name in FUNCTIONS.items()},
    **{spelling: (Role.LETTER, letter) for spelling, letter in LETTERS.items()},
}
"""The role and the plain text of each token that takes no argument."""

FONTS = _table(
    bold=r"\mathbf \boldsymbol \bm \pmb \bold \vec \Vec \overrightarrow \symbf \mathbfit"
    r" \symbfit",
    cal=r"\mathcal \mathscr",
    bb=r"\mathbb \Bbb \mathds \mathbbm",
    frak=r"\mathfrak",
    roman=r"\mathrm \mathsf \mathtt \mathup \operatorname \operatornamewithlimits",
    italic=r"\mathit \mathnormal",
)
FONT_SWITCHES = _table(bold=r"\bf", cal=r"\cal", roman=r"\rm \sf \tt", italic=r"\it \sl")
TEXT_FONTS = _table(
    bold=r"\textbf",
    roman=r"\text \textrm \textsf \texttt \textup \textnormal \textsc \mbox \hbox",
    italic=r"\textit \emph",
)
ACCENTS = _table(
    hat=r"\hat \Hat \widehat",
    bar=r"\bar \Bar \overline \widebar",
    tilde=r"\tilde \Tilde \widetilde",
    dot=r"\dot",
    ddot=r"\ddot",
    breve=r"\breve",
    ring=r"\mathring",
    check=r"\check \widecheck",
)

SPACES = {
    **dict.fromkeys(("\\,", "\\thinspace"), 0.17),
    **dict.fromkeys(("\\:", "\\>", "\\medspace"), 0.22),
    **dict.fromkeys(("\\;", "\\thickspace"), 0.28),
    **dict.fromkeys(("\\ ", "~", "\\space", "\\nobreakspace"), 0.3),
    "\\enspace": 0.5,
    "\\quad": 1.0,
    "\\qquad": 2.0,
    "\\hfill": 2.0,
    "\\!": -0.17,
}
"""Widths in ems."""
SIZES = frozenset(
    f"\\{size}{side}" for size in ("big", "Big", "bigg", "Bigg") for side in ("", "l", "r", "m")
)
INVISIBLE = words(
    r"""\displaystyle \textstyle \scriptstyle \scriptscriptstyle \limits \nolimits \nonumber \notag
    \relax \mathstrut \strut \allowbreak \nobreak \nolinebreak \displaybreak \hline \hdashline
    \negthinspace \negmedspace \negthickspace \tiny \scriptsize \footnotesize \small \normalsize
    \large \Large \LARGE \huge \Huge \qed \qedhere \protect \displaylimits
    \mathopen \mathclose \mathbin \mathrel \mathord \mathop \mathpunct \mathinner \global \xspace
    \boxed \smash \cancel \bcancel \xcancel \lefteqn \shoveleft \shoveright \mathclap \mathllap
    \mathrlap \null \/ \begingroup \endgroup \makeatletter \makeatother \noindent"""
)
"""Commands that change only how things look. An argument of one is read as plain braces."""
DROPS_ARGUMENT = words(
    r"""\color \textcolor \colorbox \cancelto \vphantom \vspace \require \cline \class \cssId \style
    \href \htmlClass \htmlId \raisebox \scalebox \noalign \setlength \index \enclose"""
)
"""Commands whose first argument is only about looks."""
