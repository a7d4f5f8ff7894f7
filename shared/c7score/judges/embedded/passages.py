"""Choose the text that the embedded judge's model reads for a question and a snippet."""

import re
from collections.abc import Iterable, Sequence
from itertools import chain, pairwise
from statistics import fmean

from c7score.judges.embedded.echoes import Echoes, split_code
from c7score.judges.embedded.sharing import SharedItems, once_if_long
from c7score.snippets.model import Snippet
from c7score.text.terms import distinct_terms, terms

_WINDOW = 900
_HUGE = 100_000
_QUOTED = re.compile(r"""`([^`]++)`|(?<!\w)'([^']++)'(?!\w)|"([^"]++)\"""")
_WORD = re.compile(r"\w++")


def passages(question: str, snippet: Snippet, names: Sequence[str]) -> tuple[str, str, str]:
    """The question, what the snippet claims (its head), and what must support that (its body)."""
    names, has_code = tuple(names), bool(snippet.code.strip())
    head, body = (
        (snippet.caption, snippet.code) if has_code else (snippet.title, snippet.description)
    )
    if names and terms(_without_names(question, names)):
        question, head, body = (_without_names(text, names) for text in (question, head, body))
    wanted, echoes = set(terms(question)), Echoes(question)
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
    missing = set(chain(*quoted(question))) - _words(snippet.caption)
    wanted = {word for word in missing if word in snippet.code}
    for part in _parts(snippet.code):
        if not wanted:
            break
        if any(word in part for word in wanted) and not wanted.isdisjoint(_WORD.findall(part)):
            found = _words(Echoes(question).strip_code(part))
            wanted, missing = wanted - found, missing - found
    return fmean(fmean(word in missing for word in each) for each in quoted(question))


@once_if_long
def _words(text: str) -> set[str]:
    return set(_WORD.findall(text))


@once_if_long
def _parts(code: str) -> Iterable[str]:
    """Stripping echoes is slow, so huge code is stripped only where a word is looked for."""
    return SharedItems(split_code(code, 2 * _WINDOW)) if len(code) > _HUGE else [code]


@once_if_long
def _without_names(text: str, names: Sequence[str]) -> str:
    name = "|".join(map(re.escape, names))
    if text.isascii() and name.isascii() and not re.search(name.lower(), text.lower()):
        return text  # Far quicker to find out than with the whole pattern.
    return re.sub(rf"(?: (?:in|with|using))? ?\b(?:{name})(?:\.js|'s)?\b", "", text, flags=re.I)


def _best_window(text: str, wanted: set[str], size: int = _WINDOW) -> str:
    """The model reads about one window of text. Give it the one with most of the question in it."""
    if len(text) <= size:
        return text
    windows = _windows(text, size)
    best = max(windows, key=lambda at: len(wanted & windows[at]))
    start = text.rfind("\n", max(0, best - 80), best) + 1 or best
    return text[start : start + 2 * size]


@once_if_long
def _windows(text: str, size: int) -> dict[int, set[str]]:
    """The terms of each window, by where it starts. Windows overlap, so each half is read once."""
    step = size // 2
    halves = pairwise(_read_half(text[at : at + step]) for at in range(0, len(text), step))
    return {
        index * step: first.union(second, distinct_terms(first_ends + second_ends))
        for index, ((first, first_ends), (second, second_ends)) in enumerate(halves)
    }


def _read_half(text: str) -> tuple[set[str], str]:
    """The terms between the outermost spaces, and the rest, whose words may have been cut."""
    head, space, rest = text.partition(" ")
    middle, _, tail = rest.rpartition(" ")
    return distinct_terms(middle), head + space + tail
