"""No credential reaches a model, the coding agent or Context7, whole or in part."""

import json
import random
import string
from pathlib import Path

import pytest

from c7score.judges.cache import NoCache
from c7score.judges.hosted.fencing import SNIPPET_LIMIT
from c7score.judges.protocol import Product, Retrieval
from c7score.judges.providers import open_judge
from c7score.options import Options
from c7score.settings import Settings
from c7score.snippets.model import Block, Snippet


def _random(length):
    return "".join(random.Random(length).choices(string.ascii_letters + string.digits, k=length))


BODY = _random(36)
KEY = f"ghp_{BODY}"
QUESTION = "How do I play a piano sonata?"
CODE = f'piano.play(sonata="first", token="{KEY}")'


def leaks(texts, secret=BODY):
    assert texts
    pieces = {secret[at : at + 6] for at in range(len(secret) - 5)}
    return [piece for piece in pieces for text in texts if piece in text]


def judge(**prompts):
    options = Options.parse({"judge": "gemini", "prompts": prompts}, "options")
    return open_judge(Settings.from_environment(), options, NoCache())


@pytest.fixture
def docs():
    Path("docs").mkdir()
    Path("docs/piano.md").write_text(
        f"# Playing {KEY}\n\nSign in first, with {KEY}.\n\n```python\n{CODE}\n```\n"
    )
    Path("asked.txt").write_text(f"{QUESTION}\nWhy is {KEY} refused?\n")
    return "docs", "--questions", "asked.txt"


def test_every_kind_of_prompt_is_masked(gemini):
    blocks = (Block("python", CODE), Block(KEY, "tune()"))
    above = f"Sign in first, with {KEY}."
    snippet = Snippet(KEY, above, f"https://docs.invalid/?k={KEY}", blocks, headings=(KEY + "!",))
    found, product = Retrieval(KEY, (snippet,)), Product(name=KEY, description=KEY, pages=[KEY])
    plain = judge()
    plain.grade_answers([found])
    plain.review_snippets([snippet])
    plain.write_questions(product)
    plain.write_queries(product, [KEY])
    plain.write_topics(product, [KEY], 2)
    plain.rate_responses("{{question}} {{answer}}", [(KEY, KEY)])
    custom = judge(
        questionEvaluation=KEY + " {{questions}} {{contexts}}",
        llmEvaluation="{{snippets}} {{snippetDelimiter}}",
    )
    custom.grade_answers([found])
    custom.rate_sample([snippet])
    paired = judge(questionEvaluation="{{questions}} {{contexts[0]}} {{contexts[1]}}")
    paired.grade_answer_pairs([(found, found)])
    assert not leaks(gemini.prompts)


def test_a_key_is_masked_before_a_cut_goes_through_it(gemini):
    code = "x" * (SNIPPET_LIMIT - 18) + f" {KEY} and more"
    judge().review_snippets([Snippet("", blocks=(Block("", code),))])
    titled = Snippet("t" * 88 + f" {KEY}", "Play.", source="s" * 188 + f" {KEY}")
    judge().grade_answers([Retrieval(QUESTION, (titled,))])
    assert not leaks(gemini.prompts)


def test_an_excerpt_that_starts_inside_a_private_key_is_masked(gemini):
    secret = _random(6400)
    lines = [secret[at : at + 64] for at in range(0, len(secret), 64)]
    pem = "\n".join(["-----BEGIN PRIVATE KEY-----", *lines, "-----END PRIVATE KEY-----"])
    snippet = Snippet("Keys", blocks=(Block("", f"{pem}\npiano.play(sonata)"),))
    judge().grade_answers([Retrieval(QUESTION, (snippet,))])
    assert not leaks(gemini.prompts, secret)


def test_a_key_that_only_the_sentence_above_names_is_masked(gemini):
    snippet = Snippet("Sign in", "Paste this token:", blocks=(Block("", BODY),))
    judge().grade_answers([Retrieval(QUESTION, (snippet,))])
    assert not leaks(gemini.prompts)


def test_only_a_prompt_with_a_mask_explains_it(gemini):
    for code in (CODE, "piano.play()"):
        judge().review_snippets([Snippet("Play", blocks=(Block("python", code),))])
    assert ["a value that we hid" in each for each in gemini.prompts] == [True, False]


def test_a_quote_of_masked_text_is_accepted_and_pinned(cli, gemini, docs):
    pinned = cli("pin", *docs, "--judge", "gemini")
    assert f"answered: {QUESTION}" in pinned.out
    assert "ghp_[masked]" in "".join(gemini.prompts)
    assert not leaks(gemini.prompts)
    scoring = ("score", "docs", "--answers", "answers.toml", "--judge", "gemini")
    [answer, _] = cli(*scoring, "--format", "json").json["questions"]
    assert answer["status"] == "answered"
    assert "[masked]" in answer["quote"]


def test_a_qa_context_is_masked(cli, gemini, docs):
    assert cli("qa", QUESTION, "docs/piano.md", "--judge", "gemini").status == 0
    assert not leaks(gemini.prompts)


def test_the_agents_prompts_are_masked(cli, docs):
    assert cli("score", *docs, "--judge", "agent", "--exchange", "prompts").status == 4
    assert not leaks([path.read_text() for path in Path("prompts").glob("*.prompt")])


def test_queries_to_context7_are_masked_before_they_are_cut(cli, gemini, context7):
    Path("asked.txt").write_text(f"Is {KEY} good?\n{'tide ' * 98}{KEY} or not?\n")
    arguments = ("/acme/tidewatch", "--questions", "asked.txt", "--judge", "gemini")
    assert cli("score", *arguments).status == 0
    assert not leaks([json.dumps(request.query) for request in context7.requests])
