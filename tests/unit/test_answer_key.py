import random
import shutil
import textwrap
from pathlib import Path

import pytest

from c7score import get_score
from c7score.answers.key import Answer, AnswerKey, read_answer_key
from c7score.answers.key_file import KeyFile
from c7score.answers.lookup import Lookup
from c7score.errors import InputError
from c7score.masking import mask
from c7score.sources.files import read_file
from tests.unit.test_advisory_rules import PEM, noise
from tests.unit.test_masking import LEAKS


def library(pages):
    shutil.rmtree("docs", ignore_errors=True)
    for name, text in pages.items():
        Path("docs", name).parent.mkdir(parents=True, exist_ok=True)
        Path("docs", name).write_text(text)
    return read_file(Path("docs"))


def status(quote, text, name="a.md", **more):
    answer = Answer(question="How?", page=name, quote=quote, **more)
    return Lookup(library({name: text})).status(answer)


def fenced(code):
    return f"```python\n{code}\n```\n"


@pytest.mark.parametrize(
    ("name", "source"),
    [
        ("a.md", "See [the options](options.md#x) and <kbd>Ctrl</kbd> &amp; **more**."),
        ("a.md", "> Set the limit\n> before you connect."),
        ("a.md", "- First open it.\n- Then close it."),
        ("a.md", "## Limits\n\nSet one:\n\n```python\nlimit(3)\n```"),
        ("a.rst", "Call :meth:`~lib.Client.close` with ``force=True``."),
        ("a.rst", "Set one:\n\n.. code-block:: python\n\n    limit(3)"),
        ("a.rst", "Set one like this::\n\n    limit(3)"),
    ],
)
def test_a_quote_copied_from_the_source_is_found(name, source):
    assert status(source, f"Title\n=====\n\nIntro.\n\n{source}\n\nEnd.\n", name) == "answered"


def test_a_quote_copied_from_the_rendered_page_is_found():
    assert status("Never call close twice.", "# T\n\n**Never** call `close` twice.\n") == "answered"


@pytest.mark.parametrize(
    ("name", "rest"),
    [
        ("a.md", "<!-- {} -->"),
        ("a.md", "## {}\n\nText."),
        ("a.rst", ".. {}"),
        ("a.rst", "{}\n" + "-" * 50 + "\n\nText."),
    ],
)
def test_a_quote_left_in_a_comment_or_a_heading_is_lost(name, rest):
    quote = "Set the limit before you connect"
    assert status(quote, f"Title\n=====\n\nIntro.\n\n{rest.format(quote)}\n", name) == "lost"


def test_code_that_reads_as_markup_must_stand_whole():
    assert status("<Provider store={s}>\nrun()\n</Provider>", "# T\n\n" + fenced("run()")) == "lost"


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("client.get(url, timeout=30.0)", "changed"),
        ("client.get(url, retries=2, timeout=10.0)", "changed"),
        ("session.get(address, timeout=10.0)", "changed"),
        ("client.close()", "lost"),
    ],
)
def test_an_edit_is_told_from_other_code(code, expected):
    assert status("client.get(url, timeout=10.0)", "# T\n\n" + fenced(code)) == expected


def test_rewording_is_advised_only_where_the_question_finds_nothing():
    library({"a.md": "# Timeouts\n\nPass a deadline.\n", "b.md": "# Logs\n\nSet a level.\n"})
    questions = ["How do I give up on a slow server?", "How do timeouts work?"]
    answers = [Answer(question=each, quote="Pass a deadline") for each in questions]
    KeyFile.open(Path("key.toml")).save(answers)
    hard, easy = get_score("docs", answers="key.toml").questions
    assert '"Timeouts" in a.md' in hard.advice
    assert (easy.advice, hard.score) == ("", 100)


