"""What particular letters usually mean. No other code knows a letter; the text overrides all."""

from __future__ import annotations

from verifier.reading.syntax import INDEX_LETTERS

IDENTITY = "I"
IDENTITIES = frozenset({IDENTITY, "𝕀", "Id"})
ZERO_MATRIX, BOLD_ZERO_MATRIX = "𝕆", "O"
KRONECKER_DELTA = "δ"
PI, EULER = "π", "e"
IMAGINARY_UNITS = frozenset("ij")
DIFFERENTIAL = "d"
CONSTANTS = frozenset({IDENTITY, KRONECKER_DELTA, PI})
"""What a side may hold and still be a literal."""
BUILT_IN = frozenset({*CONSTANTS, EULER, *"𝒩NΓ𝔼σψ", "St"})
"""What has a meaning without being declared."""
UNNAMED_CONSTANTS = frozenset({"const", "Const", "constant", "cst", "constants"})
INTEGRATION_CONSTANTS = frozenset("Cc")
NAMED_CONSTANTS = frozenset("CcKκ")
"""As a last term, these are a `const` where the text says what they are free of."""

INDICES = frozenset("ijk")
"""Indices wherever they are subscripts."""
LIKELY_INDICES = INDEX_LETTERS
DELTA_INDICES = frozenset("lmnpqrst")
"""Indices where they are subscripts of a Kronecker delta."""
SIZES = frozenset("NMDKLdnmpkq")
"""What may be the length of something that nothing else has measured."""
SCALAR_CAPITALS = frozenset("NE")
COORDINATES = frozenset("xyzXYZ")
FIRST_INDEX = "i"

DENSITIES = frozenset({"p", "P", "q", "Pr"})
"""These name a different function for each choice of argument letters."""
AVERAGES = frozenset({"E", "𝔼", "V", "𝕍", "Var", "var", "Cov", "cov", "SD", "sd"})
MOMENTS = AVERAGES | {"KL", "H"}
FUNCTIONS_OR_MOMENTS = frozenset("EHV")
"""With round brackets and a lower-case argument, these are ordinary functions."""
LABELLED_FUNCTIONS = frozenset("Eeσ")
"""With a subscript, these do not show that the plain letter is a variable."""
RANDOM_VARIABLES = frozenset("XYZ")
NOISE = frozenset("εϵξ")
"""An equation that ends in one of these is a model of data, and does not define them."""

COVARIANCE, DEVIATION = "Σ", "σ"
CORRELATION = "ρ"
SAMPLE_MOMENTS = frozenset("sS")
"""Where words call them so: a sample's deviation, or with two letters below, its covariance."""
COVARIANCES = frozenset("ΣΛSC")
"""As the last parameter of a law, these show that its variable is a vector."""
PARTITIONED = frozenset("ΣΛ")
"""These are matrices, and a superscript such as 12 on one names a block."""
DESIGNS = frozenset("XΦ")
"""Beside their own transposes, these have more rows than columns."""
MEAN_ACCENT = "\N{COMBINING MACRON}"
"""Over the name of a family, it gives the family's mean."""
OPTIMUM_MARKS = ("\N{COMBINING CIRCUMFLEX ACCENT}", "*", "⋆", "^")
"""A name with one of these stands for a particular value of the plain name."""

BEST_VALUES = frozenset({"hat", "*", "⋆", "new", "opt", "ML", "MLE", "MAP"})
"""As an accent or a script on an exercise's unknown, these name the value that is asked for."""
OPTIMUM_LABELS = frozenset("012*±+−")
"""Beside these and any word, a subscript makes another name and no value of the plain one."""
ALSO_PLAIN_FUNCTIONS = frozenset("ψΨ")
"""Built-in functions whose letters authors use for functions of their own."""
ORTHOGONAL_MATRICES = frozenset("UVQPROWEΓ")
UNIT_VECTORS = frozenset("uvweqpna")
LABELS = frozenset("yt")
PROJECTIONS = frozenset("HMP")
"""Of these letters, an author may take an unusual quality for granted."""
COMPLEMENTARY = "pq"
"""These may be the chances of a success and of a failure."""
UNBOUNDED = frozenset("zNM")
"""Nobody takes for granted that these are probabilities."""
CROSS_LABELS = frozenset({"XY", "YX", "XZ", "ZX", "YZ", "ZY", "AB", "BA"})
"""On a covariance, these are two variables and no abbreviation."""

