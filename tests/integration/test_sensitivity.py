"""Damage libraries in steps: the metric concerned must fall at each, and form must not count."""

import random
import re
from dataclasses import replace
from functools import cache
from itertools import pairwise

import pytest

from c7score.judges.cache import DiskCache
from c7score.judges.embedded.judge import EmbeddedJudge
from c7score.options import Options
from c7score.snippets.model import Block
from c7score.sources.files import read_file
from tests import formats
from tests.scoring import score_library

pytestmark = pytest.mark.xdist_group("embedded")
PYTHON, JAVASCRIPT = "python", "javascript"
LANGUAGES = {PYTHON: {"python"}, JAVASCRIPT: {"javascript", "js"}}
SIZE = 48
STEPS = (0, 12, 24, 36)
LICENCE = (
    "MIT License\n\nPermission is hereby granted, free of charge, to any person obtaining a copy"
)
both_files = pytest.mark.parametrize("name", [PYTHON, JAVASCRIPT])


@pytest.fixture(scope="module")
def score(tmp_path_factory):
    """From the text of a file, so that the reader is tested too."""
    judge = EmbeddedJudge(None, DiskCache(tmp_path_factory.mktemp("verdicts")))

    def scored(snippets, questions=(), write=formats.current, sample_size=2 * SIZE):
        library, options = formats.read(write(snippets)), Options(sample_size=sample_size)
        return score_library(library, list(questions), judge, options)

    return scored


@cache
def complete_snippets(path):
    """A file's snippets that have every field, in an order that favours no topic."""

    def complete(snippet):
        fields = (snippet.title, snippet.description, snippet.source, snippet.blocks)
        # The writers use three backticks, which cannot hold a fence.
        return all(fields) and "```" not in snippet.text and all(b.language for b in snippet.blocks)

    kept = list(filter(complete, read_file(path).snippets))
    return random.Random(0).sample(kept, len(kept))


@pytest.fixture
def whole(libraries, name):
    return complete_snippets(libraries[name].path)


@pytest.fixture
def sample(whole, name):
    own = [each for each in whole if each.blocks[0].language.lower() in LANGUAGES[name]]
    assert len(own) >= SIZE
    return own[:SIZE]


def in_steps(snippets, damage):
    return [[*map(damage, snippets[:count]), *snippets[count:]] for count in STEPS]


def assert_falls(values):
    assert all(before > after for before, after in pairwise(values)), values


def with_code(snippet, change):
    first, *rest = snippet.blocks
    return replace(snippet, blocks=(replace(first, code=change(first.code)), *rest))


@both_files
@pytest.mark.parametrize("title", ["{}", "{} (again)"])
def test_duplicates_lower_the_llm_metric(score, sample, title):
    copies = [replace(each, title=title.format(each.title)) for each in sample]
    assert_falls([score(sample + copies[:count]).scores.llm for count in STEPS])


@both_files
def test_shuffled_descriptions_lower_the_llm_metric(score, sample):
    donors = dict(zip(sample, sample[1:] + sample[:1], strict=True))

    def shuffled(snippet):
        return replace(
            snippet, title=donors[snippet].title, description=donors[snippet].description
        )

    assert_falls([score(each).scores.llm for each in in_steps(sample, shuffled)])


def doubled_operator(code):
    return code.replace(" = ", " = = ", 1)


def lost_parenthesis(code):
    return re.sub(r"\)(?=[;:]?\n)", "", code, count=1)


def lost_brace(code):
    return re.sub(r"\n *\}(?=.*\n)", "\n", code, count=1)


def lost_colon(code):
    return re.sub(r"(?m)^( *(?:async )?(?:def|class|if|with) .*):$", r"\1", code, count=1)


@pytest.mark.parametrize(
    ("name", "fault"),
    [
        (PYTHON, doubled_operator),
        (PYTHON, lost_parenthesis),
        (PYTHON, lost_colon),
        (JAVASCRIPT, doubled_operator),
        (JAVASCRIPT, lost_parenthesis),
        (JAVASCRIPT, lost_brace),
    ],
)
def test_broken_syntax_lowers_the_llm_metric(score, sample, fault):
    broken = {each: hurt for each in sample if (hurt := with_code(each, fault)) != each}
    steps = [list(broken)[: len(broken) * thirds // 3] for thirds in range(4)]
    results = [score([broken[s] if s in step else s for s in sample]) for step in steps]
    assert_falls([result.scores.llm for result in results])
    named = [each for each in results[-1].findings if each.rule == "invalid-syntax"]
    assert len(named) > len(broken) / 2


@both_files
def test_removing_answers_lowers_the_question_metric(score, whole, libraries, name):
    asked = [(question, each) for question, each in libraries[name].questions.items() if each][2:5]
    questions, snippets = [question for question, _ in asked], whole
    scores = [score_answers(score, snippets, questions)]
    for _, pattern in asked:
        snippets = [each for each in snippets if not re.search(pattern, each.text, re.IGNORECASE)]
        scores.append(score_answers(score, snippets, questions))
    assert_falls(scores)


def score_answers(score, snippets, questions):
    return score(snippets, questions, sample_size=1).scores.question


@both_files
def test_licence_text_lowers_the_metadata_metric(score, sample):
    def licensed(snippet):
        return replace(snippet, blocks=(*snippet.blocks, Block("text", LICENCE)))

    assert_falls([score(each).scores.metadata for each in in_steps(sample, licensed)])


@pytest.mark.parametrize(
    ("name", "line"), [(PYTHON, "pip install fastmcp"), (JAVASCRIPT, "npm install undici")]
)
def test_install_lines_lower_the_initialization_metric(score, sample, line):
    def installing(snippet):
        return replace(
            snippet, title=f"Install for: {snippet.title}", blocks=(Block("bash", line),)
        )

    assert_falls([score(each).scores.initialization for each in in_steps(sample, installing)])


@pytest.fixture
def figures(score, whole, libraries, name):
    """Every score of a library of mixed languages, with copies, and larger than the sample."""
    snippets = whole[:SIZE] + whole[:5]

    def of(arrange=list, write=formats.current):
        result = score(
            arrange(snippets), list(libraries[name].questions)[:4], write, sample_size=SIZE // 2
        )
        return result.scores, result.average_score, [each.score for each in result.questions]

    return of


@both_files
def test_the_order_of_snippets_changes_no_score(figures):
    assert figures(lambda snippets: snippets[::-1]) == figures()
    assert figures(lambda snippets: random.Random(1).sample(snippets, len(snippets))) == figures()


@both_files
@pytest.mark.parametrize("write", [each for each in formats.WRITERS if each is not formats.current])
def test_the_format_changes_no_score(figures, write):
    assert figures(write=write) == figures()
