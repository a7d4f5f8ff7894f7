"""Which questions are asked, in what order, and when to pause or stop."""

import logging
import os
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from importlib.resources import files
from pathlib import Path

from c7score.benchmark.arms import Access, Job
from c7score.benchmark.isolation import answer
from c7score.benchmark.records import (
    Arm,
    Record,
    read_records,
    result_path,
    set_and_repeat,
    write_records,
)
from c7score.errors import InputError, QuotaError, ServiceError
from c7score.questions.parsing import read_questions

SETS = tuple(f"questions{number}" for number in range(1, 6))
_log = logging.getLogger("c7score")


def load_set(given: str) -> tuple[str, list[str]]:
    """The name that the result files get, and the questions."""
    if given in SETS:
        packaged = files("c7score.benchmark") / "sets" / f"{given}.txt"
        return given, read_questions(packaged.read_bytes(), given)
    path = Path(given)
    try:
        data = path.read_bytes()
    except OSError as error:
        raise InputError(
            f"{given} cannot be read: {error.strerror}. "
            f"Give a file of questions, or one of {', '.join(SETS)}."
        ) from None
    if set_and_repeat(path)[0] != path.stem:
        raise InputError(f"{given} is named like the results of a repeat. Rename it.")
    return path.stem, read_questions(data, given)


@dataclass
class Benchmark:
    folder: Path
    name: str
    questions: list[str]
    access: Access
    job: Job
    timeout: float
    max_spend: float | None
    _spent: float = field(default=0, init=False)
    _unpriced: int = field(default=0, init=False)

    def run(
        self, *, repeats: int, resume: bool, wait: float, pause: Callable[[float], None]
    ) -> None:
        arms = {
            result_path(self.folder, arm, self.name, repeat): arm
            for repeat in range(1, repeats + 1)
            for arm in Arm
        }
        # Every file is checked before anything is paid for.
        pending = {path: self._pending(path, resume) for path in arms}
        try:
            for path, arm in arms.items():
                if pending[path]:
                    self._remaining_budget()
                    # Counted from the files, so that the pause holds across a restart.
                    last = max(_last_finish(other) for other in arms if other != path)
                    pause(min(wait, last + wait - time.time()))
                    self._ask(arm, path, pending[path])
        finally:
            unpriced = f", besides {self._unpriced} of unknown cost" if self._unpriced else ""
            _log.info("These runs cost $%.4f%s.", self._spent, unpriced)
        self._summarize(list(arms))

    def _pending(self, path: Path, resume: bool) -> list[str]:
        _make_folder(path.parent)
        records = read_records(path)
        if unknown := records.keys() - set(self.questions):
            _log.warning(
                "%s holds %d question(s) from another set, such as %r. They count in its summary "
                "and in the report. Use another --results folder to keep them apart.",
                path,
                len(unknown),
                min(unknown)[:80],
            )
        if not resume:
            return self.questions
        done = self._answered(records)
        for question in done:
            if (model := getattr(records[question], "model", self.job.model)) != self.job.model:
                raise InputError(
                    f"{path} holds answers by {model}, not {self.job.model}. "
                    "Resume with that --model, or use another --results folder."
                )
        return [question for question in self.questions if question not in done]

    def _answered(self, records: dict[str, Record]) -> list[str]:
        return [each for each in self.questions if each in records and not records[each].failed]

    def _remaining_budget(self) -> float | None:
        if self.max_spend is None:
            return None
        if (left := round(self.max_spend - self._spent, 4)) <= 0:
            raise QuotaError(
                f"the runs have reached --max-spend (${self.max_spend:g}). "
                "The answers so far are saved: add --resume to go on."
            )
        return left

    def _ask(self, arm: Arm, path: Path, questions: list[str]) -> None:
        label = f"{arm}/{path.stem}"
        for question in questions:
            fields = {"arm": arm, "question": question, "budget": self._remaining_budget()}
            place = f"{label} {self.questions.index(question) + 1}/{len(self.questions)}"
            _log.info("%s: %s", place, question[:100])
            record = answer(self.job.model_copy(update=fields), self.access, self.timeout)
            metadata = {"model": self.job.model, "finishedAt": datetime.now(UTC).isoformat()}
            write_records(path, read_records(path) | {question: record.model_copy(update=metadata)})
            self._spent += record.total_cost
            self._unpriced += hasattr(record, "costUnknown")
            if record.failed:
                _log.warning("%s failed: %s", place, record.error)
                self._remaining_budget()
            else:
                figures = (record.total_cost, f"{record.total_tokens:,}", record.tool_call_count)
                _log.info("%s: $%.4f, %s tokens, %d tool call(s)", place, *figures)

    def _summarize(self, paths: list[Path]) -> None:
        counts = {path: len(self._answered(read_records(path))) for path in paths}
        for path, count in counts.items():
            failed = len(self.questions) - count
            advice = f", {failed} failed (--resume tries again)" if failed else ""
            _log.info("%s: %d answered%s", path, count, advice)
        if empty := [str(path) for path, count in counts.items() if not count]:
            raise ServiceError(
                f"every run failed in {', '.join(empty)}. Fix the cause above and add --resume."
            )


def _make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"{folder} cannot be made: {error.strerror}. Check --results.") from None
    if not os.access(folder, os.W_OK):
        raise InputError(f"{folder} cannot be written. Check --results.")


def _last_finish(path: Path) -> float:
    times = [0.0]
    for record in read_records(path).values():
        with suppress(TypeError, ValueError):
            times.append(datetime.fromisoformat(getattr(record, "finishedAt", "")).timestamp())
    return max(times)
