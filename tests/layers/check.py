"""Checks what `sam build` made, which the local stack never uses.

`make build-check` runs it as: python -m tests.layers.check BUILD RUNTIME PYTHON313
"""

import subprocess
import sys
from itertools import product
from pathlib import Path

from samtranslator.yaml_helper import yaml_parse

# Lambda allows 250 MiB, so this leaves a little room.
MAX_BYTES = 250_000_000
MAX_LAYERS = 5
PROBE = Path(__file__).with_name("probe.py")


def layers_of(template, function, judge):
    """The layers that CloudFormation would attach, when the parameter Judge is `judge`."""
    entries = template["Globals"]["Function"]["Layers"] + function["Properties"].get("Layers", [])
    for entry in entries:
        if "Fn::If" in entry:
            condition, then, otherwise = entry["Fn::If"]
            parameter, value = template["Conditions"][condition]["Fn::Equals"]
            assert parameter == {"Ref": "Judge"}, f"cannot work out the condition {condition}"
            entry = then if value == judge else otherwise
        if entry["Ref"] != "AWS::NoValue":
            yield entry["Ref"]


def size_of(folders):
    return sum(p.stat().st_size for folder in folders for p in folder.rglob("*") if p.is_file())


def uncompiled(layer):
    return [
        source
        for source in layer.rglob("*.py")
        if not (source.parent / "__pycache__" / f"{source.stem}.cpython-313.pyc").is_file()
    ]


def closed_programs(layer):
    """SAM's zip keeps each file's mode, and a function does not run as the files' owner."""
    modes = {path: path.stat().st_mode for path in layer.rglob("*") if path.is_file()}
    return [path for path, mode in modes.items() if mode & 0o100 and mode & 0o005 != 0o005]


def faults(name, judge, code, layers, runtime, python):
    if size_of([code, *layers]) > MAX_BYTES:
        yield f"is over {MAX_BYTES // 10**6} MB with its layers"
    if len(layers) > MAX_LAYERS:
        yield f"has more than {MAX_LAYERS} layers"
    for layer in layers:
        if sources := uncompiled(layer):
            yield f"has no .pyc for {sources[0]}"
        for program in closed_programs(layer):
            yield f"has {program}, which Lambda's user may not run"
    # In Lambda's order. -I and -S keep this machine's own packages out.
    path = [code, *(layer / "python" for layer in reversed(layers)), runtime]
    probe = subprocess.run(
        [python, "-I", "-S", "-B", PROBE, name, judge, *path],
        env={"AWS_EC2_METADATA_DISABLED": "true", "LANG": "C.UTF-8"},
        capture_output=True,
        text=True,
        timeout=120,
    )
    if probe.returncode:
        yield f"does not run on its layers alone:\n{probe.stderr}"


def main(build, runtime, python):
    build = Path(build)
    template = yaml_parse((build / "template.yaml").read_text())
    found = []
    judges = template["Parameters"]["Judge"]["AllowedValues"]
    for judge, (name, resource) in product(judges, template["Resources"].items()):
        if resource["Type"] == "AWS::Serverless::Function":
            code = build / name
            layers = [build / layer for layer in layers_of(template, resource, judge)]
            print(f"{judge:9} {name:23} {size_of([code, *layers]) / 10**6:4.0f} MB", flush=True)
            each = faults(name, judge, code, layers, runtime, python)
            found += [f"error: with the {judge} judge, {name} {fault}" for fault in each]
    return "\n".join(found) or 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
