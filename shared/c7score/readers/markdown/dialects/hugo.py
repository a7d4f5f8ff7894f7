"""Hugo's shortcodes: `highlight`, and the code and include tags that sites define themselves."""

import re
from collections.abc import Iterator
from pathlib import PurePosixPath
from textwrap import dedent

from c7score.readers.includes import language_of
from c7score.readers.markdown.dialects.base import Ahead, Dialect, Fence, Page
from c7score.readers.markdown.dialects.filling import any_file, code_file
from c7score.readers.parts import PLAIN, Part, code

_NAME = (
    r"(?:highlight|(?:[a-z]++[-_])?code(?:[-_]?(?:block|toggle|sample|snippet|example|file)|new)?"
    r"|tab|text|command|terminal|include|read-?file)(?![\w/-])"
)
_START = r"\{\{[<%] *+(?P<closes>/ *+)?"
_REST = r"(?P<arguments>(?:(?![>%]\}\}|\{\{).){0,2000}+)[>%]\}\}"
_TAG = re.compile(rf"{_START}(?P<name>{_NAME}){_REST}", re.DOTALL)
_ANY_TAG = re.compile(rf"{_START}(?P<name>\w[\w/-]*+){_REST}", re.DOTALL)
WITH_LANGUAGE = (
    r"""\{\{[<%] *+[\w/-]++ [^\n{}]{0,300}?\b(?:code)?lang(?:uage)?=(?>["`]?)"""
    r"(?=(?:py|js|ts|go|sh|rs|rb|cs|kt|hs|ex)\b|(?![a-z]{2}\b)\w)"
)
"""A shortcode of any name that gives a language of code, and not one such as `fr`."""
_WITH_LANGUAGE = re.compile(WITH_LANGUAGE)
_ARGUMENT = re.compile(r"""(?:([\w-]++)=)?(?:"([^"]*+)"|`([^`]*+)`|([^\s"`]++))""")
_MARKUP = re.compile(r"(?<=\}\})\s*+(?:```|~~~)|\n[ \t]*+```\w")
_ESCAPED = re.compile(r"(\{\{[<%])/\*((?:(?!\{\{[<%]/\*).)*?)\*/([>%]\}\})", re.DOTALL)
_YAML = re.compile(r"\s*+[\w-]++:")
_INCLUDES = frozenset({"include", "readfile", "read-file"})


def _arguments(tag: re.Match[str]) -> dict[str, str]:
    """The first one without a name has the key ""."""
    found = _ARGUMENT.findall(tag["arguments"].removesuffix("/"))
    return {name: "".join(values) for name, *values in reversed(found)}


def _opening(text: str, start: int, end: int) -> re.Match[str] | None:
    tag = _TAG.match(text, start, end)
    return tag or (_WITH_LANGUAGE.match(text, start, end) and _ANY_TAG.match(text, start, end))


def _closing(tag: re.Match[str], end: int) -> re.Match[str] | None:
    """Only the next tag can close it, so an unclosed tag never swallows the rest of the page."""
    if tag["arguments"].endswith("/"):
        return None
    after = tag.re.search(tag.string, tag.end(), end)
    return after if after and after["closes"] and after["name"] == tag["name"] else None


def _language(arguments: dict[str, str]) -> str:
    return next(filter(None, map(arguments.get, ("lang", "language", "codelang", "syntax"))), "")


def _file(arguments: dict[str, str]) -> str:
    return next(filter(None, map(arguments.get, ("file", "path", "src", "source", ""))), "")


def _claim(ahead: Ahead) -> int | None:
    tag = _opening(ahead.text, ahead.start, ahead.end)
    if tag is None:
        return None
    name, arguments = tag["name"], _arguments(tag)
    if name == "tab" and not _language(arguments):
        return None
    if name not in _INCLUDES and (closing := _closing(tag, ahead.end)):
        return closing.end()
    names_file = name in _INCLUDES or ("code" in name and "." in _file(arguments))
    return tag.end() if names_file and _file(arguments) and "toggle" not in name else None


def _read(text: str, line: int, page: Page) -> Iterator[Part]:
    tag = _opening(text, 0, len(text))
    if tag is None:
        page.includes.warn(line, "this shortcode was not understood, so its code was not read.")
        return
    name, arguments = tag["name"], _arguments(tag)
    language, file = _language(arguments), _file(arguments)
    closing = None if name in _INCLUDES else _closing(tag, len(text))
    may_wrap = name != "highlight" and "toggle" not in name
    if closing and may_wrap and _MARKUP.search(text, tag.end(), closing.start()):
        yield from page.parts(text[tag.end() : closing.start()], line + tag[0].count("\n"))
    elif closing:
        body = _unescape(dedent(text[tag.end() : closing.start()]))
        if "toggle" in name:
            language = (
                "json" if body.lstrip()[:1] == "{" else "yaml" if _YAML.match(body) else "toml"
            )
        elif not language:
            language = language_of(file) if "." in file else arguments.get("", PLAIN)
        yield code(language, body, line + tag[0].count("\n"), info=language)
    elif name in _INCLUDES and not language and arguments.get("code") != "true":
        yield from any_file((file if PurePosixPath(file).suffix else f"{file}.md", {}), line, page)
    else:
        yield from code_file((file, {}), line, page, language)
    if rest := text[(closing or tag).end() :].strip():
        yield from page.parts(rest, line + text.count("\n"))


def _unescape(text: str) -> str:
    """A page writes `{{</* name */>}}` to show `{{< name >}}`."""
    return _ESCAPED.sub(r"\1\2\3", text)


def _fence(fence: Fence, page: Page) -> list[Part] | None:
    body = _unescape(fence.body)
    if body == fence.body:
        return None
    return [code(fence.language, body, fence.line + 1, fence.cut_off, fence.info)]


DIALECT = Dialect(rf"\{{\{{[<%] *+{_NAME}|{WITH_LANGUAGE}", _claim, _read, _fence)
