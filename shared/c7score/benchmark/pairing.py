"""Find the result files, and pair the two arms' runs by question."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from c7score.benchmark.records import Arm, Record, read_records, set_and_repeat
from c7score.errors import InputError


@dataclass(frozen=True)
class Run:
    set_name: str
    arm: Arm
    question: str
    record: Record

    @property
    def failed(self) -> bool:
        """Upstream's files do not flag failures, which have no response, tokens or cost."""
        record = self.record
        return record.failed or not (
            record.generated_response or record.total_tokens or record.total_cost
        )


Pair = dict[Arm, list[Run]]
"""One question's answered runs, of which each arm has at least one."""


def result_files(folder: Path) -> list[Path]:
    if not folder.is_dir():
        raise InputError(f"{folder} is not a folder. Give the folder of a benchmark's results.")
    for place in (folder / "results", folder):
        files = [path for arm in Arm for path in sorted((place / arm).glob("[!.]*.json"))]
        if files:
            return files
    raise InputError(
        f"{folder} holds no results: neither context7/SET.json nor search/SET.json. "
        "Make some with `c7score benchmark run`."
    )


def read_runs(files: Iterable[Path]) -> list[Run]:
    return [
        Run(set_and_repeat(path)[0], Arm(path.parent.name), question, record)
        for path in files
        for question, record in read_records(path).items()
    ]


def pair_up(runs: Sequence[Run]) -> list[Pair]:
    """Runs pair within a set. A question that two sets share is still one question."""
    answered = [run for run in runs if not run.failed]
    present = {(run.set_name, run.question, run.arm) for run in answered}
    pairs: dict[str, Pair] = {}
    for run in answered:
        if all((run.set_name, run.question, arm) in present for arm in Arm):
            pairs.setdefault(run.question, {arm: [] for arm in Arm})[run.arm].append(run)
    return list(pairs.values())
