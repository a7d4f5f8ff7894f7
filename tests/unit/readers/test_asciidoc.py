"""AsciiDoc pages, alone and in an Antora component."""

import pytest

from c7score.sources.files import read_bytes, read_file
from c7score.sources.folders import pack, read_zip

PAGE = "modules/ROOT/pages/fire.adoc"
TAGGED = """import kiln
# tag::all[]
def fire():
    # tag::heat[]
    heat()
    # end::heat[]
    cool()
# end::all[]
"""


def page(text):
    return read_bytes(f"= Fire\n\nWords.\n\n{text}\n".encode(), name="kiln", path="fire.adoc")


def blocks(library):
    return [(block.language, block.code) for entry in library.entries for block in entry.blocks]


@pytest.fixture
def site(tmp_path):
    def read(text, **others):
        files = {"antora.yml": "name: kiln\n", PAGE: f"= Fire\n\n{text}\n", **others}
        for name, content in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(content)
        return read_file(tmp_path)

    return read


@pytest.mark.parametrize(
    ("text", "language", "code"),
    [
        ("[source,python]\n----\n# heat\n\n== x\n----", "python", "# heat\n\n== x"),
        ("[,ruby]\n.A title\n[#id]\n----\nheat\n----", "ruby", "heat"),
        ("[source%linenums,Java,indent=0]\n----\n    heat();\n----", "java", "heat();"),
        (":source-language: go\n\n[source]\n----\nheat()\n----", "go", "heat()"),
        ("[source]\n----\nheat()\n----", "", "heat()"),
        ("[source,c]\n--\nheat();\n--", "c", "heat();"),
        ("[source,c]\nheat();\n// more\n\nWords.", "c", "heat();\n// more"),
        ("```js\nheat()\n```", "js", "heat()"),
        ("....\n----\n....", "text", "----"),
        (" $ kiln fire\n   --now", "text", "$ kiln fire\n  --now"),
        ("Run:\n----\nheat\n----", "text", "heat"),
        ("----\na() // <1> <2>\nb <!--3-->\nc # <.>\nList<1>\n----", "text", "a()\nb\nc\nList<1>"),
        (':v: 2\n\n[subs="+attributes"]\n----\nkiln=={v}\n----', "text", "kiln==2"),
        (":v: 2\n\n----\nkiln=={v}\n----", "text", "kiln=={v}"),
        ("----\n\\include::a.py[]\n----", "text", "include::a.py[]"),
        ("* Item\n  goes on\n\n  ** Inner\n+\n----\nheat\n----", "text", "heat"),
        ("|===\n|a\n  wraps a|[source,sh]\n----\nls \\| wc\n----\n|b\n|===", "sh", "ls | wc"),
        ("|===\n|a l|heat\n|b\n|===", "text", "heat"),
        ("////\n----\nold\n----\n////\n\n[mermaid]\n....\na-->b\n....\n\n heat", "text", "heat"),
        (":a:\nifdef::a,b[]\n one\nendif::[]\nifndef::a[]\n two\nendif::[]", "text", "one"),
        (":n: 10\nifeval::[{n} < 9]\n one\nendif::[]\nifdef::n[ two]", "text", "two"),
    ],
)
def test_code_is_read_as_it_is_shown(text, language, code):
    library = page(text)
    assert (blocks(library), library.warnings) == ([(language, code)], ())


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("*Bold*, _soft_ and **x**y, snake_case_name", "Bold, soft and xy, snake_case_name"),
        ("`*args` and `+{a}_b_+`", "`*args` and `{a}_b_`"),
        ("xref:a.adoc#b[Cool], https://a.example[site^], <<b,here>>", "Cool, site, here"),
        (":kiln: Big \\\n  One\n\n[[id]]{kiln} {unset} \\{kiln}", "Big One {unset} {kiln}"),
        ("[NOTE]\n====\n// hidden\nHot. image:a.png[]\n====", "Hot."),
        ("cone::\n\n  A measure.", "cone:\n\nA measure."),
        ("|===\n|Name |Use\n|===", "Name |\nUse"),
    ],
)
def test_prose_loses_its_markup(text, shown):
    assert page(text).entries[0].description == f"Words.\n\n{shown}"


def test_sections_keep_their_lines_and_parents():
    entries = page("== Heat\n\n----\nheat()\n----\n\nCool down\n~~~~~~~~~\n\nWait.").entries
    assert [(each.title, each.line, each.headings) for each in entries] == [
        ("Fire", 1, ()),
        ("Heat", 5, ("Fire",)),
        ("Cool down", 11, ("Fire", "Heat")),
    ]
    assert entries[1].blocks[0].line == 8


