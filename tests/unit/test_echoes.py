import pytest

from c7score.judges.embedded.echoes import Echoes
from c7score.judges.embedded.language import language_warnings
from tests.formats import snippet

QUESTION = "How do I stop two glazes from being chosen for the same pot?"
WORDINGS = [
    QUESTION,
    QUESTION.rstrip("?"),
    "Stop two glazes from being chosen for the same pot",
    "How to prevent two glazes being picked for the same pot",
]
PLACES = [
    'print("{}")',
    "console.log(`{}`)",
    'fmt.Println("{}")',
    "note = '{}'\ntotal = sum(prices)",
    'run("{}")',
    "# {}\ntotal = sum(prices)",
    "/*\n * {}\n */\nrun()",
    'def f():\n    """{}"""\n    return 1',
    '{{"note": "{}"}}',
    "echo {}",
    "<p>{}</p>",
]


@pytest.mark.parametrize("place", PLACES)
@pytest.mark.parametrize("wording", WORDINGS)
def test_a_repeated_question_is_taken_out_of_code(place, wording):
    assert "glazes" not in Echoes(QUESTION).strip_code(place.format(wording))


@pytest.mark.parametrize(
    "code",
    [
        "def how_do_i_stop_two_glazes_from_being_chosen_for_the_same_pot(): pass",
        "stopTwoGlazesFromBeingChosenForTheSamePot()",
        "# stop two glazes from\n# being chosen for the same pot\nrun()",
    ],
)
def test_splitting_or_joining_the_words_does_not_hide_it(code):
    assert "glazes" not in Echoes(QUESTION).strip_code(code).lower()


@pytest.mark.parametrize(
    ("question", "code"),
    [
        ("How do I create an index on users?", 'db.execute("CREATE INDEX idx ON users (email)")'),
        ("How do I print hello world?", 'print("Hello world")'),
        ("How do I set the connect timeout?", "curl --connect-timeout 10 $URL"),
        ("How do I set the content type?", '{"Content-Type": "application/json"}'),
        ("How do I get the current user?", "user = get_current_user()"),
        ("How do I derive Serialize?", "#[derive(Serialize)]\nstruct Point;"),
        ("How do I drop a table if it exists?", 'db.execute("DROP TABLE IF EXISTS pots")'),
    ],
)
def test_code_whose_strings_carry_the_answer_is_kept(question, code):
    assert Echoes(question).strip_code(code) == code


def test_prose_keeps_an_answer_that_opens_with_the_questions_words():
    answer = "To stop two glazes from being chosen for the same pot, use `Lock`."
    assert Echoes(QUESTION).strip_prose(f"{WORDINGS[2]}, simply. {answer}").strip() == answer


@pytest.mark.parametrize(
    "text",
    [
        "如何学习弹钢琴",
        "Как задать таймаут запроса?",
        "¿Cómo puedo configurar el tiempo de espera?",
        "Wie kann ich eine Datei hochladen?",
        "Comment envoyer un fichier avec le client ?",
        "Bagaimana cara mengunggah berkas?",
    ],
)
def test_another_language_is_warned_of(text):
    docs, questions = language_warnings([snippet("", description=text)], [text, QUESTION])
    assert docs.startswith("The docs do not seem to be in English.")
    assert questions.startswith("1 of the 2 questions does not seem to be in English.")


@pytest.mark.parametrize(
    "text",
    [
        "How do I print 你好世界 in bold?",
        "Set the locale to de or en",
        "`el` `de` os.path.join, ctx.un.la",
        "Compute α and β",  # noqa: RUF001
        "timeout",
    ],
)
def test_english_with_code_or_foreign_words_is_not(text):
    assert language_warnings([snippet("", description=text)], [text]) == []


def test_the_strings_of_an_ordinary_call_are_kept():
    code = 'headers.set("Content-Type", "application/json")'
    assert Echoes("How do I set the content type?").strip_code(code) == code
