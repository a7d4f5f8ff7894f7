"""SARIF 2.1.0, for code scanning."""

import json
from collections import Counter
from importlib.metadata import version
from pathlib import PurePath
from typing import Any
from urllib.parse import quote

from c7score.diffs import Gate
from c7score.model import digest
from c7score.reports import summary
from c7score.reports.inert import one_line
from c7score.results import Finding, Result
from c7score.rules import RULES

_SCHEMA = (
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
)


def render(result: Result, gate: Gate | None = None) -> str:
    rank = {fix.subject: place for place, fix in enumerate(result.fixes) if fix.kind == "rule"}
    findings = sorted(result.findings, key=lambda finding: rank.get(finding.rule, 0))
    added = set(gate.diff.added_findings) if gate and gate.diff else None
    seen: Counter[tuple[str, str]] = Counter()
    results = []
    for finding in findings:
        seen[finding.rule, finding.snippet] += 1
        entry = _result(finding, seen[finding.rule, finding.snippet])
        if added is not None:
            entry["baselineState"] = "new" if finding in added else "unchanged"
        results.append(entry)
    driver = {
        "name": "c7score",
        "version": version("c7score"),
        "rules": [_rule(group[0]) for group in summary.findings_by_rule(result)],
    }
    # A question has no line to point to, and code scanning refuses a result without one.
    properties = result.model_dump(
        mode="json", include={"library", "average_score", "partial", "scores", "fixes", "method"}
    ) | {"notes": summary.notes(result), "gateFailures": gate.failures if gate else []}
    run = {"tool": {"driver": driver}, "properties": properties, "results": results}
    return json.dumps({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}, indent=2) + "\n"


def _rule(finding: Finding) -> dict[str, Any]:
    reason = RULES[finding.rule].reason
    return {
        "id": finding.rule,
        "shortDescription": {"text": finding.rule.replace("-", " ").capitalize()},
        "fullDescription": {"text": reason},
        "help": {"text": f"{reason} {finding.remedy}"},
        "defaultConfiguration": {"level": summary.level(finding)},
        "properties": {"tags": [finding.metric or "advisory"]},
    }


def _result(finding: Finding, occurrence: int) -> dict[str, Any]:
    location: dict[str, Any] = {"artifactLocation": {"uri": _uri(finding.path)}}
    if finding.line:
        location["region"] = {"startLine": finding.line}
    # In a SARIF message, brackets make links and braces make placeholders.
    text = summary.finding_text(finding)
    for mark, escaped in (("[", r"\["), ("]", r"\]"), ("{", "{{"), ("}", "}}")):
        text = text.replace(mark, escaped)
    return {
        "ruleId": finding.rule,
        "level": summary.level(finding),
        "message": {"text": one_line(text)},
        "locations": [{"physicalLocation": location}],
        "partialFingerprints": {"c7score/v1": digest(finding.rule, finding.snippet, occurrence)},
    }


def _uri(path: str) -> str:
    if path.startswith(("http://", "https://")):
        return quote(path.partition("#")[0], safe=":/?=&%@")
    place = PurePath(summary.from_here(path))
    return f"file://{quote(place.as_posix())}" if place.is_absolute() else quote(place.as_posix())
