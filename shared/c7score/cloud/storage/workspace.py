"""A job's working files, which its steps hand to each other. They expire after a week."""

from dataclasses import dataclass, replace
from typing import TypeVar

from pydantic import Field, TypeAdapter

from c7score.cloud.models.keys import work_key
from c7score.cloud.storage.bucket import Bucket
from c7score.judges.protocol import Retrieval
from c7score.metrics.average import ResultHeader
from c7score.model import Model
from c7score.options import RULE_METRICS, Metric, Options
from c7score.results import MetricScore
from c7score.snippets.model import Snippet

T = TypeVar("T")


class Plan(Model):
    """What ingest decided, and so which scores the aggregate must find."""

    outlines: list[ResultHeader] = Field(description="One for a score, and two for a comparison.")
    options: Options
    batches: int
    llm: bool


@dataclass(frozen=True)
class Workspace:
    bucket: Bucket
    job_id: str
    side: int = 0

    def sides(self, plan: Plan) -> list["Workspace"]:
        """Each library's own files."""
        return [replace(self, side=side) for side in range(len(plan.outlines))]

    def save_plan(self, plan: Plan) -> None:
        self._write("plan", Plan, plan)

    def plan(self) -> Plan:
        return self._read("plan", Plan)

    def save_snippets(self, snippets: list[Snippet]) -> None:
        self._write("snippets", list[Snippet], snippets)

    def snippets(self) -> list[Snippet]:
        return self._read("snippets", list[Snippet])

    def save_cases(self, batch: int, cases: list[Retrieval]) -> None:
        self._write(f"cases/{batch}", list[Retrieval], cases)

    def cases(self, batch: int) -> list[Retrieval]:
        return self._read(f"cases/{batch}", list[Retrieval])

    def save_score(self, score: MetricScore, batch: int = 0) -> str:
        return self._write(f"scores/{score.metric}-{batch}", MetricScore, score)

    def scores(self, plan: Plan) -> list[MetricScore]:
        """Read every planned score, question batches in order. A missing one is an error."""
        parts = [(Metric.QUESTION, batch) for batch in range(plan.batches)]
        parts += [(Metric.LLM, 0)] if plan.llm else []
        parts += [(metric, 0) for metric in RULE_METRICS]
        return [self._read(f"scores/{metric}-{batch}", MetricScore) for metric, batch in parts]

    def _write(self, name: str, shape: type[T], value: T) -> str:
        key = work_key(self.job_id, name, self.side)
        self.bucket.write(key, TypeAdapter(shape).dump_json(value))
        return key

    def _read(self, name: str, shape: type[T]) -> T:
        key = work_key(self.job_id, name, self.side)
        return TypeAdapter(shape).validate_json(self.bucket.read(key))
