"""A line that ends in `//! rule name` must be reported, with that suggestion, and no other."""

import json
import os
import re
import sys
from dataclasses import replace

import pytest

from c7score.errors import ServiceError
from c7score.languages.checking import check_language
from c7score.languages.javascript import compiler, download
from c7score.languages.model import Package
from tests.checkers import example_of, marked, violations

TIDES = {
    "package.json": {
        "type": "module",
        "exports": {".": "./index.js", "./units": "./units.js", "./plain": "./plain.js"},
    },
    "tsconfig.json": "not even JSON",
    "index.js": "throw new Error('never run')",
    "plain.js": "",
    "units.js": "",
    "units.d.ts": "export * from 'absent'; export declare function metres(n: number): number",
    "index.d.ts": """
        import { EventEmitter } from 'events'
        import { Socket } from 'absent'
        export interface Options {
          station?: string; retry?: { limit?: number }; hooks?: { name: string }[]
          headers?: Record<string, string>; commands?: Record<string, number>
        }
        export declare class Client extends EventEmitter {
          constructor(options?: Options)
          predict(day: string, note?: string): { height: number }
          socket(): Socket
          each(callback: (done: (error: Error) => void) => void): void
          use(plugin: unknown): void
          /** @deprecated Use predict. */
          forecast(): void
        }
        export declare class Feed extends Socket { start(): void }
        export declare function connect(options: Options): Client
        export declare function connect(url: string, options?: { secure?: boolean }): Client
        export declare function keep<T>(state: T): { get(): T }
        export declare function either(): Client | { other: 1 }
        export declare function Chart(props: { station: string }): null
        export declare function unused(): void
        export declare function open(): void
        export declare enum Phase { Ebb }
    """,
}
LOGS = {
    "package.json": {"main": "logs.js"},
    "logs.js": "module.exports = (options) => ({ info() {}, undeclared: options.secret })",
    "logs.d.ts": """
declare function logs(options?: { level?: string }): { info(text: string): void }
declare namespace logs { function stream(): void; interface Entry {} }
export = logs
""",
}
UNBUILT = {
    "package.json": {"exports": {".": "./dist/index.js", "./extra": "./dist/extra.js"}},
    "src/index.ts": "export { build } from './build.js'",
    "src/build.ts": "export function build(options: { fast?: boolean }) {}",
    "src/extra/index.ts": "export const extra = () => 1",
}
CLIENT = "import { Client } from 'tides'\nconst client = new Client()\n"
PAGES = {
    "imports": [
        "import { conect } from 'tides' //! unknown-import connect",
        "import tides from 'tides' //! unknown-import",
        "import { metres } from 'tides/unit' //! unknown-import tides/units",
        "const { conect } = require('tides') //! unknown-import connect",
        "const { Clint: C } = await import('tides') //! unknown-import Client",
    ],
    "other packages": ["import { x } from 'tides4aws'\nx.y({ z: 1 })\n;[].nothing()"],
    "earlier blocks": [CLIENT, "client.predic('') //! unknown-attribute predict"],
    "left out imports": ["connect({}).predic('') //! unknown-attribute predict"],
    "the reader's files": [
        CLIENT,
        "import { client } from './client'\nclient.predic('') //! unknown-attribute predict",
    ],
    "defined again": [CLIENT + "const client = other()\nclient.a()", "client.b()"],
    "after a broken block": [CLIENT, "const = ) {", "client.nope //! unknown-attribute"],
    "options": [
        "connect({\n staton: '', //! unknown-argument station\n colour: 1, //! unknown-argument\n"
        " retry: { limt: 1 }, //! unknown-argument limit\n headers: { any: '' },\n"
        " hooks: [{ nme: '' }], //! unknown-argument name\n})",
        "connect('url', { secur: true }) //! unknown-argument secure",
        "connect({ station: 5 })",
    ],
    "props": ["const a = <Chart key='1' staton='x' /> //! unknown-argument station"],
    "counts": [
        CLIENT + "client.predict() //! missing-argument\nclient.predict(/* day */)",
        "client.predict('', '', '') //! unknown-argument\nclient.predict(...)",
        "client.each((done) => done())\nfunction own(a) {}\nown()",
        "const mine: Client['predict'] = () => ({ height: 1 })",
        "mine()",
    ],
    "deprecated": [CLIENT + "client.forecast() //! deprecated-api"],
    "elisions": ["connect({\n  ...\n  staton: ..., //! unknown-argument station\n})"],
    "prompts": ["> connect({}).nope //! unknown-attribute\nUncaught {"],
    "wide characters": ["const a = '🌊🌊🌊🌊'\nconnect({}).nope //! unknown-attribute\n1"],
    "own types": [
        CLIENT + "class Mine extends Client {}\nnew Mine().a\nkeep({ a: 1 }).get().b",
        "either().c\nclient.added = 1\nclient.added\nclient.emit('x')\nif (client.later) {}",
    ],
    "feature tests": [
        CLIENT + "client.a?.()\nif (client.b && x) client.b()\nclient.c && client.c()",
        "if (!client.d) {}\nclient.e ? client.e() : 0\nif (x || (client.f)) {}",
        "if (client.g()) {} //! unknown-attribute\nx && client.h //! unknown-attribute",
    ],
    "globals": ["import { open } from 'tides'"],
    "a global that the library has too": ["open('https://example.com').nope"],
    "added names": [
        CLIENT + "app.decorate('a', 1)\nconst commands = { b: 1 }\nconnect({ commands })",
        "Object.assign(client, { c() {} })\nclient['d'] = 1",
        "client.a, client.b, client.c, client.d",
    ],
    "names that only look added": [
        CLIENT + "client.on('a', f)\nother({ b: 1 })\nconst data = { c: 1 }\nclient.predict('d')",
        "\n".join(f"client.{name} //! unknown-attribute" for name in "abcd"),
    ],
    "enums": ["import { Phase } from 'tides'\nPhase[0]\nPhase.Eb //! unknown-attribute Ebb"],
    "plugins": [CLIENT + "client.use(plugin)\nclient.fromPlugin()"],
    "augmented": ["declare module 'tides' { interface Options { mine: 1 } }\nconnect({ mine: 1 })"],
    "not augmented": ["connect({ mine: 1 }) //! unknown-argument"],
    "lagging declarations": [
        "const logs = require('logs')\nlogs({ secret: 1 }).undeclared",
        "logs({ levl: '' }) //! unknown-argument level\nlogs.strem() //! unknown-attribute stream",
        "let entry: logs.Entri //! unknown-attribute Entry",
    ],
    "sources": [
        "import { build } from 'unbuilt'\nbuild({ fas: true }) //! unknown-argument fast",
        "import { extr } from 'unbuilt/extra' //! unknown-import extra",
    ],
    "unchecked": [
        "import { Feed } from 'tides'\nnew Feed().inherited()",
        "import { feet } from 'tides/units'",
        "connect({}).socket().anything()",
        "import { thing } from 'tides/plain'\nthing()",
        "const = ) {",
    ],
}
EXAMPLES = {page: [example_of(code, "js", page) for code in codes] for page, codes in PAGES.items()}
UNTAGGED = example_of("import { nope } from 'tides'", "", "untagged")
FOREIGN = [example_of("import tides", "python", "other"), example_of("tides --help", "", "other")]


