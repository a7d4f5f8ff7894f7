"""Which JavaScript mistakes are errors, which are warnings, and what counts as checked."""

import re
from dataclasses import replace

import pytest

from c7score.languages.checking import check_language
from c7score.languages.examples import examples_of, with_setup
from c7score.languages.outcomes import DOES_NOT_PARSE, NO_USE
from c7score.snippets.model import Block, Format, Library, Setup, Snippet
from c7score.snippets.violations import Use
from tests.unit.languages.test_javascript import package

TYPES = """
import { Socket } from 'absent'
declare global { interface Navigator { kiln: Kiln } }
export default class Kiln {
  constructor(options?: { heat?: number })
  fire(pot: string, options?: { slow?: boolean }): void
  use(plugin: unknown): void
  command(name: string, body: () => void): void
}
export declare class Shelf<T, Size = 1> { find(options: { where?: T }): T[]; clear(): void }
export declare class Probe extends Socket { read(): void }
export declare function light(options?: { heat?: number }): Kiln
export declare function fetch(url: string): Kiln
export interface Pot { id: string }
export declare function rack<T extends { id: string }>(options?: { order?: (a: T) => 1 }): {
  add(item: T): void; change(part: { to: Partial<T> }): void; all(): T[]; size(o: { cm: 1 }): 1
}
export declare function crate<T extends Pot>(first?: T): { add(item: T): void; top(): T }
type GlazeOptions = { shine?: boolean } | { matt?: boolean }
export declare function glaze<T extends GlazeOptions>(options?: T): T
export declare function glaze(words: TemplateStringsArray): void
export declare function label(pot: Pot): void
type Trigger<H> = H extends (event: infer E) => any
  ? E extends { data: infer D } ? (data: D) => void : () => void : never
export declare function triggers<H extends Record<string, (event: { data: any }) => void>>(
  handlers: H): { [K in keyof H]: Trigger<H[K]> }
export declare function signal<T>(): { send(value: T): void; name(text: string): void }
"""
KILN = "import Kiln from 'kiln'\nconst kiln = new Kiln()\n"
# A page is a list of sections, and a section a block or a tuple of them.
PAGES = {
    "a block that continues the one above": [(KILN, "kiln.cool() //! error")],
    "a variable from another section": [
        KILN,
        "kiln.cool() //! warning\nkiln.clear()\nkiln.fire() //! warning",
    ],
    "a value made from such a variable": [
        KILN,
        ("const same = kiln", "same.cool() //! warning\nnew Kiln().cool() //! error"),
    ],
    "an import anywhere on the page": [
        "light().cool() //! error",
        "import { light } from 'kiln'",
        "light({ hot: 1 }) //! error",
    ],
    "import and require mixed": [
        "import * as k from 'kiln'",
        "const k = require('kiln')",
        "k.cool() //! error",
    ],
    "another page's namespace": [
        "k.cool() //! warning\nk.label() //! warning\nk.light({ slow: 1 }) //! warning"
    ],
    "an export's name": ["light({ hot: 1 }) //! warning\nlight({ slow: 1 })\nlabel()"],
    "a variable named like the package": ["kiln.fire('vase')\nkiln.cool()"],
    "an assignment with no const": [
        "import Kiln from 'kiln'\nkiln = new Kiln()\nkiln.fire('')\nkiln.cool() //! error",
        "before(() => { light = mine() })\nlight({ hot: 1 })",
    ],
    "a block that does not parse": [(KILN, "const kiln = ) {", "kiln.cool()")],
    "the library's fetch": ["import { fetch } from 'kiln'\nfetch('').json() //! error"],
    "the browser's fetch": ["fetch('').json()\nnavigator.nothing\nnavigator.kiln.cool //! error"],
    "files in a block": [
        '// @filename: data.json\n{ "a": 1, "b": 2 }\n'
        "// @filename: src/oven/index.ts\nimport Kiln from 'kiln'\nexport default new Kiln()\n"
        "// @filename: src/main.ts\nimport oven from './oven'\nimport data from '../data.json'\n"
        "// ---cut---\noven.cool(data.a) //! error",
        "// file: a.ts noEmit\nimport { light } from 'kiln'\nexport const lit = light()\n"
        "// file: b.ts\nimport { lit as mine } from './a.js'\nmine.cool() //! error\n"
        "// file: c.ts\nimport other from './elsewhere/a'\nother.cool()",
    ],
    "a type parameter left at its constraint": [
        "import { rack, crate } from 'kiln'\nconst pots = rack({ order: (a) => a.height })\n"
        "pots.add({ id: '', height: 1 })\npots.change({ to: { height: 1 } })\n"
        "pots.all()[0].height\ncrate().add({ id: '', height: 1 })\ncrate().top().height\n"
        "pots.size({ mm: 1 }) //! error\npots.cool() //! error\nrack({ odrer: 1 }) //! error"
    ],
    "a constraint that is asked for by name": [
        "import { crate, label } from 'kiln'\ncrate()\nlabel({ id: '', height: 1 }) //! error"
    ],
    "a signature that type arguments decide": [
        "import { triggers, signal } from 'kiln'\nconst { warm } = triggers({ warm(event) {} })\n"
        "warm()\nsignal().send()\nsignal().name() //! error"
    ],
    "options that are a type parameter": [
        "import { glaze, crate } from 'kiln'\nglaze({ shin: true }) //! error\ncrate({ height: 1 })"
    ],
    "a default export that require returns": [
        "const Kiln = require('kiln')\nnew Kiln().cool() //! error\nKiln.light().fire('')"
    ],
    "a plugin": [KILN + "import fan from 'fan'\nkiln.use(fan)\nkiln.cool()"],
    "no plugin of the library's": [
        KILN + "import app from 'server'\napp.use(cors)\nkiln.use('x')\nkiln.cool() //! error"
    ],
    "a name that is given a body": [KILN + "kiln.command('cool', () => {})\nkiln.cool()"],
}


