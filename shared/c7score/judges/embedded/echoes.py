"""Take out the text that only repeats a question: to an embedding, it is the perfect answer."""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import chain, pairwise

from c7score.judges.embedded.sharing import cached_if_short
from c7score.text.terms import STOP_WORDS, distinct_terms, terms

_SENTENCE = re.compile(r"(?:[^\n?.]++|[?.](?=\S))++[?.]?")
_WRAPPED_SENTENCE = re.compile(r"(?:[^?.]++|[?.](?=\w))++[?.]?")
_LINE_COMMENT = r"(?:\#(?![!\[]|include|define)|(?<!:)//|--[ ])[^\n]*+"
_PIECE = re.compile(
    rf"""
    (?=[\#/<\-*"'` \t])  # Most places are ruled out at a glance.
    (?:(?P<comment>
        {_LINE_COMMENT}(?:\n[ \t]*+{_LINE_COMMENT})*+
        | /\*.{{0,2000}}?\*/ | <!--.{{0,2000}}?--> | ^[ \t]*+\*[ ][^\n]*+
    )
    | (?P<string>
        \"\"\".{{0,2000}}?\"\"\" | '''.{{0,2000}}?''' | `[^`]{{0,2000}}+`
        | "(?:[^"\\\n]|\\.){{0,2000}}+" | '(?:[^'\\\n]|\\.|(?<=\w)'(?=\w)){{0,2000}}+'
    ))""",
    re.VERBOSE | re.DOTALL | re.MULTILINE,
)
# What parts two literals that stand side by side, or in one call or list.
_BETWEEN_STRINGS = re.compile(r"[\s,+\\]*+(?:\w++ ?[=:] ?)?[a-z]?")
# A sentence outside any quotes, or one that is written as an identifier.
_BARE_WORDS = re.compile(r"(?<![\w-])(?:[\w-]++(?:[ ,]++[\w-]++){3,}+\??|[\w-]{20,}+)")
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_ASKS = re.compile(r"\bhow (?:do|does|can|to|should|would)\b|^(?:what|why|can i|is there)\b")
_OUTPUT_WORDS = "print println printf puts echo log logger logging console writeline"
# What stands on the line before a string that is only shown.
_OUTPUT = re.compile(rf"\b(?:{_OUTPUT_WORDS.replace(' ', '|')})\b[\w.!]*+[\s(]*+[a-z]?$", re.I)
_ASSIGNMENT = re.compile(r"^[ \t]*+(?:\w++ )?(\w++) ?:?= ?[a-z]?$", re.MULTILINE)
_FILLER = frozenset(terms(f"{_OUTPUT_WORDS} fmt system out info debug warn pass const let var"))
_CODE_MARK = re.compile(r"[`(=_]|\w\.\w")
_LOOK_BACK = 80
# Shares of the question's terms in a text, or of the text's terms in the question.
_NEARLY_ALL, _MOST, _SOME = 0.8, 0.6, 0.4
_SENTENCE_WORDS = 4


class _Code:
    """Code with its comments and strings found, which is the same for every question."""

    def __init__(self, code: str) -> None:
        self.text = code
        self.pieces = list(_PIECE.finditer(code))
        self._between = [
            code[first.end() if first else 0 : second.start() if second else None]
            for first, second in pairwise([None, *self.pieces, None])
        ]
        self.other_terms = distinct_terms(" ".join(self._between))

    def replace(self, change: Callable[[re.Match[str]], str]) -> str:
        pairs = zip(self._between, [*map(change, self.pieces), ""], strict=True)
        return "".join(chain.from_iterable(pairs))


