"""Warn of text that looks like an include or a code tag, and that no dialect took."""

import re

from c7score.code.tags import MARKDOWN
from c7score.readers.includes import Includes, language_of
from c7score.readers.markdown.dialects.base import Dialect, Fence, Page
from c7score.readers.markdown.dialects.hugo import WITH_LANGUAGE
from c7score.readers.markdown.dialects.jekyll import is_raw
from c7score.readers.parts import PLAIN, Part

_WORD = r"(?:include|snippet|highlight\b|readfile|gist\b|(?<![a-z])code(?!pen|-?tab|-?group))"
_SUSPECT = re.compile(
    # What a page only shows or hides is matched first, and so skipped.
    r"(?P<shown>(?P<ticks>`++)(?:[^`]++|(?!(?P=ticks)(?!`))`++){0,50}+(?P=ticks)|\\."
    r"|<code>[^<]*+|<!--(?! *+(?:@|code)include)(?:(?!-->).)*+|\{%-? *+raw\b(?:(?!endraw).)*+"
    r"|\{\{[<%] *+highlight\b[^\n{]*+\{\{[<%] *+/|<pre\b[^\n<]*+(?:<(?!/?pre)[^\n<]*+)*+</pre>)"
    r"|\{\{ *+#(?:\w*include|playground)\b|\{\* *+[\w./-]{1,300}\.\w|\{!>? *+[\w./-]{1,300}\.\w"
    r"|^<<< *+[@./\w]|<!-- *+(?:@|code)include"
    r"|(?<![;-])-++8<-++(?: ++(?:[\"']|[\w./-]{1,300}\.\w)|$)"
    r"|\{\{-? *+\w{0,30}?(?:include|snippet|read_?file|code_?(?:from|file|block))\w*+\("
    r"|\{@include|\{\{ *+\"(?:demo|component)\":|\{%-? *+partial\b"
    r"|<(?:code|[Dd]emo\w*+)(?=\s)(?=[^<>]{0,500}?\s:?(?:src|file|path)=)"
    rf"|<Component(?:Preview|Source)\s|{WITH_LANGUAGE}"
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
_TAG_LINE = re.compile(r"[ \t]*+((?:\{[{%*!@]|<<<|-++8<).*+)")
_FILE = re.compile(r"[\w-]\.[A-Za-z]\w*+")
# In these languages a tag is a sample of itself.
_TEMPLATE = re.compile(
    r"html|templ|tmpl|jinja|j2|liquid|twig|njk|nunj|django|hbs|handleb|must|mdoc"
)


def warn_of_unknown(text: str, line: int, includes: Includes) -> None:
    """`text` is a paragraph, a heading or a line of tags, which starts on `line`."""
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


def _fence(fence: Fence, page: Page) -> list[Part] | None:
    """Warn of the tags that name a file. A block of code that holds nothing else is left out."""
    language = fence.language.lower()
    if language in MARKDOWN or _TEMPLATE.search(language) or is_raw(page):
        return None
    lines = fence.body.split("\n")
    tags = {at: file for at, text in enumerate(lines) if (file := _named_file(text))}
    is_alone = 0 < len(tags) == sum(bool(text.strip()) for text in lines)
    for at, file in tags.items():
        # Among code, a tag that names another kind of file is likely a template in a string.
        if is_alone or language in (language_of(file), file.partition(".")[2]):
            warn_of_unknown(lines[at].strip(), fence.line + 1 + at, page.includes)
    return [] if is_alone and language not in ("", PLAIN) and not fence.cut_off else None


def _named_file(line: str) -> str:
    tag = _TAG_LINE.match(line)
    found = tag and _SUSPECT.match(tag[1])
    files = _FILE.findall(line) if found and not found["shown"] else []
    return files[-1] if files else ""


DIALECT = Dialect(fence=_fence)
