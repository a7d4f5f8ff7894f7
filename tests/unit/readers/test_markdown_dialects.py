"""The includes and code tags of site generators, and markup that could hide the rest of a page."""

from pathlib import Path

import pytest

from c7score.sources.files import read_file

FILES = {
    "pyproject.toml": "",
    "src/a.py": "one()\ntwo()\nthree()\nfour()\n",
    "src/a.rs": "use x;\n// ANCHOR: all\nlet a;\n// ANCHOR: b\nlet b;\n// ANCHOR_END: b\n"
    "// ANCHOR_END: all\n",
    "src/hidden.rs": "# use x;\nshown();\n",
    "src/a.js": "top()\n// #region a\nin1()\n// #region b\nin2()\n// #endregion\nin3()\n"
    "// #endregion\nend()\n",
    "src/version.txt": "1.2\n",
    "src/part.md": "Text.\n\n```py\npart()\n```\n",
    "src/parts.md": "## One\n\n```py\none()\n```\n\n## Step two\n\n```py\ntwo()\n```\n",
    "_includes/part.md": "```py\nliquid()\n```\n",
}
AFTER = "\n\n## After\n\n```py\nafter()\n```\n"
WHOLE = "one()\ntwo()\nthree()\nfour()"


@pytest.fixture
def read(tmp_path):
    def read(text, name="page.md"):
        for path, content in {**FILES, f"docs/{name}": f"# Title\n\n{text}{AFTER}"}.items():
            (tmp_path / path).parent.mkdir(exist_ok=True)
            (tmp_path / path).write_text(content)
        return read_file(tmp_path / "docs" / name)

    return read


def blocks(library):
    return [block for entry in library.entries for block in entry.blocks]


def codes(library):
    return [block.code for block in blocks(library)]


@pytest.mark.parametrize(
    ("text", "language", "expected"),
    [
        ("{* ../src/a.py hl[2] *}", "python", WHOLE),
        ('{* ../src/a.py ln[1:2,4] hl[2] title["a b"] *}', "python", "one()\ntwo()\nfour()"),
        ("//// tab | A\n{* ../src/a.py ln[3] *}\n////", "python", "three()"),
        ("```rust\n{{#include ../src/a.rs:all}}\n```", "rust", "let a;\nlet b;"),
        ("```rust,ignore\n{{#rustdoc_include ../src/a.rs:b}}\n```", "rust", "let b;"),
        ("```py\n{{#include ../src/a.py:2}}\n```", "py", "two()"),
        ("```py\n{{#include ../src/a.py::2}}\n```", "py", "one()\ntwo()"),
        ("```py\nx\n{{ #include ../src/a.py:3: }}\n```", "py", "x\nthree()\nfour()"),
        ('```toml\nv = "{{#include ../src/version.txt}}"\n```', "toml", 'v = "1.2"'),
        ("```text\n\\{{#include a.rs}}\n```", "text", "{{#include a.rs}}"),
        ("```rust\n# fn main() {\n#[test]\n#\nf();\n# }\n```", "rust", "#[test]\nf();"),
        ("{{#playground ../src/hidden.rs editable}}", "rust", "shown();"),
        ("{{#include ../src/part.md}}", "py", "part()"),
        ("<<< @/src/a.py{2}", "python", WHOLE),
        ("<<< ../src/a.js#a{1 ts:line-numbers} [A]", "ts", "in1()\nin2()\nin3()"),
        ("<!--@include: ../src/part.md{3,}-->", "py", "part()"),
        ("<!-- @include: @/src/parts.md#step-two -->", "py", "two()"),
        ("```js\n<!--@include: @/src/a.js#b-->\n```", "js", "in2()"),
        ("```py file=../src/a.py#L2-L3\n```", "py", "two()\nthree()"),
        ('```py file="<rootDir>/src/a.py#L4"\n```', "py", "four()"),
        ("```py file=main.py\nown()\n```", "py", "own()"),
        (
            '{{< highlight py "linenos=true" >}}\n# a\n\nf()\n{{< / highlight >}}',
            "py",
            "# a\n\nf()",
        ),
        ("- A\n\n  {{< code-toggle file=x >}}\n  a = 1\n  {{</ code-toggle >}}", "toml", "a = 1"),
        ('{{< code file="a.go" >}}\nf({{</* x */>}})\n{{< /code >}}', "go", "f({{< x >}})"),
        ("{{% code %}}\n```py\nf()\n```\n{{% /code %}}", "py", "f()"),
        ('{{% include "/src/part" %}}', "py", "part()"),
        ('{{% code_sample file="src/a.py" %}}', "python", WHOLE),
        ("{% highlight ruby linenos %}\n# a\nf\n{% endhighlight %}", "ruby", "# a\nf"),
        ("{% highlight js %}{% raw %}\n{{ a }}\n{% endraw %}{% endhighlight %}", "js", "{{ a }}"),
        ("```liquid\n{% raw %}{% include a.md %}{% endraw %}\n```", "liquid", "{% include a.md %}"),
        ("{% include part.md %}", "py", "liquid()"),
        ("```python\n{% include_relative ../src/a.py %}\n```", "python", WHOLE),
        (
            '<pre><code class="language-sh">\n# a\n<b>b</b> &lt; c\n</code></pre>',
            "sh",
            "# a\nb < c",
        ),
        ("<div><pre>List<T> a;<br>b</pre></div>", "text", "List<T> a;\nb"),
        ('Text.\n--8<-- "src/part.md"', "py", "part()"),
        ("* A:\n\n    ```py\n    f()  # (1)!\n    ```\n\n      1. Why.", "py", "f()  # (1)!"),
    ],
)
def test_a_dialect_gives_the_code_that_the_site_shows(read, text, language, expected):
    library = read(text)
    assert codes(library) == [expected, "after()"]
    assert blocks(library)[0].language == language
    assert [entry.title for entry in library.entries] == ["Title", "After"]
    assert not library.warnings


