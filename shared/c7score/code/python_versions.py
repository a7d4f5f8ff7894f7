"""Make Python of a newer version readable for the running interpreter."""

import re

_TYPE_PARAMETERS = re.compile(r"\b((?:def|class) \w+)(\[(?:[^][]|\[[^][]*+\])*+\])(?=[(:])")
_TYPE_ALIAS = re.compile(r"^([ \t]*)type (\w+)(?:\[.*?\])? *=", re.MULTILINE)
_BARE_EXCEPTIONS = re.compile(r"^([ \t]*except\*? )([\w.]+(?:, *[\w.]+)+):", re.MULTILINE)
_FORMATTED = re.compile(
    r"""(?<![\w"'{%\\-])(?:r?[ft]|[ft]r)(?P<quote>["'])(?!(?P=quote))
    (?:\\[^{]|\{\{|\{(?:[^{}"']|"[^"\n]*+"|'[^'\n]*+'|\{[^{}]*+\})*+\}|(?!(?P=quote))[^{\n])*+
    (?P=quote)""",
    re.VERBOSE,
)
_FIELD = re.compile(r"\{[^{}]*\}")


def oldest_syntax(code: str) -> str:
    """Rewrite what Python 3.11 cannot parse, so that every interpreter reads the same code."""
    code = _TYPE_PARAMETERS.sub(lambda found: found[1] + "\\\n" * found[2].count("\n"), code)
    code = _TYPE_ALIAS.sub(r"\1\2 =", code)
    return _FORMATTED.sub(_plain_string, _BARE_EXCEPTIONS.sub(r"\1(\2):", code))


def _plain_string(string: re.Match[str]) -> str:
    text, quote = string[0], string["quote"]
    fields = "".join(_FIELD.findall(text))
    prefix, _, body = text[:-1].partition(quote)
    is_nested = quote in body.replace(f"\\{quote}", "")
    if "t" in prefix or is_nested or any(mark in fields for mark in ("\\", "\n")):
        return quote + "\\\n" * text.count("\n") + quote
    return text
