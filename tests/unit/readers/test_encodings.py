"""A page is read as it was written, or the run stops and names it."""

import pytest

from c7score.errors import InputError
from c7score.sources.files import read_file

PAGE = "# Café\n\nDer „Gruß“ für die Gäste.\n\n```python\nprint(café)\n```\n"


def read(folder, data):
    (folder / "good.md").write_text("# Good\n\n```python\nrun(1)\n```\n")
    (folder / "page.md").write_bytes(data)
    return read_file(folder)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "windows-1252"])
def test_each_encoding_gives_the_same_page(tmp_path, encoding):
    page = read(tmp_path, PAGE.encode(encoding)).entries[1]
    assert (page.title, page.code) == ("Café", "print(café)")
    assert "„Gruß“" in page.description


@pytest.mark.parametrize(
    "data",
    [
        PAGE.encode() + b"It\x92s done.",
        (PAGE + "é").encode()[:-1],
        "# Plain".encode("utf-8-sig") + b"\x92",
        PAGE.encode("utf-16") + b"\n",
    ],
    ids=["mixed", "cut", "mixed after a mark", "appended to UTF-16"],
)
def test_a_damaged_page_is_neither_garbled_nor_skipped(tmp_path, data):
    with pytest.raises(InputError, match=r"page\.md mixes two encodings"):
        read(tmp_path, data)
