import pytest

from c7score.sources.files import read_file

FILES = {
    "examples/tide.py": "import tides\n\ntides.next('Brest')\n",
    "examples/tide.ts": "open();\n  //#region high\n  high();\n  //#endregion\nclose();\n",
}
TIDE = FILES["examples/tide.py"].strip()
AFTER = "\n\n## After\n\n```sh\ntides after\n```\n"
RAW = "import Tide from '!!raw-loader!../examples/tide.py';\n\n"


@pytest.fixture
def read(tmp_path):
    def run(page, others=None, name="docs/page.mdx"):
        for path, text in {**FILES, name: f"# Tides\n\n{page}{AFTER}", **(others or {})}.items():
            (tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / path).write_text(text)
        library = read_file(tmp_path)
        assert ("sh", "tides after") in [
            (block.language, block.code) for each in library.snippets for block in each.blocks
        ]
        return library

    return run


def blocks(library):
    found = [block for each in library.snippets for block in each.blocks]
    return [(block.language, block.code) for block in found if block.code != "tides after"]


@pytest.mark.parametrize(
    "module",
    [
        "!!raw-loader!../examples/tide.py",
        "!!raw-loader!link-loader?a=b!../examples/tide.py",
        "!!raw-loader?esModule=false!@site/examples/tide.py",
        "/examples/tide.py?raw",
    ],
)
@pytest.mark.parametrize("name", ["docs/page.mdx", "docs/page.md"])
def test_imported_file_is_a_block_at_its_own_place(read, module, name):
    library = read(f"import Tide from '{module}';\n\n<CodeBlock>{{Tide}}</CodeBlock>", name=name)
    assert blocks(library) == [("python", TIDE)]
    (span,) = library.snippets[0].blocks[0].spans
    assert (span.path.endswith("examples/tide.py"), span.line) == (True, 1)
    assert not library.warnings


@pytest.mark.parametrize(
    "use",
    [
        '<RunnableCodeBlock className="language-python">\n    {Tide}\n</RunnableCodeBlock>',
        "<Demo>{Tide.trim()}</Demo>",
        "<Demo\n  source={Tide}\n/>",
        '<Code code={Tide} lang="python" />',
        '<Tabs>\n    <TabItem value="a"><CodeBlock>{Tide}</CodeBlock></TabItem>\n</Tabs>',
        "1. First:\n\n   <CodeBlock>\n\n   {Tide}\n\n   </CodeBlock>",
        "<CodeBlock>{require('!!raw-loader!../examples/tide.py').default}</CodeBlock>",
        "```mdx-code-block\n<CodeBlock>{Tide}</CodeBlock>\n```",
    ],
)
def test_any_component_may_show_an_imported_file(read, use):
    library = read(RAW + use)
    assert (blocks(library), list(library.warnings)) == ([("python", TIDE)], [])


@pytest.mark.parametrize(
    ("page", "code", "line"),
    [
        ('<CodeBlock language="js">\n{`a(<b>);\n\n# c }`}\n</CodeBlock>', "a(<b>);\n\n# c }", 4),
        ('<Code\n  lang="js"\n  code={`\n  a(\\`${b}\\`);\n`}\n/>', "a(`${b}`);", 6),
        ('<Code lang="js" code="a(1)" />', "a(1)", 3),
        ("<Code lang='js' code={String.raw`a(/\\n/)`} />", "a(/\\n/)", 3),
        ('<CodeBlock language="js">a &amp;&amp; b\\c</CodeBlock>', "a && b\\c", 3),
        ('<CodeBlock language="js">a({version})</CodeBlock>', "a({version})", 3),
        ('export const a = `b();\n\nc();`;\n\n<Code code={a} lang="js" />', "b();\n\nc();", 3),
        ('<CodeBlock title="a.js">\n```js\na();\n```\n</CodeBlock>', "a();", 5),
        ("<CodeGroup>\n  ```js a.js\n  a();\n  ```\n</CodeGroup>", "a();", 5),
    ],
)
def test_code_written_in_the_page_keeps_its_line(read, page, code, line):
    library = read(page)
    assert (blocks(library), list(library.warnings)) == ([("js", code)], [])
    assert library.snippets[0].blocks[0].line == line


