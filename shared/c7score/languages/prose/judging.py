"""Give claims to a language's checker, each once."""

from collections.abc import Sequence
from pkgutil import resolve_name

from c7score.languages.check_cache import Memories
from c7score.languages.model import Package, earlier_code
from c7score.languages.prose.claims import Claim, Fault, ProseChecker
from c7score.languages.table import language_named

_NONSENSE = "c7score_canary"


def faults_of(
    claims: Sequence[Claim], packages: Sequence[Package], memory_of: Memories
) -> list[list[Fault]]:
    """A likely fault is certain if the claim held until the code changed."""
    faults = _judge(claims, packages, memory_of)
    if before := earlier_code(packages):
        doubted = [(at, e) for at, its in enumerate(faults) for e in its if not e.is_certain]
        asked = [claims[at] for at, _ in doubted]
        # Passing the old code proves nothing, unless a wrong name in the same place fails.
        asked += (_misspelt(claims[at], each.parameter) for at, each in doubted)
        old = _judge(asked, before, memory_of)
        for (at, fault), real, wrong in zip(doubted, old, old[len(doubted) :], strict=False):
            places = [{each.parameter for each in its} for its in (real, wrong)]
            if fault.parameter in places[1] - places[0]:
                faults[at] = [e._replace(is_certain=True) if e == fault else e for e in faults[at]]
    return faults


def _misspelt(claim: Claim, parameter: int | None) -> Claim:
    if parameter is None:
        return claim._replace(name=claim.name + _NONSENSE)
    given = list(claim.parameters)
    given[parameter] = given[parameter]._replace(name=_NONSENSE)
    return claim._replace(parameters=tuple(given))


def _judge(
    claims: Sequence[Claim], packages: Sequence[Package], memory_of: Memories
) -> list[list[Fault]]:
    path = language_named(packages[0].language).prose_checker
    if not (path and claims):
        return [[] for _ in claims]
    keys = list(map(_key, claims))
    memory = memory_of(tuple(packages))
    with memory.table("prose", list[Fault]) as known:
        if new := {k: claim for k, claim in zip(keys, claims, strict=True) if known.get(k) is None}:
            checker: ProseChecker = resolve_name(path)
            for key, its in zip(new, checker(list(new.values()), packages, memory), strict=True):
                known.put(key, its)
        return [known.rows[key] for key in keys]


def _key(claim: Claim) -> str:
    """All but where it stands and how it is written."""
    given = [(each.name, each.default, each.is_positional) for each in claim.parameters]
    return repr((claim.form.value, claim.name, claim.scopes, given, claim.is_call, claim.directive))
