"""An include or a partial is read, or else it is a warning on its line."""

import pytest

from c7score.sources.files import read_file

FILES = {
    "pyproject.toml": "",
    "above.py": "unrelated()\n",
    "docs/a.py": "one()\ntwo()\nthree()\n",
    "docs/_steps.mdx": "```sh\nsteps --go\n```\n",
    "kiln/__init__.py": 'def fire():\n    """Fire.\n\n    >>> fire()\n    """\n',
}
IMPORT = 'import Steps from "./_steps.mdx";'


@pytest.fixture
def read(tmp_path):
    def read(text, name="page.md"):
        for path, content in {**FILES, f"docs/{name}": f"# Title\n\n{text}\n"}.items():
            (tmp_path / path).parent.mkdir(exist_ok=True)
            (tmp_path / path).write_text(content)
        return read_file(tmp_path / "docs")

    return read


def codes(library):
    own = [entry for entry in library.entries if "_steps" not in entry.path]
    return [block.code for entry in own for block in entry.blocks]


def assert_only_warns(library, line):
    assert codes(library) == []
    [warning] = library.warnings
    assert f":{line}: " in warning


@pytest.mark.parametrize("name", ["page.md", "page.mdx"])
@pytest.mark.parametrize(
    "text",
    [
        f"{IMPORT}\n\nSee: <Steps /> and `<Steps />`.",
        f"{IMPORT}\n\n<Steps>\n  Text\n</Steps>",
        f'{IMPORT}\n\n<Steps\n  name="a"\n  items={{[<b>x</b>]}}\n/>',
        f"{IMPORT}\n\n<Steps onX={{() => 1}} />",
        f'{IMPORT}\n\n<Steps name="a"><Icon />\n</Steps>',
        f"Text\n<Steps />\n\n{IMPORT}",
        'import { Content as Steps, toc } from "./_steps.mdx";\n\n<Steps />',
        'import * as All from "./_steps.mdx";\n\n<All.default />',
    ],
)
def test_a_partial_is_read_once_wherever_it_stands(read, text, name):
    library = read(text, name)
    assert (codes(library), list(library.warnings)) == (["steps --go"], [])


@pytest.mark.parametrize(
    "text",
    [
        'import { Install } from "./_steps.mdx";\n\n<Install />',
        'import A from "./a.py?raw";\n\nSee <Demo a={A} b={() => 1} />',
        f"Text.\n\n<Steps />\n\n```mdx-code-block\n{IMPORT}\n```",
    ],
)
def test_an_import_that_is_used_and_not_expanded_is_a_warning(read, text):
    assert_only_warns(read(text, "page.mdx"), 5)


def test_an_import_that_is_only_quoted_is_no_warning(read):
    library = read(f"{IMPORT}\n\n`<Steps />` {{/* <Steps /> */}}\n\n```jsx\n<Steps />\n```")
    assert (codes(library), list(library.warnings)) == (["<Steps />"], [])


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("{* a.py ln[4:9] *}", 3),
        ("```py\n{{#include a.py:50:60}}\n```", 4),
        ("```py file=./a.py#L50-L60\n```", 3),
        ('```py\n--8<-- "a.py:3:1"\n```', 4),
        ("```{literalinclude} a.py\n:lines: 50-60\n```", 3),
        ("```{literalinclude} a.py\n:start-line: 50\n```", 3),
    ],
)
def test_a_range_that_selects_nothing_is_a_warning(read, text, line):
    assert_only_warns(read(text), line)


@pytest.mark.parametrize(
    ("lines", "code"),
    [("-3", "two()\nthree()"), ("2:-3", "two()"), ("3:-1", "three()"), (":1,3", "one()\nthree()")],
)
def test_pymdown_counts_negative_lines_from_the_end(read, lines, code):
    assert codes(read(f'```py\n--8<-- "a.py:{lines}"\n```')) == [code]


@pytest.mark.parametrize("options", ["", "\n    # All of it\n    options:\n      heading_level: 2"])
def test_a_later_container_does_not_hide_a_package(read, options):
    library = read(f"::: kiln{options}\n\n::: tip\nHot.\n:::\n\n::: aside\nCold.\n:::")
    assert (codes(library), list(library.warnings)) == ([">>> fire()"], [])
    assert not any("heading_level" in entry.description for entry in library.entries)


@pytest.mark.parametrize(
    "tag",
    [
        '{{% readfile "a.py" %}}',
        "{{< include a.py >}}",
        "{* a.py *}",
        "<<< @/a.py",
        '{{ include_file("a.py") }}',
        "--8<-- a.py",
        "{{#include a.py}",
    ],
)
def test_an_unknown_include_in_a_fence_is_not_its_code(read, tag):
    assert_only_warns(read(f"```python\n{tag}\n```"), 4)


@pytest.mark.parametrize(
    ("language", "code"),
    [
        ("css", '@import "a.css";'),
        ("jinja", '{% include "a.txt" %}'),
        ("python", 'page = """\n{% include "a.html" %}\n"""'),
    ],
)
def test_code_that_has_includes_of_its_own_is_kept(read, language, code):
    library = read(f"```{language}\n{code}\n```")
    assert (codes(library), list(library.warnings)) == ([code], [])


@pytest.mark.parametrize(
    "text",
    [
        "<!--codeinclude-->\n[a](a.py)\n<!--/codeinclude-->",
        '{{ include_file("a.py") }}',
        '{% partial file="a.md" /%}',
        "{@includeCode ./a.py}",
        '<code src="./a.py"></code>',
        '<demo src="./a.py" />',
        '{{"demo": "a.py"}}',
        '<ComponentPreview name="a" />',
        '{{< example lang="py" >}}\nf()',
        '<CodeBlock language="py">\nf()',
    ],
)
def test_the_tags_of_other_tools_are_warnings(read, text):
    assert_only_warns(read(text), 3)


@pytest.mark.parametrize(("language", "expected"), [("py", ["# a\nf()"]), ("fr", [])])
def test_a_shortcode_that_names_a_language_of_code_holds_code(read, language, expected):
    library = read(f'{{{{< example lang="{language}" >}}}}\n# a\nf()\n{{{{< /example >}}}}')
    assert (codes(library), list(library.warnings)) == (expected, [])


@pytest.mark.parametrize(
    "text",
    [
        "Text.\n\n<<< ./above.py",
        "Text.\n\n<include>./above.py</include>",
        'import A from "./above.py?raw";\n\n<Code code={A} />',
    ],
)
def test_a_relative_path_takes_no_file_from_a_folder_above(read, text):
    assert_only_warns(read(text), 5)


@pytest.mark.parametrize("suffix", ["mkd", "mdown", "livemd"])
def test_markdown_has_other_suffixes(read, suffix):
    assert codes(read("```py\nf()\n```", f"page.{suffix}")) == ["f()"]
