"""The words of English."""

from verifier.document.facts import Quality, Trait
from verifier.document.notation.sizes import Rank
from verifier.document.prose.vocabulary import Cue, Factorisation, Frame, Language, Meaning, Noun

_DROP = """(neglect|ignore|drop|discard|omit|disregard|suppress|leave out|throw away|neglecting
    |ignoring|dropping|discarding|omitting|disregarding|suppressing|leaving out|throwing away
    |neglected|ignored|dropped|discarded|omitted|left out|apart from|aside from|modulo|up to)"""
_DROPPING = f"{_DROP} (|the |all )"
_DROPPING_SOME = f"{_DROP} (|a |an |the |all |any |some |those |every |all the )(|irrelevant )"
_DROPPED = "(|are |is |have been )(dropped|omitted|ignored|discarded|neglected|left out)"


def _order(ordinals: str) -> str:
    nouns = "taylor|expansion|approximation|series"
    return f"(to|through|at) (|the )({ordinals}) order, ({ordinals}) order ({nouns})"


COUNTS = {"two": 2, "three": 3, "four": 4, "2": 2, "3": 3, "4": 4}
_FEW = "|".join(COUNTS)

_WORDS: dict[Meaning, str] = {
    Cue.LET: """let, letting, set, setting, sets, put, putting, fix, fixing, choos(e|ing), pick,
        chosen, initiali(s|z)(e|ed)""",
    Cue.CONSIDER: """consider, considering, (|may )take, taking, start(|ing) (from|with),
        begin with, think of, regard""",
    Cue.DEFINE: """defin(e|es|ed|ing), (is|are|be) defined (as|by|to be), redefin(e|ed|ing),
        denot(e|ed|ing), introduc(e|ed|ing), abbreviat(e|ed|ing)""",
    Cue.NAME: """write, writing, call, called, known as, notation, shorthand, definition, namely,
        model(|led|ed) (as|by), update(|s), update rule""",
    Cue.SUPPOSE: """suppos(e|ing), pretend(|ing), assum(e|es|ed|ing), assumption(|s), given that,
        (may|can) (assume|suppose),
        requir(e|es|ing), requirement,
        subject to, s t, such that, constraint(|s), constrain(|ed), condition(|s),
        impos(e|es|ed|ing), demand(|ing), hypothesis, insist, enforc(e|es|ing), must satisfy,
        to be (|well )defined, normali(s|z)ed so that, chosen so that, equat(e|ing), match(|ing)""",
    Cue.IF: """if, when, whenever, for, provided, provided that, as long as, so long as, in case,
        in the (|special |limiting )case, in the (|special )case (of|that|where), case, given,
        (valid|holds|true) (|only )(for|when|if), at, under, iff, if and only if, only if, ∀,
        condition(|ed|ing) on""",
    Cue.WHERE: "where, wherein, in which",
    Cue.WITH: "with, having",
    Cue.BECAUSE: """since, because, as, using, use(|s|d), by, recall(|ing), remember(|ing), due to,
        thanks to, owing to, noting, the fact, we know, (since|because) we have, ∵""",
    Cue.SO: """so, so that, thus, hence, therefore, consequently, accordingly, it follows, whence,
        giv(e|es|ing), yield(|s|ing), get, one gets, got, obtain(|s|ed), (we|you) find, finds,
        arriv(e|es) at, becom(e|es), impl(y|ies|ying), lead(|s|ing) to, result(s|ing) in, leaves,
        reduc(e|es) to, that is, i e, in other words, equivalent(|ly), simplif(y|ies|ied|ying),
        tak(e|ing) (|the )(logarithm|log|expectation|trace|transpose|exponential)(|s),
        expand(|s|ed|ing), conclude, rearrang(e|es|ed|ing), collect(|ing), multipl(y|ying),
        divid(e|ing), rewrit(e|ten|ing), (can|may) (|also )(be written|write|be expressed),
        the same, show(|s|ing), deduce, derived, differentiat(e|ing), integrating,
        factor(ing|ising|izing), (completing|expanding|expand) the square,
        cancelling, canceling, combining,
        evaluat(es|ing), turns out, finally, as a result, as claimed, produces, means that,
        (which|this|that) means, determin(e|es), singles out,
        (put|putting) (this|these|it|them|that|those) (back|in|together),
        (leaves us|left|end up|ends up|end|ends|finish) with,
        tells us, comes to, works out to, collapses, (tak|pull|factor)ing out, by induction,
        summing, unroll(|ed|ing), telescop(es|ing), iterating, ∴""",
    Cue.THEN: "then, we have, one has, we see, (trained|fitted|taught|learn|learns) to match",
    Cue.SOLVE: """solv(e|es|ed|ing), solv(e|ed|ing) for, solution(|s), root(|s), roots of, to zero,
        stationar(y point|y points|ity), isolat(e|ing),
        critical point(|s), first order condition(|s), normal equation(|s), invert(|ing),
        fixed point""",
    Cue.OPTIMISE: """(maxi|mini|opti)mi(s|z)(e|es|ed|ing|er), (maxi|mini|opti)mum, optimal,
        maximum likelihood, best,
        (is|are|be|becomes) (smallest|largest|least|greatest|lowest|highest)""",
    Cue.SUBSTITUTE: "substitut(e|es|ed|ing|ion), plug(|ged|ging), insert(|ing), replac(e|ing)",
    Cue.SATISFIES: "satisf(y|ies|ying), obey(|s), fulfil(|s|ls), equation(|s), relation(|s)",
    Cue.ANEW: """now, instead, another, alternative(|ly), for (example|instance), e g, say,
        reus(e|ed), new, modified, different, in contrast, by contrast, this time,
        generali(s|z)(e|ed|ation), more generally, variant, second example, similarly, likewise,
        on the other hand""",
    Cue.UNTRUE: """we do not (|generally |in general )have,
        not (|always |generally |necessarily |in general )(the case|follow|imply),
        cannot (conclude|write|say), (false|wrong) that,
        (mistake|error|wrong|tempting|naive) (|is )to (write|think|say|claim|assume|treat),
        (might|may) (think|expect|guess), (false|wrong) (identity|rule)""",
    Cue.FAILS: """fail(|s), false, wrong, incorrect,
        (does|do|need|may) not (|always |generally )hold,
        not (|always |generally |necessarily |in general )(true|valid|correct), no longer holds""",
    Cue.THROUGHOUT: """throughout, from now on, from here on, in what follows, henceforth, always,
        hereafter, in the sequel, everywhere, (in|for) the rest of, for the remainder of,
        in (this|these) (paper|chapter|note|notes|post|article|book|document)""",
    Cue.LOCALLY: "this (section|subsection|example|proof|paragraph), for now, for the moment",
    Cue.BACK: """here, we (|have )used, which (holds|requires|assumes|needs|is valid),
        (last|final|second|first|third) (step|line|equality|row),
        this only (holds|works),
        this (holds|uses|used|requires|needs|is valid|is true|relies|works|assumes|presupposes)""",
    Cue.FORWARD: "as follows, following, below",
    Cue.STILL: "in (this|that) case, in which case, there, moreover, furthermore, also",
    Cue.DEPENDS: """function(|s) of, depend(|s|ing|ent) (|only |smoothly |linearly )(on|upon),
        dependence on, var(y|ies) with, parametri(s|z)ed by""",
    Cue.VARIABLE: """as (a function|functions) of, powers of, terms (in|without),
        (term|terms|everything) in which, free of, constant in,
        constant(|s) (with respect to|w r t|wrt), involv(e|es|ing), contain(|s|ing), quadratic in,
        linear in, the square in, proportional in, (density|distribution|kernel) (in|over)""",
    Cue.UP_TO_TERM: f"""{_DROPPING_SOME}(|additive )(constant|constants|constant term|term|terms),
        {_DROPPING_SOME}(|additive )constant terms, (constants|constant terms) {_DROPPED},
        (keep|keeping|retain|retaining) (|only |just )(|the |those )terms""",
    Cue.UP_TO_FACTOR: f"""{_DROPPING_SOME}(|constant |multiplicative |overall )(factor|factors),
        {_DROPPING_SOME}(multiplicative|normalising|normalizing) (constant|constants|factor),
        {_DROPPING_SOME}(normalisation|normalization|normaliser|normalizer|proportionality),
        up to (scale|scaling), constant factors {_DROPPED}""",
    Cue.LOOSELY: """up to, apart from, aside from, modulo, neglecting, ignoring, disregarding,
        asymptotically, to (|a )good approximation, to leading order, in the limit, in expectation,
        on average, keep(|s) only, (roughly|loosely) speaking""",
    Cue.BASE: "base",
    Cue.BASE_TWO: "base (2|two), binary logarithm(|s), in bits",
    Cue.BASE_TEN: "base (10|ten), (common|decimal) logarithm(|s)",
    Cue.BASE_E: "nats, natural log(|s|arithm|arithms)",
    Cue.MEAN: "(sample|arithmetic|empirical) (mean|means|average), average",
    Cue.FIRST_ORDER: f"""{_order("first|1st|linear")}, lineari(s|z)(e|ed|ing|ation),
        linear approximation, {_DROPPING} (second order|quadratic) (|and higher order )terms""",
    Cue.SECOND_ORDER: f"""{_order("second|2nd|quadratic")}, quadratic approximation,
        {_DROPPING} (third order|cubic) (|and higher order )terms""",
    Cue.THIRD_ORDER: _order("third|3rd|cubic"),
    Cue.FOURTH_ORDER: _order("fourth|4th|quartic"),
    Cue.FIFTH_ORDER: _order("fifth|5th|quintic"),
    Cue.DROPPED_ORDER: f"{_DROPPING} terms (of order|in|of the order of)",
    Cue.SMALL: "small, tiny",
    Cue.LARGE: "large",
    Cue.DUAL: "dual",
    Cue.THROUGH: "(only|solely) (through|via)",
    Cue.AROUND: "around, near",
    Cue.GRADIENT: "gradient(|s), derivative(|s)",
    Cue.MODULUS: "with (|a |the )(|lipschitz )(constant|parameter|modulus)",
    Cue.IS: """is, are, be, being, was, were, remain(|s), stay(|s), denotes, represent(|s), has,
        have, (lie|lies|live|lives|range|ranges), tak(e|es) (|the |only |only the )value(|s),
        equals, stands for, form(s| a| an), (is|are) assumed to be, to be, (is|are) taken to be""",
    Cue.NOT: """not, no, nothing, nobody, no one, neither, nor, never, without, none, cannot,
        isn t, aren t, don t,
        doesn t, needn t, no longer, fail(|s) to, rather than, instead of, drop(|s|ped|ping),
        relax(|es|ed|ing), abandon(|s|ed|ing), lift(s|ed|ing), remov(e|es|ed|ing), giv(e|ing) up,
        unless, (won|wouldn|can|couldn|wasn|weren|hasn|haven|didn|shouldn|mustn) t, hardly,
        scarcely, rarely, seldom, anything but, far from, lack(|s|ing), violat(e|es|ed|ing),
        destroy(|s|ed), los(e|es), stop(|s|ped) being, break(|s), ceas(e|es) to, refrain from,
        no (reason|need|guarantee) for""",
    Cue.OTHERS: """would be, naive(|ly), tempting, ideally, traditionally, classically, wish, hope,
        pretends,
        (many|most|some|other|earlier|previous|standard|classical) (texts|textbooks|books|authors
        |papers|analyses|treatments|proofs|people|work|works|references|presentations),
        it is (common|customary|usual|standard) to, (often|commonly|usually) assumed""",
    Cue.HEDGE: """may, might, could, would, often, usually, sometimes, typically, whether,
        nearly, almost, perhaps, possibly, probably, approximately,
        roughly, close to, seem(|s), appear(|s) to""",
    Cue.BETWEEN: "between",
    Cue.ABOVE: "(greater|larger|bigger|more) than",
    Cue.BELOW: "(less|smaller) than",
    Cue.AT_LEAST: "at least, (no|not) (less|smaller) than, greater than or equal to",
    Cue.AT_MOST: "at most, (no|not) (greater|larger|more) than, less than or equal to",
    Cue.VANISHES: "equal(|s) zero, (is|are) zero, vanish(|es|ing)",
    Cue.ZERO: "zero",
    Cue.ONE: "one, unity",
    Cue.DIMENSIONAL: "dimensional",
    Cue.AND: "and, as well as",
    Cue.OR: "or",
    Cue.BUT: "but, whereas, while, although, though, however, yet",
    Cue.OF: "of",
    Cue.PREPOSITION: "in, on, to, from, into, over, than, per, along, through, about",
    Cue.IT: "it, they, them",
    Cue.WHICH: "which, that, whose",
    Cue.WE: "we, one can, you, let us, let s",
    Cue.ANY: "any, every, all, each, anywhere, whatever (|the value of)",
    Cue.COLUMNS: "columns, (each|every) column",
    Cue.ROWS: "rows, (each|every) row",
    Cue.ENTRIES: "entries, elements, components, values, coordinates",
    Cue.FILLER: """(add|adds|adding|sum|sums) up to,
        up to (and including|the first|the last|time|step),
        a, an, the, some, two, three, both, such, this, these, those, our, its, their,
        only, necessarily, need, do, does, can, must, will, strictly, mutually, pairwise, again,
        just, valued, itself, other, either, of course, in general, note, indeed,
        still, without loss of generality, not only, nothing but, none other than, no matter,
        not (hard|difficult) to (see|show|check|verify)""",
    Cue.UNKNOWN: """negative (log|gradient|class|example|examples|binomial|entropy),
        linearly independent, linear independence,
        square root(|s), positive (class|example|examples|part), off diagonal,
        probability (ratio|space|measure),
        the square (of|term), (complete|completes|completed) the square,
        mean square, least square(|s), chi square, diagonal (entry|entries|element|elements),
        unit (step|circle|ball|variance), binary (classification|cross|search), identity matrix,
        (is|are) normal (with|distributed), naive bayes,
        square (integrable|summable|loss|error|brackets),
        accurate to (first|second|third) order,
        free energy, random (seed|walk), singular value(|s), singular vector(|s)""",
    Rank.SCALAR: "scalar(|s), number(|s), real number(|s), reals",
    Rank.COLUMN: "vector(|s), column vector(|s), eigenvector(|s)",
    Rank.ROW: "row vector(|s)",
    Rank.MATRIX: f"""matri(x|ces), (cross covariance|covariance between),
        ({_FEW}) by ({_FEW})""",
    Noun.COVARIANCE: "covariance(|s), (covariance|precision) matri(x|ces)",
    Noun.SCALE: """variance(|s), precision(|s), standard deviation(|s), temperature, learning rate,
        step size, (rate|scale|shape) parameter(|s), bandwidth, length scale""",
    Noun.PROBABILITY: "probabilit(y|ies), unit interval",
    Noun.COUNT: "number of(| free), sample size, natural number(|s), positive integer(|s)",
    Noun.ONE_HOT: "one hot, (1|one) of k",
    Noun.PERMUTATION: "permutation matri(x|ces)",
    Quality.POSITIVE: "positive",
    Quality.NONNEGATIVE: "non negative, nonnegative",
    Quality.NEGATIVE: "negative",
    Quality.NONZERO: "non zero, nonzero",
    Quality.PROBABILITY: "between (0|zero) and (1|one)",
    Quality.BINARY: """binary, (|either )(0|zero) (or|and) (1|one), boolean, indicator variable(|s),
        zero one""",
    Quality.SIGN: "plus or minus one, (|either )(plus one or minus one|minus one or plus one)",
    Quality.INTEGER: "integer(|s), whole number(|s)",
    Quality.COMPLEX: "complex, hermitian",
    Trait.CONVEX: "convex, convexity",
    Trait.STRICTLY_CONVEX: "strictly convex",
    Trait.STRONGLY_CONVEX: "strongly convex, strong convexity",
    Trait.CONCAVE: "concave, concavity",
    Trait.STRICTLY_CONCAVE: "strictly concave",
    Trait.STRONGLY_CONCAVE: "strongly concave",
    Trait.INCREASING: "increasing",
    Trait.NONDECREASING: "non decreasing, nondecreasing",
    Trait.DECREASING: "decreasing",
    Trait.NONINCREASING: "non increasing, nonincreasing",
    Trait.SMOOTH: "smooth, smoothness, lipschitz smooth",
    Trait.LIPSCHITZ: "lipschitz, lipschitz continuous",
    Trait.REGULAR: """continuous, differentiable, integrable, analytic, elementwise, element wise,
        entrywise, pointwise, activation, nonlinearity""",
    Trait.SPECIAL: """periodic, (even|odd|linear|affine|quadratic|bounded) function, homogeneous,
        harmonic, polynomial, (log|quasi) (concave|convex), monoton(e|ic) function, density""",
    Factorisation.SINGULAR: "svd, singular value decomposition",
    Factorisation.SPECTRAL: """eigendecomposition, (eigen|eigenvalue|spectral) decomposition,
        spectral theorem""",
    Factorisation.QR: "qr",
    Factorisation.CHOLESKY: "cholesky",
    Quality.SQUARE: "square",
    Quality.SYMMETRIC: """symmetric, symmetry, self adjoint,
        (|equals |equal to )its (|own )transpose""",
    Quality.SKEW: "skew, (skew|anti) symmetric, antisymmetric",
    Quality.DIAGONAL: "diagonal",
    Quality.LOWER: "lower triangular",
    Quality.UPPER: "upper triangular, triangular",
    Quality.IDEMPOTENT: """idempotent, idempoten(ce|cy), projection, projector,
        (|equals |equal to )its (|own )square, squares to itself""",
    Quality.INVOLUTORY: """involut(ion|ory|ive), (|equals |equal to )its own inverse, self inverse,
        squares to the identity""",
    Quality.TRACELESS: "traceless, trace (free|zero|0), (zero|vanishing) trace",
    Quality.PROJECTION: "orthogonal project(ion|ions|or)",
    Quality.DEFINITE: "positive definite, spd",
    Quality.SEMIDEFINITE: "positive (semidefinite|semi definite), psd, non negative definite",
    Quality.INVERTIBLE: "invertible, non singular, nonsingular, full (|column |row )rank",
    Quality.ORTHOGONAL: """orthogonal, orthogonality, perpendicular, rotation, unitary, isometry,
        (|its |whose )transpose is (|also )its inverse, (|its |whose )inverse is its transpose,
        at right angles, preserves (|all )(length|lengths|norms|distances|inner products),
        (length|norm) preserving""",
    Quality.ORTHONORMAL: "orthonormal, orthonormality, orthonormal columns",
    Quality.ORTHOGONAL_COLUMNS: "orthogonal columns",
    Quality.ORTHONORMAL_ROWS: "orthonormal rows",
    Quality.UNIT: "unit, (|of )unit (length|norm), (|of )(length|norm) (1|one)",
    Quality.COMMUTING: "commut(e|es|ing|ative)",
    Quality.CENTRED: """cent(red|ered), (we|to|may|can) cent(re|er), mean cent(red|ered),
        zero mean, mean (zero|0), demeaned, (sum|sums|add up|average) to (zero|0)""",
    Quality.NORMALISED: """(sum|sums|summing|add up|adds up) to (one|1|unity),
        normali(s|z)ed to sum to (one|1), form(|s) a (|discrete |probability )distribution""",
    Quality.RESCALED: "normali(s|z)ed",
    Quality.RANDOM: "random, random variable(|s), stochastic",
    Quality.FIXED: """fixed, constant(|s), deterministic, non random, held (fixed|constant), frozen,
        (do|does) not (move|change|vary)""",
    Quality.INDEPENDENT: "independent, independently, independence",
    Quality.IDENTICAL: "iid, i i d, independent(|ly) (|and )identically distributed",
    Quality.FUNCTION: "function(|s), map, mapping",
    Quality.UNUSUAL: """odd, (an|is|are) even, prime, divisible, nilpotent,
        (are|mutually) conjugate,
        (tri|bi)diagonal, toeplitz, circulant, hankel, (row|column|doubly) stochastic,
        stochastic matri(x|ces), reflection, householder,
        singular, rank (one|1|deficient), low rank, sparse, parallel, collinear, linearly dependent,
        sorted, ordered, block diagonal, (is|are) normal, normal matri(x|ces),
        negative (definite|semidefinite), (is|are) equal""",
    Quality.ARBITRARY: """arbitrary, unconstrained, unrestricted, general, generic, rectangular,
        (|of )(either|any|arbitrary) sign, (any|every|all) real,
        (positive|negative) (or|as well as) (positive|negative),
        both (positive and negative|negative and positive), free, anything(| at all),
        no (special|particular) structure, unstructured""",
}

