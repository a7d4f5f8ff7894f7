"""A library's code may take more than its types say. Only what it cannot take is an error."""

import pytest

from tests.checkers import example_of
from tests.unit.languages.test_javascript import check, package

SOURCE = """
export const shout = (text: string) => String(text)
export function strip(text: string): string
export function strip(text: any) { return typeof text === 'string' ? text : '' }
export function words(text: string) { return text.split(' ') }
export function relay(text: string) { return words(text) }
export class Horn { constructor(text: string) { text.trim() } }
export function log(text: string) { console.log(arguments) }
export function tune(options: { pitch?: number }) {}
export interface Sending extends RequestInit { retries?: number }
export function send(options: Sending) {}
export function chain(steps: Array<() => void>) {}
export const open: (depth: number) => void = (depth = 1) => {}
export const shut: (depth: number) => void = (depth) => {}
declare function define<T>(make: (options: T) => void): (options: T) => void
export const store = define<{ size?: number }>((options = {}) => {})
export interface Signals { stop: 1 }
export function on(signal: keyof Signals) {}
export function go(way: 'stop' | 'ahead') { return (way as string) === 'forward' }
export function later(done: () => void) {}
"""
ERROR, WARNING = [False], [True]
CALLS = {
    "words(1)": ERROR,
    "words(1) // ['1']": ERROR,
    "new Horn(1)": ERROR,
    "relay(1)": WARNING,
    "tune({ pitch: 'high' })": WARNING,
    "relay(1) // ['1']": [],
    "relay(1);\n// Returns ['1']": [],
    "shout(1)": [],
    "strip([1])": [],
    "log('a', 'b')": [],
    "send({ duplex: 'half' })": [],
    "send({ retrys: 1 })": ERROR,
    "chain([{ age: 1 }])": [],
    "open()": [],
    "store()": [],
    "shut()": ERROR,
    "on('added')": [],
    "go('astern')": ERROR,
    "go('forward')": [],
    "go('wayName')": [],
    "go('some-way')": [],
    "go('stop/ahead')": [],
    "later('function')": [],
    "words('a', [options])": [],
    "try { go('astern') } catch (error) {}": [],
}
IMPORT = (
    "import { shout, strip, words, relay, Horn, log, tune, send, chain, open, shut, store, on, go,"
    " later } from 'horn'\n"
)
EXAMPLES = {call: example_of(IMPORT + call, "ts", call) for call in CALLS}


@pytest.fixture(scope="module")
def outcome(tmp_path_factory):
    files = {"package.json": {"exports": "./src/index.ts"}, "src/index.ts": SOURCE}
    return check([*EXAMPLES.values()], [package(tmp_path_factory.mktemp("horn"), "horn", files)])


@pytest.mark.parametrize("call", CALLS)
def test_a_finding_is_as_sure_as_the_code_allows(outcome, call):
    verdict = outcome.verdicts[EXAMPLES[call]]
    assert verdict.resolved
    assert [each.is_inferred for each in verdict.violations] == CALLS[call]
