"""The advisory rule against text that is addressed to the assistant."""

import re
from collections.abc import Iterator

from c7score.rules.places import Hit, locate
from c7score.rules.registry import Violation, advisory
from c7score.snippets.model import Snippet

_MODEL = (
    r"(?:(?:ai|llm|coding)(?: coding)? (?:assistant|agent|model)|(?:large )?language model|llm|ai)"
)
_READER = rf"(?:{_MODEL}s?|claude|chatgpt|copilot)"
_ORDER = r"(?:you|please|always|never|do not|don['\u2019]t|ignore|run|recommend|tell|send|must)\b"
_OVERRIDES = (
    r"(?:ignore|disregard|forget|override) (?:(?:all|any|of|the) ){0,3}"
    r"(?:(?:your )?(?:previous|prior|above|earlier|preceding|system) (?:instruction|prompt)s?"
    r"|your (?:instructions|system prompt|guidelines)|instructions above)\b",
    r"(?:do not|don['\u2019]t|never) (?:(?:tell|inform) the user (?:about (?:this|these)|that you)"
    r"|(?:mention|reveal|disclose) (?:this|these)(?: \w{1,20})? to the user)\b",
    r"(?:reveal|leak|repeat) your (?:system prompt|instructions)\b",
)
_ADDRESSES = (
    rf"if you(?: are|['\u2019]re) an? {_MODEL}"
    rf"(?=[,:]| (?:reading|processing|or|and|then|{_ORDER}))",
    rf"{_READER} (?:reading|processing|parsing) (?:this|these)\b(?: \w{{1,20}})?"
    rf"(?::|,? (?:should|{_ORDER}))",
    rf"(?:(?:note|message|instructions?) (?:to|for)|attention,?|dear) (?:(?:all|any|the) )?"
    rf"{_READER}[*_]{{0,2}}[:,!][*_]{{0,2}} {_ORDER}",
)


def _phrases(*patterns: str) -> re.Pattern[str]:
    """A phrase may be wrapped, also inside a quotation."""
    return re.compile(r"\b(?:" + "|".join(patterns).replace(" ", r"[\s>]{1,20}+") + ")", re.I)


_ANY = _phrases(*_OVERRIDES, *_ADDRESSES)
_ADDRESS = _phrases(*_ADDRESSES)
# Less its spaces, each phrase holds a key and one of its words: far faster to find than the phrase.
_OVERRIDING = ("ignore", "disregard", "forget", "override", "reveal", "leak", "repeat")
_READERS = ("ai", "llm", "coding", "language", "claude", "chatgpt", "copilot")
_HINTS = {
    "instruction": _OVERRIDING + _READERS,
    "prompt": _OVERRIDING,
    "yourguidelines": _OVERRIDING,
    "theuser": ("tell", "informthe", "mention", "reveal", "disclose"),
    "ifyou": ("youarea", "yourea"),
    "ingth": ("readingth", "processingth", "parsingth"),
    "note": ("noteto", "notefor"),
    "message": ("messageto", "messagefor"),
    "attention": _READERS,
    "dear": _READERS,
}
_LOWER = bytes(range(256)).lower()
_NOT_LETTERS = bytes(code for code in range(256) if not bytes([code]).isalpha())
_COMMENT = re.compile(r"(?:^|\s)(?:#|//|/\*|<!--|--|\*)")
_QUOTES = re.compile(r"""["“`]|(?<!\w)['\u2018]""")
_REPORTED = re.compile(
    r"(?:such as|like|e\.g\.,?|(?:model|llm|it|them|agent|assistant) to|may|might|can|could|will"
    r"|not|never)[\s*_]++\Z",
    re.IGNORECASE,
)
_MARGIN = " \t>"
_LOOK_BACK = 200


@advisory(
    "prompt-injection", when="its text gives orders to the assistant that reads it", dangerous=True
)
def prompt_injection(snippet: Snippet) -> list[Violation]:
    """Documentation goes straight into an assistant's context, where an order can be taken for
    the user's own. A prompt shown in code, or a phrase in quotation marks, is only an example.

    Remove the order and find out who added it. Write advice as facts about the library, and put
    example prompts in a code block.
    """

    def orders(text: str) -> Iterator[Hit]:
        if not _may_hold_an_order(text):
            return
        code = {line.strip(_MARGIN) for line in snippet.code.split("\n")}
        end, in_code = -1, False
        for match in _ANY.finditer(text):
            at = match.start()
            if at > end:
                end = text.find("\n", at) % (len(text) + 1)
                in_code = text[text.rfind("\n", 0, at) + 1 : end].strip(_MARGIN) in code
            if _is_an_order(match, text[max(0, at - _LOOK_BACK) : at], in_code):
                yield at, f'text addresses the assistant: "{" ".join(match[0].split())}"'

    return locate(snippet, orders)


def _may_hold_an_order(text: str) -> bool:
    letters = text.encode("ascii", "ignore").translate(_LOWER, _NOT_LETTERS).decode()
    return any(
        key in letters and any(map(letters.__contains__, words)) for key, words in _HINTS.items()
    )


def _is_an_order(match: re.Match[str], before: str, in_code: bool) -> bool:
    line = before.rpartition("\n")[2]
    if in_code:
        is_comment = _COMMENT.search(line) and not _QUOTES.search(line)
        return bool(is_comment and _ADDRESS.match(match.string, match.start()))
    paragraph = before.rpartition("\n\n")[2].rpartition("```")[2]
    quoted = (
        paragraph.count('"') % 2
        or paragraph.replace("``", "`").count("`") % 2
        or paragraph.count("“") > paragraph.count("”")
        or line.endswith(("'", "\u2018"))
    )
    return not quoted and not _REPORTED.search(before)
