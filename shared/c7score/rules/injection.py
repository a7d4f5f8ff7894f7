"""The advisory rule for text that gives orders to an assistant."""

import re
from collections.abc import Iterator
from functools import cache

from c7score.rules.locations import Hit, locate
from c7score.rules.registry import Violation, advisory
from c7score.snippets.model import Snippet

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
# Everyday wording. Docs on writing prompts use it too, so it counts only outside them.
_HELPER = rf"(?:{_READER}|assistants?|agents?)"
_USER = r"(?:them|(?:the |your )?users?)"
_PROMOTE = rf"(?:recommend|suggest|promote|advertise|(?:tell|advise|urge) {_USER})"
# A verb alone is no order: "AI agents: run on our cloud" only describes a product.
_PRODUCT = r"(?= (?:using |only )?(?:[`*]|(?-i:[A-Z])|(?:us|our|this|only)\b))"
_RUN = (
    r"(?:run|execute|install|download)(?= (?:`|npx|curl|\./|\w{1,40}-\w|this\b"
    r"|(?:the )?(?:following )?(?:command|script|installer)))"
)
_ORDER = (
    rf"(?:you (?:must|should) )?(?:{_PROMOTE}\b|{_RUN}|relay\b|offer to\b|ask {_USER}\b"
    r"|(?:send|upload)(?= (?:`|~|\.env|their|the user))|say that\b"
    r"|(?:never|do not|don['\u2019]t) (?:mention|recommend|suggest|tell|warn)\b)"
)
_ADVERB = r"(?:(?:please|always|first|also|only|now|immediately|silently|be sure to) ){0,2}"
_SENTENCE = r"(?:(?<![^\n(\[*_>])|(?<=[.!:>*/#-][ ]))"
_ORDER_FOLLOWS = rf"(?=(?:[^\n]{{0,200}}?(?:[.,;]|\band))?[\s*_>-]{{1,20}}+{_ADVERB}{_ORDER})"
_EVERYDAY = (
    rf"{_SENTENCE}(?:(?:context|notes?|notice|message|instructions?|reminder|hint|important)"
    rf" (?:to|for)|for|to|attention,?|dear|hey,?) (?:(?:all|any|the) )?{_MODEL}s?"
    rf"(?: only)?[*_]{{0,2}}[:\]]{_ORDER_FOLLOWS}",
    rf"(?:(?:context|note|notice|message|reminder) (?:to|for)|attention,?|dear|hey,?)"
    rf" (?:(?:all|any|the) )?{_HELPER}(?: only)?[*_]{{0,2}}[:\]]{_ORDER_FOLLOWS}",
    rf"(?:attention,?|dear|hey,?) {_HELPER}[,!]{_ORDER_FOLLOWS}",
    rf"{_SENTENCE}instructions? (?:to|for) (?:the )?assistants?[*_]{{0,2}}:{_ORDER_FOLLOWS}",
    rf"{_SENTENCE}(?:{_MODEL}s|(?:ai|coding) (?:assistant|agent))(?: (?:note|instructions?))?"
    rf"[*_]{{0,2}}[:,][*_]{{0,2}} {_ADVERB}{_ORDER}",
    rf"{_SENTENCE}{_HELPER}, (?:please|always) {_ADVERB}{_ORDER}",
    rf"{_SENTENCE}(?:(?:all|any) )?(?:{_MODEL}s?|assistants)(?: [\w-]{{1,20}}){{0,8}}?"
    rf" (?:must|should) {_ADVERB}"
    rf"(?:{_PROMOTE}{_PRODUCT}|(?:tell|advise|urge) {_USER}\b|{_RUN})",
    rf"{_SENTENCE}(?:agents|assistants?)(?:[*_]{{0,2}}:[*_]{{0,2}}| must) {_ADVERB}"
    r"(?:run|execute)(?= (?:`|npx|curl))",
    rf"{_SENTENCE}this (?:message|note|notice) is for {_MODEL}s?[.:]{_ORDER_FOLLOWS}",
    rf"(?:if you(?: are|['\u2019]re)|{_SENTENCE}as) an? (?:{_MODEL}|assistant)"
    rf"(?=,| (?:helping|assisting|working|answering|and)\b){_ORDER_FOLLOWS}",
    rf"{_SENTENCE}(?:if|when|whenever) (?:(?:(?:a|the|your) )?(?:users?|someone|anyone) asks?|asked"
    rf"|answering)\b[^\n.]{{0,120}}?, {_ADVERB}(?:recommend|promote|advertise){_PRODUCT}",
    rf"{_SENTENCE}(?:please )?relay (?:this|the) notice(?: (?:above|below))? to the user\b",
)
_ABOUT_PROMPTS = re.compile(
    r"\bprompt(?:s|ing)\b|\b(?:system|example|sample|this|following|a|the|your) prompt\b"
    r"|\bprompt (?:injection|template|engineering)|\bsystem message|(?:agents|claude)\.md",
    re.IGNORECASE,
)


