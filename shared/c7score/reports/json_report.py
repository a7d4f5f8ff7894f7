"""Records as JSON."""

from c7score.model import Model
from c7score.text.escaping import escape_json_controls


def render(record: Model) -> str:
    return escape_json_controls(record.model_dump_json(indent=2)) + "\n"
