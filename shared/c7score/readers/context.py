"""Read the context of one question: snippets in any format, or bare code or prose."""

import re
from textwrap import dedent

from c7score.errors import InputError, LimitError
from c7score.limits import check_size
from c7score.readers.context7.fences import make_block
from c7score.readers.documents import has_fence, has_heading, read_dump, read_page
from c7score.readers.formats import certain_format
from c7score.readers.includes import NoIncludes
from c7score.snippets.model import Snippet
from c7score.text.decoding import replace_surrogates, tidy

NAME = "the context"
_PLAIN_WORD = re.compile(r"""[("']?[^\W\d_]+(?:['\u2019-][^\W\d_]+)*[)"']?[.,;:!?]?""")
_SENTENCE_END = re.compile(r"\w[.!?。](?:\s|$)")
_MIN_PLAIN_SHARE = 0.75


def read_context(text: str) -> tuple[Snippet, ...]:
    check_size(len(text), NAME)
    text = tidy(replace_surrogates(text))
    try:
        library = read_dump(text, NAME, NAME)
        if library is None and certain_format(text):
            library = read_page(text, NAME, NAME, NoIncludes(NAME))
    except LimitError:
        raise
    except InputError:
        # What would be refused as a file, such as HTML or other JSON, may well be an answer.
        library = None
    if library is not None:
        return library.entries
    text = dedent(text).strip("\n")
    if not text.strip():
        return ()
    # In bare code a comment looks like a heading, so without a fence the words must be prose.
    if has_fence(text) or (has_heading(text) and _is_prose(text.replace("#", ""))):
        page = read_page(text, NAME, NAME, NoIncludes(NAME))
        if page.entries:
            return page.entries
    if _is_prose(text):
        return (Snippet("", text, path=NAME, line=1, prose=True),)
    return (Snippet("", blocks=(make_block("", text),), path=NAME, line=1),)


def _is_prose(text: str) -> bool:
    words = text.split()
    plain = sum(bool(_PLAIN_WORD.fullmatch(word)) for word in words)
    has_code_lines = "\n  " in text and any(mark in text for mark in "={(")
    is_plain = plain >= _MIN_PLAIN_SHARE * len(words)
    return is_plain and bool(_SENTENCE_END.search(text)) and not has_code_lines
