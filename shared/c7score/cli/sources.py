"""Choose a command's sources: its arguments, else the setting, else the project's docs."""

import logging
import os
from pathlib import Path

from c7score.errors import InputError

_DOCS_FOLDERS = ("docs", "doc", "documentation")
_ADVICE = "Give a file or a folder of docs, or set `source` in c7score.toml."


def choose(arguments: list[str] | None, may_guess: bool = False) -> list[str]:
    from c7score.settings import Settings
    from c7score.sources.ids import locate

    sources = arguments or Settings.load().source or (_project_docs() if may_guess else [])
    if not sources:
        cause = ", and no README or docs folder was found" if may_guess else ""
        raise InputError(f"no SOURCE was given{cause}. {_ADVICE}")
    sources = list(dict.fromkeys([sources] if isinstance(sources, str) else sources))
    for each in sources if sources[1:] else ():
        if each == "-" or not isinstance(locate(each), Path):
            raise InputError(f"{each} must be the only source. Only files and folders combine.")
    if not arguments:
        logging.getLogger("c7score").info("Reading %s.", " and ".join(sources))
    return sources


def _project_docs() -> list[str]:
    from c7score.languages.manifests import children, is_file, is_folder, upward
    from c7score.languages.table import manifest_names
    from c7score.readers.formats import source_suffixes

    here, marks = Path.cwd(), (".git", *manifest_names())
    projects = [up for up in upward(here) if any(os.path.lexists(up / name) for name in marks)]
    readmes = {f"readme{suffix}" for suffix in ("", *source_suffixes())}
    # A docs site may have a manifest and a README of its own.
    for project in [*sorted(projects, key=lambda each: each.name in _DOCS_FOLDERS), here]:
        files = (each for each in children(project) if each.name.lower() in readmes)
        found = [each for each in sorted(files) if is_file(each) and each.stat().st_size][:1]
        found += [project / name for name in _DOCS_FOLDERS if is_folder(project / name)][:1]
        if found:
            return [os.path.relpath(each) for each in found]
    return []
