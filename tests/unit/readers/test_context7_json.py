import json

from tests.formats import api_v2, content, json_list, read, records, snippet

TWO = [snippet("One", 'x = {"codeTitle": 1}'), snippet("Two")]


def test_each_snippet_has_the_line_of_its_title():
    text = api_v2(TWO)
    lines = text.split("\n")
    assert [lines[entry.line - 1].strip() for entry in read(text).entries] == [
        '"codeTitle": "One",',
        '"codeTitle": "Two",',
    ]


def test_info_snippets_are_prose():
    info = [{"content": "Retries back off.", "breadcrumb": "Guide > Retries", "pageId": "p"}]
    library = read(json.dumps({"codeSnippets": [], "infoSnippets": [*info, {"content": "More."}]}))
    assert [(e.title, e.description, e.source, e.prose) for e in library.entries] == [
        ("Guide > Retries", "Retries back off.", "p", True),
        ("", "More.", "", True),
    ]


def test_odd_values_count_as_missing():
    record = records(TWO)[1] | {"codeDescription": None, "codeLanguage": "go"}
    record["codeList"] = ["stray", 3, {"code": "run()"}]
    assert content(read(json.dumps([record, None])).entries) == [("Two", "", [("go", "run()")])]


def test_half_a_surrogate_pair_is_replaced():
    assert read(json_list([snippet("Cut \ud83d")])).entries[0].title == "Cut \ufffd"


def test_a_title_above_the_json_is_passed_over():
    library = read("Saved snippets\n\n" + json_list(TWO))
    assert content(library.entries) == content(TWO)
    assert library.entries[0].line == 5
