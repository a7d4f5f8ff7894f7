"""Examples that no markup sets apart, and the names of a package's objects."""

from textwrap import indent

import pytest

from c7score.sources.files import read_bytes, read_file

FIRE = 'def fire():\n    """Fire.\n\n    >>> fire(6)\n    """\n'


def section(title, body):
    text = f'def fire():\n    """Fire.\n\n    {title}:\n{indent(body, " " * 8)}\n    """\n'
    (entry,) = read_bytes(text.encode(), name="kiln", path="kiln.py").entries
    return entry


@pytest.mark.parametrize("title", ["Example", "Usage", "Example usage"])
@pytest.mark.parametrize(
    "code",
    [
        "with kiln.open() as k:\n    k.load()\n\n    k.fire()",
        "await kiln.fire(6)",
        "# Fire it now.\n\n# Slowly.\nkiln.fire(6)",
        "for cone in cones:\n    fire(cone)\n\nlow, high = cool('all of it')",
        "fire(\n    6,\n\n)",
        "plan = '''\nHeat it\n\nThen wait\n'''",
    ],
)
def test_code_is_told_from_the_sentences_around_it(title, code):
    entry = section(title, f"Do it so.\n\n{code}\n\nfire() prints the heat, and stops.")
    assert [(block.code, block.line) for block in entry.blocks] == [(code, 7)]
    assert entry.description.endswith("fire() prints the heat, and stops.")


@pytest.mark.parametrize(
    "prose",
    ["with a hot kiln:\n    wait", "import the module first", "fire() works.", "for example:"],
)
def test_a_sentence_that_starts_like_code_is_prose(prose):
    assert not section("Example", prose).blocks


def test_code_before_a_doctest_and_after_a_sentence_is_read():
    entry = section("Examples", "load()\n\nThen fire.\n\nfire(6)\n\n>>> cool()\n20")
    assert [block.code for block in entry.blocks] == ["load()", "fire(6)", ">>> cool()\n20"]


def test_objects_of_a_namespace_subpackage_have_their_public_names(tmp_path):
    files = {"__init__.py": "from .sub._deep import fire\n", "sub/_deep.py": FIRE, "ns/x.py": FIRE}
    for name, text in (files | {"legacy/__init__.py": FIRE}).items():
        (tmp_path / "src/kiln" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "src/kiln" / name).write_text(text)
    library = read_file(tmp_path)
    titles = [each.title for each in library.snippets]
    assert (titles, library.skipped) == (["kiln.legacy.fire", "kiln.ns.x.fire", "kiln.fire"], ())


def test_a_short_python_file_is_read():
    library = read_bytes(b'def fire():\n    """>>> fire(6)"""\n', name="kiln", path="kiln.py")
    assert [each.code for each in library.snippets] == [">>> fire(6)"]
