"""Find the claims of a library's prose that are wrong, and not so on purpose."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache

from c7score.code.page_kinds import is_a_record
from c7score.languages.check_cache import Memories
from c7score.languages.examples import Page, pages_of
from c7score.languages.model import Package
from c7score.languages.prose.claims import Claim, Fault, Form
from c7score.languages.prose.judging import faults_of
from c7score.languages.prose.paragraphs import paragraphs
from c7score.languages.prose.references import Scope
from c7score.languages.prose.sections import claims_of
from c7score.languages.prose.sparing import MENTIONS, Place, Sparing
from c7score.model import digest
from c7score.snippets.model import Library, Snippet
from c7score.snippets.violations import IN_PROSE, Use, Violation, shown_code


def check_prose(
    library: Library, packages: Sequence[Package], memory_of: Memories
) -> list[tuple[Snippet, Violation]]:
    pages, sparing = list(pages_of(library).values()), Sparing(library, packages)
    read = cache(lambda page: list(_claims(page)))  # Once, however many languages judge it.
    found: dict[tuple[str, int, str], tuple[Snippet, Violation]] = {}
    for name in sorted({each.language for each in packages}):
        own = [each for each in packages if each.language == name]
        for claim, fault, place in _faults(pages, read, own, memory_of):
            violation = _violation(claim, fault)
            if not sparing.spares(claim, fault.rule, violation.line, place):
                # A heading in backticks is both a call and a signature.
                key = place.snippet.path, violation.line, violation.message
                found.setdefault(key, (place.snippet, _placed(violation, place.snippet)))
    return list(found.values())


def _faults(
    pages: list[Page],
    read: Callable[[Page], list[tuple[Claim, Place]]],
    packages: list[Package],
    memory_of: Memories,
) -> Iterator[tuple[Claim, Fault, Place]]:
    """Of a page that had none, only the names that it describes are remembered."""
    memory = memory_of(tuple(packages))
    keys = {page: _key(page) if memory.cache else str(at) for at, page in enumerate(pages)}
    with memory.table("sound-prose", list[str]) as sound:
        names = {page: sound.get(key) for page, key in keys.items()}
        claims = {page: read(page) for page in pages if names[page] is None}
        placed = [each for its in claims.values() for each in its]
        faults = faults_of([claim for claim, _ in placed], packages, memory_of)
        faulty = {place.page for (_, place), its in zip(placed, faults, strict=True) if its}
        for page, its in claims.items():
            names[page] = own = [name for claim, _ in its for name in _described_names(claim)]
            if page not in faulty:
                sound.put(keys[page], own)
    described = {name for its in names.values() for name in its or ()}
    for (claim, place), found in zip(placed, faults, strict=True):
        # What the docs describe by hand may be an interface that readers implement.
        is_described = claim.form in MENTIONS and claim.name in described
        yield from ((claim, e, place) for e in found if e.parameter is not None or not is_described)


def _key(page: Page) -> str:
    return digest(
        [(e.content_hash, e.raw, e.path, e.source, e.headings) for e in page.snippets],
        [(e.lost_targets, e.page_has_versions) for e in page.snippets],
    )


def _claims(page: Page) -> Iterator[tuple[Claim, Place]]:
    scope = Scope()
    for snippet in page.snippets:
        place = Place(page, snippet, list(paragraphs(snippet)))
        claims = list(dict.fromkeys(claims_of(snippet, place.paragraphs, scope)))
        if claims and not is_a_record(snippet):
            yield from ((each, place) for each in claims)
        for name, line, scopes in snippet.lost_targets:
            yield Claim(Form.TARGET, name, _line_of(name, snippet, line), name, scopes), place


def _line_of(name: str, snippet: Snippet, start: int) -> int:
    """A directive may list its names on the lines below it."""
    lines = enumerate(snippet.raw.split("\n"), snippet.line - snippet.lead)
    word = re.compile(rf"\b{re.escape(name)}\b")
    return next((at for at, text in lines if at >= start and word.search(text)), start)


def _described_names(claim: Claim) -> Iterator[str]:
    if claim.form is Form.DEFINITION:
        parts = ".".join((*claim.scopes[:1], claim.name)).split(".")
        yield from (".".join(parts[at:]) for at in range(len(parts)))


def _placed(violation: Violation, snippet: Snippet) -> Violation:
    """Included prose and that of JSON have no lines of their own."""
    return violation if snippet.raw else violation._replace(line=snippet.line)


def _violation(claim: Claim, fault: Fault) -> Violation:
    at = claim if fault.parameter is None else claim.parameters[fault.parameter]
    text = shown_code(at.text)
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
