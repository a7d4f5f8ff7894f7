"""The recorded findings of a project, and how a run differs from them."""

import json
import re
from dataclasses import dataclass


@dataclass
class Pair:
    """A finding and its label. A new finding has no label, and a gone one has only its label."""

    label: dict | None
    finding: dict | None

    @property
    def before(self):
        return self.label["level"] if self.label and not self.label.get("gone") else None

    @property
    def now(self):
        return self.finding and self.finding["level"]

    @property
    def row(self):
        if not self.finding:
            return self.label | {"gone": True}
        row = {key: self.finding[key] for key in ("path", "line", "rule")}
        known = self.label or {"name": _name_at_fault(self.finding), "true": None, "why": ""}
        row |= {"name": known["name"], "level": self.now}
        return row | {"true": known["true"], "why": known["why"]}

    @property
    def is_worse(self):
        """A true error is one no longer, or a finding not known to be true has become one."""
        if self.row["true"]:
            return self.before == "error" != self.now
        return self.now == "error" != self.before


def read_labels(path):
    lines = path.read_text("utf-8").splitlines() if path.exists() else []
    return [json.loads(line) for line in lines if line.strip()]


def write_labels(path, pairs):
    if pairs:
        path.parent.mkdir(exist_ok=True)
        path.write_text("".join(json.dumps(pair.row) + "\n" for pair in pairs), "utf-8")


def pair_up(labels, findings):
    """A label holds for any message that mentions its name, so that wording can change."""
    left, pairs = list(labels), []
    for finding in findings:
        words = re.findall(r"[\w$]+", finding["message"])
        here = [each for each in left if _place(each) == _place(finding)]
        here.sort(key=lambda each: each["name"] != _name_at_fault(finding))
        label = next((each for each in here if each["name"] in (*words, "")), None)
        if label:
            left.remove(label)
        pairs.append(Pair(label, finding))
    pairs += [Pair(label, None) for label in left]
    return sorted(pairs, key=lambda pair: (*_place(pair.row), pair.row["name"]))


def _place(row):
    return row["path"], row["line"], row["rule"]


def _name_at_fault(finding):
    """The last name that the message quotes, preferring one that stands in the line of code."""
    quoted = " ".join(re.findall(r"`([^`]*)`", finding["message"]))
    names = re.findall(r"[\w$]+", quoted)
    written = [name for name in names if name in re.findall(r"[\w$]+", finding["code"])]
    return (written or names or [""])[-1]
