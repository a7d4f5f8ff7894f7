"""Ask the compiler about programs, through the MessagePack interface of `tsc --api`."""

import json
import os
import struct
import subprocess
import threading
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from c7score.errors import ServiceError
from c7score.languages.javascript.download import VARIABLE, VERSION
from c7score.languages.javascript.tree import Node, read_tree
from c7score.runtime.children import child

SECONDS = 120
_STOPPED = f"the TypeScript compiler stopped early. If {VARIABLE} is set, it must hold {VERSION}."
_ALIAS = 1 << 21
# A message is an array of its type, a method and a payload, the last two as binary data.
_ARRAY, _BIN_8, _BIN_32 = 0x93, 0xC4, 0xC6
_REQUEST, _RESPONSE, _ERROR = 1, 4, 5
# Nearly all that the compiler makes stays in use, so it collects garbage seldom until it is large.
_GO_SETTINGS = {"GOGC": "800", "GOMEMLIMIT": "1GiB", "GOMAXPROCS": "1"}
Json = dict[str, Any]
"""A type, a symbol, a signature or a diagnostic, as the compiler describes it."""


class RefusedError(ServiceError):
    """The compiler could not answer one request, and is still running."""


class Compiler:
    def __init__(self, process: "subprocess.Popen[bytes]", folder: Path) -> None:
        assert process.stdin
        assert process.stdout
        self._requests, self._replies = process.stdin, process.stdout
        self.folder = folder

    def ask(self, method: str, **params: object) -> Any:
        return json.loads(self.exchange(method, json.dumps(params)) or b"null")

    def exchange(self, method: str, params: str) -> bytes:
        name, body = method.encode(), params.encode()
        head = bytes((_ARRAY, _REQUEST, _BIN_8, len(name)))
        self._requests.write(head + name + struct.pack(">BI", _BIN_32, len(body)) + body)
        self._requests.flush()
        start, kind = self._replies.read(2)
        if start != _ARRAY or kind not in (_RESPONSE, _ERROR):
            raise ValueError("not a reply")
        _, payload = self._read_binary(), self._read_binary()
        if kind == _ERROR:
            cause = payload.decode(errors="replace").partition("\n")[0]
            raise RefusedError(f"the TypeScript compiler failed ({cause}).")
        return payload

    def _read_binary(self) -> bytes:
        (marker,) = self._replies.read(1)
        length = int.from_bytes(self._replies.read(1 << marker - _BIN_8))
        if len(data := self._replies.read(length)) < length:
            raise ValueError("the reply is cut off")
        return data

    def open(self, name: str, files: dict[str, str], options: Json) -> "Program":
        """Make a program of these files, with these settings and no others. None is written."""
        settings = {f"{name}.json": json.dumps({"compilerOptions": options, "files": list(files)})}
        top = self.folder.as_posix()
        layer = {f"{top}/{file}": text for file, text in (files | settings).items()}
        reply = self.ask(
            "createSnapshot",
            openProjects=[f"{top}/{name}.json"],
            fileSystem={"kind": "layer", "files": layer},
        )
        project = next(each for each in reply["projects"] if each["id"].endswith(f"/{name}.json"))
        return Program(self, {"snapshot": reply["snapshot"], "project": project["handle"]})


class Program:
    def __init__(self, compiler: Compiler, scope: Json) -> None:
        self._compiler, self._scope = compiler, scope
        self._trees: dict[str, dict[int, Node]] = {}
        self._types: dict[Node, Json] = {}
        self._answers: dict[tuple[str, str], Any] = {}

    def ask(self, method: str, **params: object) -> Any:
        """A program never changes, so a question is put only once. Do not change the answer."""
        if (key := (method, repr(params))) not in self._answers:
            self._answers[key] = self._compiler.ask(method, **self._scope, **params)
        return self._answers[key]

    def each(self, method: str, **params: object) -> list[Json]:
        return self.ask(method, **params) or []

    def path(self, file: str) -> str:
        return (self._compiler.folder / file).as_posix()

    def tree(self, file: str) -> dict[int, Node]:
        if file not in self._trees:
            params = json.dumps(self._scope | {"file": self.path(file)})
            if not (data := self._compiler.exchange("getSourceFile", params)):
                raise RefusedError(f"the TypeScript compiler could not read {file}.")
            self._trees[file] = read_tree(data)
        return self._trees[file]

    def declarations(self, symbol: Json) -> Iterator[Node]:
        for handle in symbol.get("declarations", ()):
            if node := self.tree(file_of(handle)).get(int(handle.partition(".")[0])):
                yield node

    def diagnostics(self, kind: str, files: Iterable[str]) -> dict[str, list[Json]]:
        """Of the kind Syntactic, Semantic or Suggestion, for each file."""
        found: dict[str, list[Json]] = {file: [] for file in files}
        by_name = {file.rpartition("/")[2]: its for file, its in found.items()}
        if found:
            for each in self.each(f"get{kind}Diagnostics", files=list(map(self.path, found))):
                by_name.get(each.get("fileName", "").rpartition("/")[2], []).append(each)
        return found

    def at_each(self, method: str, nodes: list[Node]) -> dict[Node, Json]:
        """The compiler fails on some odd nodes, which then get no answer."""
        try:
            found = self.ask(method, locations=[node.handle for node in nodes]) if nodes else []
        except RefusedError:
            singly = (self.at_each(method, [node]) for node in nodes if len(nodes) > 1)
            return {node: each for its in singly for node, each in its.items()}
        return {node: each for node, each in zip(nodes, found, strict=True) if each}

    def load_types(self, nodes: list[Node]) -> None:
        new = [node for node in nodes if node not in self._types]
        self._types |= self.at_each("getTypeAtLocations", new)

    def type_at(self, node: Node) -> Json:
        if node not in self._types:
            self.load_types([node])
        return self._types.get(node, {"id": 0, "flags": 1})

    def symbol_at(self, node: Node) -> Json:
        return self.ask("getSymbolAtLocation", location=node.handle) or {}

    def resolve(self, symbol: Json) -> Json:
        """What an imported name stands for."""
        if symbol.get("flags", 0) & _ALIAS:
            symbol = self.ask("getAliasedSymbol", symbol=symbol["reference"])
        return symbol


def file_of(handle: str) -> str:
    return handle.split(".", 3)[3]


@contextmanager
def start_compiler(executable: Path, folder: Path) -> Iterator[Compiler]:
    # Without -runExternalCode, it loads no plugin.
    running = child(
        [executable, "--api"],
        cwd=folder,
        env=_GO_SETTINGS | {n: os.environ[n] for n in ("SYSTEMROOT",) if n in os.environ},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
    )
    with ExitStack() as stack:
        try:
            process = stack.enter_context(running)
        except OSError as error:
            raise ServiceError(f"{executable} cannot be started: {error.strerror}.") from error
        timer = threading.Timer(SECONDS, process.kill)
        stack.callback(timer.cancel)
        timer.start()
        try:
            compiler = Compiler(process, folder)
            compiler.ask("initialize")
            yield compiler
        except (BrokenPipeError, ValueError) as error:
            timer.join(0.1)
            raise ServiceError(
                _STOPPED
                if timer.is_alive()
                else f"the TypeScript compiler took over {SECONDS} s. Check fewer pages at a time."
            ) from error
