"""Each way that docs hold code, whole and damaged, for building pages with marked blocks.

In a template, CODE becomes a call that stands nowhere else, NAME becomes a name of its own, and
BODY becomes what a container holds. A line `==> path` starts another file.
"""

import re
import textwrap
from dataclasses import dataclass, field

FENCE = "```python\nCODE\n```"
LISTING = "[source,python]\n----\nCODE\n----"
PY = "\n==> docs/NAME.py\nCODE"
MD = f"\n==> docs/_NAME.md\n{FENCE}"
MDX = f"\n==> docs/_NAME.mdx\n{FENCE}"
EXAMPLE = "\n==> docs/modules/ROOT/examples/NAME.py\n"
API = '\n==> NAME.py\ndef fire():\n    """Fire it.\n\n    >>> CODE\n    """'
BROKEN_API = '\n==> NAME.py\ndef fire(:\n    """Fire it.\n\n    >>> CODE\n'
RAW = "import NAME from '!!raw-loader!./NAME.py';\n\n"
DEEP_LIST = (
    "".join(f"{'  ' * n}- a\n" for n in range(60)) + "\n" + textwrap.indent(FENCE, " " * 120)
)


@dataclass(frozen=True)
class Markup:
    path: str
    frame: str
    whole: list[str]
    """The first is the plainest block."""
    damaged: list[str]
    containers: list[str]
    files: dict[str, str] = field(default_factory=dict)


_MARKDOWN = [
    FENCE,
    "{* ./NAME.py hl[1] *}" + PY,
    "{* ./NAME.py ln[1:1] *}" + PY,
    "```python\n{{#include NAME.py}}\n```" + PY,
    "```rust\n{{#rustdoc_include NAME.rs:a}}\n```"
    "\n==> docs/NAME.rs\n// ANCHOR: a\nCODE\n// ANCHOR_END: a",
    "```rust\n# fn main() {\nCODE\n# }\n```",
    "{{#include _NAME.md}}" + MD,
    "{{#playground NAME.rs}}\n==> docs/NAME.rs\nCODE",
    "<<< @/NAME.py" + PY,
    "<<< ./NAME.py#a{1}\n==> docs/NAME.py\n# #region a\nCODE\n# #endregion a",
    "<!--@include: ./_NAME.md-->" + MD,
    "```python file=./NAME.py#L1\n```" + PY,
    '```python\n--8<-- "NAME.py"\n```' + PY,
    "{! _NAME.md !}" + MD,
    "{{< highlight python >}}\nCODE\n{{< /highlight >}}",
    "{{< code-toggle file=hugo >}}\nCODE\n{{< /code-toggle >}}",
    "{% highlight python %}\nCODE\n{% endhighlight %}",
    "{% include NAME.md %}\n==> docs/_includes/NAME.md\n" + FENCE,
    "::include[./_NAME.md]" + MD,
    "<pre>\nCODE\n</pre>",
    '<pre><code class="language-python">CODE\n\n# more\nCODE</code></pre>',
    '<script src="a.js" />',
    "<styled.div>Words</styled.div>",
    "::: NAME.fire" + API,
]
_DAMAGED_MARKDOWN = [
    "```python\nCODE",
    "<!-- never closed",
    "<script>",
    "<style>",
    "<textarea>",
    "<?php",
    "<![CDATA[",
    DEEP_LIST,
    "{* ./NAME.py" + PY,
    "{* ./gone/NAME.py *}" + PY,
    "{* ./NAME.py ln[90:99] *}" + PY,
    "```python\n{{#include NAME.py:gone}}\n```" + PY,
    "```python\n{{#include NAME.py}\n```" + PY,
    "{{#include _NAME.md" + MD,
    "<<< @/NAME.py#gone" + PY,
    "<!--@include: ./_NAME.md" + MD,
    "```python file=./gone/NAME.py\n```" + PY,
    "```python file=./NAME.py#L90-L99\n```" + PY,
    "{{< highlight python >}}\nCODE",
    "{{< highlight python\nCODE\n{{< /highlight >}}",
    "{% highlight python %}\nCODE",
    "{% raw %}",
    "::include[./_NAME.md" + MD,
    "<pre>\nCODE",
    '{{< own-snippet "NAME.py" >}}' + PY,
    "::: NAME.gone" + API,
    "::: NAME.fire" + BROKEN_API,
]
_COMPONENTS = [
    RAW + '<CodeBlock language="python">{NAME}</CodeBlock>' + PY,
    RAW + "<RunnableCodeBlock>\n  {NAME}\n</RunnableCodeBlock>" + PY,
    '<CodeBlock language="python">\n{`CODE\n\nCODE`}\n</CodeBlock>',
    "import NAME from './_NAME.mdx';\n\n<NAME />" + MDX,
    '<Code code={`CODE`} lang="python" />',
    "import NAME from './NAME.py?raw';\n\n<Code code={NAME} lang=\"python\" />" + PY,
    '<Snippet file="NAME.mdx" />\n==> docs/snippets/NAME.mdx\n' + FENCE,
    "<include>./_NAME.mdx</include>" + MDX,
    "<include>./NAME.py</include>" + PY,
    "<Accordion>\n```python\nCODE\n    ```\n</Accordion>",
]
_DAMAGED_COMPONENTS = [
    "{/* never closed",
    '<CodeBlock language="python">{NAME}</CodeBlock>' + PY,
    RAW + '<CodeBlock language="python">{NAME}' + PY,
    '<CodeBlock language="python">\n{`CODE\n</CodeBlock>',
    '<CodeBlock language="python">\nCODE',
    '<Code code={`CODE`} lang="python"',
    '<Code code={load("NAME.py")} />' + PY,
    "import NAME from './gone/_NAME.mdx';\n\n<NAME />" + MDX,
    "import {\n  NAME,",
    "export const NAME = `never closed",
    '<Snippet file="gone.mdx" />',
    "<include>./NAME.py" + PY,
]
_MARKDOWN_CONTAINERS = [
    "- An item\n\n  BODY",
    "> BODY",
    "<details>\n\nBODY\n\n</details>",
    ":::note\n\nBODY\n\n:::",
    "## A heading\n\nBODY",
]