ENGLISH = Language(_WORDS, {Cue.VARIABLE: "(does not|doesn t|do not) (appear|occur|enter)"})

_PART = r"(?:sub)?sections?|chapters?|lectures?|posts?|parts?|notes?|articles?|weeks?|appendix"
_OTHER = r"(?:the |a |our )?(?:next|later|future|subsequent|previous|preceding|earlier|last)"
_SHOW = "show|prove|verify|check|confirm|establish|demonstrate|test"
_CASES = "cases|applications|problems|models|settings|situations"
FRAMES = {
    Frame.ELSEWHERE: (
        r"^(?:only |much )?(?:later|afterwards|previously|earlier|formerly|originally|initially)"
        r"|(?:will|shall|ll|we) (?:later|eventually|previously)|next time|last time|last week"
        r"|(?:so|thus) far|(?:until|up to|up until|till) (?:now|this point)|hitherto"
        rf"|(?:in|^) ?{_OTHER} (?:{_PART})|in (?:{_PART}) ?\S* (?:, )?we (?:will|shall|ll)"
        rf"|in (?:some|many|most|certain|other) (?:\w+ )?(?:{_CASES})|^(?:were|had) (?:§|it|they)"
        r"|(?:repeat|redo) (?:this|the \w+)|as an exercise|(?:will|shall) see later"
    ),
    Frame.DEFERRED: (
        rf"(?:in|to|until) {_OTHER} (?:{_PART})|(?:is|are) (?:\w+ed|left|taken up) (?:later|below)"
        r"|left (?:to the reader|as an exercise)|only in the (?:\w+ ){1,3}case"
        rf"|in (?:some|many|most|certain) (?:\w+ )?(?:{_CASES})"
    ),
    Frame.RECALLED: (
        r"showed|shown|saw|seen|proved|proven|found|derived|established|defined|introduced|obtained"
        r"|recall|remember|know|learned|learnt|noted|^as|as in|like in|again|still|this and"
    ),
    Frame.PRESENT: "here|now|today|for now|for the moment|this time|this section|from now on",
    Frame.PROMISED: "will|shall|ll|later|next",
    Frame.SAME: (
        r"also|further|furthermore|moreover|in addition|additionally|again|still|same|above|such a"
        r"|as (?:before|in)|recall|remember"
    ),
    Frame.RENAMING: (
        r"(?:from (?:now|here) on|henceforth|now|this time) (?:, )?§ (?:stands for|denotes|is the)"
        r"|§ now (?:stands? for|denotes?)|§ is now (?:a|an|the)|reus(?:e|ing) the (?:letter|symbol)"
    ),
    Frame.KEEPING: (
        r"(?:(?<!not )keep|keeping|retain|retaining|same|continue with|continuing with|stay in) "
        r"(?:\w+ ){0,2}(?:assumptions|hypotheses|setting|set ?up)"
        r"|(?:assumptions|hypotheses|setting|set ?up) (?:are |is )?as (?:above|before)"
    ),
    Frame.RESPECTIVE: "respectively|resp",
    Frame.UNSETTLED: (
        r"^(?:(?!wh|with |if )\S+ )+(?:(?:is|are|was|has|can) ?(?:not|never) (?:be |been )?"
        r"(?:assumed|guaranteed|known|required|ensured|clear)|is (?:unclear|doubtful))$"
    ),
    Frame.DISOWNED: (
        r"(?:;|but|however|whereas) (?:, )?(?:here )?(?:we|ours) "
        r"(?:do no such thing|(?:do|does|will|is|are) not|don t|won t|never do)(?: here)?$"
    ),
    Frame.SOUGHT: (
        rf"(?:want|wish|need|have|remains|aim|like|going|is|suffices|order|asked) to (?:{_SHOW})"
        rf"|(?:will|shall|ll|must|we now|we first|we next|let us|let s) (?:now |first )?(?:{_SHOW})"
        rf"|^(?:to |now |first |next )?(?:{_SHOW}) that|(?:goal|aim) is to|(?:will|shall) see that"
    ),
    Frame.DOUBTED: r"(?:test|testing|reject|rejects) the (?:null )?hypothesis|to know (?:when|if)",
    Frame.INSTANCE: r"(?:for example|for instance|e g|such as|say)$",
    Frame.TENTATIVE: (
        r"first|for now|for the moment|to begin|to start|warm up|temporarily"
        r"|(?:special|simple|simplest|easy|easiest) case"
    ),
    Frame.GENERAL: r"^(?:but |now )?(?:in general|more generally|generally)",
    Frame.UNRESTRICTED: (
        r"^(?:but |now )?(?:in|for|(?:re)?turning to|back to|consider) the general (?:case|setting)"
        r"|^in full generality"
    ),
}

