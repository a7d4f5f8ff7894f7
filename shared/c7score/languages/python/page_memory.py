"""Keep each page's verdicts, and judge it again only if something that they rest on has changed.

All pages are read on every run. Whatever one takes from the others then stands in its `Page` and
its `Unit`s, every field of which is part of its key. A judge must look at nothing else of theirs.
"""

import json
from collections.abc import Callable
from dataclasses import fields, replace

from c7score.languages.check_cache import Memory
from c7score.languages.examples import EVERY_PAGE
from c7score.languages.outcomes import Verdict
from c7score.languages.python.units import Page, Unit
from c7score.model import digest

_Row = list[tuple[Verdict, str]]
_NOT_DATA = {"example", "page", "tree", "units", "subclasses"}
"""These follow from the examples."""


def judge_changed_pages(
    units: list[Unit], annotations: str, memory: Memory, judge: Callable[[list[Unit]], None]
) -> None:
    """Give every unit its verdict. `annotations` stands for what was added to the library."""
    if memory.cache is None:
        judge(units)
        return
    pages = {each.example.page: each.page for each in units}
    common = _key(pages[EVERY_PAGE]) if EVERY_PAGE in pages else ""
    keys = {page: digest(annotations, common, _key(page)) for page in pages.values()}
    with memory.table("python-pages", _Row) as known:
        rows = {page: row for page, key in keys.items() if (row := known.get(key))}
        if len(rows) < len(pages):
            # The others import from the set-up of every page.
            rows = {page: row for page, row in rows.items() if page is not pages.get(EVERY_PAGE)}
            judge([each for each in units if each.page not in rows])
        for page, key in keys.items():
            if page in rows:
                _restore(page, rows[page])
            else:
                known.put(key, [(each.verdict, each.missing) for each in page.units])


def _key(page: Page) -> str:
    examples = (each.example for each in page.units)
    sections: dict[int, int] = {}
    blocks = [
        (e.code, e.tag, e.role, e.may_show_others, sections.setdefault(id(e.snippet), at))
        for at, e in enumerate(examples)
    ]
    return digest(json.dumps([blocks, page, page.units], default=_plain, sort_keys=True))


def _plain(value: Page | Unit | Verdict | set[str]) -> object:
    if isinstance(value, set):
        return sorted(value)
    return [getattr(value, each.name) for each in fields(value) if each.name not in _NOT_DATA]


def _restore(page: Page, row: _Row) -> None:
    for unit, (verdict, missing) in zip(page.units, row, strict=True):
        # The block may have moved since.
        placed = [unit.example.placed(each) for each in verdict.violations]
        unit.verdict, unit.missing = replace(verdict, violations=placed), missing
