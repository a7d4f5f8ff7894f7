"""The list of real projects."""

import tomllib
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Project:
    name: str
    repository: str
    commit: str
    language: str
    docs: str
    round: str
    package: str = ""
    docs_commit: str = ""
    dependencies: list[str] = field(default_factory=list)


def read_projects(path, chosen):
    """Those whose name or round is chosen, or all of them."""
    tables = tomllib.loads(path.read_text("utf-8"))
    projects = [Project(name, **table) for name, table in tables.items()]
    if unknown := set(chosen) - set(tables) - {project.round for project in projects}:
        raise SystemExit(f"error: {path} has no project or round {', '.join(sorted(unknown))}.")
    return [each for each in projects if not chosen or {each.name, each.round} & set(chosen)]
