from dataclasses import replace

from pydantic import TypeAdapter

from c7score.snippets.model import Snippet
from tests.formats import snippet


def test_the_content_hash_is_computed_once_and_leaves_no_trace():
    hashed, fresh, adapter = snippet(), snippet(), TypeAdapter(Snippet)
    assert hashed.content_hash is hashed.content_hash
    assert (hashed, hash(hashed), repr(hashed)) == (fresh, hash(fresh), repr(fresh))
    assert adapter.dump_json(hashed) == adapter.dump_json(fresh)
    assert b"hash" not in adapter.dump_json(hashed)
    assert adapter.validate_json(adapter.dump_json(hashed)).content_hash == hashed.content_hash
    assert replace(hashed, title="Another").content_hash != hashed.content_hash