TRANSPOSE, ADJOINT = "T", "H"
RATES = frozenset("γβρ")
"""To the power T, these are numbers and are not transposed."""
NORM_ORDERS, FROBENIUS = frozenset("pq"), frozenset({"F", "Fro", "fro"})
INDICATORS = frozenset({"I", "𝕀"})
SIMPLEX = INCREMENT = "Δ"
CHOICES = "C"
WHOLE_NUMBERS = frozenset("nmkrijlNMK")
"""With these alone as its arguments, a `C` is a binomial coefficient."""
GAMMA_FUNCTION, SMALL_GAMMA = "Γ", "γ"
FUNCTIONS_IF_NAMED = frozenset("φ")
"""These have their built-in meaning only where a sentence gives it to them."""
ALWAYS_FUNCTIONS = frozenset("ΓσΦ")
"""With a number in brackets, these are built in even where the letter is also a symbol."""
FUNCTION_LETTERS = frozenset("fghpqFLJℒℓφϕ")
SCALAR_FIELDS = frozenset("fghFLJEℒℓRU")
"""After a `∇`, these are functions whose value is a number."""
ACTIVATIONS = frozenset("σ")
EIGENVALUE, SINGULAR_VALUES = "λ", frozenset("σs")
USUAL_VARIABLES = ("w", "θ", "x", "β", "μ")
"""What a `∇` or an `argmin` without a subscript acts on, the likeliest first."""
USUAL_DUMMIES = "xtyzusvw"
"""The variable of `d(σx + μ)` is one of these."""
POINTS = frozenset("xyz")
STEPS = frozenset("ℓτ")
"""Beside Latin letters, these in brackets make a superscript an index."""
ORDERS = frozenset({"O", "o", "𝒪", "ℴ"})
SMALL = frozenset("hεϵδη")
SAMPLE_SIZES = "nmNM"
"""Under the name of a mean, these say how many members it is of."""
COUNTS = frozenset("nN")
"""In an `O(·)`, these grow."""
KINDS_OF_VARIABLES = ("ABC", "XYZ", "xyz", "uv", "UV")
"""Where one letter of a kind has a differential, the others vary too."""
TIME, BROWNIAN = "t", frozenset("WBw")
COMPLEX, COMPLEX_LETTERS = "z", frozenset("zwuvxy")
OBJECTIVES = frozenset("LℒℓlJEFfQRCSgV")
LIKELIHOODS = frozenset("Lℓ")
LOSSES = frozenset("Lℒℓ")
MULTIPLIERS = frozenset("λμναβγηΛ")
PARAMETERS = frozenset("abcwθβμ")
"""What an objective that does not list its variables may be made least in."""
BLOCK_LABELS = frozenset("ab")
WEIGHTS = frozenset("WUVAXQK")
"""In a network, these are matrices where they multiply a name."""
DIFFERENTIATED = frozenset("fgh")
"""`f⁽ⁿ⁾(x)` is a derivative of one of these, and no name."""
SQUARED_CAPITALS = frozenset("RS")
"""Their squares are statistics, where those of other capitals are matrices."""

PROBABILITIES = frozenset({"P", "Pr", "ℙ", "Prob", "𝒫"})
"""Of events. They are all the one distribution that `p` is."""
MAIN_DENSITY = "p"
OTHER_DENSITIES = frozenset("qQ")
UNNORMALISED = "\N{COMBINING TILDE}"
"""Over a density, it says that its total need not be 1."""
NORMALISERS = frozenset("ZCλ")
"""In a formula for the best distribution, one of these may be what makes its total 1."""
POLICIES = frozenset("π")
"""A distribution, where it has both a subscript and an argument."""
DENSITY_OF, CDF_OF, MGF_OF, PGF_OF = frozenset("fp"), "F", "M", "G"
CHARACTERISTIC = frozenset("φϕ")
"""With a random variable as their subscript."""
MEANS = frozenset({"E", "𝔼", "Ex"})
VARIANCES = frozenset({"V", "𝕍", "Var", "var", "Cov", "cov", "𝕍ar", "ℂov"})
CORRELATIONS = frozenset({"Corr", "corr", "Cor", "cor"})
DEVIATIONS = frozenset({"SD", "sd", "Std", "std"})
STATISTICS_OF_A_LAW = MEANS | VARIANCES | CORRELATIONS | DEVIATIONS
PRECISIONS = frozenset("Λλτ")
ENTROPIES = frozenset({"H", "h", "ℋ", "ℍ"})
DIFFERENTIAL_ENTROPY = "h"
CROSS_ENTROPIES = frozenset({"CE"})
INFORMATIONS = frozenset({"I", "𝕀", "ℐ", "MI"})
DIVERGENCES = frozenset({"KL", "𝕂𝕃", "D", "𝔻", "𝒟", "DKL"})
COMPLEMENTS = frozenset("cC∁")
EVENTS = frozenset("ABCDEFGHRS")
"""Alone in a probability, these are events and not random variables."""
CLASSES = frozenset("Cc𝒞ωHℋ")
"""Those of these that a formula numbers are all the classes that there are."""
FIXED_LETTERS = frozenset("abcdkmnptwαβγλμνσρτθφωΣΛΦΓABCDHKLMNPQRI")
"""In an average, these are constants unless something shows them to be random."""
COEFFICIENTS = frozenset("abcAB")
"""These seldom stand for anything but themselves."""
MODELS = frozenset("mMℳ")
ANY_CONTINUOUS = "Gumbel"
ANY_POINT, ANY_VALUE = "x", "ζ"
SLOPES = ("′", "\N{COMBINING DOT ABOVE}", "\N{COMBINING DIAERESIS}")
"""On a function, these take its derivative."""
REMAINDER = "\N{COMBINING RING ABOVE}"
"""Over a function, it names what is left when its stated values are divided out."""
DECORATIONS = "′\N{COMBINING TILDE}"
"""With these, a variable's letter names another of its values."""
PROBABILITY, GAUSSIAN = "P", "𝒩"
STATES, CONTROLS = frozenset("zsh"), frozenset("ua")
"""In a Markov model with several sequences: the one that is the chain, and its inputs."""
DATA = frozenset({"𝒟", "D"})
"""All the observations together."""
DENSITY_LETTERS = frozenset("pqfghruπρμνPQ")
"""What the text may call a distribution."""
WEIGHT, BIAS = "W", "b"
JACOBIAN = "J"
DERIVATIVE = "D"
"""Before a call of f, g or h, this takes its derivative."""
