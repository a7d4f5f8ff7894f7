"""The words by which docs say that an example is wrong, or outdated, on purpose."""

import re

API_ERROR = r"(?:Attribute|Type|Import|ModuleNotFound|Syntax|Indentation)Error"
"""What misusing an API raises. Any other error comes from a call that the library accepted."""

VERSION = r"(?:v|versions? )?\d[\d.x]*+"
_NOUN = r"(?:way|api|code|example|style|syntax|usage|version|approach|pattern|practice|form|import)"
_END = r"\s*+(?:[^\w\s]*+$|[:!(,\u2013\u2014]|[.-](?!\w))"
_WRONG = re.compile(
    r"\W{0,4}?[❌✗✘✖🚫⛔👎]|.*[❌✗✘✖🚫⛔👎]\W*+$|\W*+(?:the |an? |this is (?:the |an? )?)?"
    r"(?:before|previously|old|bad|wrong|incorrect|avoid|anti-?pattern|don'?t|do not|don'ts"
    r"|not (?:supported|allowed|valid)"
    r"|(?:don'?t|do not|never|avoid)(?: do| doing| write| use| copy)? (?:this|that|it like this)"
    r"|what not to do|(?:(?:does|would) ?n[o']t|will not|won't|no longer) works?)"
    rf"(?: {_NOUN}s?)?(?: \(?(?:in )?(?:[\w.]++ )?{VERSION}\)?)?{_END}"
)
_RIGHT = re.compile(
    r"\W{0,4}?[✅✓✔👍]|.*[✅✓✔👍]\W*+$|\W*+(?:the |an? |this is (?:the |an? )?)?"
    r"(?:(?:after|now|new|good|better|right|correct|ok|fixed|safer?|prefer(?:red)?|recommended|do)"
    rf"(?: {_NOUN}s?)?(?: \(?(?:in )?(?:[\w.]++ )?{VERSION}\)?)?{_END}|do this|instead\b(?! of))"
    r"|.*\binstead\W*+$"
)
_SHOWN = rf"(?:this|these|the following|the {_NOUN} below)(?: {_NOUN}s?| snippet)?"
_PAST = (
    r"(?:(?:you|we|one) (?:wrote|did|called|used|(?:had|needed) to|would have)\b"
    r"|(?:this|it) (?:was written|looked like|was:))"
)
_LEAD_IN = re.compile(
    rf"\b(?:don't|do not|never|avoid) (?:do|doing|write|writing|use|using) "
    rf"(?:(?:it |something |{_NOUN} )?like )?{_SHOWN}\W*+$"
    rf"|\b{_SHOWN} (?:is|are|would be) (?:wrong|incorrect|invalid|a mistake)\b"
    rf"|\b{_SHOWN} (?:will not|won't|does not|doesn't|no longer) (?:works?|compile)\W*+$"
    rf"|\b{_SHOWN} (?:will |would )?(?:fails?|(?:raises?|throws?) an? \W?{API_ERROR.lower()})\W*+$"
    r"|^(?:typescript|the (?:compiler|type checker)) (?:will )?(?:reject|complain|catch)[^,]*+$"
    r"|\b(?:instead of|rather than)(?: (?:doing|writing|using))?(?: this)?:$"
    rf"|\b(?:you|we) used to (?:write|do)\b|\bthe old {_NOUN} (?:was|looked|is)\b"
    rf"|^(?:previously|formerly|(?:before|prior to) (?:[\w.]++ )?{VERSION}),"
    rf"|^(?:in|with|until|up to|before|prior to) (?:[\w.]++ )?{VERSION}(?: (?:and|or) \w++)?,? "
    rf"{_PAST}|^(?:in|with) (?:an? )?(?:old(?:er)?|earlier|previous) (?:version|release)s?"
    rf"(?: of [\w.]++)?,? (?:{_PAST}|you would\b)"
)
_CHECKER = re.compile(r"\b(?:types?|typescript|tsc?|compil\w++|assignable)\b|\btype-?check")
_REFUSAL = re.compile(r"\b(?:errors?|fail\w*+|reject\w*+|not|cannot)\b|n't\b")
_VERDICT = re.compile(r"\bts\(?\d{4}\b|^\$expecterror\b|^invalid\W*+$|^invalid[:!,]")
_REMOVED = re.compile(rf"(?:^|\()removed(?: {_NOUN}s?| (?:in|since) [^()]*+)?\)?$")
_REMEDY = re.compile(r"\binstead\b(?! of)|\b(?:now|but|so)\b")
_CONDITION = re.compile(r"\b(?:[Ii]f|[Uu]nless|When|Without)\b")
_THIS_CODE = re.compile(r"\b(?:above|(?:run|execute|try|do) (?:it|this|that))\b")
_MISSING = re.compile(r"(?:attribute|keyword argument|named?) '(\w++)|\b(\w++) is not a function")
_SENTENCE_END = re.compile(r"(?<=[.!?])\s++(?=[A-Z*_])|\n\n")
_MAX_LENGTH = 300


def says_wrong(label: str) -> bool:
    """Whether a heading, a title or a comment is a label such as "Before" or "Bad: no key"."""
    return bool(_WRONG.match(_normal(label[:_MAX_LENGTH])))


def says_right(label: str) -> bool:
    return bool(_RIGHT.match(_normal(label[:_MAX_LENGTH])))


def says_rejected(comment: str) -> bool:
    """Whether it speaks both of the type checker and of a failure, in whatever words."""
    text = _normal(comment[:_MAX_LENGTH])
    return bool(_VERDICT.search(text) or (_CHECKER.search(text) and _REFUSAL.search(text)))


def says_removed(heading: str) -> bool:
    return bool(_REMOVED.search(_normal(heading[:_MAX_LENGTH])))


def introduces_a_mistake(prose: str) -> bool:
    """Whether the last sentence says that what follows is wrong."""
    sentence = _normal(_SENTENCE_END.split(prose[-_MAX_LENGTH:].strip())[-1])
    if _REMEDY.search(sentence) or says_right(sentence):
        return False
    # A sentence that ends in a full stop may be about the block above it.
    leads_on = not sentence.endswith(".") or "following" in sentence or "below" in sentence
    is_label = says_wrong(sentence) and not re.match(r"\W*+\w++,", sentence)
    return is_label or (leads_on and bool(_LEAD_IN.search(sentence)))


def is_error_of(code: str, error: str, prose: str) -> bool:
    """Not if the code lacks the name that the error is about, or it comes only on a condition."""
    missing = _MISSING.search(error)
    if missing and (missing[1] or missing[2]) not in code:
        return False
    return not _CONDITION.search(prose) or bool(_THIS_CODE.search(prose))


def _normal(text: str) -> str:
    return " ".join(text.lower().replace("\u2019", "'").replace("*", "").split())
