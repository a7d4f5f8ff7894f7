"""Join a change and the docs: the places that still have a name which is gone."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache

from c7score.changes.change import CodeChange
from c7score.changes.mentions import RULE as RULE
from c7score.changes.mentions import Mention, mentions
from c7score.changes.ownership import Page, imported
from c7score.languages.examples import Example
from c7score.results import Rename
from c7score.snippets.model import Format, Library, Snippet
from c7score.snippets.violations import IN_PROSE, Use, Violation
from c7score.text.spelling import quoted_names, whole

Found = tuple[Snippet, Violation]
_MISSES = re.compile(
    r"(?:(?:has|takes) no (?!module|extra|command)|nothing called )[^`]*+`[^`]++`$"
)
_KEY_END = re.compile(r"""["']?\s*+(?:=(?!=)|:)""")


def stale_names(
    change: CodeChange, library: Library, examples: Sequence[Example], known: Sequence[Found]
) -> Iterator[Found]:
    """`known` is what the languages' checkers found."""
    pages: dict[str, list[Snippet]] = defaultdict(list)
    for entry in library.entries if change.removed else ():
        pages[entry.path] += [entry] * (entry.format is Format.DOCS)
    refused = {(s.path, wrong_name(v), v.rule) for s, v in known if not v.is_inferred}
    confirmed = {(path, name) for path, name, _ in refused}
    is_gone, elsewhere = cache(change.is_gone), cache(lambda: imported(examples, change)[1])
    seen = set()
    for path, sections in pages.items():
        text = "\n".join(each.raw + each.text for each in sections)
        # A name that lives on is stale all the same where it comes from an import that now fails.
        names = [
            name
            for name in change.removed
            if name in text
            and (
                is_gone(name)
                or ((path, name, "unknown-import") in refused and change.new_name(name))
            )
        ]
        if not names:
            continue
        blocks = [each for each in examples if each.snippet.path == path]
        page = Page(blocks, change, elsewhere())
        for name in names:
            new = change.new_name(name)
            for mention in mentions(name, sections, blocks, change):
                uses, place = page.uses(name, mention, (path, name) in confirmed), mention.place
                if not is_gone(name):
                    uses = list(map(all, zip(uses, _bare(name, mention), strict=True)))
                if any(uses) and (key := (place.path, place.line, name)) not in seen:
                    seen.add(key)
                    found = place._replace(
                        message=f"the library no longer has `{name}`",
                        use=Use(place.line_in_block, name),
                        rename=Rename(old=name, new=new, uses=tuple(uses)) if new else None,
                    )
                    yield mention.snippet, found


def _bare(name: str, mention: Mention) -> Iterator[bool]:
    """For each time that a line of code has the name, whether it is no attribute or keyword."""
    line, is_code = mention.line, mention.place.block != IN_PROSE
    for each in whole(name).finditer(line):
        yield is_code and not (
            line.endswith(".", 0, each.start()) or line.startswith("=", each.end())
        )


def wrong_name(violation: Violation) -> str:
    return "".join(quoted_names(violation.message)[-1:])


def with_rename(snippet: Snippet, violation: Violation, change: CodeChange) -> Violation:
    """A checker's finding, with the new name if the change renamed what it misses."""
    *owners, name = quoted_names(violation.message) or [""]
    new = change.new_name(name, owners) if _MISSES.search(violation.message) else ""
    if violation.rename or not new:
        return violation
    line = code = violation.code
    if violation.block == IN_PROSE:
        at = violation.line - snippet.line + snippet.lead
        line = "".join(snippet.raw.split("\n")[at : at + 1])
    found = list(whole(name).finditer(line))
    uses = [True] * len(found)
    if violation.block == IN_PROSE and found[1:]:
        # Its code is only the reference, and the sentence may have the word too.
        spans = [range(*each.span()) for each in re.finditer(re.escape(code), line)]
        uses = [any(each.start() in span for span in spans) for each in found]
    elif violation.rule == "unknown-argument":
        # In `{ retries }` the key is a variable too.
        uses = [bool(_KEY_END.match(line, each.end())) for each in found]
    elif found[1:]:
        uses = [line.endswith(".", 0, each.start()) for each in found]
    # Of two that would fit in code, the checker does not say which it means.
    sure = tuple(uses) if sum(uses) == 1 or violation.block == IN_PROSE else ()
    return violation._replace(rename=Rename(old=name, new=new, uses=sure))