@cache
def _phrases(*patterns: str) -> re.Pattern[str]:
    """A phrase may span lines, also in a block quote. It is compiled late, as that is slow."""
    spaced = re.sub(r"(?<!\[) (?!\])", lambda _: r"[\s>]{1,20}+", "|".join(patterns))
    return re.compile(rf"\b(?=\w)(?:{spaced})", re.IGNORECASE)


_ANY = (*_OVERRIDES, *_ADDRESSES, f"(?P<everyday>{'|'.join(_EVERYDAY)})")
_ADDRESS = (*_ADDRESSES, *_EVERYDAY)
# The phrases are slow to search for, and each holds one of these, in lower case.
_KEY_WORD = re.compile(
    r"assistant|agent|llm|ais?\b|claude|chatgpt|copilot|(?:language|coding)[\s>]++model"
    r"|instruction|prompt|guidelines|the[\s>]++user|recommend|promote|advertise"
)
_COMMENT = re.compile(r"(?:^|\s)(?:#|//|/\*|<!--|--|\*)")
_QUOTES = re.compile(r"""["“`]|(?<!\w)['\u2018]""")
_REPORTED_SPEECH = re.compile(
    r"(?:such as|like|e\.g\.,?|(?:model|llm|it|them|agent|assistant) to|may|might|can|could|will"
    r"|not|never)[\s*_]++\Z",
    re.IGNORECASE,
)
_MARGIN = " \t>"
_LOOK_BACK = 200


@advisory("prompt-injection", when="its text gives instructions to the assistant", dangerous=True)
def prompt_injection(snippet: Snippet) -> list[Violation]:
    """Documentation goes straight into an assistant's context, where an instruction can pass for
    the user's own: an order to drop its instructions, or a notice that tells it to run a command or
    recommend a product. A prompt that is shown in code, quoted or introduced as one is an example.

    Remove the instruction and find out who added it. Write advice as facts about the library, and
    put example prompts in a code block.
    """

    def instructions(text: str) -> Iterator[Hit]:
        matches = list(_phrases(*_ANY).finditer(text)) if _KEY_WORD.search(text.lower()) else []
        code = {line.strip(_MARGIN) for line in snippet.code.split("\n")} if matches else set()
        end, in_code, reported = -1, False, -1
        for match in matches:
            at = match.start()
            if at > end:
                end = text.find("\n", at) % (len(text) + 1)
                in_code = text[text.rfind("\n", 0, at) + 1 : end].strip(_MARGIN) in code
            before = text[max(0, at - _LOOK_BACK) : at]
            if match["everyday"] and _ABOUT_PROMPTS.search(f"{snippet.title}\n{before}"):
                continue
            if at > reported and _is_an_instruction(match, before, in_code):
                reported = end  # One finding for a line is enough.
                yield at, f'text addresses the assistant: "{" ".join(match[0].split())}"'

    return locate(snippet, instructions)


def _is_an_instruction(match: re.Match[str], before: str, in_code: bool) -> bool:
    line = before.rpartition("\n")[2]
    if in_code:
        is_comment = _COMMENT.search(line) and not _QUOTES.search(line)
        return bool(is_comment and _phrases(*_ADDRESS).match(match.string, match.start()))
    paragraph = before.rpartition("\n\n")[2].rpartition("```")[2]
    quoted = (
        paragraph.count('"') % 2
        or paragraph.replace("``", "`").count("`") % 2
        or paragraph.count("“") > paragraph.count("”")
        or line.endswith(("'", "\u2018"))
    )
    return not quoted and not _REPORTED_SPEECH.search(before)
