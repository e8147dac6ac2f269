"""The conditions in a sentence. Each formula counts, whatever the words around it."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from symbounds.errors import InputError
from symbounds.formulas import Formula, Relation, variable
from symbounds.referee.manuscripts.language.quantities import ONE, ZERO
from symbounds.referee.manuscripts.language.statements import Hypothesis
from symbounds.referee.manuscripts.limits import AGGREGATES, Lifted, Limit
from symbounds.referee.manuscripts.scopes import Setting, names_in, stating
from symbounds.referee.manuscripts.text.sentences import Description, descriptions, formulas_in, words_of
from symbounds.referee.manuscripts.text.skeletons import SYMBOL, Symbol, skeleton, symbols_in


def _pattern(text: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{text})", re.IGNORECASE)


_RENAMING = _pattern(
    r"(?:let(?:ting)?|set(?:ting)?|tak(?:e|ing)|choos(?:e|ing)|put|define|for (?:all|every|any))\s+"
    r"\$([^$=<>]+?)(?:[=<>]|\\(?:in|[lg]eq?)\b)"
)
_SINGLED_OUT = re.compile(
    r"\$([^$]+)\$ (?:be|is|denotes?) (?:the|an?) "
    r"(?:index|largest|smallest|first|last|best|optimal|unique|solution|root|m(?:ax|in)imi[sz]er)\b"
)
# After these, what follows may be about the case that the formula excludes.
_EXCLUDING = _pattern(
    r"otherwise|else|unless|except|exclud|not\b|cannot|never|neither|nothing|fail|false|contra|trivial|vacuous"
    r"|obvious|clear\b|immediate|remaining|other case|base case|opposite|outside|violat"
)
_CONDITIONAL = _pattern(r"(?:if|when|case|for)\b")
_COMPARISONS = {
    r"at most|(?:no|not) (?:more|larger|greater|bigger) than|(?:not|never|cannot) exceeds?|up to"
    r"|(?:upper[ -])?bounded (?:(?:from )?above )?by|(?:less|smaller) than or equal to": r"\le",
    r"at least|(?:no|not) (?:less|smaller) than|bounded (?:from )?below by"
    r"|(?:greater|larger) than or equal to": r"\ge",
    r"(?:less|smaller) than|below": "<",
    r"(?:more|larger|greater|bigger) than|exceeds?|above": ">",
    r"equals?(?: to)?|(?:set|chosen) to(?: be)?": "=",
    r"(?:in|from|belongs? to)(?: the (?:interval|range))?(?= \$\s*(?:\\left\s*)?[\[(\]])": r"\in",
}
_FILLER = r"(?:(?:is|are|be|does|do|must|an?|always|strictly|lies?|tak\w+|values|with|real|number) )"
_IN_WORDS = re.compile(
    rf"\$([^$]{{1,40}})\$ {_FILLER}{{0,5}}(?:{'|'.join(f'({each})' for each in _COMPARISONS)}) "
    r"(\$[^$]+\$|\d+(?:[./]\d+)?|one\b|zero\b)"
)
_RELATION = re.compile(
    r"[=<>≤≥≠∈]|\\(?:[lgn]e|[lg]t\b|in\b|notin|ll\b|gg\b|sim|approx|asymp|[lg]\w*sim|equiv|perp|gets|leftarrow)"
)
_ASSIGNING = re.compile(r"\\(?:equiv|gets|leftarrow)\b")
_ONE_SIDED = re.compile(r":?=|\\(?:in|notin|sim|equiv|gets|leftarrow)(?![a-z])")
_SAMPLE = re.compile(
    r"(\\?[A-Za-z]+)\s*_\s*\{?[01]\}?\s*,(?:[^,]{1,20},)?\s*\\[lc]?dots\w?\s*,?\s*\1\s*_\s*(?:\w|\{\w\})"
)
_ORDERED = {"positive": ">", "non-?negative": ">=", "negative": "<", "non-?positive": "<=", "non-?zero": "!="}
_WHOLE = _pattern(r"integer|natural|whole number|number of|count\b")
_FRACTION = _pattern(r"(?:probabilit(?:y|ies)|fraction|proportion|frequency)\s*(?:$|of|that)|.*unit interval")
_RESTRICTING = _pattern(
    r"small|large|tiny|even\b|odd\b|prime|power of|multiple of|divisible|sorted|ordered|monoton|between"
    r"|(?:non-?)?(?:in|de)creasing|close to|near\b|negligible|(?:absolute|universal|numerical)\b.* constant"
    r"|suitabl|appropriate|(?<!sub-)(?:gaussian|exponential)|normal\b|bernoulli|uniform|poisson|binomial"
    r"|orthogonal|orthonormal|parallel|distinct|conjugate|complement"
)
_NORMALISED = _pattern(
    r"distribution|simplex|probability vector|unit\b|normali[sz]ed|cent(?:e?red)|mean.zero|zero.mean"
    r"|rademacher|signs?\b|binary|label|indicator|convex (?:weights|combination)|symmetric|unbiased"
    r"|sum(?:ming)? (?:up )?to"
)
_SUMMARY = _pattern(
    r"mean|average|expect|varian|deviation|moment|max|min|sup|inf|sum\b|total|norm\b|bound|radius|diam"
)
_CHANGING = _pattern(
    r"line to line|(?:may|can) (?:change|vary|differ)|(?:absolute|universal|numerical) constants"
)
# These invoke a fact about the symbols of a step.
_APPEAL = _pattern(
    r"(?:our|the|this|that) (?:\w+ )?choice|by (?:the )?(?:definition|construction)|inducti|balanc|homogene"
    r"|without loss|w\.?l\.?o\.?g|rescal|normali[sz]|pythagor|orthogonal|mean.zero|zero.mean|cent(?:e?red)"
    r"|unbiased|martingale|projection|mistake|optimality|non-?(?:in|de)creasing"
    r"|(?:ignoring|up to) (?:\w+ )?constant|(?:by|using|from|with|of)[ ~]*\\eqref"
)
_EXISTING = re.compile(r"\b(?:for some|there (?:is|are|exists?)) (?:[a-z-]+ ){0,4}#(\d+)", re.IGNORECASE)
_PLAIN_WORDS = re.compile(
    r"(?:\b(?:an?|the|any|two|three|some|arbitrary|fixed|given|real|reals|numbers?|scalars?|vectors?|random"
    r"|variables?|sequences?|of|in|and|valued|independent|finite|points?|parameters?|integers?|positive"
    r"|non-?negative|convex|closed|compact|non-?empty|sets?|class|space|domain|subset|hypothes[ie]s|functions)\b"
    r"|#\d+|\W)*"
)


def says_nothing(description: Description) -> bool:
    """Beyond the kind of thing that its symbols are."""
    return bool(_PLAIN_WORDS.fullmatch(description.words))


def _limits(found: list[Symbol], words: str, **options: object) -> Setting:
    words = " ".join(re.sub(r"#\d+", "...", words).split())[:60]
    return Setting(unread=[Limit(each.name, words, **options) for each in dict.fromkeys(found)])  # type: ignore[arg-type]


def _unread(formula: str) -> Setting:
    """An equation or a membership is about its left side; another relation is about both."""
    bones = skeleton(formula)
    if _ONE_SIDED.search(bones):
        # The arguments of a function are not what is restricted.
        bones = re.sub(rf"({SYMBOL}|\\[A-Za-z]+)[(\[].*", r"\1", _ONE_SIDED.split(bones)[0])
    restated = Lifted.BY_EQUATION if re.search(r"\\in\s*\\(?:Delta|\{)", formula) else Lifted.NEVER
    whole_space = re.search(r"\\in\\bb[RC]\^[^_]*$", skeleton(formula))
    return (
        Setting()
        if whole_space or bones.startswith("[")
        else _limits(symbols_in(bones), formula, lifted=restated)
    )


def condition(formula: str, scope: Setting, aside: bool = False) -> Setting:
    """What a counterexample must respect, if the formula holds."""
    if not _RELATION.search(formula):
        return Setting()
    try:
        stated = stating(_SAMPLE.sub(r"\1_i", _ASSIGNING.sub("=", formula)), scope).softened()
    except InputError:
        return _unread(formula)
    stated.hypotheses = [replace(each, yields=aside, aside=aside) for each in stated.hypotheses]
    return stated


def _compared_in_words(sentence: str) -> Iterator[str]:
    for subject, *phrases, bound in _IN_WORDS.findall(sentence):
        sign = next(sign for sign, phrase in zip(_COMPARISONS.values(), phrases, strict=True) if phrase)
        if not _RELATION.search(subject):
            yield f"{subject} {sign} { {'one': '1', 'zero': '0'}.get(bound, bound.strip('$')) }"


def _leaf(symbol: Symbol) -> Formula:
    indices = tuple(map(variable, "ij"[: symbol.indices]))
    return Formula("entry", indices, symbol.name) if indices else variable(symbol.name)


def _described(description: Description) -> Iterator[Setting]:
    found, head, words = description.symbols, description.head, description.words
    bounds = [
        (op, ZERO)
        for word, op in _ORDERED.items()
        if re.search(rf"(?<![\w-]){word}\b(?! (?:semi|def))", head)
    ]
    bounds += [(">=", ZERO), ("<=", ONE)] * bool(_FRACTION.match(re.sub(r"^(?:an?|the) ", "", words)))
    relations = [Relation(_leaf(each), op, value) for each in found for op, value in bounds]
    whole = {each.name for each in found if _WHOLE.search(words[: len(head) + 3])}
    yield Setting([Hypothesis(each, soft=True) for each in relations], whole=whole)
    if _RESTRICTING.search(words if description.is_predicate else head):
        yield _limits(found, words)
    elif _NORMALISED.search(words):
        yield _limits(found, words, lifted=Lifted.BY_EQUATION)
    elif description.is_predicate and not says_nothing(description):
        yield _limits(found, words, lifted=Lifted.BY_HYPOTHESIS, of_vectors=False, indices=found[0].indices)
        if others := frozenset(each.name for each in description.others):
            yield _limits(found, words, lifted=Lifted.BY_TIE, beside=others, of_vectors="proj" in words)
        if _SUMMARY.search(words):
            beside = {AGGREGATES, *(each.name for each in description.others)}
            yield _limits(found, words, lifted=Lifted.BY_EQUATION, beside=frozenset(beside))


def _renamed(sentence: str, scope: Setting) -> Iterator[Setting]:
    for symbol in _SINGLED_OUT.findall(sentence):
        with suppress(InputError):
            yield Setting(meaningful=names_in(symbol, scope))
    for symbol in _RENAMING.findall(sentence):
        with suppress(InputError):
            if scope.displayed and (names := names_in(symbol, scope) & scope.displayed):
                yield Setting(meaningful=names)


def appeals_in(words: str) -> Setting:
    """Unless a given ties its symbols together, the fact that a step invokes is not known here."""
    return Setting(
        unread=[
            Limit("", each[0], Lifted.BY_TIE) for each in re.finditer(rf"(?i){_APPEAL.pattern}\w*", words)
        ]
    )


def conditions_in(sentence: str, scope: Setting, *, following: str = "", own: bool = False) -> Setting:
    """`following` is the next sentence. With `own`, a display is part of this one."""
    result = Setting()
    if "$" not in sentence:
        return result
    # A case of equality is no condition.
    sentence = re.sub(r"\b[Ee]quality (?:holds|is attained|if|iff|only|when|at|for)[^.]*", "", sentence)
    words, formulas = words_of(sentence), formulas_in(sentence)
    aside = bool(_EXCLUDING.search(f"{words} {following}") or (not own and _CONDITIONAL.search(words)))
    found = [*_renamed(sentence, scope), *(condition(each, scope, aside) for each in formulas)]
    found += [condition(each, scope, aside) for each in _compared_in_words(sentence)]
    found += [each for description in descriptions(sentence) for each in _described(description)]
    for formula in (each for k in _EXISTING.findall(words) for each in formulas[int(k) :][:1]):
        subject = _RELATION.split(skeleton(formula))
        found.append(_limits(symbols_in(subject[len(subject) == 3]), f"for some {formula}"))
    if changing := _CHANGING.search(words):
        constants = [each for each in symbols_in("".join(map(skeleton, formulas))) if each.name[0] in "cCK"]
        found.append(_limits(constants, changing[0], varies=True))
    for each in found:
        result.extend(each)
    return result