class Echoes:
    """Recognizes one question, word for word or lightly reworded."""

    def __init__(self, question: str) -> None:
        self._terms = set(terms(question))
        self._stop_words = STOP_WORDS.intersection(_words(question))
        self._is_about_output = not self._terms.isdisjoint(terms(_OUTPUT_WORDS))

    def strip_prose(self, prose: str) -> str:
        return _SENTENCE.sub(lambda found: "" if self._is_echo(found[0]) else found[0], prose)

    def strip_code(self, code: str) -> str:
        """A string that the code acts on, such as a query, goes only if it reads as a question."""
        parsed = self._join_strings(_parse(code))
        idle = self._does_nothing(parsed)
        shown = [each[0] for each in parsed.pieces if self._is_only_shown(each)]
        # Counted together, since a question can be spread over several strings.
        shows_question = self._shares(" ".join(shown))[0] >= _MOST

        def strip(piece: re.Match[str]) -> str:
            text, (covered, own) = piece[0], self._shares(piece[0])
            if not covered:
                return text
            if idle and (piece["comment"] or len(_words(text)) >= _SENTENCE_WORDS):
                return ""
            if self._is_only_shown(piece) and (
                covered >= _MOST or (shows_question and own >= _SOME)
            ):
                return ""
            repeats = self._restates if piece["comment"] else self._reads_as_question
            return _WRAPPED_SENTENCE.sub(lambda found: "" if repeats(found[0]) else found[0], text)

        code = parsed.replace(strip)
        return _BARE_WORDS.sub(lambda run: "" if self._reads_as_question(run[0]) else run[0], code)

    def _join_strings(self, parsed: _Code) -> _Code:
        """Make one string of those that spell the question between them."""
        runs: list[list[re.Match[str]]] = []
        code = parsed.text
        for piece in (each for each in parsed.pieces if each["string"]):
            if runs and _BETWEEN_STRINGS.fullmatch(code, runs[-1][-1].end(), piece.start()):
                runs[-1].append(piece)
            else:
                runs.append([piece])
        for run in reversed([each for each in runs if len(each) > 1]):
            texts = [each[0].strip("\"'`") for each in run]
            # The cut may be between two words, or inside one.
            joined = max(" ".join(texts), "".join(texts), key=self._shares)
            if any(map(self._reads_as_question, _WRAPPED_SENTENCE.findall(joined))):
                code = f'{code[: run[0].start()]}"""{joined}"""{code[run[-1].end() :]}'
        return parsed if code is parsed.text else _Code(code)

    def _is_echo(self, sentence: str) -> bool:
        covered, own = self._shares(sentence)
        if sentence.endswith("?") or covered == own == 1:
            return True
        # An answer often starts with the question's words, and then names what to call.
        adds_nothing = own >= _NEARLY_ALL or _asks(sentence)
        return covered >= _MOST and adds_nothing and not _CODE_MARK.search(sentence)

    def _restates(self, comment: str) -> bool:
        return (
            comment.endswith("?")
            or min(self._shares(comment)) >= _MOST
            or self._reads_as_question(comment)
        )

    def _reads_as_question(self, text: str) -> bool:
        covered, own = self._shares(text)
        if covered < _SOME:
            return False
        if _asks(text):
            return True
        is_sentence = len(self._stop_words.intersection(_words(text))) > 1
        is_word_list = own >= _NEARLY_ALL and len(self._terms) > _SENTENCE_WORDS
        return covered >= _MOST and own >= _SOME and (is_sentence or is_word_list)

    def _is_only_shown(self, piece: re.Match[str]) -> bool:
        """Whether it is a string that is printed, or is put in a name that nothing reads."""
        if not piece["string"] or self._is_about_output:
            return False
        is_printed, name = _use_of(piece.string[max(0, piece.start() - _LOOK_BACK) : piece.start()])
        if is_printed or not name or self._terms.intersection(terms(name)):
            return is_printed
        # A setting is never read either, but its value is no sentence.
        is_sentence = len(self._stop_words.intersection(_words(piece[0]))) > 1
        return is_sentence and piece.string.count(name) == 1

    def _does_nothing(self, parsed: _Code) -> bool:
        """Whether it has nothing but comments and output of fixed text."""
        rest = parsed.other_terms
        # Without any word outside its strings, it may be JSON.
        is_data = not rest and parsed.text.lstrip().startswith(("{", "["))
        return rest <= _FILLER and not is_data and not self._is_about_output

    def _shares(self, text: str) -> tuple[float, float]:
        """The share of the question's terms that the text has, and the reverse."""
        own = _term_set(text)
        shared = len(own & self._terms)
        return (shared / len(self._terms), shared / len(own)) if shared else (0, 0)


def split_code(code: str, size: int) -> Iterator[str]:
    """Parts of at least `size` characters, cut at line ends outside comments and strings."""
    start = 0
    for found in re.finditer(rf"{_PIECE.pattern} | \n", code, _PIECE.flags):
        if found[0] == "\n" and found.end() - start >= size:
            yield code[start : found.end()]
            start = found.end()
    yield code[start:]


# Search gives the same code for many questions.
_parse = cached_if_short(_Code, longest=15_000, kept=64)
_term_set = cached_if_short(lambda text: frozenset(terms(text)), longest=500, kept=4096)


@lru_cache(4096)
def _use_of(before: str) -> tuple[bool, str]:
    """Whether the string that follows is printed, and the name that it is assigned to."""
    assigned = _ASSIGNMENT.search(before.rpartition("\n")[2])
    return bool(_OUTPUT.search(before)), assigned[1] if assigned else ""


def _words(text: str) -> list[str]:
    return [word.lower() for word in _WORD.findall(text)]


def _asks(text: str) -> bool:
    return bool(_ASKS.search(" ".join(_words(text))))
