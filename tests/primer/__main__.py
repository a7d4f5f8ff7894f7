"""Run `check` over real projects, and compare its findings with their labels."""

import argparse
import os
import shutil
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from subprocess import CalledProcessError

from platformdirs import user_cache_path

from tests.primer import report
from tests.primer.checkouts import GITHUB, check_out
from tests.primer.history import check_fixes, replay
from tests.primer.labels import pair_up, read_labels, write_labels
from tests.primer.projects import Fixes, Replay, read_projects
from tests.primer.renames import seed_renames
from tests.primer.runs import NoReportError, run_check

HERE = Path(__file__).resolve().parent
TREE = HERE.parent.parent


def parse(arguments):
    parser = argparse.ArgumentParser("python -m tests.primer", description=__doc__)
    add = parser.add_argument
    folder = os.environ.get("PRIMER_FOLDER") or user_cache_path("c7score-primer")
    source = os.environ.get("PRIMER_SOURCE") or GITHUB
    add("chosen", nargs="*", metavar="NAME", help="projects or rounds; all by default")
    add("--update", action="store_true", help="record the findings in the labels")
    mode = parser.add_mutually_exclusive_group().add_argument
    mode("--renames", action="store_true", help="count the seeded renames that are errors")
    mode("--fixes", action="store_true", help="count the real fixes to docs that are found")
    mode("--replay", action="store_true", help="count the real commits that fail the gate")
    add("--jobs", type=int, default=2, help="projects at a time, for --fixes and --replay")
    add("--against", type=_checker, metavar="PATH", help="another source tree or command to time")
    add("--verbose", action="store_true", help="print every finding, note and missed rename")
    add("--folder", type=Path, default=folder, help="where checkouts are kept (PRIMER_FOLDER)")
    add("--source", default=source, help="a git address with {owner} and {name} (PRIMER_SOURCE)")
    add("--projects", type=Path, help="another file of projects; labels/ lies beside it")
    options = parser.parse_intermixed_args(arguments)
    name = "fixes" if options.fixes else "replays" if options.replay else "projects"
    options.projects = options.projects or HERE / f"{name}.toml"
    return options


def _checker(text):
    if Path(text, "shared", "c7score").is_dir():
        return Path(text).resolve()
    if command := shutil.which(text):
        return Path(command).absolute()
    raise argparse.ArgumentTypeError(f"{text} is neither a source tree of c7score nor a command")


def compare(project, root, options):
    run = run_check(TREE, project, root)
    counts = report.counts_of(run, options.against and run_check(options.against, project, root))
    labels = options.projects.with_name("labels") / f"{project.name}.jsonl"
    pairs = pair_up(read_labels(labels), run.findings)
    report.print_counts(project.name, counts)
    report.print_changes(run, pairs, options.verbose)
    if options.update:
        write_labels(labels, pairs)
    return counts, pairs


def walk_histories(options):
    kind, walk, show = (Replay, replay, report.print_failure)
    if options.fixes:
        kind, walk, show = (Fixes, check_fixes, report.print_fix)
    failed = []

    def run(project):
        outcomes = []
        try:
            for outcome in walk(TREE, project, options.folder.resolve(), options.source):
                show(project.name, outcome)
                outcomes.append(outcome)
        except (CalledProcessError, NoReportError) as error:
            print(f"{project.name}: failed: {error}")
            failed.append(project.name)
            return []
        if options.replay:
            report.print_replay_totals(outcomes, project.name)
        return outcomes

    projects = read_projects(options.projects, options.chosen, kind)
    with ThreadPoolExecutor(options.jobs) as pool:
        outcomes = [each for found in pool.map(run, projects) for each in found]
    print()
    (report.print_fix_totals if options.fixes else report.print_replay_totals)(outcomes)
    if failed:
        print(f"Failed, and left out of these figures: {', '.join(failed)}")
        return 2
    return int(options.replay and any(o.evidence and o.row["true"] is None for o in outcomes))


def main(arguments=None):
    options = parse(arguments)
    if options.fixes or options.replay:
        return walk_histories(options)
    totals, pairs, renames, failed = Counter(), [], [], []
    for project in read_projects(options.projects, options.chosen):
        try:
            root = check_out(project, options.folder.resolve(), options.source)
            if options.renames:
                seeded = list(seed_renames(TREE, project, root))
                report.print_renames(project.name, seeded, options.verbose)
                renames += seeded
            else:
                counts, found = compare(project, root, options)
                totals.update(counts)
                pairs += found
        except (CalledProcessError, NoReportError) as error:
            print(f"{project.name}: failed: {error}")
            failed.append(project.name)
        sys.stdout.flush()
    print()
    if options.renames:
        report.print_renames("total", renames)
    else:
        report.print_counts("total", totals)
        report.print_precision(pairs)
    if failed:
        print(f"Failed, and left out of these figures: {', '.join(failed)}")
        return 2
    return int(any(pair.is_worse for pair in pairs))


if __name__ == "__main__":
    sys.exit(main())
