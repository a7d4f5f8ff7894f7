"""What the primer prints."""

from collections import Counter

from tests.primer.renames import KINDS

VERDICTS = {True: "true", False: "false", None: "unlabelled"}


def counts_of(run, other):
    counts = Counter(run.result["examples"]) + Counter(run.result.get("uses", {}))
    counts.update(wall=run.wall, cpu=run.cpu, other_cpu=other.cpu if other else 0)
    return counts


def share(part, whole):
    return f"{part} of {whole}" + (f" ({part / whole:.0%})" if whole else "")


def print_counts(name, counts):
    parts = [share(counts["checked"], counts["checked"] + counts["unchecked"]) + " blocks checked"]
    if counts["total"]:
        parts.append(share(counts["resolved"], counts["total"]) + " uses resolved")
    parts.append(f"{counts['wall']:.1f} s, {counts['cpu']:.1f} s of CPU")
    if counts["other_cpu"]:
        parts.append(f"{counts['cpu'] / counts['other_cpu']:.2f} times the other's")
    print(f"{name}: {', '.join(parts)}")


def print_changes(run, pairs, verbose):
    for obstacle in run.result["obstacles"]:
        print(f"  obstacle: {obstacle}")
    for warning in run.result["warnings"] if verbose else ():
        print(f"  note: {warning}")
    for pair in pairs:
        row = pair.row
        if pair.before == pair.now and not (pair.now and (verbose or row["true"] is None)):
            continue
        if pair.before and pair.now:
            change = pair.now if pair.before == pair.now else f"{pair.before} to {pair.now}"
        else:
            change = f"new {pair.now}" if pair.now else f"gone {pair.before}"
        about = pair.finding["message"] if pair.finding else row["name"]
        place = f"{row['path']}:{row['line']} {row['rule']}"
        print(f"{'!' if pair.is_worse else ' '} {change}, {VERDICTS[row['true']]}: {place} {about}")


def print_precision(pairs):
    rows = [pair.row for pair in pairs if pair.now]
    for level in ("error", "warning"):
        of_level = [row for row in rows if row["level"] == level]
        _print_share(f"{level}s", of_level)
        for rule in sorted({row["rule"] for row in of_level}):
            _print_share(f"  {rule}", [row for row in of_level if row["rule"] == rule])
    _print_share("all findings", rows)


def _print_share(title, rows):
    verdicts = Counter(row["true"] for row in rows)
    unlabelled = f", and {verdicts[None]} unlabelled" if verdicts[None] else ""
    print(f"{title}: {share(verdicts[True], verdicts[True] + verdicts[False])} true{unlabelled}")


def print_renames(name, renames, verbose=False):
    parts = [share(sum(hit for _, hit in renames), len(renames)) + " renames are errors"]
    for kind in KINDS:
        if hits := [hit for site, hit in renames if site.kind == kind]:
            parts.append(f"{kind} {share(sum(hits), len(hits))}")
    if len(hits := [hit for site, hit in renames if not site.is_spared]) < len(renames):
        parts.append(f"outside spared blocks {share(sum(hits), len(hits))}")
    print(f"{name}: {', '.join(parts)}")
    for site in (site for site, hit in renames if verbose and not hit):
        print(f"  missed {site.kind} {site.name}: {site.path}:{site.line} {site.code}")


def print_fix(name, outcome):
    row, verdict = outcome.row, "found" if outcome.evidence else "missed"
    title = f"{name} {row['commit'][:10]}: {verdict}, {row['kind']}: {row['what']}"
    _print_block(title, *outcome.evidence, *(f"obstacle: {each}" for each in outcome.obstacles))


def print_fix_totals(outcomes):
    for kind in sorted({each.row["kind"] for each in outcomes}):
        found = [bool(each.evidence) for each in outcomes if each.row["kind"] == kind]
        print(f"  {kind}: {share(sum(found), len(found))}")
    print(f"total: {share(sum(bool(each.evidence) for each in outcomes), len(outcomes))} found")


def print_failure(name, outcome):
    if outcome.evidence:
        row, (status, *causes) = outcome.row, outcome.evidence
        title = f"{name} {row['commit'][:10]}: {status}, {VERDICTS[row['true']]}"
        _print_block(f"! {title}" if row["true"] is None else title, *causes)


def print_replay_totals(outcomes, name="total"):
    verdicts = Counter(each.row["true"] for each in outcomes if each.evidence)
    kinds = ", ".join(f"{verdicts[verdict]} {word}" for verdict, word in VERDICTS.items())
    cpu = sum(each.cpu for each in outcomes) / max(len(outcomes), 1)
    failed = share(verdicts.total(), len(outcomes))
    _print_block(f"{name}: {failed} commits fail ({kinds}), {cpu:.2f} s of CPU each")


def _print_block(title, *lines):
    """In one write, as several projects print at once."""
    print("\n    ".join([title, *lines]) + "\n", end="", flush=True)
