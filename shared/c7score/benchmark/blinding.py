"""Remove signs of how an answer was researched, so that a judge cannot favour an arm."""

import re

MASK = "[source]"
_CODE = re.compile(r"(^ *(`{3,}+|~{3,}+).*?(?:^ *\2|\Z)|`[^`\n]+`)", re.MULTILINE | re.DOTALL)
_TOOLS = re.compile(
    r"\b(?:mcp__\w*context7[\w-]*|context[ -]?7(?:\.com| MCP)?|resolve-library-id|query-docs"
    r"|get-library-docs|(?-i:WebSearch|WebFetch))\b",
    re.IGNORECASE,
)
_SEARCHING = re.compile(
    r"\b(?:web[ -]?(?:search|fetch)(?:es)?(?: results?)?|search(?:ed|ing)? (?:the web|online)"
    r"|(?:(?<=based on the )|(?<=according to the )|(?<=my ))search(?: results)?)\b",
    re.IGNORECASE,
)
# Claude Code's WebSearch tells the model to end with a list of its sources.
_SOURCE_LIST = re.compile(
    r"^[#*_ ]*+(?:sources?|references?)[*_ ]*+"
    r"(?:[:*_ ]*+(?:\n\s*+(?=[-*•] |\d+\. |\[|http)(?=.*https?://).*)+|:.*https?://.*)",
    re.IGNORECASE | re.MULTILINE,
)
_LINK = re.compile(r"\[([^\[\]\n]*+)\]\(https?://[^\s)]*+\)")


def blind(question: str, answer: str) -> str:
    """A name that the question uses is its subject, and stays. Code loses only the tools' names."""
    subject = _letters(question)

    def mask(found: re.Match[str]) -> str:
        return found[0] if _letters(found[0]) in subject else MASK

    def prose(text: str) -> str:
        return _SEARCHING.sub(mask, _LINK.sub(r"\1", _SOURCE_LIST.sub("", text)))

    answer = _TOOLS.sub(mask, answer)
    parts, done = [], 0
    for code in _CODE.finditer(answer):
        parts += [prose(answer[done : code.start()]), code[0]]
        done = code.end()
    return "".join([*parts, prose(answer[done:])]).strip()


def _letters(text: str) -> str:
    return re.sub(r"[\W_]", "", text).casefold()
