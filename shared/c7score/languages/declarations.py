"""Suggest a line for the preamble, where one undefined name leaves many blocks unchecked."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping

from c7score.languages.outcomes import Outcome, Verdict

_MANY_BLOCKS = 3
_LEAST_ATTRIBUTES = 3
_LEAST_FIT, _NEARLY = 0.7, 0.9
_MAX_NOTES = 3


def find_declarations(
    outcome: Outcome, classes: Callable[[], Mapping[str, Collection[str]]], template: str
) -> None:
    """Take the plainest class that has most of the attributes which the docs read from the name.

    `classes` gives the members of each public class, by its module, a dot and its name.
    `template` is a line of code with `{module}`, `{type}` and `{name}` in it.
    """
    if not (names := _left_unchecked(outcome.verdicts.values())):
        return
    uses: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for verdict in outcome.verdicts.values():
        for name in verdict.undefined.keys() & names.keys():
            uses[name].update(verdict.undefined[name])
    members = classes()
    for name, read in uses.items():
        fits = {
            path: sum(n for each, n in read.items() if each in its) for path, its in members.items()
        }
        least = max(1, _LEAST_FIT * read.total(), _NEARLY * max(fits.values(), default=0))
        word = name.replace("_", "").lower()
        ranked = [
            (path.lower().endswith(word), -path.count("."), -len(path), path)
            for path, fit in fits.items()
            if fit >= least
        ]
        if ranked and ((best := max(ranked))[0] or len(read) >= _LEAST_ATTRIBUTES):
            module, _, type_ = best[-1].rpartition(".")
            outcome.declarations[name] = template.format(module=module, type=type_, name=name)


def suggestions(
    language: str, verdicts: Iterable[Verdict], declarations: Mapping[str, str]
) -> Iterator[str]:
    counts = _left_unchecked(verdicts)
    for name in sorted(counts.keys() & declarations, key=lambda n: (-counts[n], n))[:_MAX_NOTES]:
        yield (
            f"{counts[name]} blocks are unchecked, because nothing says what `{name}` is. If this "
            f"fits, add it to c7score.toml: preamble.{language} = '{declarations[name]}'"
        )


def _left_unchecked(verdicts: Iterable[Verdict]) -> dict[str, int]:
    counts = Counter(name for each in verdicts if each.why_unchecked for name in each.undefined)
    # A name with a capital is a class of the reader's.
    return {
        name: count for name, count in counts.items() if count >= _MANY_BLOCKS and name[0].islower()
    }
