import pytest

from c7score.errors import InputError
from c7score.sources.files import read_bytes

CODE = "if a < b:\n\n    fire()"
MARKED = "<span>if a &lt; b:</span>\n\n<span>    fire()</span>"
LINES = ["if a &lt; b:", "", "    fire()"]


def page(body, title="Fire"):
    return f"<!DOCTYPE html>\n<html><head><title>{title}</title></head><body>\n{body}</body></html>"


def read(text, path="fire.html"):
    return read_bytes(text.encode(), name=path, path=path)


def lines(form):
    return "".join(form.format(text, number) for number, text in enumerate(LINES, 1))


HIGHLIGHTERS = {
    "sphinx": '<div class="highlight-python notranslate"><div class="highlight"><pre><span></span>'
    + lines('<span class="linenos">{1}</span>{0}\n')
    + "</pre></div></div>",
    "material": '<div class="language-python highlight"><table class="highlighttable"><tr>'
    '<td class="linenos"><div class="linenodiv"><pre>1\n2\n3</pre></div></td>'
    f'<td class="code"><div><pre><code>{MARKED}\n</code></pre></div></td></tr></table></div>',
    "docusaurus": '<pre class="prism-code language-python"><code class="codeBlockLines_e6Vv">'
    + lines('<span class="token-line"><span class="token plain">{0}</span><br></span>')
    + '</code></pre><button aria-label="Copy">Copy</button>',
    "a div a line": '<pre class="language-python">' + lines("<div>{0}</div>") + "</pre>",
    "prism": f'<pre class="line-numbers"><code class="language-python">{MARKED}'
    '<span class="line-numbers-rows"><span></span></span></code></pre>',
    "shiki": '<div class="language-python"><span class="lang">python</span><pre class="shiki">'
    "<code>" + lines('<span class="line">{0}</span>\n') + "</code></pre></div>",
    "starlight": '<pre data-language="python"><code>'
    + lines('<div class="ec-line"><div class="gutter">{1}</div><div class="code">{0}</div></div>')
    + "</code></pre>",
    "chroma": '<pre><code data-lang="python">'
    + lines('<span style="display:flex"><span style="user-select:none">{1}</span>{0}\n</span>')
    + "</code></pre>",
    "unknown gutter": "<table><tr><td><pre>7\n8\n9</pre></td>"
    f'<td><pre class="lang-python">{MARKED}</pre></td></tr></table>',
    "mdbook": '<pre><pre class="playground"><code class="language-python">'
    f'<span class="boring">import kiln\n</span>{MARKED}</code></pre></pre>',
    "typedoc": '<pre><code class="python">'
    + lines("{0}<br/>")
    + "</code><button>Copy</button></pre>",
}


@pytest.mark.parametrize("markup", HIGHLIGHTERS.values(), ids=list(HIGHLIGHTERS))
def test_code_is_read_without_what_its_highlighter_adds(markup):
    (entry,) = read(page(f"<h1>Fire</h1><p>Heat it.</p>{markup}")).entries
    assert entry.description == "Heat it."
    assert [(block.language, block.code) for block in entry.blocks] == [("python", CODE)]


@pytest.mark.parametrize("main", ["main", "div"])
def test_navigation_is_left_out_and_inline_code_stays_code(main):
    body = (
        '<header>Kiln</header><nav>Menu</nav><div class="sidebar"><h2>Contents</h2>Links</div>'
        f'<{main}><h1>Fire<a href="#fire">¶</a></h1><p>Call <code>fire</code> &amp; wait.</p>'
        "<table><tr><td><p>heat</p></td><td>Degrees</td></tr></table>"
        f"<pre>fire()</pre></{main}><footer>Copyright</footer><script>var key = 1</script>"
    )
    (entry,) = read(page(body)).entries
    assert (entry.title, entry.description) == ("Fire", "Call `fire` & wait.\n\nheat | Degrees")
    assert not any(word in entry.raw for word in ("Menu", "Copyright", "key"))


@pytest.mark.parametrize("blank", [0, 70_000])
def test_each_line_of_code_knows_its_line_in_the_file(blank):
    body = "\n" * blank + "<h2>Fire</h2>\n<pre>\na\nb</pre>\n<pre>c<br>d\ne</pre>"
    (entry,) = read(page(body)).entries
    first, second = entry.blocks
    places = [entry.place(first, 1), entry.place(first, 2), *map(entry.place, [second] * 2, (2, 3))]
    assert [entry.line, *(line for _, line in places)] == [blank + n for n in (3, 5, 6, 7, 8)]


