"""Warn of docs and questions that are not in English, the embedded model's only language."""

import re
from collections.abc import Sequence

from c7score.snippets.model import Snippet

_NOT_PROSE = re.compile(r"""`[^`]*+`|"[^"\n]*+"|<[^<>\n]*+>|[\w-]++(?:[./:=@]++[\w-]++)++""")
_WORD = re.compile(r"[\u3040-\u30ff\u3400-\u9fff]{1,2}|[\u0900-\u0eff]{1,5}|\b[^\W\d_]{2,}+")
_ENGLISH = frozenset(
    """the of and to is are with for that this you your how what when which why where can from it
    be by not or if will should does my""".split()  # noqa: SIM905
)
# The commonest words without accents, leaving out those that English or its jargon has too.
_OTHER = frozenset(
    """
    el los las una del que por para con como puedo puede cuando este esta se su lo al un la en de
    le les des une du est dans pour avec sur vous je pas qui ce cette sont au aux et ou faire
    der die das und ist ein eine einen einem nicht mit von zu wie ich kann wird werden auf im den
    um uma em na ao posso pode seu sua eu da
    il di che gli della nel sono si questo
    het een van ik hoe voor niet zijn wordt kan te
    och att som hur jag og av til ikke jeg hvordan ett det
    jak nie jest czy dla oraz aby lze pro cum sau este pentru
    bir ve bu ile olarak ja ei miten kuinka az egy hogy hogyan
    yang dan untuk dengan ini dari bagaimana cara saya anda
    """.split()  # noqa: SIM905
)
_SECTIONS, _CHARACTERS = 300, 600
_DOCS_SHARE = 0.3
_CONSEQUENCE = (
    "The embedded judge reads only English, so its estimates for them mean nothing. "
    "Use a language model: --judge agent."
)


def language_warnings(entries: Sequence[Snippet], questions: Sequence[str]) -> list[str]:
    subjects = ["The docs do"] if _docs_are_foreign(entries) else []
    if count := sum(_is_foreign(*_evidence(question)) for question in questions):
        some = f"{count} of the {len(questions)} questions {'does' if count == 1 else 'do'}"
        subjects.append(some if questions[1:] else "The question does")
    return [f"{subject} not seem to be in English. {_CONSEQUENCE}" for subject in subjects]


def _docs_are_foreign(entries: Sequence[Snippet]) -> bool:
    sample = entries[:: len(entries) // _SECTIONS + 1]
    counts = [_evidence(each.caption[:_CHARACTERS]) for each in sample]
    # A section with hardly any prose says nothing either way.
    foreign = [_is_foreign(*each) for each in counts if sum(each) > 1]
    return sum(foreign) > _DOCS_SHARE * len(foreign)


def _evidence(text: str) -> tuple[int, int]:
    """How many of its words point to English, and how many to another language."""
    words = _WORD.findall(_NOT_PROSE.sub(" ", text).lower())
    other = sum(word in _OTHER or not word.isascii() for word in words)
    return sum(word in _ENGLISH for word in words), other


def _is_foreign(english: int, other: int) -> bool:
    return other > max(1, 2 * english)
