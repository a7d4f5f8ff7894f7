import pytest

from c7score.errors import InputError
from c7score.judges.templates import check_prompts, fill, is_pairwise
from c7score.options import Prompts

DOCUMENTED = [
    ("score", "searchTopics", ["product", "questions"]),
    ("score", "questionEvaluation", ["contexts", "questions"]),
    ("score", "llmEvaluation", ["snippets", "snippetDelimiter"]),
    ("compare", "questionEvaluation", ["contexts[0]", "contexts[1]", "questions"]),
    ("compare", "questionEvaluation", ["contexts", "questions"]),
    ("compare", "llmEvaluation", ["snippets[0]", "snippets[1]", "snippetDelimiter"]),
    ("qa", "questionEvaluation", ["context", "question"]),
]


def check(use, prompt, names):
    check_prompts(Prompts(**{prompt: " ".join("{{" + name + "}}" for name in names)}), use)


@pytest.mark.parametrize(("use", "prompt", "names"), DOCUMENTED)
def test_a_prompt_takes_its_documented_placeholders_all_and_only(use, prompt, names):
    check(use, prompt, names)
    with pytest.raises(InputError, match=rf"{prompt} prompt has the unknown .*\{{libary"):
        check(use, prompt, [*names, "libary"])
    for missing in names:
        with pytest.raises(InputError) as raised:
            check(use, prompt, [name for name in names if name != missing])
        assert "lacks {{" + missing + "}}." in str(raised.value)


def test_a_pairwise_prompt_cannot_score_one_library():
    with pytest.raises(InputError, match=r"unknown placeholder \{\{contexts\[0\]"):
        check("score", "questionEvaluation", ["contexts[0]", "contexts[1]", "questions"])


def test_only_indexed_placeholders_make_a_prompt_pairwise():
    templates = ["{{ contexts[0] }}", "{{snippets[1]}}", "{{contexts}} [0]", None]
    assert [is_pairwise(each) for each in templates] == [True, True, False, False]


def test_filling_is_one_pass_and_leaves_json_alone():
    filled = fill('{{a}} {{ b }} {{"score": 1}}', {"a": "{{b}}", "b": r"\1 {{a}}"})
    assert filled == r'{{b}} \1 {{a}} {{"score": 1}}'