def test_a_block_has_its_tab_and_the_comment_above_it():
    text = "[tabs]\n====\nKotlin::\n+\n// c7score: ignore\n[source,kt]\n----\nheat()\n----\n===="
    (block,) = page(text).entries[0].blocks
    assert (block.info, block.comment) == ("source,kt Kotlin", "c7score: ignore")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("----\nheat()", "never closed"),
        ("////\nheat()", "never closed"),
        ("====\nWords.", "never closed"),
        ("ifdef::env-github[]", "never closed"),
        ("endif::[]", "closes no condition"),
        ("ifdef::pro[]\n----\nheat()\n----\nendif::[]", "was left out"),
        ("ifeval::[{gone} > 1]\nendif::[]", "could not be decided"),
        ("include-code::Fire[]", "not understood"),
        ("include::a.py[", "not understood"),
        ("include::{gone}/a.py[]", "'gone' is not set"),
        ("include::https://a.example/a.py[]", "web address"),
        ("include::other:ROOT:partial$a.adoc[]", "another Antora component"),
        ("include::a.py[]", "came alone"),
    ],
)
def test_what_is_not_understood_is_a_warning_on_its_line(text, cause):
    (warning,) = page(text).warnings
    assert warning.startswith("fire.adoc:5: ")
    assert cause in warning


@pytest.mark.parametrize(
    ("options", "code", "line"),
    [
        ("tag=heat,indent=0", "heat()", 5),
        ("tags=all;!heat", "def fire():\n    cool()", 3),
        ("tags=all;!*", "def fire():\n    cool()", 3),
        ("tag=*", "def fire():\n    heat()\n    cool()", 3),
        ("tag=**", "import kiln\ndef fire():\n    heat()\n    cool()", 1),
        ("tag=!all", "import kiln", 1),
        ("tag=!*", "import kiln", 1),
        ("lines=3;5..5", "def fire():\n    heat()", 3),
        ('lines="1,8..-1"', "import kiln\n# end::all[]", 1),
    ],
)
def test_an_example_is_included_in_part_and_keeps_its_place(site, options, code, line):
    text = f"[source,python]\n----\ninclude::example$fire.py[{options}]\n----"
    library = site(text, **{"modules/ROOT/examples/fire.py": TAGGED})
    assert (blocks(library), library.warnings) == ([("python", code)], ())
    (entry,) = library.entries
    path, number = entry.place(entry.blocks[0], 1)
    assert (path.endswith("examples/fire.py"), number) == (True, line)


def test_a_partial_belongs_to_its_page_and_navigation_is_no_page(site, tmp_path):
    files = {
        "antora.yml": "name: kiln\nasciidoc:\n  attributes:\n    steps: kiln:b:partial$\n",
        "modules/ROOT/nav.adoc": "* xref:fire.adoc[Fire]\n",
        "modules/b/partials/heat.adoc": "= Heat\n\n----\ninclude::example${file}[]\n----\n",
        "modules/b/examples/heat.py": "heat()\n",
    }
    library = site(":file: heat.py\ninclude::{steps}heat.adoc[leveloffset=+1]", **files)
    for read in (library, read_zip(pack(tmp_path), "kiln", "kiln.zip")):
        found = [(each.title, each.headings, each.source, each.code) for each in read.entries]
        assert (found, read.warnings) == ([("Heat", ("Fire",), PAGE, "heat()")], ())


def test_an_included_page_stays_a_page(site):
    other = "= Cool\n\n// tag::a[]\nSlowly.\n// end::a[]\n\n cool()\n"
    library = site("include::page$cool.adoc[tag=a]", **{"modules/ROOT/pages/cool.adoc": other})
    found = [(each.title, each.description, each.code) for each in library.entries]
    assert found == [("Cool", "Slowly.", "cool()"), ("Fire", "Slowly.", "")]


def test_only_a_missing_include_that_is_not_optional_is_a_warning(site):
    (warning,) = site("Words.\n\ninclude::a.adoc[opts=optional]\ninclude::b.adoc[]").warnings
    assert "fire.adoc:6: the include 'b.adoc'" in warning


def test_attributes_that_double_each_other_stay_small():
    text = ":a: xx\n" + ":a: {a}{a}\n" * 60 + "\n{a}"
    assert len(page(text).entries[0].description) < 3000


def test_a_block_that_is_never_closed_ends_at_the_next_source_block():
    library = page("----\nheat()\n\n[source,python]\n----\ncool()\n----")
    assert blocks(library) == [("text", "heat()"), ("python", "cool()")]
    assert [warning[:12] for warning in library.warnings] == ["fire.adoc:5:"]