def check(examples, packages):
    return check_language("javascript", examples, packages)


def package(folder, name, files):
    for path, content in files.items():
        (folder / name / path).parent.mkdir(parents=True, exist_ok=True)
        text = content if isinstance(content, str) else json.dumps({"name": name} | content)
        (folder / name / path).write_text(text)
    return Package("javascript", name, "1.0.0", folder / name, (name,))


@pytest.fixture(scope="module")
def packages(tmp_path_factory):
    assert download.compiler_folder().is_dir(), "run `make setup`"
    folder = tmp_path_factory.mktemp("packages")
    contents = {"tides": TIDES, "logs": LOGS, "unbuilt": UNBUILT}
    return [package(folder, name, files) for name, files in contents.items()]


@pytest.fixture(scope="module")
def outcome(packages):
    examples = [each for page in EXAMPLES.values() for each in page]
    return check([*examples, UNTAGGED, *FOREIGN], packages)


@pytest.mark.parametrize("page", PAGES)
def test_only_marked_lines_are_reported(outcome, page):
    for example in EXAMPLES[page]:
        expected = marked(example.code, r"//! (\S+) ?(\S+)?")
        found = [
            (m.line_in_block, m.rule, m.suggestion) for m in outcome.violations.get(example, [])
        ]
        assert sorted(found) == expected, example.code


def test_messages_name_the_mistake(outcome):
    assert {
        "`tides` has no export `conect`",
        "`Client` has no attribute `predic`",
        "`connect` has no option `retry.limt`",
        "`client.predict` needs the argument `day`",
        "this call of `forecast` is deprecated: Use predict",
    } <= {misuse.message for misuse in violations(outcome)}


