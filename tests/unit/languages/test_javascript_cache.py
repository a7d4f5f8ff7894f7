"""A JavaScript check that uses the cache finds what one without it does, whatever was edited."""

import json
import random
import time

import pytest

from c7score.languages import code_state
from c7score.languages.check_cache import memories
from c7score.languages.checking import check_language
from c7score.languages.examples import with_setup
from c7score.languages.javascript import download, judging
from c7score.languages.javascript.projects import read_project
from c7score.runtime.work_cache import WorkCache
from tests.checkers import section_of, violations

FILES = {
    "package.json": json.dumps({"name": "@sea/tides", "main": "index.js"}),
    "index.js": "",
    "index.d.ts": """
        import { Base } from 'base'
        export declare class Client extends Base { predict(day: string): number }
        export declare function connect(options: { station?: string }): Client
    """,
    "node_modules/base/package.json": json.dumps({"types": "old.d.ts"}),
    "node_modules/base/old.d.ts": "export declare class Base { close(): void }",
    "node_modules/base/new.d.ts": "export declare class Base { end(): void }",
    "node_modules/moon/index.d.ts": """
        import '@sea/tides'
        declare module '@sea/tides' { interface Client { phase(): void } }
    """,
}
CLIENT = "import { Client } from '@sea/tides'\nconst client = new Client()\n"
BLOCKS = [
    CLIENT,
    f"{CLIENT}client.phase()",
    "client.predict()",
    "client.predicts('monday')",
    "new Client().predicts('monday')",
    "connect({ stations: 'Brest' })",
    "import { connect } from 'other'",
    "const Client = class {}",
    "import { conect } from '@sea/tides'",
    "import { metres } from '@sea/tides/units'",
    "import 'moon'",
    "connect({ station: 'Brest' ",
    "connect({\n  station: 'Brest'\n  depth: 1\n})",
    "declare  module '@sea/tides' { interface Client { predicts(): void } }",
]
PREAMBLES = [{}, {"javascript": CLIENT}, {"javascript": "declare const client: any"}]


class Project:
    def __init__(self, folder):
        self.root, self.cache = folder / "tides", WorkCache(folder / "cache")
        for path, text in FILES.items():
            self.write(path, text)

    def write(self, path, text):
        (self.root / path).parent.mkdir(parents=True, exist_ok=True)
        (self.root / path).unlink(missing_ok=True)
        if text is not None:
            (self.root / path).write_text(text)

    def check(self, examples, *, is_cached=True):
        memory_of = memories(self.cache if is_cached else None)
        return check_language("javascript", examples, read_project(self.root), memory_of)


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path)


@pytest.fixture
def judged(monkeypatch):
    """The pages that each run has put to the compiler."""
    runs, judge = [], judging.judge

    def record(context, units, strict):
        runs.append({unit.example.page for unit in units})
        return judge(context, units, strict)

    monkeypatch.setattr(judging, "judge", record)
    return runs


def docs(**pages):
    return [each for page, codes in pages.items() for each in section_of(codes, "ts", page)]


def test_a_run_after_random_edits_equals_a_cold_run(project, judged):
    chance = random.Random(22)
    pages = {page: chance.sample(BLOCKS, 2) for page in "abcde"}
    preamble, reused = {}, 0
    for _ in range(14):
        page = chance.choice("abcdef")
        if (roll := chance.random()) < 0.1:
            preamble = chance.choice(PREAMBLES)
        elif roll < 0.2:
            pages.pop(page, None)
        else:
            pages[page] = chance.sample(BLOCKS, chance.randint(1, 3))
        examples = with_setup(docs(**pages), [], preamble)
        assert project.check(examples) == project.check(examples, is_cached=False)
        reused += judged[-2] < judged[-1]
    assert reused >= 5


def test_only_the_edited_page_is_judged_again(project, judged):
    project.check(docs(a=[CLIENT], b=[f"{CLIENT}client.predict()"]))
    outcome = project.check(docs(a=[CLIENT, "client.close()"], b=[f"{CLIENT}client.predict()"]))
    assert judged == [{"a", "b"}, {"a"}]
    assert [each.rule for each in violations(outcome)] == ["missing-argument"]


@pytest.mark.parametrize(
    ("code", "other"),
    [
        (f"{CLIENT}client.phase()", "import 'moon'"),
        ("new Client().predicts('monday')", "const Client = class {}"),
    ],
    ids=["a plugin", "another meaning"],
)
def test_an_edit_to_one_page_can_clear_another(project, code, other):
    assert violations(project.check(docs(a=[CLIENT], b=[code])))
    assert not violations(project.check(docs(a=[CLIENT, other], b=[code])))


@pytest.mark.parametrize(
    ("code", "path", "text"),
    [
        ("client.predict('')", "index.d.ts", FILES["index.d.ts"].replace("predict", "predikt")),
        ("client.close()", "node_modules/base/old.d.ts", FILES["node_modules/base/new.d.ts"]),
        ("client.close()", "node_modules/base/package.json", json.dumps({"types": "new.d.ts"})),
        ("client.end()", "src/index.ts", "export class Client { end() {} }"),
        ("client.end()", "node_modules/base/old.d.ts", None),
        ("import '@sea/tides/chart.css'", "chart.css", ""),
        ("import '@sea/tide'", "node_modules/@sea/tide/index.js", ""),
    ],
)
def test_an_edit_to_the_library_or_a_dependency_is_seen(project, monkeypatch, code, path, text):
    monkeypatch.setattr(code_state, "SETTLING_TIME", 0)
    examples = docs(a=[CLIENT + code])
    before = project.check(examples)
    project.write(path, text)
    assert before != project.check(examples) == project.check(examples, is_cached=False)


def test_an_edit_to_code_that_the_compiler_does_not_load_is_seen(project):
    project.write("index.d.ts", "export function connect(): { close(): void }")
    examples = docs(a=["import { connect } from '@sea/tides'\nconnect().drain()"])
    assert violations(project.check(examples))
    project.write("index.js", "exports.connect = () => ({ drain() {} })")
    assert not violations(project.check(examples))


def test_a_file_that_changes_during_a_run_has_no_state(project):
    assert code_state.state_of_files([str(project.root / "index.js")], time.time() - 60) is None


def test_a_missing_compiler_is_neither_remembered_nor_hidden(project, monkeypatch, tmp_path):
    examples = docs(a=[CLIENT])
    for _ in range(2):
        with monkeypatch.context() as patch:
            patch.setenv(download.VARIABLE, str(tmp_path))
            assert project.check(examples).verdicts[examples[0]].obstacle
        assert project.check(examples).checked


def test_a_slip_in_the_librarys_scope_has_its_own_remedy(project):
    (found,) = violations(project.check(docs(a=["import '@sea/tide'"])))
    assert found.is_inferred
    assert found.remedy.startswith("Correct the name")
