"""Records as JSON."""

from collections.abc import Iterator

from pydantic import TypeAdapter
from pydantic_core import to_json

from c7score.model import Model
from c7score.results import Finding, Result
from c7score.text.escaping import escape_json_controls


def render(record: Model) -> str:
    return escape_json_controls(record.model_dump_json(indent=2)) + "\n"


def render_result(result: Result) -> Iterator[str]:
    """The same text as `render`, one finding at a time, since there may be half a million."""
    dump_finding = TypeAdapter(Finding).dump_json
    fields = result.model_copy(update={"findings": []}).model_dump(mode="json")
    for position, (name, value) in enumerate(fields.items()):
        yield f'{"," if position else "{"}\n  "{name}": '
        if name == "findings" and result.findings:
            for index, finding in enumerate(result.findings):
                yield f"{',' if index else '['}\n    {_nested(dump_finding(finding, indent=2), 2)}"
            yield "\n  ]"
        else:
            yield _nested(to_json(value, indent=2), 1)
    yield "\n}\n"


def _nested(data: bytes, depth: int) -> str:
    return escape_json_controls(data.decode()).replace("\n", "\n" + "  " * depth)
