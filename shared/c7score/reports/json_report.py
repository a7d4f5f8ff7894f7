"""Any record as JSON."""

from collections.abc import Iterator
from io import BytesIO

from pydantic import TypeAdapter

from c7score.model import Model
from c7score.text.escaping import escape_json_controls

_PIECE_BYTES = 1 << 16


def render(record: Model) -> Iterator[str]:
    """Decode a few lines at a time: one emoji makes a whole string take four bytes a character."""
    data = BytesIO(TypeAdapter(type(record)).dump_json(record, indent=2))
    while piece := data.read(_PIECE_BYTES) + data.readline():
        yield escape_json_controls(piece.decode())
    yield "\n"