def test_an_example_belongs_to_its_function_and_a_signature_is_not_one():
    body = (
        '<h1>Struct Kiln</h1><pre class="rust item-decl"><code>pub struct Kiln;</code></pre>'
        '<a class="src" href="x">Source</a><h4>pub fn new()</h4><div class="docblock">'
        '<h5>Examples</h5><div class="example-wrap should_panic"><pre class="rust">new();</pre>'
        '</div></div><div id="blanket-implementations-list"><h3>impl Any</h3>Gets it.</div>'
    )
    kiln, new = read(page(body)).entries
    assert (kiln.prose, kiln.description) == (True, "`pub struct Kiln;`")
    assert (new.title, new.code) == ("pub fn new()", "new();")
    assert (new.blocks[0].language, new.blocks[0].info) == ("rust", "should_panic")


@pytest.mark.parametrize(
    "before",
    ["<script src=x />", "<nav>", '<div class="sidebar">', "</body></html>", "<main></main>"],
)
def test_stray_markup_does_not_swallow_code(before):
    assert read(page(f"<h1>Fire</h1>{before}<pre>fire()</pre>")).snippets[0].code == "fire()"


@pytest.mark.parametrize(
    ("markup", "cause"),
    [
        ("<!-- to do", "comment"),
        ("<script>", "<script>"),
        ("<div>" * 3000, "nested too deeply"),
        ("<pre>c()\n", "<pre>"),
        ('<a href="x>\n', "quote"),
    ],
    ids=["comment", "script", "depth", "pre", "quote"],
)
def test_markup_that_hides_the_rest_of_the_page_is_a_warning(markup, cause):
    (warning,) = read(page(f"<h1>Fire</h1><pre>a()</pre>\n{markup}<pre>b()</pre>")).warnings
    assert warning.startswith("fire.html:4: ")
    assert cause in warning


def test_a_comment_to_c7score_reaches_its_block():
    (entry,) = read(page("<h1>Fire</h1><!-- c7score: skip --><pre>fire()</pre>")).entries
    assert "c7score: skip" in entry.blocks[0].comment


@pytest.mark.parametrize("path", ["docs.txt", "docs.html"])
@pytest.mark.parametrize("more", ["", "<pre>GET /kiln</pre>"])
def test_a_saved_error_page_is_refused(path, more):
    text = page(f"<h1>Library Not Found</h1><p>Try another.</p>{more}", "Library Not Found")
    with pytest.raises(InputError, match=r'HTML page \("Library Not Found"\), not snippets'):
        read(text, path)


@pytest.mark.parametrize("path", ["docs.txt", "docs.html"])
def test_a_page_about_an_error_is_read_whatever_its_name(path):
    text = page('<h1>Not Found</h1><pre class="language-js">res.status(404)</pre>', "Not Found")
    assert read(text, path).snippets[0].code == "res.status(404)"


@pytest.mark.parametrize(
    "markup",
    [
        '<div class="fragment">'
        + lines('<div class="line">{0}</div>')
        + '<div class="ttc">A tooltip</div></div>',
        f'<div><code class="language-python">{MARKED}</code></div>',
        '<table class="highlight">'
        + lines('<tr><td class="blob-num">{1}</td><td class="blob-code">{0}\n</td></tr>')
        + "</table>",
        '<pre><ol class="linenums">' + lines("<li>{0}</li>") + "</ol></pre>",
        *(
            "<pre>" + lines(f'<span class="{name}">{{1}}</span>{{0}}\n') + "</pre>"
            for name in ("lineNumber", "react-syntax-highlighter-line-number", "line_num")
        ),
    ],
)
def test_code_is_read_however_its_lines_are_marked(markup):
    (entry,) = read(page(f"<h1>Fire</h1><p>Heat it.</p>{markup}")).entries
    assert (entry.description, entry.code) == ("Heat it.", CODE)


def test_code_that_wraps_within_a_sentence_is_no_block():
    body = '<h1>Fire</h1><p>Call <code class="language-js">fire(6,\n7)</code> twice.</p>'
    assert not read(page(body)).entries[0].blocks


@pytest.mark.parametrize(
    ("title", "prose"),
    [
        ("Login", "Give your token."),
        ("Not found", "Raised when there is no kiln."),
        ("Conditions", "Write {% if x %} in a template."),
        ("Loops", "{% for x in y %} starts a loop."),
    ],
)
def test_a_page_about_errors_or_templates_is_documentation(title, prose):
    text = page(f"<main><h1>{title}</h1><p>{prose}</p><pre>kiln fire</pre></main>", title)
    assert read(text).snippets[0].code == "kiln fire"


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ('<h1>Log in</h1><p>Welcome back.</p><input type="password">', "not snippets"),
        ("<h1>Fire</h1>\n{% if hot %}\n<p>It is hot.</p>\n{% endif %}", "an HTML template"),
    ],
)
def test_a_login_form_or_a_template_is_refused(body, cause):
    with pytest.raises(InputError, match=cause):
        read(page(body))