DEFINITE = frozenset({"the", "this", "these", "that", "those", "our", "its", "their", "both"})
INDEFINITE = frozenset({"a", "an", "some"})
REAL = frozenset({"real", "real number", "real numbers", "reals"})
FIXING = frozenset({"fix", "fixing"})
"""These introduce a name as "let" does, and say that it is not random."""
DEMONSTRATIVES = frozenset({"this", "these", "those"})
ELLIPTICAL = ("not", "never", "n't", "n’t")
"""A sentence that ends in one of these denies the one before it."""
INTRODUCING = frozenset({"at", "under", "given"})
RANGING = frozenset({"for"})
"""With no claim to qualify, this gives a new symbol its range."""
POINTING = frozenset({"at", "by"})
"""Before a display that gives no name a value, these only finish the verb."""
ASKING = frozenset({"Is", "Are"})
"""A sentence that opens with one of these states nothing."""
RESTATING = ("that is", "i.e", "i.e.", "in other words")
LISTING = ("conditions", "constraints", "assumptions")
"""These govern every formula of the list that follows."""
AT_A_LIMIT = ("in the limit", "asymptotically")
ON_AVERAGE = ("on average", "in expectation")
AS = "as"
WHOSE = "whose"
THAT_IS = "that is"
"""Straight after a name, this opens a relative clause."""
HAVING = ("has", "have")
BOTH = "both"
PLACING = "at"
TOWARDS = ("to", "of")
THE_REST = ("other", "others", "rest", "another", "everything", "all", "past", "previous")
LOCATING = frozenset({PLACING, "when"})
CHOOSING = frozenset(
    {"if", "when", "whenever", "provided", "assume", "assuming", "suppose", "pretend", "pretending"}
)
"""These set a case wherever they stand."""
GENERALISING = frozenset({"in general", "generally", "more generally", "otherwise"})
"""A sentence that opens so leaves the case of the one before."""
LASTING = ("without loss of generality", "wlog", "simplicity", "convenience")
"""With these, a choice is made for what follows."""
POSSIBLE = "can"
"""Before "be", this hedges."""
PARTS = frozenset({"element", "entry", "component", "coordinate"})
"""The subscripted name after "an entry of the vector" is that of the entry."""
POSSESSIVES = frozenset({"its", "their"})
ENTAILING = frozenset({"requires", "demands", "enforces"})
"""Before a value these lead to it, and before any other equation they set it."""
PLURAL_VERBS = frozenset({"are", "were", "be", "have", "depend", "vary", "commute", "remain"})
NEGATING_PREFIXES = ("non", "un", "a")
ABBREVIATIONS = frozenset(
    {"eq", "eqs", "eqn", "fig", "sec", "thm", "cf", "vs", "resp", "ref", "al", "ex", "no", "ch"}
)
"""A full stop after these, as after a single letter, ends no sentence."""
