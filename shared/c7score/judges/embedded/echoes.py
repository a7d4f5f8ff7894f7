"""Remove text that only repeats a question, which an embedding would rate as a perfect answer."""

import re

from c7score.text.terms import STOP_WORDS, distinct_terms

_SENTENCE = re.compile(r"(?:[^\n?.]++|[?.](?=\S))++[?.]?")
_WRAPPED_SENTENCE = re.compile(r"(?:[^?.]++|[?.](?=\w))++[?.]?")
_LINE_COMMENT = r"(?:\#(?![!\[]|include|define)|(?<!:)//|--[ ])[^\n]*+"
_COMMENT_OR_STRING = re.compile(
    rf"""
    (?P<comment>
        {_LINE_COMMENT}(?:\n[ \t]*+{_LINE_COMMENT})*+
        | /\*.{{0,2000}}?\*/ | <!--.{{0,2000}}?--> | ^[ \t]*+\*[ ][^\n]*+
    )
    | \"\"\".{{0,2000}}?\"\"\" | '''.{{0,2000}}?''' | `[^`]{{0,2000}}+`
    | "(?:[^"\\\n]|\\.){{0,2000}}+" | '(?:[^'\\\n]|\\.|(?<=\w)'(?=\w)){{0,2000}}+'
    """,
    re.VERBOSE | re.DOTALL | re.MULTILINE,
)
# A sentence outside any quotes, or one that is written as an identifier.
_BARE_WORDS = re.compile(r"(?<![\w-])(?:[\w-]++(?:[ ,]++[\w-]++){3,}+\??|[\w-]{20,}+)")
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_ASKS = re.compile(r"\bhow (?:do|does|can|to|should|would)\b|^(?:what|why|can i|is there)\b")
_CODE_MARK = re.compile(r"[`(=_]|\w\.\w")
# Shares of the question's terms in a text, or of the text's terms in the question.
_NEARLY_ALL, _MOST, _SOME = 0.8, 0.6, 0.4
_SENTENCE_WORDS = 4


class Echoes:
    """Recognizes one question, word for word or lightly reworded."""

    def __init__(self, question: str) -> None:
        self._terms = distinct_terms(question)
        self._stop_words = STOP_WORDS.intersection(_words(question))

    def strip_prose(self, prose: str) -> str:
        return _SENTENCE.sub(lambda found: "" if self._is_echo(found[0]) else found[0], prose)

    def strip_code(self, code: str) -> str:
        """A string that the code acts on, such as a query, goes only if it reads as a question."""
        code = _COMMENT_OR_STRING.sub(self._strip_comment_or_string, code)
        return _BARE_WORDS.sub(lambda run: "" if self._reads_as_question(run[0]) else run[0], code)

    def _strip_comment_or_string(self, piece: re.Match[str]) -> str:
        if self._terms.isdisjoint(distinct_terms(piece[0])):
            return piece[0]
        repeats = self._restates if piece["comment"] else self._reads_as_question
        return _WRAPPED_SENTENCE.sub(lambda found: "" if repeats(found[0]) else found[0], piece[0])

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

    def _shares(self, text: str) -> tuple[float, float]:
        """The share of the question's terms that the text has, and the reverse."""
        own = distinct_terms(text)
        shared = len(own & self._terms)
        return (shared / len(self._terms), shared / len(own)) if shared else (0, 0)


def _words(text: str) -> list[str]:
    return [word.lower() for word in _WORD.findall(text)]


def _asks(text: str) -> bool:
    return bool(_ASKS.search(" ".join(_words(text))))
