"""Warn of text that looks like an include or a code tag, and that no dialect took."""

import re

from c7score.snippets.includes import Includes

_WORD = r"(?:include|snippet|highlight\b|readfile|gist\b|(?<![a-z])code(?!pen|-?tab|-?group))"
_HINT = re.compile(r"\{[{%*!]|<[A-Zip<]|8<|@|\[!|::|!inc|!INC")
_SUSPECT = re.compile(
    # What a page only shows or hides is matched first, and so skipped.
    r"(?P<shown>(?P<ticks>`++)(?:[^`]++|(?!(?P=ticks)(?!`))`++){0,50}+(?P=ticks)|\\."
    r"|<code>[^<]*+|<!--(?! *+@include)(?:(?!-->).)*+|\{%-? *+raw\b(?:(?!endraw).)*+"
    r"|\{\{[<%] *+highlight\b[^\n{]*+\{\{[<%] *+/|<pre\b[^\n<]*+(?:<(?!/?pre)[^\n<]*+)*+</pre>)"
    r"|\{\{ *+#(?:\w*include|playground)\b|\{\* *+[\w./-]{1,300}\.\w|\{!>? *+[\w./-]{1,300}\.\w"
    r"|^<<< *+[@./\w]|<!-- *+@include|(?<![;-])-++8<-++(?: ++[\"']|$)"
    rf"|\{{\{{[<%] *+[\w-]{{0,30}}?{_WORD}"
    r"|\{%-? *+(?:\w{0,30}include|highlight|codeblock|snippet|gist|code_?(?:snippet|sample))"
    r"|<(?:include|pre)(?:\s[^<>]*+)?>|<(?:Code|CodeBlock)\b[^<>]*+>\s*+\{"
    r"|<(?=[A-Z])\w{0,30}?(?:Code|Snippet|Include|Source|Example)\w*+"
    r"(?=[^<>]{0,500}?\s(?:src|file|filePath|path|code|source)=)"
    r"|<(?:Code|CodeBlock|CodeSnippet|CodeSample|Snippet|Include)\s[^<>]*+(?<=/)>"
    r"|@\[code\b|\[!(?i:include|code-\w++) ?\[|^:::code [^\n]*?source=|^include::\S"
    r"|^(?:!INCLUDE|!include|@include|@import|\.\. (?:literal)?include::) ++\S",
    re.MULTILINE | re.DOTALL,
)
_MAX_QUOTE = 80


def warn_of_unknown(text: str, line: int, includes: Includes) -> None:
    """`text` is a paragraph, a heading or a line of tags, which starts on `line`."""
    if not _HINT.search(text):
        return
    start, warned = 0, 0
    for found in _SUSPECT.finditer(text):
        line, start = line + text.count("\n", start, found.start()), found.start()
        if not found["shown"] and line != warned:
            warned = line
            quote = text[start : start + _MAX_QUOTE].partition("\n")[0]
            includes.warn(
                line,
                f"{quote!r} looks like an include or a code tag, but was not understood. "
                "Any code that it stands for was not read.",
            )
