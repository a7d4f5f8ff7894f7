"""Judge what prose says of a JavaScript library, by names that occur nowhere in its code."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache

from c7score.languages.check_cache import Memory
from c7score.languages.examples import examples_of
from c7score.languages.javascript.checker import check as check_examples
from c7score.languages.javascript.layout import Layout
from c7score.languages.model import Package
from c7score.languages.outcomes import Verdict
from c7score.languages.prose.claims import UNKNOWN_REFERENCE, WRONG_SIGNATURE, Claim, Fault, Form
from c7score.snippets.model import Block, Library, Snippet

_Test = Callable[[str], bool]
_FILE = re.compile(r"\.(?:[a-z]{2,4}|svelte)$")
_OF_EVERY_OBJECT = ("toString", "valueOf", "hasOwnProperty", "call", "apply", "bind")
# A member may be the class's or an instance's, so it is missing only if both lines are wrong.
_PROBE = """import {{ {owner} }} from "{module}";
{owner}.{name};
declare const it: {owner}; it.{name};"""


def check(
    claims: Sequence[Claim], packages: Sequence[Package], _memory: Memory
) -> list[list[Fault]]:
    layouts = [Layout(each) for each in packages]
    is_heard_of = cache(lambda name: any(each.mentions(name) for each in layouts))
    faults = [
        [*_in_a_table(each, is_heard_of), *_of_the_package(each, layouts, is_heard_of)]
        for each in claims
    ]
    probes = [
        (at, Snippet("", blocks=(Block("ts", code),)))
        for at, claim in enumerate(claims)
        for code in _probes(claim, layouts, is_heard_of)
    ]
    examples = examples_of(Library("", tuple(snippet for _, snippet in probes)))
    outcome = check_examples(examples, packages, Memory())
    for (at, _), example in zip(probes, examples, strict=True):
        faults[at] = _of_a_class(claims[at], outcome.verdicts[example]) or faults[at]
    return faults


def _probes(claim: Claim, layouts: Sequence[Layout], is_heard_of: _Test) -> Iterator[str]:
    """The compiler is asked only of a suspect, which may still be inherited from a dependency."""
    owner, name, *_ = [*claim.name.split("."), ""]
    is_file = not claim.is_call and _FILE.search(claim.name)
    if name and owner[0].isupper() and not is_file and not is_heard_of(name):
        holders = (each for each in layouts if each.has_class(owner))
        yield from (_PROBE.format(owner=owner, name=name, module=each.name) for each in holders)


def _of_a_class(claim: Claim, verdict: Verdict) -> list[Fault]:
    wrong = {each.line_in_block: each for each in verdict.mistakes if not each.is_inferred}
    if wrong.keys() != {2, 3}:
        return []
    owner, name = claim.name.split(".")[:2]
    near = wrong[3].suggestion or wrong[2].suggestion
    is_certain = claim.is_call or claim.form is Form.LINK
    return [Fault(UNKNOWN_REFERENCE, f"`{owner}` has no `{name}`", near, is_certain)]


def _of_the_package(claim: Claim, layouts: Sequence[Layout], is_heard_of: _Test) -> Iterator[Fault]:
    """The package's name may stand for an instance, to which plugins add, so this is never sure."""
    *owners, name = claim.name.split(".")
    is_ours = any(owners == [each.name] for each in layouts)
    if claim.is_call and is_ours and not (name in _OF_EVERY_OBJECT or is_heard_of(name)):
        yield Fault(UNKNOWN_REFERENCE, f"the library has nothing called `{name}`", "", False)


def _in_a_table(claim: Claim, is_heard_of: _Test) -> Iterator[Fault]:
    """The rows are taken for the library's options if it mentions three in four."""
    names = [each.name for each in claim.parameters] if claim.form is Form.NEARBY else []
    lost = [at for at, name in enumerate(names) if not is_heard_of(name)]
    for at in lost if 4 * len(lost) <= len(names) else ():
        yield Fault(WRONG_SIGNATURE, f"the library has nothing called `{names[at]}`", "", False, at)
