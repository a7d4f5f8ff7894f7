"""The public surface as facts, one a line. Run as a module, it adds the new ones to the pins."""

import inspect
import json
from enum import EnumType
from pathlib import Path

import typer.main
from pydantic import BaseModel
from samtranslator.yaml_helper import yaml_parse

import c7score
from c7score.baselines.diffs import Diff
from c7score.cli.app import app
from c7score.cloud.api.openapi import document
from c7score.cloud.steps.announce import Ready
from c7score.local import LocalStack
from c7score.rules import RULES

PINS = Path(__file__).with_name("public.txt")
TEMPLATE = Path(__file__).parents[2] / "template.yaml"
REQUIRES = " requires "


def pinned():
    return set(PINS.read_text().splitlines())


def facts():
    return {*_python(), *_command("c7score", typer.main.get_command(app)), *_routes(), *_stack()}


def _python():
    for name in c7score.__all__:
        value = getattr(c7score, name)
        yield f"python {name}"
        if inspect.isfunction(value):
            yield from _signature(f"python {name}", value)
        elif issubclass(value, BaseModel):
            yield from _model(f"python {name}", value, by_alias=False)
            yield from _model(f"json {name}", value)
        else:
            yield from (f"python {name} is a {base.__name__}" for base in value.__mro__[1:-2])
            yield f"python {name} exits {value.exit_status}"
    yield from _signature("python LocalStack", LocalStack)
    yield from (f"python LocalStack.{name}" for name in dir(LocalStack) if name[0] != "_")
    yield from (f"rule {name}" for name in RULES)
    yield from _model("json Diff", Diff)


def _signature(owner, function):
    yield owner
    for place, parameter in enumerate(inspect.signature(function).parameters.values()):
        if parameter.kind is not parameter.POSITIONAL_ONLY:
            yield f"{owner} takes {parameter.name} by name"
        if parameter.kind is not parameter.KEYWORD_ONLY:
            yield f"{owner} takes {parameter.name} in place {place}"
        if parameter.default is parameter.empty:
            yield owner + REQUIRES + parameter.name


def _model(owner, model, by_alias=True):
    schema = model.model_json_schema(by_alias=by_alias)
    yield owner
    yield from _fields(owner, schema, schema.get("$defs", {}))


def _fields(owner, schema, definitions):
    """By path, so that the classes behind the fields are free to change their names."""
    if "$ref" in schema:
        name = schema["$ref"].rpartition("/")[2]
        if name.partition("-")[0] in c7score.__all__:
            yield f"{owner} is a {name.partition('-')[0]}"
            return
        schema = definitions[name]
    if isinstance(schema.get("type"), str):
        yield f"{owner} may be {schema['type']}"
    for value in schema.get("enum", ()):
        yield f"{owner} may be {json.dumps(value)}"
    for choice in schema.get("anyOf", ()):
        yield from _fields(owner, choice, definitions)
    if "items" in schema:
        yield from _fields(f"{owner}[]", schema["items"], definitions)
    if "properties" in schema:
        yield owner
        yield from (owner + REQUIRES + name for name in schema.get("required", ()))
    for name, field in schema.get("properties", {}).items():
        yield from _fields(f"{owner}.{name}", field, definitions)


def _command(owner, command):
    yield owner
    arguments = [each for each in command.params if each.param_type_name == "argument"]
    for each in command.params:
        if each in arguments:
            names = [f"argument {arguments.index(each)}"]
        else:
            names = [name if each.is_flag else f"{name} VALUE" for name in each.opts]
        kind = each.type_descriptor.annotation
        choices = list(kind) if isinstance(kind, EnumType) else []
        for name in names:
            yield f"{owner} takes {name}"
            for choice in choices:
                yield f"{owner} takes {name} of {choice}"
            if each.envvar:
                yield f"{owner} takes {name} from ${each.envvar}"
        if each.required:
            yield owner + REQUIRES + names[0]
    for name, below in getattr(command, "commands", {}).items():
        yield from _command(f"{owner} {name}", below)


def _routes():
    described = json.loads(document())
    definitions = described["components"]["schemas"]

    def body(owner, part):
        schema = part.get("content", {}).get("application/json", {}).get("schema", {})
        return _fields(owner, schema, definitions)

    for path, methods in described["paths"].items():
        for method, operation in methods.items():
            owner = f"{method.upper()} {path}"
            yield owner
            for each in operation.get("parameters", ()):
                yield f"{owner} takes {each['name']} in the {each['in']}"
                if each.get("required"):
                    yield owner + REQUIRES + each["name"]
            yield from body(f"{owner} body", operation.get("requestBody", {}))
            for status, reply in operation["responses"].items():
                if status.startswith("2"):
                    answer = body(f"{owner} {status}", reply)
                    yield from (fact for fact in answer if REQUIRES not in fact)


def _stack():
    template = yaml_parse(TEMPLATE.read_text())
    yield "stack"
    for name, parameter in template["Parameters"].items():
        yield f"stack takes {name}"
        if "Default" not in parameter:
            yield "stack" + REQUIRES + name
    yield from (f"stack gives {name}" for name in template["Outputs"])
    yield from _model("announcement", Ready)


def new_demands(now, then):
    """What must now be given to something that was already there."""
    return {fact for fact in now - then if REQUIRES in fact and fact.split(REQUIRES)[0] in then}


if __name__ == "__main__":
    now, then = facts(), pinned()
    PINS.write_text("".join(f"{fact}\n" for fact in sorted(then | now - new_demands(now, then))))