def test_missing_types_leave_blocks_unchecked_with_a_note_for_each_cause(outcome):
    assert not outcome.checked & {*EXAMPLES["unchecked"], *FOREIGN}
    assert outcome.checked >= {EXAMPLES["own types"][0], UNTAGGED}
    untyped, missing = outcome.notes
    assert "No type declarations were found for tides/plain" in untyped
    assert "absent" in missing


def test_coverage_lists_classes_and_functions(outcome):
    shown = {name for each in outcome.verdicts.values() for name in each.shown}
    assert outcome.public - shown >= {"tides.unused", "logs.stream"}
    assert shown >= {"tides.Client", "tides.Chart", "logs", "unbuilt.build"}
    assert "tides.Options" not in outcome.public


def test_package_without_declarations_is_unchecked(tmp_path, packages):
    bare = package(tmp_path, "tides", {"package.json": {}, "index.js": ""})
    outcome = check([UNTAGGED], [bare])
    assert (outcome.checked, violations(outcome)) == (set(), [])
    assert "No type declarations were found for tides" in outcome.verdicts[UNTAGGED].obstacle


def test_declarations_may_come_from_a_types_package(tmp_path, packages):
    bare = package(tmp_path, "tides", {"package.json": {}, "index.js": ""})
    package(tmp_path / "modules", "@types/tides", {"index.d.ts": "export function hope(): void"})
    typed = Package(bare.language, "tides", "1", bare.root, ("tides",), (tmp_path / "modules",))
    assert [misuse.suggestion for misuse in violations(check([UNTAGGED], [typed]))] == ["hope"]


@pytest.mark.parametrize(
    ("is_project", "edited", "reported"), [(True, 200, 1), (True, 50, 1), (False, 200, 0)]
)
def test_a_projects_sources_win_over_its_build_whatever_their_times(
    tmp_path, packages, is_project, edited, reported
):
    files = {
        "package.json": {"types": "dist/index.d.ts"},
        "dist/index.d.ts": "export declare function nope(): void",
        "src/index.ts": "export * from './hope'",
        "src/hope.ts": "export function hope() {}",
    }
    built = replace(package(tmp_path, "tides", files), is_project=is_project)
    for name, time in {"dist/index.d.ts": 100, "src/index.ts": 1, "src/hope.ts": edited}.items():
        os.utime(built.root / name, (time, time))
    assert len(violations(check([UNTAGGED], [built]))) == reported


def test_a_renamed_package_checks_nothing_unless_its_old_name_is_known(tmp_path, packages):
    renamed = package(tmp_path, "waves", LOGS | {"package.json": {"types": "logs.d.ts"}})
    outcome = check([UNTAGGED], [renamed])
    assert (outcome.checked, violations(outcome)) == (set(), [])
    assert "No TypeScript or JavaScript example uses waves" in outcome.notes[0]
    (misuse,) = violations(check([UNTAGGED], [replace(renamed, removed_modules=("tides",))]))
    assert (misuse.rule, misuse.suggestion) == ("unknown-import", "waves")


def test_without_the_compiler_the_obstacle_says_what_to_install(tmp_path, monkeypatch, packages):
    monkeypatch.setenv(download.VARIABLE, str(tmp_path))
    outcome = check([UNTAGGED], packages)
    assert not outcome.checked
    assert re.search(r"@typescript/typescript-\S+@7\.1\.2", outcome.verdicts[UNTAGGED].obstacle)


def program(path, body):
    path.write_text(f"#!{sys.executable}\n{body}")
    path.chmod(0o755)


def test_compiler_is_stopped_at_the_time_limit(tmp_path, monkeypatch, packages):
    program(tmp_path / "tsc", "import time; time.sleep(60)")
    monkeypatch.setenv(download.VARIABLE, str(tmp_path))
    monkeypatch.setattr(compiler, "SECONDS", 0.1)
    assert "took over 0.1 s" in check([UNTAGGED], packages).verdicts[UNTAGGED].obstacle


@pytest.mark.parametrize(
    ("npm", "cause"),
    [
        (None, "npm is not installed"),
        ("raise SystemExit(1)", "`npm pack` failed"),
        ("open('other.tgz', 'w').write('other')", "does not match the pinned hash"),
    ],
)
def test_failed_download_leaves_nothing(tmp_path, monkeypatch, npm, cause):
    if npm:
        program(tmp_path / "npm", npm)
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(ServiceError, match=cause):
        download.download("linux-x64", tmp_path / "compiler")
    assert not (tmp_path / "compiler").exists()
