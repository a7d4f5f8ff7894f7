import pytest

from c7score.cloud.models.keys import Folder, UploadKey


@pytest.mark.parametrize(
    ("key", "folder", "library"),
    [
        ("uploads/vercel/next.js.txt", Folder.SNIPPETS, "/vercel/next.js"),
        ("uploads/café/c++ kit.json", Folder.SNIPPETS, "/café/c++ kit"),
        ("questions/acme/tides.txt", Folder.QUESTIONS, "/acme/tides"),
        ("packages/acme/tides.whl", Folder.PACKAGE, "/acme/tides"),
        ("packages/vercel/next.js.tgz", Folder.PACKAGE, "/vercel/next.js"),
        ("packages/vercel/next.js.tar.gz", Folder.PACKAGE, "/vercel/next.js"),
    ],
)
def test_key_names_its_library(key, folder, library):
    assert UploadKey.parse(key) == UploadKey(folder, library)


@pytest.mark.parametrize(
    "key",
    [
        "uploads/acme/",
        "uploads/tides.txt",
        "uploads/acme/tides",
        "uploads/acme/v2/tides.txt",
        "uploads/acme/._tides.txt",
        "uploads/../tides.txt",
        "uploads/acme/ti\x1bdes.txt",
        "results/acme/tides.txt",
        f"uploads/acme/{'é' * 500}.txt",
    ],
)
def test_any_other_key_is_a_stray(key):
    assert UploadKey.parse(key) is None
