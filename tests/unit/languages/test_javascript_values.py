"""Values, results and undefined names. A line that ends in `//! rule name` must be reported."""

import json

import pytest

from tests.checkers import example_of, marked, violations
from tests.unit.languages.test_javascript import check, package

TYPES = """
export interface Options {
  port?: number; mode?: 'day' | 'night'; tag?: 'a' | (string & {}); deck?: keyof Decks
  crew?: Record<string, boolean>; stops?: string[]; on?: { dock?: () => void }; any?: object
  cargo?: Iterable<string>
}
export interface Decks { upper: 1 }
export interface Ticket { code: string; cancel(): void }
export declare class Fleet { size: number; [Symbol.iterator](): Iterator<Ferry> }
export declare class Ferry {
  constructor(options?: Options)
  book(seat: string, count?: number): Ticket
  reserve(seat: string): Promise<Ticket>
  tickets(): Promise<Ticket[]>
  fleet(): Fleet | undefined
}
export declare function find(code: number): Ticket
export declare function find(codes: string[]): Ticket[]
export declare function load(options: { sync: false }): Promise<Ticket>
export declare function load(options: { sync: true }): Ticket
export declare function hold<T>(first: T): { set(value: T): void; put(o: { value: T }): void }
export declare function pick<T>(value: T): T extends string ? Ticket : Ticket[]
export declare function board(): void
export declare function line(): void
export declare function test(): void
"""
BY_HAND = {
    "package.json": {},
    "index.js": "exports.start = function start(path) {}\nexports.read = function (path, cb) {}\n"
    "exports.save = async function save() {}\nconst levels = ['loud', 'very-quiet']",
    "index.d.ts": "export function start(options?: { level?: 'loud' }): void\n"
    "export function read(path: string): Promise<string>\n"
    "export function save(options?: { fast?: boolean }): Promise<void>",
}
SOURCE = {
    "package.json": {"exports": "./src/index.ts"},
    "src/index.ts": "export const sail = (to: string) => to.trim()",
}
FERRY = "import { Ferry } from 'ferry'\nconst ferry = new Ferry()\n"
BOTH = "import { Ferry, find } from 'ferry'\n"
# A page is in TypeScript, unless its name says "plain".
PAGES = {
    "literals of another kind": [
        FERRY + "ferry.book(1) //! wrong-argument\nferry.book('a', () => {}) //! wrong-argument",
        "new Ferry('east') //! wrong-argument\nnew Ferry({\nport: '80', //! wrong-argument\n"
        "crew: ['a'], //! wrong-argument\nstops: { a: 1 }, //! wrong-argument\n"
        "on: { dock: true }, //! wrong-argument\nany: [1], cargo: ['a'],\n})",
    ],
    "a shifted call is one mistake": [FERRY + "ferry.book(2, 'a') //! wrong-argument"],
    "allowed values": [
        FERRY + "new Ferry({ mode: 'nigt' }) //! wrong-argument night",
        "new Ferry({ tag: 'other', deck: 'registered', port: '1' }) //! wrong-argument",
    ],
    "placeholders": [
        FERRY + "new Ferry({ port: '<port>', mode: 'day|night', stops: '...', on: 'YOUR_HOOKS' })",
        "ferry.book({ ... })\nferry.book('a', [count])\nferry.book(seat)",
    ],
    "overloads": [
        "import { find } from 'ferry'\nfind(['a'])\nfind([1])\nfind(true) //! wrong-argument"
    ],
    "the example's own types": [
        "import { hold } from 'ferry'\nhold(1).set('a')\nhold(1).put({ value: 'a' })",
        "function own(a: number) {}\nown('a')",
    ],
    "plain conversions": [
        FERRY + "new Ferry({ port: '80', stops: 'a' })\nferry.book({ a: 1 }) //! wrong-argument"
    ],
    "plain use of types that people wrote": [
        "import { start, read, save } from 'logs'\nstart('path')\nstart({}, 1)",
        "start({ level: 'very-quiet' })\nstart({ level: 'shrill' }) //! wrong-argument",
        "read('a', (error, text) => {})\nsave((error) => {}) //! unknown-argument",
        "save({}, function (err) {}) //! unknown-argument",
    ],
    "an arrow function of the library": [
        "import { sail } from '@ferry/web-client'\nsail(1) //! wrong-argument",
        "sail('a', 'b') //! unknown-argument",
    ],
    "a promise as a condition": [
        FERRY + "if (ferry.reserve('a')) {} //! missing-await",
    ],
    "promises": [
        FERRY
        + "const ticket = ferry.reserve('a')\nticket.cancel() //! missing-await\nticket.other",
        "const { code } = ferry.reserve('a') //! missing-await",
        "for (const each of ferry.tickets()) {} //! missing-await",
        "ferry.tickets()[0] //! missing-await",
    ],
    "promises that may be right": [
        FERRY + "let ticket = ferry.reserve('a')\nticket = await ticket\nticket.cancel()",
        "import { load } from 'ferry'\nload(options).code",
        "async function own() { return ferry.book('a') }\nown().code",
    ],
    "collections": [
        FERRY + "for (const each of ferry) {} //! not-a-collection\nferry[0] //! not-a-collection",
        "const [guessed] = ferry.book('a')",
        "const [a] = new Ferry().book('a') //! not-a-collection",
        "f([...new Ferry()]) //! not-a-collection",
        "for (const each of ferry.fleet()) {}\nferry[key]\nconst [b] = { own: 1 }",
        "import { find, pick } from 'ferry'\nconst [c] = find(codes)\nconst [d] = pick('a')",
    ],
    "an import that is left out": [BOTH + "board(new Ferry(), find) //! undefined-name"],
    "an import that stands elsewhere": [BOTH + "board()", "import { board } from 'ferry'"],
    "imports that are left out on purpose": [
        FERRY + "board()",
        BOTH + "board(hold(1))",
        BOTH + "...\nboard()",
    ],
    "names that only look like exports": [
        BOTH + "class A { board = 1 }",
        BOTH + "const mine: Ticket = find",
        BOTH + "test('it', () => find)",
        BOTH + "const a = <line />",
        BOTH + "const f = (hold) => hold()",
    ],
    "typos": [
        FERRY + "const myTicket = 1\nuse(myTikcet) //! undefined-name myTicket",
        FERRY + "const users = 1, Queue = 2\nuse(user1, queue, placeholder)",
    ],
    "names in the library's scope": [
        "import '@ferry/client-web' //! unknown-import @ferry/web-client",
        "import '@ferry/web-clent' //! unknown-import @ferry/web-client",
        "import '@ferry/web-server'\nimport '@other/client-web'\nimport '@ferry/web.client'",
    ],
}
EXAMPLES = {
    page: [example_of(code, "js" if "plain" in page else "ts", page) for code in codes]
    for page, codes in PAGES.items()
}


