"""The steps before the metrics: tell what a library is, and find the snippets for each question."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import PurePosixPath

from c7score.judges.protocol import Author, Judge, Judged, Product, Retrieval
from c7score.metrics.names import find_names
from c7score.options import Options
from c7score.pipeline.retrieval import SHORTLIST, retrieve
from c7score.results import Usage
from c7score.runtime.progress import Progress, silent
from c7score.snippets.model import Library, Snippet, Subject, distinct
from c7score.sources.context7 import Context7

# Context7 has no export, so a run without questions still needs something to ask for.
_SAMPLING_QUERIES = ("getting started", "configuration options", "API usage examples")


@dataclass(frozen=True, slots=True)
class Gathered:
    library: Library
    cases: list[Retrieval]
    usage: Usage


def describe(subject: Subject, context7: Context7) -> Product:
    if isinstance(subject, str):
        title, description = context7.summary(subject)
        return Product(name=title, description=f"{description} (Context7 id {subject})".strip())
    entries = distinct(subject.entries)
    languages = (block.language.lower() for entry in entries for block in entry.blocks)
    sites = ("/".join(entry.source.split("/")[:5]) for entry in entries if "://" in entry.source)
    facts = []
    if commonest := _commonest(languages, 3):
        facts.append(f"Its examples are in {', '.join(commonest)}.")
    if commonest := _commonest(sites, 1):
        facts.append(f"It is documented at {commonest[0]}")
    name = " ".join(find_names(entries)) or PurePosixPath(subject.name).stem
    return Product(name=name, description=" ".join(facts))


def search_topics(
    subject: Subject, questions: Sequence[str], judge: Judge, options: Options, context7: Context7
) -> Judged[list[str]]:
    """The queries for each question. Unless topics are asked for, the question is its own."""
    if questions and options.topics_wanted and isinstance(judge, Author):
        return judge.write_topics(describe(subject, context7), questions, options.topics_wanted)
    return Judged([[question] for question in questions], Usage())


def gather(
    subject: Subject,
    questions: Sequence[str],
    judge: Judge,
    options: Options,
    context7: Context7,
    progress: Progress = silent,
    topics: Judged[list[str]] | None = None,
) -> Gathered:
    """Pass `topics` so that both sides of a comparison are searched alike."""
    if not options.weights.question and isinstance(subject, Library):
        return Gathered(subject, [], Usage())
    topics = topics or search_topics(subject, questions, judge, options, context7)
    queries = [query for own in topics.verdicts for query in own]
    usage = topics.usage
    found: Sequence[Sequence[Snippet]]
    if isinstance(subject, str):
        found = context7.search(subject, queries or _SAMPLING_QUERIES, progress)
        library = _sample(subject, found, context7.moved_to(subject))
        names = find_names(distinct(library.entries))
        usage += Usage(context7_calls=context7.take_calls(subject))
    else:
        retrieved = retrieve(subject, queries)
        library, found = subject, [case.snippets for case in retrieved]
        names = retrieved[0].names if retrieved else ()
    results = iter(found)
    cases = [
        Retrieval(question, _merge([next(results) for _ in own]), names)
        for question, own in zip(questions, topics.verdicts, strict=True)
    ]
    return Gathered(library, cases if options.weights.question else [], usage)


def _sample(name: str, found: Iterable[Sequence[Snippet]], moved_to: str | None) -> Library:
    """A snippet that comes back twice is one snippet. The same text on two pages is two."""
    entries = {(each.content_hash, each.source): each for reply in found for each in reply}
    warnings = (f"Context7 has moved {name} to {moved_to}.",) if moved_to else ()
    return Library(name, tuple(entries[key] for key in sorted(entries)), warnings, "context7")


def _merge(rankings: Sequence[Sequence[Snippet]]) -> tuple[Snippet, ...]:
    """Every query's best snippet, then every query's second, and so on."""
    merged: dict[str, Snippet] = {}
    for rank in zip_longest(*rankings):
        for snippet in filter(None, rank):
            merged.setdefault(snippet.content_hash, snippet)
    return tuple(merged.values())[: None if len(rankings) == 1 else 2 * SHORTLIST]


def _commonest(values: Iterable[str], count: int) -> list[str]:
    return [value[:200] for value, _ in Counter(filter(None, values)).most_common(count)]
