"""Which file an `include::` names, and which of its lines."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

from c7score.readers.includes import Includes, NoIncludes

SUFFIXES = (".adoc", ".asciidoc")
_RESOURCE = re.compile(
    r"(?:[^@:$]++@)?(?:(?:(?P<component>[^:$]++):)?(?P<module>[^:$]*+):)?"
    r"(?:(?P<family>example|partial|page|attachment)\$)?(?P<path>[^:$]++)"
)
_MODULE = re.compile(r"(?:^|/)(modules/[^/]++/)(?:pages|partials|examples)/")
_TAG = re.compile(r"\b(tag|end)::([^\s\[:]++)\[\](?=$|\s)")
_RANGE = re.compile(r"(\d{1,9})(\.\.(?:-1|(\d{1,9}))?)?")
_FOLDERS = {"partialsdir": "partial$", "examplesdir": "example$", "attachmentsdir": "attachment$"}


class Component(NamedTuple):
    """What `antora.yml` says. Outside Antora the name is empty."""

    name: str
    attributes: Mapping[str, str]


def component_of(includes: Includes) -> Component:
    if not isinstance(includes, NoIncludes):
        found = includes.code("antora.yml", {"optional": "yes"}, 1)
        if found and (component := _read_component(found.text)):
            return component
        if found:
            includes.warn(1, "antora.yml was not applied. Make it a valid YAML mapping.")
    return Component("", {})


@lru_cache(maxsize=4)
def _read_component(text: str) -> Component | None:
    import yaml  # Only some Lambdas have it.

    try:
        data = yaml.load(text, yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError):
        return None
    attributes = {**_FOLDERS, "site-gen-antora": "", "env-site": "", "env": "site"}
    match data:
        case {"asciidoc": {"attributes": dict(given)}}:
            attributes |= {key: value for key, value in given.items() if isinstance(value, str)}
    if not isinstance(data, dict):
        return None
    name = data.get("name")
    return Component(name if isinstance(name, str) else "", attributes)


def path_of(target: str, including: str, component: Component) -> str | None:
    """A path from the including file's folder or one above it. None in another component."""
    found = _RESOURCE.fullmatch(target)
    if not found or not (found["family"] or found["module"] is not None):
        return target
    if found["component"] not in (None, component.name):
        return None
    path = found["path"].lstrip("/")
    if path.startswith("./"):
        return path
    if found["module"] is not None:
        module = f"modules/{found['module'] or 'ROOT'}/"
    else:
        module = ["", *_MODULE.findall(including)][-1]
    return f"{module}{found['family'] or 'page'}s/{path}"


def chosen_lines(lines: Sequence[str], options: Mapping[str, str]) -> tuple[list[int], list[str]]:
    """The indexes that `lines` or `tags` select, and what is wrong with the selection."""
    if ranges := options.get("lines"):
        # Without quotes, the commas of `lines=1,3` make further attributes of the later ranges.
        rest = [value for name, value in options.items() if name.isdecimal()]
        kept = _by_number(len(lines), ",".join([ranges, *rest]))
        return kept, [] if kept else ["has none of the lines that it names"]
    if tags := options.get("tag") or options.get("tags"):
        return _by_tag(lines, [each.strip() for each in re.split("[;,]", tags) if each.strip()])
    return list(range(len(lines))), []


def _by_number(count: int, ranges: str) -> list[int]:
    steps = [0] * (count + 1)
    for first, dots, last in _RANGE.findall(ranges):
        start, end = max(int(first), 1) - 1, min(int(last or (count if dots else first)), count)
        if start < end:
            steps[start] += 1
            steps[end] -= 1
    return [index for index, depth in enumerate(accumulate(steps)) if depth]


def _by_tag(lines: Sequence[str], tags: list[str]) -> tuple[list[int], list[str]]:
    """`*` stands for every tagged region, `**` for every line, and `!` leaves out."""
    wanted = {tag.removeprefix("!"): not tag.startswith("!") for tag in tags}
    everything, wildcard = wanted.pop("**", None), wanted.pop("*", None)
    if everything is None:
        everything = not any(wanted.values()) and not wildcard and tags[:1] != ["*"]
        everything |= tags[:1] == ["!*"]
    elif not everything and wildcard is None and not next(iter(wanted.values()), True):
        wildcard = True
    regions = [("", everything)]
    kept, seen = [], set()
    for index, line in enumerate(lines):
        mark = _TAG.search(line)
        name, is_kept = regions[-1]
        if not mark:
            kept += [index] * is_kept
        elif mark[1] == "end":
            if mark[2] == name:
                regions.pop()
        elif mark[2] in wanted:
            seen.add(mark[2])
            regions.append((mark[2], wanted[mark[2]]))
        elif wildcard is not None:
            regions.append((mark[2], wildcard and (is_kept or not name)))
    missing = [tag for tag, is_wanted in wanted.items() if is_wanted and tag not in seen]
    problems = [f"has no tag {tag[:80]!r}" for tag in missing]
    return kept, problems + [f"never closes the tag {tag[:80]!r}" for tag, _ in regions[1:2]]
