"""The words for random variables, as patterns over words that single spaces part."""

from typing import NamedTuple

BEING = r"is|are|be|being|were|was|follows?|following"
HAVING = r"has|have|having|shares?"
LINKING = r"(?:of|from|with|given|on|and|so|then|if|we|where|the|according|as|by|to)"
VERBS = f"{BEING}|{HAVING}"
PRONOUN = r"it|its|they|their|both|each|these|the two"
NOISE = r"noise|errors?|disturbances?"
NOT = r"not|non"
"""Every word that negates is spelled as one of these."""
CLAUSE_EDGES = r",|:|;|but|and|so|since|because|hence|thus|then|with|where"
NO_SUBJECT = (
    r"(?:location|given|on|of|from|over|in|at|for|mean|variance|covariance|rate|parameters?"
    r"|with (?:the |a )?(?:density|pdf|cdf)) $"
)
"""A name after one of these is not what the sentence is about."""
CONCLUDING = r"then|so|hence|thus|therefore|it follows|shows? that|consequently"
TAKING = r"(?:may|can) (?:take|assume|suppose)"
"""After a word such as "so", this still sets something."""
COUNTED = r"§\d+ \w+s are(?: \w+ly)?(?= $)"
"""As in "the B gradients are", where the formula only says how many."""
GIVEN = r"given|condition(?:al|ally|ed|ing) (?:up)?on|once(?: we (?:know|fix|observe))?|knowing"
AVERAGING = r"(?:averag\w+|expectations?) (?:\w+ ){0,2}(?:over|with respect to)"
INDEPENDENT = r"(?:non )?(?<!linearly )(?:independent(?:ly)?|i i d|iid|uncorrelated)|random sample"
PAIRWISE = "pairwise "
"""Such independence is used only for the covariances that it makes zero."""
DEPENDENT = r"dependent|correlated"
IDENTICAL = (
    r"i i d|iid|identical(?:ly)?|random sample|cop(?:y|ies)"
    r"|(?:same|common) (?:\w+ )?(?:distribution|law|density|cdf)"
    r"|shares? the (?:distribution|law|density|cdf)|(?:drawn|sampled) independently"
    r"|(?:each|all) (?:with|has|have|having) (?:the )?(?:distribution|law|density|cdf)"
)
DRAWN_APART = r"i ?i ?d|(?<![a-z])ind(?:ep\w*)?(?![a-z])|simind|indsim"
DRAWN = (
    r"(?:drawn|sampled|draws?|samples?|iid|i i d|independently) from"
    r"|distributed (?:as|according to)|follows?|distribution|law|prior|iid|i i d|independent"
)
ATTRIBUTED_LAWS = (
    rf"an? (?P<law>§\d+) (?:(?!{LINKING}\b)\w+ ){{1,2}}(?P<names>§\d+)",
    r"(?P<names>§+) (?:is|be) (?:an? )?(?P<law>§\d+)",
)
MARKOV = r"markov(?:ian)?(?! s| inequality| blanket)"
HIDDEN_MARKOV = r"hidden markov|hmms?|state space model|bayes(?:ian)? filter(?:ing)?|kalman filter"
STATE = r"states?|(?:latent|hidden) (?:variables?|chain|sequence)"
EMITTED = r"depends? only on|emits?|emissions?|emitted"
EXCLUSIVE = r"disjoint|mutually exclusive|incompatible"
PARTITION = r"partitions?(?! function)|exhaustive"
DISCRETE = r"discrete|finitely many values|countably many values"
CONTINUOUS = r"continuous(?= random| variable)"
INFORMATION = r"entrop(?:y|ies)|mutual information|nats"
SAMPLE_MOMENT = r"sample (?:variances?|covariances?|standard deviations?)"
CDF = r"(?:cumulative )?distribution function|cdf|c d f"
DENSITY = (
    r"densit(?:y|ies)|distributions?|pdf|pmf|probability mass|polic(?:y|ies)|prior|posterior"
    r"|proposal"
)
UNNORMALISED = (
    r"(?:un ?|non |not )normali[sz]ed|need not be normali[sz]ed"
    r"|up to (?:a|its|the|some) (?:\w+ ){0,2}(?:constant|factor|normali[sz]\w+)"
)
SPECIAL = (
    r"gaussians?|normal(?:ly)?(?! equations?)|uniform(?:ly)?|poisson|bernoulli|binomial"
    r"|exchangeable|exponential(?:ly)?|stationary|symmetric(?:ally)? (?:about|around|distributed)"
    r"|rademacher|martingale|unbiased|standardi[sz]ed"
    r"|laplace|gamma|beta|dirichlet|degenerate|almost surely|one hot|white noise|random signs?"
)
"""These say more of a law than any table obeys."""
RECALLING = ("definition", "update", "updates")
"""After "by definition" or "this updates it to", a formula for a moment or a density is checked."""
OUTCOMES = r"(?:takes?|taking|with|has) (?:on |one of )?(§\d+) (?:possible |distinct )?values"
SAME_MOMENTS = r"(?:same|equal) (?:means?|variances?|covariances?|moments?|expectations?)(?! §)"
SEVERAL_MOMENTS = r"means (§+)(?: ,)? and (?:co)?variances (§+)"
BEFORE_A_VALUE = r" parameter| matrix| vector| is| of| equal to|(?: ,)? denoted (?:as|by)"
NUMBERS = {"zero": "0", "one": "1", "unit": "1", "identity": "I"}

