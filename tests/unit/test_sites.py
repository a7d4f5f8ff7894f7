import pytest

from c7score.sources.files import read_bytes, read_file
from c7score.sources.folders import pack

MARKDOWN = "# Fire\n\nHeat the kiln.\n\n```python\nsource()\n```\n"


def page(body, head=""):
    return f"<!DOCTYPE html><html><head>{head}</head><body>{body}</body></html>"


def guide(name):
    return page(f"<h1>{name}</h1><p>Heat the kiln.</p><pre>{name}()</pre>")


def read(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    return read_file(folder)


def codes(library):
    return sorted(each.code for each in library.snippets)


def skipped(library, folder):
    return {each.path.removeprefix(f"{folder}/"): each.reason for each in library.skipped}


@pytest.mark.parametrize(
    ("name", "text", "reason"),
    [
        ("search.html", page("<h1>Search</h1><p>Type some words.</p><input>"), "search"),
        ("genindex.html", page("<h1>Index</h1>"), "index"),
        ("all.html", page('<h1>All</h1><a href="a">a</a><a href="b">b</a>'), "index"),
        ("404.html", page("<h1>Oh dear</h1><p>It has gone.</p>"), "error"),
        ("moved.html", page("Moved", '<meta http-equiv="refresh" content="0;URL=a">'), "redirect"),
        ("print.html", guide("all") + "<script>window.print()</script>", "printing"),
        ("_modules/kiln.html", guide("listing"), "source listing"),
        ("src/lib.rs.html", '<html><body class="rustdoc src"><pre>x</pre>', "source listing"),
        ("base.html", '{% extends "main.html" %}<h1>Title</h1><pre>x</pre>', "template"),
        ("_sources/index.rst.txt", "Fire\n====\n\nText::\n\n  copy()\n\n.. note:: x\n", "copy"),
        ("index.md", MARKDOWN, "copy"),
    ],
)
def test_a_sites_other_pages_are_skipped_with_a_reason(tmp_path, name, text, reason):
    library = read(tmp_path, {"index.html": guide("home"), name: text})
    assert (codes(library), library.warnings) == (["home()"], ())
    assert reason in skipped(library, tmp_path)[name]


def test_a_guide_may_be_named_search_or_print(tmp_path):
    library = read(tmp_path, {"search.html": guide("search"), "print.html": guide("print")})
    assert codes(library) == ["print()", "search()"]


def test_source_pages_are_read_instead_of_their_built_site(tmp_path):
    site = {"site/index.html": guide("home"), "site/fire/index.html": guide("fire")}
    library = read(tmp_path, {"docs/fire.md": MARKDOWN, **site})
    assert codes(library) == ["source()"]
    assert [name.rstrip("/") for name in skipped(library, tmp_path)] == ["site"]
    assert codes(read_file(tmp_path / "site")) == ["fire()", "home()"]


def test_a_page_that_loads_markdown_is_not_a_site(tmp_path):
    files = {"index.html": page('<div id="app"></div>'), "index.md": MARKDOWN}
    assert codes(read(tmp_path, files)) == ["source()"]


def test_a_readme_does_not_hide_html_docs(tmp_path):
    files = {"README.md": MARKDOWN, "docs/fire.html": guide("fire"), "demo/a.html": guide("demo")}
    assert codes(read(tmp_path, files)) == ["fire()", "source()"]


def test_a_books_first_chapter_is_read_once(tmp_path):
    chapter = guide("fire") + "<!-- Book generated using mdBook -->"
    assert codes(read(tmp_path, {"index.html": chapter, "fire.html": chapter})) == ["fire()"]


def test_a_packed_site_gives_the_same_snippets(tmp_path):
    library = read(tmp_path, {"index.html": guide("home"), "fire/index.html": guide("fire")})
    assert codes(read_bytes(pack(tmp_path), name="docs", path="docs.zip")) == codes(library)
