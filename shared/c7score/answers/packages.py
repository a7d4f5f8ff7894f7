"""Hold a run to the package that its answer key was pinned with."""

from collections.abc import Sequence

from c7score.languages.model import canonical


def package_names(packages: Sequence[str]) -> list[str]:
    """Without the versions that a result gives them."""
    return sorted({each.partition(" ")[0] for each in packages})


def absent_packages(recorded: Sequence[str], used: Sequence[str]) -> list[str]:
    """An obstacle for each `recorded` name. `used` are as a result has them, with versions."""
    names = set(map(canonical, package_names(used)))
    found = f"were checked against {', '.join(used)}" if used else "were not checked"
    return [
        f"The answer key was pinned with the package {name}, which is absent or no longer used, "
        f"so the examples {found}. Name it with --package, record its new name by "
        "pinning again with --accept, or do without it with --no-package."
        for name in package_names(recorded)
        if canonical(name) not in names
    ]
