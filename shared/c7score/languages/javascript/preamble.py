"""Write the line of a preamble that would give an undefined name a type of the library's."""

from functools import cache

from c7score.languages.declarations import find_declarations
from c7score.languages.javascript.compiler import Json
from c7score.languages.javascript.exports import Exports
from c7score.languages.javascript.workspace import Workspace
from c7score.languages.outcomes import Outcome

_CLASS_OR_INTERFACE, _METHOD = 32 | 64, 1 << 13


def suggest_declarations(exports: Exports, workspace: Workspace, outcome: Outcome) -> None:
    program, typed = exports.program, exports.typed
    # One path for each type: the shortest module, and a name rather than `default`.
    paths = {
        symbol["declarations"][0]: (f"{module}.{name}", symbol)
        for module, symbols in reversed(typed.items())
        for name, symbol in sorted(symbols.items(), key=lambda each: each[0] != "default")
        if symbol["flags"] & _CLASS_OR_INTERFACE and workspace.definer(symbol)
    }
    symbols = dict(paths.values())

    @cache
    def type_of(path: str) -> Json:
        found: Json = program.ask("getDeclaredTypeOfSymbol", symbol=symbols[path]["reference"])
        return found

    def members(path: str) -> set[str]:
        found = program.each("getPropertiesOfType", type=type_of(path)["id"])
        # A bag of options has the names of much else, and is seldom what docs leave undefined.
        has_methods = any(each["flags"] & _METHOD for each in found)
        return {each["name"] for each in found if has_methods}

    find_declarations(outcome, lambda: {each: members(each) for each in symbols}, "{module}.{type}")
    for name in list(outcome.declarations):
        path = outcome.declarations.pop(name)
        module, _, export = path.rpartition(".")
        alias = name[0].upper() + name[1:] + "Type" if export in ("default", name) else export
        imported = export if alias == export else f"{export} as {alias}"
        parameters = program.each("getLocalTypeParametersOfType", objectId=type_of(path)["id"])
        defaults = (
            program.ask("getDefaultFromTypeParameter", objectId=p["id"]) for p in parameters
        )
        needed = ["any" for each in defaults if not each]
        type_ = f"{alias}<{', '.join(needed)}>" if needed else alias
        line = f'import {{ {imported} }} from "{module}"; declare const {name}: {type_}'
        outcome.declarations[name] = line
