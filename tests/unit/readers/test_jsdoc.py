"""JSDoc's `@example` tags are read as Python's docstrings are."""

import pytest

from c7score import check_examples
from c7score.sources.files import read_bytes, read_file
from c7score.sources.folders import pack

SCRIPT = """\
/**
 * Light a kiln.
 *
 * @param heat In degrees.
 * @example With a title
 * ```ts
 * @sealed
 * class Mine {}
 * ```
 * @example <caption>Bare</caption>
 *   light(900)
 *     .wait()
 * @returns The kiln.
 */
export async function light(heat: number) {}

/** @example hidden() */
function hidden() {
  /** @example inner() */
  function inner() {}
}

/** No example. */
class Kiln {
  /** @example kiln.fire() */
  @logged()
  async fire() {}

  /** @example kiln.cool() */
  private cool() {}

  /**
   * @internal
   * @example kiln.reset()
   */
  reset() {}
}

/** @example kiln.open() */
Kiln.prototype.open = function () {}

export { Kiln }
"""
LIBRARY = {"package.json": '{"exports": "./src/index.ts"}', "src/index.ts": SCRIPT}
PYTHON = {"pyproject.toml": "", "src/kiln/__init__.py": '"""Kilns.\n\n>>> 1\n"""\n'}
PAGE = "# Kilns\n\nThey fire pots.\n"


def write(folder, files):
    for path, text in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text(text)
    return folder


@pytest.mark.parametrize("source", ["", "src", "src/index.ts"])
def test_examples_of_exports_keep_their_lines(tmp_path, source):
    snippets = read_file(write(tmp_path, LIBRARY) / source).snippets
    assert [(s.title, b.line, b.language, b.code) for s in snippets for b in s.blocks] == [
        ("light", 7, "ts", "@sealed\nclass Mine {}"),
        ("light", 11, "ts", "light(900)\n  .wait()"),
        ("Kiln.fire", 25, "ts", "kiln.fire()"),
        ("Kiln.prototype.open", 39, "ts", "kiln.open()"),
    ]
    assert snippets[0].description == "Light a kiln.\n\nWith a title\n\nBare"


@pytest.mark.parametrize("files", [LIBRARY, PYTHON])
def test_code_is_read_beside_a_readme_and_listed_beside_a_folder_of_pages(tmp_path, files):
    assert read_file(write(tmp_path, files | {"README.md": PAGE})).snippets
    library = read_file(write(tmp_path, {"docs/guide.md": PAGE}))
    assert not library.snippets
    assert ["Give its folder" in each.reason for each in library.skipped] == [True]


def test_a_packed_folder_has_the_same_examples(tmp_path):
    zipped = read_bytes(pack(write(tmp_path, LIBRARY)), name="kiln", path="kiln.zip")
    assert len(zipped.snippets) == 3


def test_a_manifest_that_only_sets_the_module_type_is_no_package(tmp_path):
    write(tmp_path, LIBRARY | {"src/package.json": '{"type": "module"}'})
    assert read_file(tmp_path).snippets


def test_sites_tests_and_builds_are_not_read(tmp_path):
    others = ["site/src/Tabs.tsx", "docs/Tabs.tsx", "src/a.test.ts", "dist/index.js"]
    files = LIBRARY | dict.fromkeys(others, SCRIPT) | {"site/package.json": '{"private": true}'}
    paths = {each.path for each in read_file(write(tmp_path, files)).snippets}
    assert paths == {str(tmp_path / "src/index.ts")}


def test_a_value_of_a_property_is_no_code(tmp_path):
    script = (
        "export interface Glaze {\n  /** @example rgb(0 0 0) */\n  color?: string\n"
        "  /** @example glaze.coats = 2 */\n  coats: number\n}\n"
    )
    snippets = read_file(write(tmp_path, LIBRARY | {"src/index.ts": script})).snippets
    assert [each.code.strip() for s in snippets for each in s.blocks] == ["glaze.coats = 2"]


def test_an_example_means_what_it_documents_though_another_module_has_the_name(tmp_path):
    files = {
        "package.json": '{"name": "kiln", "exports": {".": "./src/a.ts", "./b": "./src/b.ts"}}',
        "src/a.ts": "/** @example fire(1, 2) */\nexport function fire(cone: number) {}\n",
        "src/b.ts": "/** @example fire(1, 2) */\nexport function fire(a: 1, b: 2) {}\n",
    }
    findings = check_examples(write(tmp_path, files) / "src", package=tmp_path).findings
    assert [(each.path[-4:], each.level) for each in findings] == [("a.ts", "error")]
