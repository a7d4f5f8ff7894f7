"""A site's HTML gives the same code as its source, with the real MkDocs and Sphinx."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from c7score.sources.files import read_file

SPHINX = Path(__file__).parents[2] / ".tools/sphinx/bin/python"
PACKAGE = '''"""Fire pottery.

Examples:
    >>> import kiln
"""


class Kiln:
    """A kiln.

    Examples:
        >>> Kiln().heat
        20
    """

    def fire(self, heat: int) -> bool:
        """Heat the kiln.

{example}
        """
        return heat < 1300
'''
GUIDE = 'if kiln.heat < 900 and "a" != "&amp;":\n\n    kiln.fire(900)  # 1200 °C melts it'
INCLUDED = "for cone in range(3):\n    print(cone)"
EXPECTED = sorted(
    [
        GUIDE,
        INCLUDED,
        "pip install kiln",
        ">>> import kiln",
        ">>> Kiln().heat\n20",
        "with Kiln() as kiln:\n    kiln.fire(900)",
    ]
)
INDENTED = "\n".join(f"   {line}".rstrip() for line in GUIDE.split("\n"))

MKDOCS_PROJECT = {
    "mkdocs.yml": """site_name: Kiln
plugins: [search, mkdocstrings]
markdown_extensions:
  - admonition
  - toc: {permalink: true}
  - pymdownx.highlight: {pygments_lang_class: true}
  - pymdownx.snippets
  - pymdownx.superfences
  - pymdownx.tabbed: {alternate_style: true}
""",
    "docs/index.md": f"""# Kiln

Install it first.

=== "pip"

    ```sh
    pip install kiln
    ```

## Fire

Fire a cold kiln.

```python linenums="1"
{GUIDE}
```

!!! note

    ```python
    --8<-- "cones.py"
    ```
""",
    "docs/api.md": "# Reference\n\n::: kiln\n",
    "kiln/__init__.py": PACKAGE.format(
        example="        ```python\n        with Kiln() as kiln:\n"
        "            kiln.fire(900)\n        ```"
    ),
}
SPHINX_PROJECT = {
    "docs/conf.py": 'extensions = [f"sphinx.ext.{n}" for n in ("autodoc", "napoleon", "viewcode")]',
    "docs/index.rst": f"""Kiln
====

Install it first.

.. code-block:: sh

   pip install kiln

Fire
----

Fire a cold kiln.

.. code-block:: python
   :linenos:

{INDENTED}

.. note::

   .. literalinclude:: ../cones.py
      :language: python

.. toctree::

   api
""",
    "docs/api.rst": "Reference\n=========\n\n.. automodule:: kiln\n   :members:\n",
    "kiln/__init__.py": PACKAGE.format(
        example="        .. code-block:: python\n\n           with Kiln() as kiln:\n"
        "               kiln.fire(900)"
    ),
}


def build(folder, files, *command):
    common = {"cones.py": f"{INCLUDED}\n", "pyproject.toml": '[project]\nname = "kiln"\n'}
    for name, text in (files | common).items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    subprocess.run(command, cwd=folder, check=True)


def blocks(path):
    library = read_file(path)
    assert library.warnings == ()
    return sorted((b.code, b.language) for each in library.snippets for b in each.blocks)


def assert_same_code(folder):
    built = blocks(folder / "site")
    assert [code for code, _ in built] == EXPECTED
    assert blocks(folder / "docs") == built
    assert blocks(folder) == built, "the project's folder has both, and is read once"


def test_a_site_built_by_mkdocs_has_the_code_of_its_source(tmp_path):
    build(tmp_path, MKDOCS_PROJECT, sys.executable, "-m", "mkdocs", "build", "--quiet")
    assert_same_code(tmp_path)


@pytest.mark.skipif(not (SPHINX.exists() or os.environ.get("CI")), reason="run `make test` once")
def test_a_site_built_by_sphinx_has_the_code_of_its_source(tmp_path):
    build(tmp_path, SPHINX_PROJECT, SPHINX, "-m", "sphinx", "--quiet", "docs", "site")
    assert_same_code(tmp_path)
