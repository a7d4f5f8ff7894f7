"""template.yaml with its parameters filled in. A resource's logical id is its name and ARN."""

import re
from pathlib import Path

from samtranslator.yaml_helper import yaml_parse

from tests.soak.clock import Unsupported

ROOT = Path(__file__).parents[2]


class Template:
    def __init__(self, parameters):
        self._source = yaml_parse((ROOT / "template.yaml").read_text())
        declared = self._source["Parameters"]
        self._values = {name: str(each.get("Default", "")) for name, each in declared.items()}
        self._values |= parameters | {"AWS::NoValue": None, "AWS::StackName": "soak"}
        self.function_defaults = self._resolve(self._source["Globals"]["Function"])

    def resources(self, kind):
        """The properties of each resource of a type, by logical id."""
        return {
            name: self._resolve(each.get("Properties", {}))
            for name, each in self._source["Resources"].items()
            if each["Type"] == kind
        }

    def environment(self):
        """The functions share a process here, so each gets the variables of all."""
        functions = [self.function_defaults, *self.resources("AWS::Serverless::Function").values()]
        return {
            name: str(value)
            for function in functions
            for name, value in function.get("Environment", {}).get("Variables", {}).items()
            if value is not None
        }

    def _resolve(self, value):
        if isinstance(value, list):
            return [self._resolve(each) for each in value]
        if not isinstance(value, dict):
            return value
        if len(value) == 1:
            ((name, argument),) = value.items()
            if name in ("Ref", "Condition") or name.startswith("Fn::"):
                return self._call(name, self._resolve(argument))
        return {name: self._resolve(each) for name, each in value.items()}

    def _call(self, name, argument):
        def condition(named):
            return self._resolve(self._source["Conditions"][named])

        def reference(named):
            return self._values.get(named, named.partition(".")[0])

        functions = {
            "Ref": lambda: reference(argument),
            "Condition": lambda: condition(argument),
            "Fn::GetAtt": lambda: argument[0],
            "Fn::Sub": lambda: re.sub(r"\$\{(.+?)\}", lambda found: reference(found[1]), argument),
            "Fn::If": lambda: argument[1] if condition(argument[0]) else argument[2],
            "Fn::Equals": lambda: str(argument[0]) == str(argument[1]),
            "Fn::Not": lambda: not argument[0],
            "Fn::And": lambda: all(argument),
            "Fn::Or": lambda: any(argument),
        }
        if name not in functions:
            raise Unsupported(f"the template uses {name}")
        return functions[name]()
