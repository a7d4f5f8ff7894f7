"""Remove common indentation. From Python 3.14, `textwrap` counts more characters as blank."""

import re
from os.path import commonprefix


def dedent(text: str) -> str:
    text = re.sub(r"(?m)^[ \t]++$", "", text)
    margin = commonprefix(re.findall(r"(?m)^[ \t]*+(?=.)", text))  # noqa: RUF071 (not paths)
    return re.sub(f"(?m)^{margin}", "", text) if margin else text
