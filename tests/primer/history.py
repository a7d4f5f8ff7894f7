"""Run `check` along a project's history: before each fix to its docs, or as each commit's gate."""

import re
from contextlib import contextmanager
from dataclasses import dataclass

from filelock import FileLock

from tests.primer.checkouts import check_out, fetch_commits, git
from tests.primer.runs import forked_runs


@dataclass
class Outcome:
    """`row` is the commit's entry in the table, and `evidence` what found it or failed it."""

    row: dict
    evidence: list[str]
    cpu: float
    obstacles: tuple[str, ...] = ()


def check_fixes(checker, project, folder, source):
    with _work_tree(checker, project, folder / ".fixes", source) as (root, check_at):
        fetch_commits(project, root, source, 2, *(row["commit"] for row in project.commits))
        for row in project.commits:
            parent = f"{row['commit']}^"
            run = check_at(parent, row.get("sources", project.sources))
            changed = set(_changed_lines(root, parent, row["commit"]))
            found = [
                _describe(each)
                for each in run.result["findings"]
                if each["level"] in ("error", "warning")
                and ((root / each["path"]).resolve(), each["line"]) in changed
            ]
            yield Outcome(row, found, run.cpu, tuple(run.result["obstacles"]))


def replay(checker, project, folder, source):
    with _work_tree(checker, project, folder / ".replays", source) as (root, check_at):
        for commit, parent in reversed(last_commits(project, root, source)):
            run = check_at(commit, project.sources, "--baseline-ref", parent)
            label = next((row for row in project.failures if commit.startswith(row["commit"])), {})
            causes = [_describe(f) for f in run.result["findings"] if f["level"] == "error"]
            causes += [f"obstacle: {each}" for each in run.result["obstacles"]]
            evidence = [f"exit {run.status}", *causes] if run.status else []
            yield Outcome({"true": None} | label | {"commit": commit}, evidence, run.cpu)


def last_commits(project, root, source):
    """The commits to replay, newest first and each with its parent. Fetches as deep as it must."""
    depth, log = project.count + 1, ["log", "--first-parent", "--format=%H %P", project.commit]
    while True:
        fetch_commits(project, root, source, depth, project.commit)
        lines = git(root, *log, "--", *project.sources, *project.code).splitlines()
        commits = [hashes[:2] for hashes in map(str.split, lines) if hashes[1:]]
        if len(commits) >= project.count or len(git(root, *log).splitlines()) < depth:
            return commits[: project.count]
        depth += project.count


@contextmanager
def _work_tree(checker, project, folder, source):
    def check_at(commit, sources, *options):
        git(root, "checkout", "-q", "--force", "--detach", commit)
        # A table lists every place that the docs have had.
        return run([each for each in sources if (root / each).exists()] or sources, *options)

    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(folder / f".{project.name}.in-use.lock"):
        root = check_out(project, folder, source)
        with forked_runs(checker, project, root) as run:
            yield root, check_at


def _changed_lines(root, parent, commit):
    """The file and number of each line that the commit changed or removed, as they were before."""
    # The indicator keeps a removed line from looking like a header.
    options = ["-U0", "-M", "--no-prefix", "--no-ext-diff", "--output-indicator-old=<"]
    diff = git(root, "-c", "core.quotePath=false", "diff", "--no-color", *options, parent, commit)
    for line in diff.split("\n"):
        if line.startswith("--- "):
            path = (root / line[4:].rstrip("\t")).resolve()
        elif hunk := re.match(r"@@ -(\d+)(?:,(\d+))? ", line):
            yield from ((path, int(hunk[1]) + n) for n in range(int(hunk[2] or 1)))


def _describe(finding):
    return "{level}: {path}:{line} {rule} {message}".format_map(finding)
