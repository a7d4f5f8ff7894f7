"""Find the claims of a library's prose that are wrong, and not so on purpose."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from c7score.code.intent_words import says_wrong
from c7score.code.page_kinds import in_an_upgrade_guide, is_for_contributors, may_be_in_a_guide
from c7score.languages.check_cache import Memories
from c7score.languages.examples import Page, pages_of
from c7score.languages.model import Package
from c7score.languages.prose.claims import Claim, Fault, Form
from c7score.languages.prose.judging import faults_of
from c7score.languages.prose.paragraphs import Paragraph, paragraphs
from c7score.languages.prose.references import Scope
from c7score.languages.prose.sections import claims_of
from c7score.masking import mask
from c7score.snippets.model import Library, Snippet
from c7score.snippets.violations import IN_PROSE, Use, Violation

_OF_THE_PAST = re.compile(r"deprecat|removed|legacy|obsolete|history$|change ?log", re.IGNORECASE)
_LONGEST_TEXT = 300
_MENTIONS = (Form.CODE, Form.LINK)


class _Place(NamedTuple):
    page: Page
    snippet: Snippet
    paragraphs: list[Paragraph]


def check_prose(
    library: Library, packages: Sequence[Package], memory_of: Memories
) -> list[tuple[Snippet, Violation]]:
    placed = [each for page in pages_of(library).values() for each in _claims(page)]
    claims = [claim for claim, _ in placed]
    described = {name for claim in claims for name in _described_names(claim)}
    found: dict[tuple[str, int, str], tuple[Snippet, Violation]] = {}
    for name in sorted({each.language for each in packages}):
        faults = faults_of(claims, [e for e in packages if e.language == name], memory_of)
        for (claim, place), its in zip(placed, faults, strict=True):
            # What the docs describe by hand may be an interface that readers implement.
            is_described = claim.form in _MENTIONS and claim.name in described
            for fault in (each for each in its if each.parameter is not None or not is_described):
                violation = _violation(claim, fault)
                if not _is_spared(claim, violation, place, packages):
                    # A heading in backticks is both a call and a signature.
                    key = place.snippet.path, violation.line, violation.message
                    found.setdefault(key, (place.snippet, violation))
    return list(found.values())


def _claims(page: Page) -> Iterator[tuple[Claim, _Place]]:
    scope = Scope()
    for snippet in page.snippets:
        place = _Place(page, snippet, list(paragraphs(snippet)))
        claims = list(dict.fromkeys(claims_of(snippet, place.paragraphs, scope)))
        if claims and not _is_a_record(snippet):
            yield from ((each, place) for each in claims)
        for name, line, scopes in snippet.lost_targets:
            yield Claim(Form.TARGET, name, _line_of(name, snippet, line), name, scopes), place


def _line_of(name: str, snippet: Snippet, start: int) -> int:
    """A directive may list its names on the lines below it."""
    lines = enumerate(snippet.raw.split("\n"), snippet.line - snippet.lead)
    word = re.compile(rf"\b{re.escape(name)}\b")
    return next((at for at, text in lines if at >= start and word.search(text)), start)


def _is_a_record(snippet: Snippet) -> bool:
    """Whether it tells of other releases, or of another library, and not of today's API."""
    titles = (*snippet.headings, snippet.title)
    return (
        any(says_wrong(each) or _OF_THE_PAST.search(each) for each in titles)
        or in_an_upgrade_guide(snippet)
        or may_be_in_a_guide(snippet)
        or is_for_contributors(snippet)
    )


def _described_names(claim: Claim) -> Iterator[str]:
    if claim.form is Form.DEFINITION:
        parts = ".".join((*claim.scopes[:1], claim.name)).split(".")
        yield from (".".join(parts[at:]) for at in range(len(parts)))


def _violation(claim: Claim, fault: Fault) -> Violation:
    at = claim if fault.parameter is None else claim.parameters[fault.parameter]
    text = mask(at.text)[:_LONGEST_TEXT]
    return Violation(
        fault.message,
        at.line,
        code=text,
        suggestion=fault.suggestion,
        rule=fault.rule,
        block=IN_PROSE,
        use=Use(at.line, text),
        is_inferred=not fault.is_certain,
    )


def _is_spared(claim: Claim, found: Violation, place: _Place, packages: Sequence[Package]) -> bool:
    page, snippet, every = place
    at = sum(each.line <= found.line for each in every) - 1
    if found.rule in page.switched_off or (at >= 0 and found.rule in every[at].switched_off):
        return True
    if claim.form is Form.TARGET:
        return False
    # A note on a version follows the paragraph that it is about.
    around = every[max(0, at - 1) : at + 2] if claim.form is Form.CODE else every[at : at + 1]
    if claim.form in (*_MENTIONS, Form.NEARBY) and any(each.is_of_the_past for each in around):
        return True
    if any(page.may_be_outdated(snippet, each.name, each.version) for each in packages):
        return True
    return claim.form in _MENTIONS and _is_the_pages_own(claim.name, page, packages)


def _is_the_pages_own(name: str, page: Page, packages: Sequence[Package]) -> bool:
    """Whether the page defines the name or a link's label, or takes it from another library."""
    head, last = (re.escape(name.split(".")[at]) for at in (0, -1))
    ours = "|".join(re.escape(module) for each in packages for module in each.modules)
    defines = re.compile(
        rf"\b(?:class|def|function|interface) (?:{head}|{last})\b|\.{last} = |^[ \t>]*+{head} = "
        rf"|from (?!(?:{ours})\b)[\w.]++ import [^\n]*\b{head}\b"
        rf"""|import [^\n]*\b{head}\b[^\n]* from ["'](?!(?:{ours})["'/])""",
        re.MULTILINE,
    )
    return any(defines.search(each.code) or f"[{name}]:" in each.raw for each in page.snippets)