def test_a_change_to_imported_code_is_reported_and_not_run(read):
    library = read(RAW + "<CodeBlock>{Tide.replace(/^.*?\\n/, '')}</CodeBlock>")
    assert blocks(library) == [("python", TIDE)]
    (warning,) = library.warnings
    assert "page.mdx:5: the code of <CodeBlock> was read whole" in warning


@pytest.mark.parametrize(
    "use",
    [
        "<CodeBlock>{build(1)}</CodeBlock>",
        "<Code code={missing} />",
        '<CodeFromFile path="a.py" />',
        "<Editor files={{ main: Tide }} />",
        "<CodeBlock>{`never closed",
        "<CodeBlock>{`" + "never closed " * 50,
        "<include>./gone.ts</include>",
        "<include>../examples/tide.ts#low</include>",
        '<Snippet file="gone.mdx" />',
    ],
)
def test_what_is_not_understood_is_a_warning_on_its_line(read, use):
    library = read(RAW + use)
    assert blocks(library) == []
    assert ["page.mdx:5: " in warning for warning in library.warnings] == [True]


def test_layout_components_and_quoted_ones_are_left_alone(read):
    library = read(
        '<Card title="a" />\n<Video src="a.mp4" />\n<Status code="404" />\n<QRCode value="a" />\n\n'
        "<Icon /> Use `<CodeBlock>` here.\n\n```mdx\n<Code code={a} />\n```"
    )
    assert (blocks(library), list(library.warnings)) == ([("mdx", "<Code code={a} />")], [])
    assert library.snippets[0].description == "Use `<CodeBlock>` here."


@pytest.mark.parametrize(
    "page",
    [
        "import Steps from '../snippets/steps.mdx';\n\n<Steps />",
        "import Steps from '@site/snippets/steps.mdx'\n\n<Tab><Steps port='a' /></Tab>",
        'import Steps from "/snippets/steps.mdx";\n\n<Steps></Steps>',
        '<Snippet file="steps.mdx" />',
        "<include>../snippets/steps.mdx</include>",
        "::include[../snippets/steps.mdx]",
    ],
)
def test_partial_belongs_to_its_page_with_its_headings(read, page):
    library = read(page, {"snippets/steps.mdx": f"{RAW}## Steps\n\n<Code code={{Tide}} />\n"})
    assert (blocks(library), list(library.warnings)) == ([("python", TIDE)], [])
    first = library.snippets[0]
    assert (first.title, first.path.endswith("page.mdx")) == ("Steps", True)


@pytest.mark.parametrize(
    "page",
    [
        "<include cwd lang='tsx' meta='title=\"a\"'>\n  ./examples/tide.ts#high\n</include>",
        "::include[../examples/tide.ts#high]{lang=tsx}",
    ],
)
def test_include_takes_a_region(read, page):
    assert blocks(read(page)) == [("tsx", "high();")]


@pytest.mark.parametrize(("name", "code"), [("high-water", "# high\nhigh"), ("low", "low")])
def test_include_takes_a_part_of_a_page_that_is_still_read(read, name, code):
    other = (
        "## High water\n\n```sh\n# high\nhigh\n```\n\n## Rest\n\n"
        '<section id="low">\n```sh\nlow\n```\n</section>\n\n```sh\nrest\n```\n'
    )
    library = read(f"<include>./z.mdx#{name}</include>", {"docs/z.mdx": other})
    assert [each for _, each in blocks(library)] == [code, "# high\nhigh", "low", "rest"]


def test_defining_a_wrapper_is_no_lost_code(read):
    library = read("export const Wide = ({ children }) => (\n<CodeBlock>{children}</CodeBlock>\n);")
    assert (blocks(library), list(library.warnings)) == ([], [])