@pytest.fixture(scope="module")
def outcome(tmp_path_factory):
    folder = tmp_path_factory.mktemp("packages")
    (folder / "package.json").write_text(json.dumps({"devDependencies": {"@ferry/web.client": ""}}))
    ferry = {"package.json": {}, "index.js": "", "index.d.ts": TYPES}
    contents = {"ferry": ferry, "logs": BY_HAND, "@ferry/web-client": SOURCE}
    packages = [package(folder, name, files) for name, files in contents.items()]
    return check([each for page in EXAMPLES.values() for each in page], packages)


@pytest.mark.parametrize("page", PAGES)
def test_only_marked_lines_are_reported(outcome, page):
    for example in EXAMPLES[page]:
        expected = marked(example.code, r"//! (\S+) ?(\S+)?")
        found = outcome.violations.get(example, [])
        assert sorted((v.line_in_block, v.rule, v.suggestion) for v in found) == expected, found


def test_messages_say_what_is_taken(outcome):
    assert {
        ("argument 1 of `ferry.book` must be a string, not a number", ""),
        ("the option `mode` of `Ferry` must be 'day' or 'night', not 'nigt'", ""),
        ("`sail` takes at most 1 argument", "Call it as `sail(to)`."),
        ("`save` takes no callback", "Leave the callback out, and await the result."),
        ("`cancel` is read from the promise that `ferry.reserve` returns", ""),
        ("`Ferry` cannot be indexed", ""),
        ("`board` is used, but is not imported", "Add it to the import from `ferry`."),
    } <= {(each.message, each.remedy) for each in violations(outcome)}


def test_a_name_in_the_scope_is_only_a_warning(outcome):
    (found,) = outcome.violations[EXAMPLES["names in the library's scope"][0]]
    assert found.is_inferred


def test_an_option_with_no_like_name_lists_those_that_are_taken(tmp_path):
    example = example_of("import { save } from 'logs'\nsave({ colour: 1 })", "ts", "page")
    (found,) = violations(check([example], [package(tmp_path, "logs", BY_HAND)]))
    assert found.remedy == "Leave it out, or use `fast`."