def read(pages, setup=()):
    snippets = [
        Snippet("Example", blocks=blocks, path=page, format=Format.DOCS)
        for page, sections in pages.items()
        for each in sections
        for codes in [[each] if isinstance(each, str) else each]
        for blocks in [tuple(Block("js", code, setup=setup) for code in codes)]
    ]
    return examples_of(Library("docs", tuple(snippets)))


def kiln_in(folder, types=TYPES):
    return package(folder, "kiln", {"package.json": {"types": "index.d.ts"}, "index.d.ts": types})


@pytest.fixture(scope="module")
def kiln(tmp_path_factory):
    return kiln_in(tmp_path_factory.mktemp("packages"))


@pytest.fixture(scope="module")
def outcome(kiln):
    return check_language("javascript", read(PAGES), [kiln])


def verdicts(kiln, *codes, preamble=None, setup=()):
    examples = with_setup(
        read({str(n): [c] for n, c in enumerate(codes)}, setup), (), preamble or {}
    )
    found = check_language("javascript", examples, [kiln])
    return [found.verdicts[each] for each in examples]


def levels(verdict):
    return sorted(
        (v.line_in_block, "warning" if v.is_inferred else "error") for v in verdict.mistakes
    )


@pytest.mark.parametrize("page", PAGES)
def test_marked_lines_are_reported_at_their_level(outcome, page):
    found = {each: its for each, its in outcome.verdicts.items() if each.page == page}
    assert found
    for example, verdict in found.items():
        lines = enumerate(example.code.split("\n"), 1)
        expected = [(n, mark[1]) for n, line in lines if (mark := re.search(r"//! (\w+)", line))]
        assert levels(verdict) == expected, example.code
        assert {each.use for each in verdict.mistakes} <= verdict.resolved


def test_preamble_types_a_name_in_every_example(kiln):
    preamble = {"ts": 'import { Shelf } from "kiln"; declare const shelf: Shelf<any>'}
    _, wrong, own = verdicts(
        kiln, "shelf.cool()", "const shelf = x()\nshelf.cool()", preamble=preamble
    )
    assert (levels(wrong), levels(own)) == ([(1, "error")], [])


def test_hidden_setup_of_a_page_is_certain(kiln):
    _, verdict = verdicts(kiln, "kiln.clear()", setup=(Setup("js", KILN),))
    assert levels(verdict) == [(1, "error")]


def test_what_does_not_parse_says_so(kiln):
    found = verdicts(kiln, "const = ) {", preamble={"javascript": "import ) {"})
    assert [each.reason for each in found] == [DOES_NOT_PARSE] * 2


def test_uses_are_resolved_unresolved_or_someone_elses(kiln):
    code = (
        "import { light } from 'kiln'\nimport server from 'server'\nconst { fire } = light()\n"
        "light()\n.fire('')\nmystery.cool()\nconst app = server()\napp.listen(Math.max({ a: 1 }.a))"
    )
    (verdict,) = verdicts(kiln, code)
    resolved = {(1, "light"), (3, "light"), (3, "fire"), (4, "light"), (5, "fire")}
    assert (verdict.resolved, verdict.unresolved) == (resolved, {Use(6, "cool")})
    assert verdict.undefined == {"mystery": {"cool"}}


def test_unchecked_blocks_say_why(kiln):
    reasons = {
        "const sum = 1 + 1": NO_USE,
        "shelf.clear()": "nothing says what `shelf` is",
        KILN + "kiln.use(plugin)\nkiln.cool()": "`cool` may be added at run time",
        "import { Probe } from 'kiln'\nnew Probe().write()": (
            "a base class or a dependency of the library is missing"
        ),
        "import { Probe } from 'kiln'\nnew Probe().read()": "",
    }
    assert [each.why_unchecked for each in verdicts(kiln, *reasons)] == list(reasons.values())


@pytest.mark.parametrize(
    ("name", "calls"), [("shelf", ["find({})"] * 3), ("oven", ["fire('')", "use", "command"])]
)
def test_the_suggested_preamble_works(kiln, name, calls):
    codes = [f"{name}.{call}" for call in calls]
    line = check_language("javascript", read({"a": codes}), [kiln]).declarations[name]
    preamble, right, wrong = verdicts(kiln, codes[0], f"{name}.cool()", preamble={"js": line})
    assert "'" not in line
    assert (levels(preamble), right.why_unchecked, levels(wrong)) == ([], "", [(1, "error")])


@pytest.mark.parametrize(
    ("code", "old", "new"),
    [("light().fire('')", "fire(", "bake("), ("light({\n heat: 1 })", "heat?", "slow?")],
)
def test_an_inferred_use_that_the_change_broke_is_an_error(tmp_path, kiln, code, old, new):
    changed = replace(kiln_in(tmp_path, TYPES.replace(old, new)), before=(kiln,))
    assert [level for _, level in levels(*verdicts(changed, code))] == ["error"]
