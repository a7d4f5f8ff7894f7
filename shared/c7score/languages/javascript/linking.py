"""Install packages as links, so that each finds the same dependencies as it does in its own place.

The compiler is told not to follow links, or else a plugin would extend another copy of the library.
It then misses what lies beside a link's target, where pnpm puts dependencies.
"""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path

from c7score.errors import InputError
from c7score.languages.manifests import children, is_folder, read_json, real
from c7score.languages.model import Package

_MAX_NESTING = 5


def install(folder: Path, packages: Sequence[Package]) -> None:
    """As npm does: at the top, or else inside the package that needs another version."""
    listed = cache(_listed)

    def visible_from(places: Iterable[Path]) -> dict[str, Path]:
        return {name: path for at in reversed([*places]) for name, path in listed(at).items()}

    @cache
    def needs(root: Path) -> dict[str, Path]:
        places = [listed(up / "node_modules") for up in root.parents]
        found = {name: at[name] for name in _declared(root) for at in places[::-1] if name in at}
        return found | listed(root / "node_modules")

    own = {each.name: real(each.root) for each in reversed(packages)}
    given = {real(each.root): visible_from(each.dependencies) for each in packages}
    top = visible_from(place for each in packages for place in each.dependencies) | own
    queue = [(folder / name, root, dict[str, Path](), 0) for name, root in top.items()]
    for link, root, above, depth in queue:
        nested = {}
        for name, needed in (needs(root) | given.get(root, {})).items():
            if name not in top:
                top[name] = needed
                queue.append((folder / name, needed, {}, 0))
            if name not in own and above.get(name, top[name]) != needed and depth < _MAX_NESTING:
                nested[name] = needed
        inside, seen = link / "node_modules", above | nested
        queue += ((inside / name, path, seen, depth + 1) for name, path in nested.items())
        is_whole = not (nested or is_folder(root / "node_modules"))
        parts = {link: root} if is_whole else {link / each.name: each for each in children(root)}
        for part in parts.keys() - {inside}:
            part.parent.mkdir(parents=True, exist_ok=True)
            part.symlink_to(parts[part], target_is_directory=is_folder(parts[part]))


def _listed(place: Path) -> dict[str, Path]:
    paths = filter(is_folder, (*place.glob("[!.@]*"), *place.glob("@*/*")))
    return {each.relative_to(place).as_posix(): real(each) for each in paths}


def _declared(root: Path) -> list[str]:
    with suppress(InputError):  # Another package's broken manifest is no concern of ours.
        manifest = read_json(root / "package.json")
        groups = map(manifest.get, ("dependencies", "peerDependencies", "optionalDependencies"))
        return [name for group in groups if isinstance(group, dict) for name in group]
    return []
