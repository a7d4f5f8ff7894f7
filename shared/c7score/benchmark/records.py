"""The result files: one per arm, set and repeat, keyed by question, with a `summary` record."""

import json
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from statistics import fmean
from typing import Any

from pydantic import ConfigDict, Field, ValidationError
from pydantic.alias_generators import to_camel

from c7score.errors import InputError
from c7score.model import Model, describe
from c7score.runtime.atomic import write_atomically
from c7score.text.decoding import parse_json, read_if_present

MEASURES = (
    "total_cost",
    "input_tokens",
    "output_tokens",
    "cache_creation_input_tokens",
    "cache_read_input_tokens",
    "total_tokens",
    "tool_call_count",
)
_LARGEST = 10**15  # Far past any real run, and small enough for sums and squares to stay finite.
_SUMMARY = "summary"
# The question "summary" is stored as "\summary". A question that already has that form gets one
# more backslash, so no two questions share a key.
_LIKE_SUMMARY = re.compile(r"\\*summary")
_REPEAT = re.compile(r"(.+)\.run(\d+)")


class Arm(StrEnum):
    CONTEXT7 = "context7"
    SEARCH = "search"


class Record(Model):
    """One answer. A failed run keeps what it had spent, and says why it failed."""

    model_config = ConfigDict(extra="allow")

    generated_response: str = ""
    total_cost: float = Field(ge=0, le=_LARGEST)
    input_tokens: int = Field(ge=0, le=_LARGEST)
    output_tokens: int = Field(ge=0, le=_LARGEST)
    cache_creation_input_tokens: int = Field(ge=0, le=_LARGEST)
    cache_read_input_tokens: int = Field(ge=0, le=_LARGEST)
    total_tokens: int = Field(ge=0, le=_LARGEST)
    tool_call_count: int = Field(ge=0, le=_LARGEST)
    tool_names: list[str] = Field(default_factory=list)
    failed: bool = Field(default=False, exclude_if=lambda failed: not failed)
    error: str | None = Field(default=None, exclude_if=lambda error: error is None)


def result_path(folder: Path, arm: Arm, name: str, repeat: int = 1) -> Path:
    return folder / arm / (f"{name}.json" if repeat == 1 else f"{name}.run{repeat}.json")


def set_and_repeat(path: Path) -> tuple[str, int]:
    repeat = _REPEAT.fullmatch(path.stem)
    return (repeat[1], int(repeat[2])) if repeat else (path.stem, 1)


def read_records(path: Path) -> dict[str, Record]:
    """A missing file has none. The stored summary is never trusted: it is recomputed."""
    text = read_if_present(path)
    if text is None:
        return {}
    data = parse_json(text, str(path))
    if not isinstance(data, dict):
        raise InputError(f"{path} does not map questions to records. Fix it, or move it away.")
    records = {}
    for key, value in data.items():
        if key == _SUMMARY and isinstance(value, dict) and "averages" in value:
            continue
        question = key.removeprefix("\\") if _LIKE_SUMMARY.fullmatch(key) else key
        try:
            records[question] = Record.model_validate(value)
        except ValidationError as error:
            raise InputError(
                f"{path}: bad record for {question[:80]!r}: {describe(error)}"
            ) from None
    return records


def write_records(path: Path, records: Mapping[str, Record]) -> None:
    data: dict[str, Any] = {
        f"\\{question}" if _LIKE_SUMMARY.fullmatch(question) else question: record.model_dump()
        for question, record in records.items()
    }
    answered = [record for record in records.values() if not record.failed]
    averages = {
        to_camel(measure): fmean(getattr(each, measure) for each in answered) if answered else 0
        for measure in MEASURES
    }
    data[_SUMMARY] = {"type": _SUMMARY, "questionCount": len(answered), "averages": averages}
    if failures := len(records) - len(answered):
        data[_SUMMARY]["failedCount"] = failures
    write_atomically(path, json.dumps(data, indent=2, ensure_ascii=False) + "\n")


@dataclass(frozen=True)
class Run:
    set_name: str
    arm: Arm
    question: str
    record: Record

    @property
    def answer_id(self) -> tuple[str, str]:
        """Runs with the same question and answer share one grade."""
        return self.question, self.record.generated_response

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
