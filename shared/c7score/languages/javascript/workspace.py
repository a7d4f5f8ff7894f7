"""A scratch project in which the library and its dependencies are installed, as links."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from c7score.languages.javascript.compiler import Json, Program, file_of
from c7score.languages.javascript.layout import Layout
from c7score.languages.javascript.linking import install
from c7score.languages.model import Package

PARSING: Json = {
    "target": "esnext",
    "module": "preserve",
    "moduleDetection": "force",
    "jsx": "preserve",
    "noEmit": True,
    "types": [],
}
_CHECKING: Json = PARSING | {
    "moduleResolution": "bundler",
    "lib": ["esnext", "dom"],
    "strict": True,
    "skipLibCheck": True,
    "preserveSymlinks": True,
    "allowImportingTsExtensions": True,
    "experimentalDecorators": True,
}
_NAME = re.compile(r"(@[\w~-][\w.~-]*/)?[\w~-][\w.~-]*")
_IMPORT = re.compile(
    r"""^(?:import|export|\})[^'"\n]*?(?:from |require\()['"]([\w@][^'"]*)""", re.M
)
_NODE = re.compile(
    r"node:.*|assert|async_hooks|buffer|child_process|crypto|dns|events|fs|http[s2]?|net|os|path"
    r"|readline|stream|tls|tty|url|util|worker_threads|zlib"
)
# So many classes extend EventEmitter that, without Node's types, little could be said of them.
_EVENTS = """
declare module "events" {
  class EventEmitter<T = any> {
    constructor(options?: any);
    addListener: any; emit: any; eventNames: any; getMaxListeners: any; listenerCount: any;
    listeners: any; off: any; on: any; once: any; prependListener: any; prependOnceListener: any;
    rawListeners: any; removeAllListeners: any; removeListener: any; setMaxListeners: any;
    static [name: string]: any;
  }
  export { EventEmitter, EventEmitter as default };
}
declare module "node:events" { export { EventEmitter, default } from "events"; }
"""


class Workspace:
    def __init__(self, folder: Path, packages: Sequence[Package]) -> None:
        self.folder, self._installed = folder, folder / "node_modules"
        self.layouts = [Layout(package) for package in packages if _NAME.fullmatch(package.name)]
        install(self._installed, [layout.package for layout in self.layouts])
        self._has_node = (self._installed / "@types" / "node").is_dir()
        self.ambient = {} if self._has_node else {"__events.d.ts": _EVENTS}

    def options(self, modules: Iterable[str], conditions: Sequence[str]) -> Json:
        sources = {
            module: [f"./node_modules/{layout.name}/{source}"]
            for module in modules
            if "*" not in module
            and (layout := self.provider(module))
            and (source := layout.source(module, *conditions))
        }
        aliases = [(*pair, each.name) for each in self.layouts for pair in each.aliases().items()]
        for alias, folder, name in aliases:
            # The compiler has one table for all packages.
            if sum(each[0] == alias for each in aliases) == 1:
                sources[alias] = [f"./node_modules/{name}/{folder}"]
        types = ["node"] if self._has_node else []
        return _CHECKING | {"paths": sources, "types": types, "customConditions": [*conditions]}

    def provider(self, module: str) -> Layout | None:
        return next((layout for layout in self.layouts if layout.has(module)), None)

    def offers(self, module: str) -> bool:
        return bool((layout := self.provider(module)) and not layout.is_unpublished(module))

    def is_installed(self, name: str) -> bool:
        return (self._installed / name).exists()

    def former_provider(self, module: str) -> Layout | None:
        """The package that had this name at the baseline, unless something else supplies it."""
        name = _NAME.match(module)
        if not name or self.is_installed(name[0]):
            return None
        return next(
            (each for each in self.layouts if name[0] in each.package.removed_modules), None
        )

    def owner(self, file: str) -> Layout | None:
        """The checked package that a file belongs to."""
        inside = file.rpartition("/node_modules/")[2].lower()
        if inside.startswith("@types/"):
            inside = re.sub(r"^([^/]+)__", r"@\1/", inside.removeprefix("@types/"))
        owners = (each for each in self.layouts if inside.startswith(each.name.lower() + "/"))
        return next(owners, None)

    def definer(self, symbol: Json) -> Layout | None:
        owners = (self.owner(file_of(handle)) for handle in symbol.get("declarations", ()))
        return next(filter(None, owners), None)

    def is_from_example(self, symbol: Json) -> bool:
        return any("/__example" in handle for handle in symbol.get("declarations", ()))

    def missing_dependencies(self, program: Program) -> list[str]:
        """The packages that the library's types import, and that are not installed."""
        missing = set()
        for file in filter(self.owner, program.ask("getSourceFileNames")):
            for module in _IMPORT.findall(Path(file).read_text("utf-8", errors="replace")):
                name = _NAME.match(module)
                if not name or self.provider(module):
                    continue
                if _NODE.fullmatch(module.partition("/")[0]):
                    missing |= set() if self._has_node else {"@types/node"}
                elif not any((self._installed / at / name[0]).is_dir() for at in ("", "@types")):
                    missing.add(name[0])
        return sorted(missing)

    def unparsed(self, program: Program) -> dict[Layout | None, str]:
        """The first syntax error of each package, in the files that the examples lead to."""
        files = list(filter(self.owner, program.ask("getSourceFileNames")))
        found: dict[Layout | None, str] = {}
        for each in program.each("getSyntacticDiagnostics", files=files) if files else ():
            file = each["fileName"]
            line = Path(file).read_text("utf-8", errors="replace").count("\n", 0, each["end"]) + 1
            place = f"{file.rpartition('/node_modules/')[2]}:{line}"
            cause = f"The library's {place} does not parse ({each['text'].rstrip('.')}). Fix it."
            found.setdefault(self.owner(file), cause)
        return found
