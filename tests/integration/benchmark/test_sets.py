from importlib.resources import files

from c7score.questions.parsing import read_questions


def test_five_sets_of_twenty_distinct_questions_ship_marked_as_model_written():
    questions = set()
    for number in range(1, 6):
        data = (files("c7score.benchmark") / "sets" / f"questions{number}.txt").read_bytes()
        own = read_questions(data, "the set")
        assert b"Model-written" in data
        assert len(own) == 20
        questions.update(own)
    assert len(questions) == 100