@pytest.mark.parametrize(
    ("text", "places"),
    [
        ("{* ../src/a.py ln[2,4] *}", [("a.py", 2), ("a.py", 4)]),
        ("```rust\n# a\nb\n{{#include ../src/a.rs:b}}\n```", [("", 5), ("a.rs", 5)]),
        ("<pre>\n<code>\na\n</code></pre>", [("", 5)]),
    ],
)
def test_code_keeps_its_place(read, text, places):
    assert [(Path(span.path).name, span.line) for span in blocks(read(text))[0].spans] == places


@pytest.mark.parametrize(
    "tags",
    [
        "{{< highlight py >}}\nf()\n{{< /highlight >}}",
        "{% highlight py %}\nf()\n{% endhighlight %}",
    ],
)
def test_code_between_tags_keeps_its_line(read, tags):
    assert blocks(read(tags))[0].line == 4


@pytest.mark.parametrize(
    "text",
    [
        "{* ../src/gone.py *}",
        "{* ../src/a.py lines=3 *}",
        "See {{#include ../src/part.md}} here.",
        "<<< @/src/a.js#gone",
        "<<< ../../outside.py",
        "```py file=gone.py\n```",
        "{{< highlight py >}}\nf()",
        "{{< code-toggle config=build />}}",
        "{{< gist name 1 >}}",
        "{% highlight py %}\nf()",
        "{% include {{ page.file }} %}",
        "<pre>\nf()",
        '<CodeFromFile\n  src="a.py"\n/>',
        "@[code](./a.py)",
        "[!INCLUDE [a](a.md)]",
        "- " * 30 + "deep",
        "> " * 50 + "deep",
    ],
)
def test_what_is_not_read_is_a_warning_with_its_line(read, text):
    library = read(text)
    assert codes(library) == ["after()"]
    [warning] = library.warnings
    assert "page.md:3: " in warning


@pytest.mark.parametrize(
    "text",
    [
        "Write `{{#include a.rs}}`, ``{* a.py *}`` or `<pre>`, or \\{{#include a.rs}}.",
        "```md\n<<< @/a.js\n<!--@include: a.md-->\n{{#include a.rs}}\n{* a.py *}\n```",
        '```html\n{% include "a.html" %}\n{{< highlight go >}}\n<pre>\n```',
        "{% raw %}\n{% include a.md %}\n```sh\n{% include a.sh %}\n```\n{% endraw %}",
        "Use {{</* highlight go */>}}. <!-- {* a.py *} -->",
        "<CodeGroup>\n\n```py\nf()\n```\n\n</CodeGroup>",
    ],
)
def test_syntax_that_is_only_shown_gives_no_warning(read, text):
    assert not read(text).warnings


@pytest.mark.parametrize("name", ["page.md", "page.mdx"])
@pytest.mark.parametrize(
    "text",
    [
        '<script src="a.js" />',
        '<script\n  src="a.js"\n  onLoad={() => f()}\n/>',
        "<styled.div>Hi</styled.div>",
        "<style>\na {}\n</STYLE >",
        "{/* a\n\nb */ }",
    ],
)
def test_closed_markup_hides_nothing_after_it(read, text, name):
    library = read(text, name)
    assert (codes(library), list(library.warnings)) == (["after()"], [])


@pytest.mark.parametrize(
    "text",
    [
        "<!-- a",
        "{/* a",
        "<script>",
        "<style>",
        ":::{toctree}",
        "<!-- a\n\n```\nf\n```\n\n<!-- b -->",
    ],
)
def test_markup_that_is_left_open_is_a_warning(read, text):
    [warning] = read(f"Text.\n\n{text}").warnings
    assert "page.md:5: " in warning
    assert "closed" in warning


def test_an_indented_fence_closes_a_block_in_mdx(read):
    assert codes(read("```py\nf()\n      ```", "page.mdx")) == ["f()", "after()"]


@pytest.mark.parametrize(
    ("written", "title"),
    [
        ("*attrs* by Example", "attrs by Example"),
        ("Why **not**", "Why not"),
        ("***Both***", "Both"),
        ("*args and **kwargs", "*args and **kwargs"),
        ("**`a*b`**", "`a*b`"),
    ],
)
def test_a_title_loses_both_marks_of_emphasis_or_neither(read, written, title):
    assert read(f"## {written}\n\nText.").entries[0].title == title
