import json

import pytest

from c7score.errors import InputError
from c7score.questions.parsing import read_questions

A, B = "How do I retry, with a delay?", "What does café mode do?"


def read(text):
    return read_questions(text.encode(), "questions.txt")


@pytest.mark.parametrize(
    "text",
    [
        f"1. {A}\n   2. {B}",
        f"1) {A}\n\n2) {B}\n",
        f"Q1: {A}\nQuestion 2: {B}",
        f"- {A}\n* {B}",
        f"•\t{A}\n•\t{B}",
        f"{A}\n{B}\n{A}",
        f"# Ours\n\n{A}\n# not this one?\n{B}",
        f"Widget questions\n\n{A}\n{B}",
        f"Widget questions\n1. {A}\n\nEdge cases:\n2. {B}",
        f"1. How do I retry,\n   with a delay?\n2. {B}",
        f"How do I retry,\nwith a delay?\n{B}",
        json.dumps([A, B]),
        f"Ours\n```json\n{json.dumps([A, B], indent=1)}\n```",
        json.dumps({"Question 1": A, "Question 2": B, "status": "checked"}),
        f"{A}\n{B}".replace("é", "e\u0301"),
        json.dumps({"Question 1": A, "Question 2": B}),
        json.dumps({"questions": [{"question": A}, {"question": B}]}),
        f'"{A}"\n{B}',
        f'id,Question,owner\n1,"{A}",docs\n2,{B},\n,,\n',
        f"1\t{A}\n2\t{B}",
        f"{A};;\n{B};;",
        f"| # | Question | Owner |\n|--:|:--|---|\n| 1 | {A} | docs |\n| 2 | {B} | |",
        f"Ours\n\nNo | Asked\n--- | ---\n1 | {A}\n2 | {B}\n\nFrom the tracker.",
        f"| **Question** |\n|-|\n| {A} |\n\n## Edge cases\n\n| Question |\n|-|\n| {B} |",
        f"| 1 | {A} |\n| 2 | {B} |",
        f'id, question\n1, "{A}"\nid, question\n2, {B}',
        f"question\n{A}\n{B}",
        f'Sales report\nMay 2026\n\nquestion\n"{A}"\n{B}',
        f"Basics:\n{A}\n\nEdge cases:\n{B}",
        f"Widgets\n=======\n{A}\n{B}",
        f"- Basics\n  - {A}\n- Edge cases:\n  - {B}",
        f"```text\n{A}\n{B}\n```\n<!-- Why? -->",
        json.dumps({A: "Pass a delay.", B: "Nothing."}),
    ],
)
def test_every_layout_gives_the_same_questions(text):
    assert read(text) == [A, B]


@pytest.mark.parametrize(
    "lines",
    [
        ["parse a date", "format a date"],
        ["Parse a date", "How do I format it?", "Compare two dates"],
        ["3.14 is rounded how?", "-v does what?"],
        ["Install it", "Configure retries", "How do I log in?"],
        ["Install it.", "useEffect cleanup", "useState with objects"],
        ["How to map(a,b)?", "How to zip(c,d)?"],
        ["How do I log in?", "Why is it slow?", "404: what does it mean?"],
        ["#include fails, why?", "Is a, b valid?"],
        ["Do I pass a prompt, query, or text?", "Why?"],
        ["Can I send 1,000 rows?", "Is 2,000 too many?"],
        ["Show how to send 1,000 rows.", "Show how to get 2,000."],
        ["Ask the user a question", "Parse a date"],
        ["Is a | b valid?", "What is List<T> | None?"],
    ],
)
def test_plain_lines_are_kept_whole(lines):
    assert read("\n".join(lines)) == lines


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("\n# only a comment\n", "holds no questions"),
        ('{"Question 1": 5}', "JSON, but not questions"),
        ('["How?", ', "not valid JSON"),
        ("\n".join(f"Why {n}?" for n in range(201)), "limit of 200 questions"),
        ("x" * 3000, "over 2,000 characters"),
        ("How?\tWhy?\nWho?\tWhen?", "2 columns"),
    ],
    ids=range(6),
)
def test_a_bad_file_is_refused_with_the_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        read(text)


