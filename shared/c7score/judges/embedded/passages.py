"""Choose the text that the embedded judge's model reads for a question and a snippet."""

import re
from collections.abc import Sequence
from itertools import chain
from statistics import fmean

from c7score.judges.embedded.echoes import Echoes
from c7score.snippets.model import Snippet
from c7score.text.terms import distinct_terms

_WINDOW = 900
_QUOTED = re.compile(r"""`([^`]++)`|(?<!\w)'([^']++)'(?!\w)|"([^"]++)\"""")
_WORD = re.compile(r"\w++")


def passages(question: str, snippet: Snippet, names: Sequence[str]) -> tuple[str, str, str]:
    """The question, the text that describes the snippet (its head), and its content (its body)."""
    has_code = bool(snippet.code.strip())
    head, body = (
        (snippet.caption, snippet.code) if has_code else (snippet.title, snippet.description)
    )
    if names and distinct_terms(_without_names(question, names)):
        question, head, body = (_without_names(text, names) for text in (question, head, body))
    wanted, echoes = distinct_terms(question), Echoes(question)
    strip = echoes.strip_code if has_code else echoes.strip_prose
    # Several windows are searched for echoes, so that an echo does not decide which one is read.
    body = strip(_best_window(body, wanted, 8 * _WINDOW))
    return question, _best_window(head, wanted).strip(), _best_window(body, wanted).strip()


def quoted(question: str) -> list[list[str]]:
    """The words of each name or value that the question puts in quotes or backticks."""
    found = (_WORD.findall("".join(groups)) for groups in _QUOTED.findall(question))
    return [words for words in found if words]


def unquoted(question: str, body: str) -> tuple[str, str]:
    """The question and the body without the quoted names and values, which leaves the action."""
    words = {word for each in quoted(question) for word in each}
    return _QUOTED.sub(" ", question), _WORD.sub(lambda w: "" if w[0] in words else w[0], body)


def missing_share(question: str, snippet: Snippet) -> float:
    """The share of the question's quoted words that the snippet lacks, outside its echoes."""
    missing = set(chain(*quoted(question))).difference(_WORD.findall(snippet.caption))
    missing.difference_update(_WORD.findall(Echoes(question).strip_code(snippet.code)))
    return fmean(fmean(word in missing for word in each) for each in quoted(question))


def _without_names(text: str, names: Sequence[str]) -> str:
    name = "|".join(map(re.escape, names))
    return re.sub(rf"(?: (?:in|with|using))? ?\b(?:{name})(?:\.js|'s)?\b", "", text, flags=re.I)


def _best_window(text: str, wanted: set[str], size: int = _WINDOW) -> str:
    """The model reads about one window of text. Give it the one with most of the question in it."""
    if len(text) <= size:
        return text
    step = size // 2
    starts = range(0, len(text) - step, step)
    best = max(starts, key=lambda at: len(wanted & distinct_terms(text[at : at + size])))
    start = text.rfind("\n", max(0, best - 80), best) + 1 or best
    return text[start : start + 2 * size]
