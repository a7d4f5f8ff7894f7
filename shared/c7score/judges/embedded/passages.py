"""Choose the text that the embedded judge's model reads for a question and a snippet."""

import re
from collections.abc import Sequence
from statistics import fmean

from c7score.snippets.model import Snippet
from c7score.text.terms import terms

_WINDOW = 900
_SENTENCE = re.compile(r"(?:[^\n?.]++|[?.](?=\S))++[?.]?")
_COMMENT = re.compile(r"""(?:#|//|/\*|--|<!--|\"\"\"|^[ \t]*+\*)[^\n]*+""", re.MULTILINE)
_QUOTED = re.compile(r"""`([^`]++)`|(?<!\w)'([^']++)'(?!\w)|"([^"]++)\"""")
_WORD = re.compile(r"\w++")


def passages(question: str, snippet: Snippet, names: Sequence[str]) -> tuple[str, str, str]:
    """The question, what the snippet claims (its head), and what must support that (its body)."""
    if snippet.code.strip():
        head, body, sentences = snippet.caption, snippet.code, _COMMENT
    else:
        head, body, sentences = snippet.title, snippet.description, _SENTENCE
    if names and terms(_without_names(question, names)):
        question, head, body = (_without_names(text, names) for text in (question, head, body))
    wanted = set(terms(question))
    head, body = _best_window(head, wanted), _best_window(body, wanted)
    if "?" in question:
        body = sentences.sub(lambda found: "" if _is_question(found[0], wanted) else found[0], body)
    return question, head.strip(), body.strip()


def quoted(question: str) -> list[list[str]]:
    """The words of each name or value that the question puts in quotes or backticks."""
    found = (_WORD.findall("".join(groups)) for groups in _QUOTED.findall(question))
    return [words for words in found if words]


def unquoted(question: str, body: str) -> tuple[str, str]:
    """The question and the body without the quoted names and values, which leaves the action."""
    words = {word for each in quoted(question) for word in each}
    return _QUOTED.sub(" ", question), _WORD.sub(lambda w: "" if w[0] in words else w[0], body)


def missing_share(question: str, text: str) -> float:
    """The share of the question's quoted words that the text lacks."""
    present = set(_WORD.findall(text))
    return fmean(fmean(word not in present for word in each) for each in quoted(question))


def _is_question(sentence: str, wanted: set[str]) -> bool:
    """Whether a comment or sentence is a question, or only repeats the question's words."""
    return sentence.endswith("?") or set(terms(sentence)) == wanted


def _without_names(text: str, names: Sequence[str]) -> str:
    name = "|".join(map(re.escape, names))
    return re.sub(rf"(?: (?:in|with|using))? ?\b(?:{name})(?:\.js|'s)?\b", "", text, flags=re.I)


def _best_window(text: str, wanted: set[str]) -> str:
    """The model reads about one window of text. Give it the one with most of the question in it."""
    if len(text) <= _WINDOW:
        return text
    starts = range(0, len(text) - _WINDOW // 2, _WINDOW // 2)
    best = max(starts, key=lambda at: len(wanted.intersection(terms(text[at : at + _WINDOW]))))
    start = text.rfind("\n", max(0, best - 80), best) + 1 or best
    return text[start : start + 2 * _WINDOW]
