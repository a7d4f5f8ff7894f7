"""The data side of the States Language: paths, payload templates and Choice rules."""

import operator
import re

from tests.soak.clock import Unsupported

_COMPARISON = re.compile(r"(?:String|Numeric|Boolean)(\w+?)(Path)?")
_OPERATORS = {
    "Equals": operator.eq,
    "LessThan": operator.lt,
    "LessThanEquals": operator.le,
    "GreaterThan": operator.gt,
    "GreaterThanEquals": operator.ge,
}


class StateError(Exception):
    """A named error, as Retry and Catch see it."""

    def __init__(self, name, cause=""):
        super().__init__(f"{name}: {cause}")
        self.name, self.cause = name, cause


def select(path, data, context=None):
    if not re.fullmatch(r"\$\$?(\.\w+|\[\d+\])*", path):
        raise Unsupported(f"the state machine uses the expression {path}")
    value = context if path.startswith("$$") else data
    try:
        for name, index in re.findall(r"\.(\w+)|\[(\d+)\]", path):
            value = value[name or int(index)]
    except (LookupError, TypeError):
        raise StateError("States.Runtime", f"{path} is not in the input") from None
    return value


def place(path, data, result):
    """Apply a ResultPath."""
    if path is None:
        return data
    if path == "$":
        return result
    name, dot, rest = path.removeprefix("$.").partition(".")
    return data | {name: place(f"${dot}{rest}", data.get(name, {}), result)}


def fill(template, data, context):
    if not isinstance(template, dict):
        return template
    return {
        name.removesuffix(".$"): (select if name.endswith(".$") else fill)(value, data, context)
        for name, value in template.items()
    }


def holds(rule, data):
    if "Not" in rule:
        return not holds(rule["Not"], data)
    for name, combine in (("And", all), ("Or", any)):
        if name in rule:
            return combine(holds(each, data) for each in rule[name])
    (test,) = rule.keys() - {"Variable", "Next", "Comment"}
    if test == "IsPresent":
        return _is_present(rule["Variable"], data) == rule[test]
    value = select(rule["Variable"], data)
    if test == "IsNull":
        return (value is None) == rule[test]
    found = _COMPARISON.fullmatch(test)
    if not found or found[1] not in _OPERATORS:
        raise Unsupported(f"the state machine uses {test}")
    other = select(rule[test], data) if found[2] else rule[test]
    return value is not None and _OPERATORS[found[1]](value, other)


def _is_present(path, data):
    try:
        select(path, data)
    except StateError:
        return False
    return True
