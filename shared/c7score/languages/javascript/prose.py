"""Judge what prose says of a JavaScript library, by names that occur nowhere in its code."""

import re
from collections.abc import Iterator, Sequence

from c7score.languages.check_cache import Memory
from c7score.languages.examples import examples_of
from c7score.languages.javascript.checker import check as check_examples
from c7score.languages.javascript.layout import Layout
from c7score.languages.model import Package
from c7score.languages.prose.claims import UNKNOWN_REFERENCE, WRONG_SIGNATURE, Claim, Fault, Form
from c7score.snippets.model import Block, Library, Snippet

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
    faults = [[*_in_a_table(each, layouts), *_of_the_package(each, layouts)] for each in claims]
    suspects = [(at, probe) for at, claim in enumerate(claims) for probe in _probes(claim, layouts)]
    if suspects:
        snippets = (Snippet("", blocks=(Block("ts", code),)) for _, code in suspects)
        examples = examples_of(Library("", tuple(snippets)))
        outcome = check_examples(examples, packages, Memory())
        for (at, _), example in zip(suspects, examples, strict=True):
            wrong = {
                e.line_in_block: e for e in outcome.verdicts[example].mistakes if not e.is_inferred
            }
            if wrong.keys() == {2, 3}:
                owner, name = claims[at].name.split(".")[:2]
                near = wrong[3].suggestion or wrong[2].suggestion
                is_certain = claims[at].is_call or claims[at].form is Form.LINK
                faults[at] = [
                    Fault(UNKNOWN_REFERENCE, f"`{owner}` has no `{name}`", near, is_certain)
                ]
    return faults


def _probes(claim: Claim, layouts: Sequence[Layout]) -> Iterator[str]:
    """The compiler is asked only of a suspect, which may still be inherited from a dependency."""
    owner, name, *_ = [*claim.name.split("."), ""]
    is_file = not claim.is_call and _FILE.search(claim.name)
    if (
        name
        and owner[0].isupper()
        and not is_file
        and not any(each.mentions(name) for each in layouts)
    ):
        for layout in layouts:
            if layout.has_class(owner):
                yield _PROBE.format(owner=owner, name=name, module=layout.name)


def _of_the_package(claim: Claim, layouts: Sequence[Layout]) -> Iterator[Fault]:
    """The package's name may stand for an instance, to which plugins add, so this is never sure."""
    *owners, name = claim.name.split(".")
    is_ours = any(owners == [each.name] for each in layouts)
    if (
        claim.is_call
        and is_ours
        and name not in _OF_EVERY_OBJECT
        and not any(each.mentions(name) for each in layouts)
    ):
        yield Fault(UNKNOWN_REFERENCE, f"the library has nothing called `{name}`", "", False)


def _in_a_table(claim: Claim, layouts: Sequence[Layout]) -> Iterator[Fault]:
    if claim.form is Form.NEARBY:
        names = [each.name for each in claim.parameters]
        lost = [at for at, name in enumerate(names) if not any(e.mentions(name) for e in layouts)]
        for at in lost if 4 * len(lost) <= len(names) else ():
            yield Fault(
                WRONG_SIGNATURE, f"the library has nothing called `{names[at]}`", "", False, at
            )
