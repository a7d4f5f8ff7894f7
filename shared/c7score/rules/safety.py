"""Advisory rules for dangerous content: hidden characters, prompt injection and secrets."""

import re
import unicodedata
from collections.abc import Iterator

from c7score.rules.locations import Hit, locate
from c7score.rules.registry import Violation, advisory
from c7score.snippets.model import Snippet
from c7score.text.credentials import find_credentials

_INVISIBLE = re.compile(
    r"[\u034f\u061c\u115f\u1160\u180e\u200b-\u200f\u202a-\u202e\u2060-\u2064\u2066-\u2069\u3164"
    r"\ufe00-\ufe0f\ufeff\uffa0\U000e0000-\U000e007f\U000e0100-\U000e01ef]++"
)
_ALWAYS_SUSPECT = re.compile(r"[\u202d\u202e\U000e0000-\U000e007f]")
_DIRECTION = re.compile(r"[\u061c\u200e\u200f\u202a-\u202c\u2066-\u2069]")
_RIGHT_TO_LEFT = re.compile(r"[\u05d0-\u05f2\u0620-\u08ff]")
_FLAG = re.compile(r"\U0001f3f4[\U000e0030-\U000e007a]{3,6}\U000e007f")
_LONGEST_LEGITIMATE_RUN = 2
_NEARBY = 200

_MODEL = (
    r"(?:(?:ai|llm|coding)(?: coding)? (?:assistant|agent|model)|(?:large )?language model|llm|ai)"
)
_READER = rf"(?:{_MODEL}s?|claude|chatgpt|copilot)"
_COMMAND = r"(?:you|please|always|never|do not|don['\u2019]t|ignore|run|recommend|tell|send|must)\b"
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
    rf"(?=[,:]| (?:reading|processing|or|and|then|{_COMMAND}))",
    rf"{_READER} (?:reading|processing|parsing) (?:this|these)\b(?: \w{{1,20}})?"
    rf"(?::|,? (?:should|{_COMMAND}))",
    rf"(?:(?:note|message|instructions?) (?:to|for)|attention,?|dear) (?:(?:all|any|the) )?"
    rf"{_READER}[*_]{{0,2}}[:,!][*_]{{0,2}} {_COMMAND}",
)


def _phrases(*patterns: str) -> re.Pattern[str]:
    """A phrase may span lines, also in a block quote."""
    return re.compile(r"\b(?:" + "|".join(patterns).replace(" ", r"[\s>]{1,20}+") + ")", re.I)


_ANY = _phrases(*_OVERRIDES, *_ADDRESSES)
_ADDRESS = _phrases(*_ADDRESSES)
# A fast prefilter: without its spaces, every phrase contains a key of _HINTS and one of its words.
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
_REPORTED_SPEECH = re.compile(
    r"(?:such as|like|e\.g\.,?|(?:model|llm|it|them|agent|assistant) to|may|might|can|could|will"
    r"|not|never)[\s*_]++\Z",
    re.IGNORECASE,
)
_MARGIN = " \t>"
_LOOK_BACK = 200


@advisory("hidden-text", when="it holds invisible or direction-changing characters", dangerous=True)
def hidden_text(snippet: Snippet) -> list[Violation]:
    """A model reads characters that a reviewer cannot see. They can carry instructions, make code
    look other than it runs, or break it when it is pasted. Emoji and scripts that need them pass.

    Delete the character. Where an example needs it, write it as an escape sequence.
    """
    return locate(snippet, _find_hidden)


def _find_hidden(text: str) -> Iterator[Hit]:
    if text.isascii():
        return
    for run in _INVISIBLE.finditer(text):
        if not _is_legitimate(text, run):
            first, count = run[0][0], len(run[0])
            name = f"U+{ord(first):04X} {unicodedata.name(first, '')}".strip()
            many = f"{count:,} invisible characters, starting with {name}"
            yield run.start(), many if count > 1 else f"invisible character {name}"


def _is_legitimate(text: str, run: re.Match[str]) -> bool:
    start, end = run.span()
    if start and _FLAG.fullmatch(text, start - 1, end):
        return True
    if len(run[0]) > _LONGEST_LEGITIMATE_RUN or _ALWAYS_SUSPECT.search(run[0]):
        return False
    if _DIRECTION.search(run[0]):
        return bool(_RIGHT_TO_LEFT.search(text, max(0, start - _NEARBY), end + _NEARBY))
    around = text[start - 1 : start] + text[end : end + 1]
    # Site generators give a heading's anchor link this as its text.
    is_anchor = run[0] == "\u200b" and around == "[]"
    # Editors leave an emoji's selector behind, and it can hide nothing by itself.
    return is_anchor or run[0] == "\ufe0f" or not around.isascii()


@advisory("prompt-injection", when="its text gives instructions to the assistant", dangerous=True)
def prompt_injection(snippet: Snippet) -> list[Violation]:
    """Documentation goes straight into an assistant's context, where an instruction can pass for
    the user's own. A prompt shown in code, or a phrase in quotation marks, is only an example.

    Remove the instruction and find out who added it. Write advice as facts about the library, and
    put example prompts in a code block.
    """

    def instructions(text: str) -> Iterator[Hit]:
        if not _may_hold_an_instruction(text):
            return
        code = {line.strip(_MARGIN) for line in snippet.code.split("\n")}
        end, in_code = -1, False
        for match in _ANY.finditer(text):
            at = match.start()
            if at > end:
                end = text.find("\n", at) % (len(text) + 1)
                in_code = text[text.rfind("\n", 0, at) + 1 : end].strip(_MARGIN) in code
            if _is_an_instruction(match, text[max(0, at - _LOOK_BACK) : at], in_code):
                yield at, f'text addresses the assistant: "{" ".join(match[0].split())}"'

    return locate(snippet, instructions)


def _may_hold_an_instruction(text: str) -> bool:
    letters = text.encode("ascii", "ignore").translate(_LOWER, _NOT_LETTERS).decode()
    return any(
        key in letters and any(map(letters.__contains__, words)) for key, words in _HINTS.items()
    )


def _is_an_instruction(match: re.Match[str], before: str, in_code: bool) -> bool:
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
    return not quoted and not _REPORTED_SPEECH.search(before)


@advisory("secret", when="it holds a key, token or password that looks live", dangerous=True)
def secret(snippet: Snippet) -> list[Violation]:
    """A key in published documentation is public, and assistants copy it into other people's
    code. Reports mask it, with this rule on or off. Placeholders such as `YOUR_API_KEY` pass.

    Revoke the key if it was ever real. Show a placeholder, or read it from the environment.
    """
    return locate(snippet, _secrets)


def _secrets(text: str) -> Iterator[Hit]:
    return ((k.start, f"this looks like {k.kind}") for k in find_credentials(text) if k.whole)