@pytest.mark.parametrize("seed", range(12))
def test_only_deleting_a_section_changes_its_answer(seed):
    rng = random.Random(seed)

    def words(count):
        return [rng.choice(["tide", "port", "wave"]) + str(rng.randrange(99)) for _ in range(count)]

    # Each section is a paragraph and four lines of code.
    sections = [
        [" ".join(words(14)) + ".", *(f"client.run{n}({', '.join(words(2))})" for _ in range(4))]
        for n in range(8)
    ]
    spans = [sorted(rng.sample(range(6), 2)) for _ in sections]
    answers = [
        Answer(question=f"{n}?", page="all.md", quote="\n".join(each[a:b]), score=50 + n)
        for n, (each, (a, b)) in enumerate(zip(sections, spans, strict=True))
    ]

    def written(lines):
        prose = [textwrap.fill(each, rng.randrange(20, 90)) for each in lines if "(" not in each]
        comma = rng.choice([",", ", ", ",\n  "])
        code = "\n".join(each.replace(", ", comma) for each in lines if "(" in each)
        return "\n\n".join([f"## {' '.join(words(2))}", *prose, fenced(code) if code else ""])

    first = Lookup(library({"all.md": "\n".join(map(written, sections))}))
    answers = [first.snapshot(each) for each in answers]
    key = AnswerKey(answers=[*answers, Answer(question="A piano?", missing=True)])

    def rearranged(kept):
        pages = {"fake.md": "# Questions\n\n" + "\n\n".join(key.by_question)}
        for each in rng.sample(kept, len(kept)):
            cut = rng.randrange(2)
            for piece in filter(None, (each[:cut], each[cut:])):
                name = rng.choice(["all.md", "b.md", "guide/c.md"])
                pages[name] = f"{pages.get(name, '')}\n{written(piece)}"
        found = map(Lookup(library(pages)).result, key.answers)
        return [(each.status, each.score) for each in found]

    expected = [*(("answered", each.score) for each in answers), ("missing", 0)]
    assert rearranged(sections) == expected
    gone = rng.randrange(len(sections))
    found = rearranged(sections[:gone] + sections[gone + 1 :])
    assert found.pop(gone)[0] in ("changed", "lost")
    assert found == expected[:gone] + expected[gone + 1 :]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "holds no answers"),
        ("1. How?", "not valid TOML"),
        ("schemaVersion = 2", "Upgrade"),
        ("[answers]\nquestion = 'A?'", r"\[\[answers\]\]"),
        ("[[answer]]\nquestion = 'A?'", "unknown key 'answer'"),
        ("[[answers]]\nquote = 'a'", "entry 1: question"),
        ("[[answers]]\nquestion = 'A?'\nqoute = 'a'", r'entry 1 \("A\?"\): unknown key .qoute'),
        ("[[answers]]\nquestion = 'A?'\nscore = 101", "score"),
        ("[[answers]]\nquestion = 'A?'\nscore = true", "score"),
        ("[[answers]]\nquestion = 'A?'\nquote = '()'", "no words"),
        ("[[answers]]\nquestion = 'A?'\nquote = 'a'\nmissing = true", "both"),
        ("[[answers]]\nquestion = 'A b?'\n[[answers]]\nquestion = 'A  b?'", "entry 2.*entry 1 has"),
    ],
)
def test_a_bad_key_names_the_entry_and_the_cause(text, message):
    with pytest.raises(InputError, match=message):
        read_answer_key(text.encode(), "key.toml")


@pytest.mark.parametrize(
    "text",
    ["a'''b\nc", 'a"""\\n', "a\nb'", "a\x1b[0m\x7f", "a\r\nb", "\na\n", "é😀\t'\"", "a\n[x]"],
)
def test_any_text_is_saved_as_it_is(text):
    for answer in (Answer(question="A?", quote=text), Answer(question="A?", note=text, score=1.5)):
        KeyFile.open(Path("key.toml")).save([answer])
        assert KeyFile.open(Path("key.toml")).key.answers == [answer]


@pytest.mark.parametrize(
    ("shape", "value"),
    [
        *LEAKS,
        ("redact: ['user.secret', '{}']", 'headers["x-key"]'),
        ('password = "{}"', "it's 4 me"),
        ('password = "{}"', r"say \"hi\" 2x"),
        ("password = '{}'", "b4ck`tick\\"),
        (f'key = ("{PEM}\\n"\n  "{{}}\\n"\n  "-----END")', f'{noise(64)}\\n"\n  "{noise(64)}'),
    ],
)
def test_a_quote_is_still_found_once_it_is_masked(shape, value):
    code = shape.format(value)
    assert value not in mask(code)
    assert status(mask(code), f"# T\n\n```text\n{code}\n```\n") == "answered"


def test_a_masked_value_ends_with_its_string():
    page = fenced('connect(password="a", retries=0, user="b", timeout=3)')
    assert status('connect(password="[masked]", timeout=3)', page) != "answered"