MARKUPS = {
    "markdown": Markup(
        "docs/page.md",
        "# Page\n\nBODY",
        _MARKDOWN,
        _DAMAGED_MARKDOWN,
        [*_MARKDOWN_CONTAINERS, "!!! note\n\n    BODY", '=== "Tab"\n\n    BODY'],
    ),
    "mdx": Markup(
        "docs/page.mdx",
        "# Page\n\nBODY",
        _MARKDOWN + _COMPONENTS,
        _DAMAGED_MARKDOWN + _DAMAGED_COMPONENTS,
        [*_MARKDOWN_CONTAINERS, '<Tabs>\n  <Tab title="A">\n    BODY\n  </Tab>\n</Tabs>'],
    ),
    "rst": Markup(
        "docs/page.rst",
        "Page\n====\n\nBODY",
        [
            ".. code-block:: python\n\n   CODE",
            "Run it::\n\n   CODE",
            ".. literalinclude:: NAME.py" + PY,
            ".. autofunction:: NAME.fire" + API,
            ".. automodule:: NAME\n   :members:" + API,
            ".. autosummary::\n   :toctree: api\n\n   NAME.fire" + API,
        ],
        [
            ".. autofunction:: NAME.gone" + API,
            ".. autofunction:: NAME.fire" + BROKEN_API,
            ".. autofunction: NAME.fire" + API,
            ".. literalinclude:: NAME.py\n   :pyobject: gone" + PY,
            ".. own-include:: NAME.py" + PY,
            "".join(f"{'   ' * n}.. note::\n\n" for n in range(20)) + " " * 60 + ">>> CODE",
        ],
        [".. note::\n\n   BODY", "- An item\n\n  BODY", ".. tab:: A\n\n   BODY"],
    ),
    "python": Markup(
        "kiln/__init__.py",
        '"""Kilns."""\n\nBODY',
        [
            'def fNAME():\n    """Fire.\n\n    >>> CODE\n    """',
            'def fNAME():\n    """Fire.\n\n    Examples:\n'
            '        ```python\n        CODE\n        ```\n    """',
            'def fNAME():\n    """Fire.\n\n    Examples\n    --------\n    >>> CODE\n    """',
            'class NAME:\n    """A kiln.\n\n    Fire it::\n\n        CODE\n    """',
        ],
        ['def fNAME(:\n    """Fire.\n\n    >>> CODE\n    """', 'def fNAME():\n    """Never closed'],
        ["class NAME:\n    BODY"],
    ),
    "html": Markup(
        "docs/page.html",
        "<!doctype html>\n<html><body><main><h1>Page</h1>\nBODY\n</main></body></html>",
        [
            '<pre><code class="language-python">CODE</code></pre>',
            '<div class="highlight-python"><pre><span class="linenos">1</span>CODE</pre></div>',
            '<table class="highlighttable"><tr><td class="linenos"><pre>1</pre></td>'
            '<td class="code"><pre>CODE</pre></td></tr></table>',
            '<pre class="rust rust-example-rendered"><code>CODE</code></pre>',
            "<nav><a href='a.html'>Next</a></nav>",
            "<script>let a = '<pre>';</script>",
        ],
        [
            "<pre>CODE",
            "<!-- never closed",
            '<script src="a.js" />',
            "<style>",
            "<textarea>",
            "<template>",
            "<nav>",
            "<svg>",
            "<iframe>",
            '<a href="never closed>',
            "</main>",
            "<div>" * 600 + "<pre>CODE</pre>",
        ],
        [
            "<section><h2>A heading</h2>\nBODY\n</section>",
            "<ul><li>\nBODY\n</li></ul>",
            "<details><summary>More</summary>\nBODY\n</details>",
            "<table><tr><td>\nBODY\n</td></tr></table>",
        ],
    ),
    "asciidoc": Markup(
        "docs/modules/ROOT/pages/page.adoc",
        "= Page\n\nBODY",
        [
            LISTING,
            FENCE,
            "....\nCODE\n....",
            "Run it.\n\n CODE",
            "[source,python]\nCODE",
            "----\nCODE # <1>\n----\n<1> A callout",
            "----\ninclude::example$NAME.py[lines=1]\n----" + EXAMPLE + "CODE",
            ":NAME: example$\n\n----\ninclude::{NAME}NAME.py[tag=a,indent=0]\n----"
            + EXAMPLE
            + "# tag::a[]\nCODE\n# end::a[]",
            "include::b:partial$NAME.adoc[]\n==> docs/modules/b/partials/NAME.adoc\n" + LISTING,
            "include::page$NAME.adoc[leveloffset=+1]\n==> docs/modules/ROOT/pages/NAME.adoc\n"
            "= Other\n\n" + LISTING,
            "////\n----\n////",
            f"|===\n|A\na|{LISTING}\n|B\n|===",
        ],
        [
            "----\nCODE",
            "----\nCODE\n-----",
            "....\nCODE",
            "/////",
            "++++",
            "======",
            "|===",
            "ifdef::NAME[]",
            "ifdef::env-github[]",
            f"ifdef::NAME[]\n{LISTING}\nendif::[]",
            "ifeval::[{NAME} > 1]\n" + LISTING,
            "++++\n<pre>CODE</pre>\n++++",
            "include-code::NAME[]" + EXAMPLE + "CODE",
            "----\ninclude::example$NAME.py[tag=gone]\n----" + EXAMPLE + "CODE",
            "----\ninclude::example$NAME.py[\n----" + EXAMPLE + "CODE",
            "----\ninclude::{gone}/NAME.py[]\n----" + EXAMPLE + "CODE",
            "----\ninclude::other:ROOT:example$NAME.py[]\n----" + EXAMPLE + "CODE",
        ],
        [
            "====\nBODY\n====",
            "****\nBODY\n****",
            "--\nBODY\n--",
            "* An item\n+\nBODY",
            "[tabs]\n=====\nA::\n+\nBODY\n=====",
            "|====\na|\nBODY\n|====",
            "ifndef::env-github[]\nBODY\nendif::[]",
        ],
        {"docs/antora.yml": "name: kiln\n"},
    ),
}


class Site:
    """Fills in templates, and collects their files and marks."""

    def __init__(self, markup):
        self.markup, self.files, self.marks, self._names = markup, dict(markup.files), [], 0

    def fill(self, template, body=""):
        self._names += 1
        text = re.sub("CODE", self._mark, template.replace("NAME", f"Part{self._names}"))
        text, *files = text.split("\n==> ")
        self.files |= dict((each + "\n").split("\n", 1) for each in files)
        return re.sub(r"(?m)^(.*)BODY", lambda at: _indent(body, at[1]), text)

    def _mark(self, _):
        self.marks.append(f"marked_{len(self.marks)}(cone)")
        return self.marks[-1]


def _indent(body, prefix):
    return "\n".join((prefix + line).rstrip() for line in body.split("\n"))