PARAMETERS = {
    "mean": r"mean|expectation|expected value",
    "variance": r"variance|covariance",
    "standard deviation": r"standard deviation",
    "precision": r"precision",
    "rate": r"rate|intensity",
    "scale": r"scale",
    "location": r"location",
    "shape": r"shape",
    "freedom": r"degrees? of freedom",
    "parameter": r"(?<!rate )(?<!scale )(?<!shape )parameter|(?:success )?probability",
}


class LawInWords(NamedTuple):
    words: str
    name: str
    parameters: tuple[str, ...]
    """Each is a role or a number. A leading slash asks for the reciprocal."""


_NORMAL = r"gaussians?|normal(?:ly|s)?"
LAWS = (
    LawInWords(r"standard (?:normal|gaussian)(?! vector)", "Normal", ("0", "1")),
    LawInWords(
        r"log normal(?:ly)?|lognormal(?:ly)?", "LogNormal", ("parameter", "second parameter")
    ),
    LawInWords(rf"(?<!log )(?:{_NORMAL})", "Normal", ("mean", "variance")),
    LawInWords(rf"(?<!log )(?:{_NORMAL})", "Normal", ("mean", "/precision")),
    *(LawInWords("poisson", "Poisson", (each,)) for each in ("rate", "mean", "parameter")),
    *(
        LawInWords("exponential(?:ly)?", "Exp", (each,))
        for each in ("rate", "/mean", "/scale", "parameter")
    ),
    *(LawInWords("bernoulli", "Bern", (each,)) for each in ("parameter", "mean")),
    LawInWords("geometric(?:ally)?", "Geom", ("parameter",)),
    *(LawInWords("(?<!inverse )gamma", "Gam", ("shape", each)) for each in ("rate", "/scale")),
    LawInWords("laplace|laplacian", "Laplace", ("location", "scale")),
    LawInWords("laplace|laplacian", "Laplace", ("mean", "scale")),
    LawInWords("chi squared?", "ChiSq", ("freedom",)),
    LawInWords("beta", "Beta", ("parameter", "second parameter")),
    LawInWords("binomial(?:ly)?", "Bin", ("parameter", "second parameter")),
    LawInWords("uniform(?:ly)?", "Uniform", ("lower end", "upper end")),
)

_OF_A_MATRIX = r"of (?:\w+ ){0,4}(?P<matrix>§\d+)(?: ,)? (?:\w+ ){1,4}"
EIGENPAIRS = tuple(
    rf"(?P<{one}>§\d+) (?:\w+ ){{1,4}}eigen{one} {_OF_A_MATRIX}eigen{other} (?P<{other}>§\d+)"
    for one, other in (("vector", "value"), ("value", "vector"))
)

FUNCTIONS = {
    "σ": r"sigmoid|logistic|シ ?グ ?モ ?イ ?ド",
    "Φ": r"standard (?:normal|gaussian)|(?:normal|gaussian) (?:cdf|cumulative)",
    "φ": r"standard (?:normal|gaussian) (?:density|pdf|.* its density)",
    "B": r"beta function",
    "E": r"expectation(?! maximi)|expected value|期 ?待 ?値|期 ?望",
}
"""A document that has these words means the built-in function by its letter."""

ITERATING = r"compos(?:e|ed|ition|ing)|iterate|合 ?成|复 ?合"
"""Beside `f²`, these make it `f ∘ f`."""
BITS = r"bernoulli|indicator|coin|label|ベ ?ル ?ヌ|伯 ?努 ?利|指 ?示|示 ?性"
"""Words for what may be 0 or 1."""
GENERAL = r"any|every|always|(?:chain|product) rule"
"""These present it as an identity, whatever else is said."""
MODEL = (
    r"factori[sz]\w*|graph\w*|generative|network|model(?:led|ed)?|structure|form|mean field|naive"
    r"|dag|nodes?"
)
"""These present a product of densities as an assumption."""
TASK = r"\b(?:show|prove|verify|derive)\b|示せ|導け|確かめよ|求めよ|证明|验证"
"""Beside a formula, these set it as a task."""