def test_details_under_a_question_belong_to_it():
    assert read("1. How?\n   - with x\n2. Why?\nWhen?") == ["How? with x", "Why?", "When?"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("id,question,owner\n", "holds no questions"),
        ("id,owner\n1,docs\n", "Put the heading 'question'"),
        ("Why?\n" * 500_000, "limit of 2 MB"),
    ],
    ids=range(3),
)
def test_a_file_that_is_no_list_of_questions_is_refused(text, cause):
    with pytest.raises(InputError, match=cause):
        read(text)


def test_terminal_colours_and_padding_are_dropped():
    assert read(f"\x1b[32m1. {A}\x1b[0m\n2. {B}\0") == [A, B]


def test_a_long_run_of_accents_is_kept_and_the_rest_is_composed():
    run = "\u0316" * 100
    assert read(f"Is cafe\u0301 x{run} valid?") == [f"Is café x{run} valid?"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (f"Install the package\n{A}", "line 1 .*a heading or a question"),
        (f"What do users ask?\n\n1. {A}", "line 1 .*a heading or a question"),
        (f"1. {A}\nEdge cases\n2. {B}", "line 2 .*a heading or a question"),
        (f"1. {A}\n\nExported in May.", "line 3 .*a heading or a question"),
        (f"# Ours\n{A}\nHow do I fix this error:\n{B}", "line 3 .*ends in a colon"),
        (f"{A}\nExplain retries:", "line 2 .*ends in a colon"),
        (f"1. {A}\nHow do I fix this:\n2. {B}", "line 2 .*ends in a colon"),
        (f"id,question\n1,{B}\n2,{A}", "line 3 .*comma.*double quotes"),
        (f"question,owner\n{B},docs\n{A}", "line 3 .*comma"),
        (f"id;question\n\n1;Why a; b?\n2;{B}", "line 3 .*semicolon"),
        (f"1,{A}\n2,{B}", "line 1 .*comma"),
        (f"{B},easy\n{A},hard", "line 2 .*comma"),
        (f"id,question\n1,{B}\nWhy?", "line 3 .*no question in column 2"),
        (f'id,question\n1,"Why?\n2,{B}', "line 2: .*double quotes"),
        ("| Question | Owner |\n|---|---|\n| Is a | b valid? | docs |", r"line 3 .*\\\|"),
        (f"| Question |\n|---|\n| {A} |\n\n{B}", "line 5 .*outside the table"),
        (f"## {A}\n\nPass a delay.\n", "line 1 .*is a heading"),
        (f"Q: {A}\nA: Pass a delay.", "line 2 .*is an answer"),
        (f'[[answers]]\nquestion = "{A}"', "answer key, not a list of questions"),
        (f"# DRAFT: c7score does not use this\n1. {A}", "still a draft"),
        (f"1. {A}\n2. How do I do <the main task> with x?", "line 2.*<the main task>"),
    ],
)
def test_a_line_that_could_be_misread_is_named_with_the_cause(text, message):
    with pytest.raises(InputError, match=message):
        read(text)


@pytest.mark.parametrize(
    "text",
    [
        f"1. How do I fix this:\n2. {B}",
        f"1\tHow do I fix this:\n2\t{B}",
        f"| Question |\n|-|\n| How do I fix this: |\n| {B} |",
    ],
)
def test_a_marked_question_may_end_in_a_colon(text):
    assert read(text) == ["How do I fix this:", B]


def test_an_escaped_pipe_stays_in_its_question():
    assert read("| Question |\n|---|\n| Is `a \\| b` valid? |") == ["Is `a | b` valid?"]
