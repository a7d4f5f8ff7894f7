from pathlib import Path

from c7score import compare_libraries, get_score
from tests.formats import snippet

LIBRARY, WEBSITE = "/acme/tidewatch", "/websites/tidewatch_docs"


def saved():
    (path,) = Path(".c7score/questions").glob("*.txt")
    return path


def test_generated_questions_are_saved_reused_and_editable(context7, gemini):
    first = get_score(LIBRARY)
    assert len(first.questions) == 15
    assert b"Tide tables" in gemini.requests[0].body
    calls = len(gemini.requests)
    assert get_score(LIBRARY).method.fingerprint == first.method.fingerprint
    assert len(gemini.requests) == calls
    saved().write_text(saved().read_text() + "How do I export to CSV?\n")
    assert get_score(LIBRARY).questions[15].question == "How do I export to CSV?"


def test_a_comparison_finds_the_saved_set_in_either_order(context7, gemini):
    forward = compare_libraries(LIBRARY, WEBSITE)
    backward = compare_libraries(WEBSITE, LIBRARY)
    assert saved()
    assert backward.difference == -forward.difference


def test_the_generator_never_sees_the_snippets_titles(cli, gemini, examples, tides):
    assert cli("questions", examples / "tidewatch.txt").status == 0
    sent = b"".join(request.body for request in gemini.requests).decode()
    assert "tidewatch" in sent
    assert not [each.title for each in tides if each.title in sent]


def test_the_command_shows_a_set_and_refreshing_keeps_the_old_one(cli, context7, gemini):
    made = cli("questions", LIBRARY).out
    saved().write_text("My own?\n")
    assert cli("questions", LIBRARY).out == "My own?\n"
    assert cli("questions", LIBRARY, "--refresh").out == made
    assert Path(f"{saved()}.1.bak").read_text() == "My own?\n"


def test_with_no_key_a_draft_is_written_and_not_scored_until_edited(cli, examples, tides):
    source = examples / "tidewatch.txt"
    draft = cli("questions", source).out
    assert draft.startswith("# DRAFT")
    assert not [each.title for each in tides if each.title in draft]
    outcome = cli("score", source, "--format", "json")
    assert outcome.json["partial"]
    assert "is a draft" in outcome.err
    assert cli("score", source, "--questions", saved()).status == 2
    saved().write_text("How do I export to CSV?")
    [question] = cli("score", source, "--format", "json").json["questions"]
    assert question["question"] == "How do I export to CSV?"


def test_no_model_is_paid_for_a_run_that_cannot_finish(cli, context7, gemini):
    assert "404" in cli("score", "/acme/tidewtch").err
    assert "404" in cli("compare", LIBRARY, "/other/tidewatch").err
    Path("c7score.toml").write_text('questions_dir = "c7score.toml/sets"')
    assert "cannot be written" in cli("score", LIBRARY).err
    assert gemini.requests == []


def test_the_draft_names_the_product(cli, examples):
    assert "How do I install tidewatch and" in cli("questions", examples / "tidewatch.txt").out


def test_a_library_that_no_search_finds_by_name_still_gets_questions(context7, gemini):
    context7.libraries = {LIBRARY: [snippet("Install", "pip install it")]}
    context7.unlisted = {LIBRARY}
    assert len(get_score(LIBRARY).questions) == 15
    assert LIBRARY in gemini.prompts[0]


def test_a_free_key_writes_questions_without_search_and_says_so(cli, context7, gemini):
    gemini.free_key = True
    outcome = cli("score", LIBRARY, "--format", "json")
    assert (outcome.status, len(outcome.json["questions"])) == (0, 15)
    assert "written without search" in outcome.err
    assert "without web search" in saved().read_text().splitlines()[0]
    assert sum("tools" in call.json for call in gemini.calls) == 1
