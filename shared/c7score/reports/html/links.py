"""Anchors that come from content, so that a link still works when the report is made again."""

import hashlib
from collections import Counter
from collections.abc import Iterable

from c7score.results import Finding, QuestionResult


def question_anchor(question: str) -> str:
    return _anchor("q", question)


class Anchors:
    """The anchor of each question and finding on one page. Twins are numbered in order."""

    def __init__(self) -> None:
        self._seen: Counter[str] = Counter()

    def new_question(self, question: QuestionResult) -> str:
        return self._unique(question_anchor(question.question))

    def of_findings(self, findings: Iterable[Finding], side: str = "") -> dict[Finding, str]:
        # No line, message or content hash: an edit elsewhere on the page changes those.
        return {
            each: self._unique(_anchor(f"{side}f", each.rule, each.path, each.title, each.code))
            for each in dict.fromkeys(findings)
        }

    def _unique(self, anchor: str) -> str:
        self._seen[anchor] += 1
        return anchor if self._seen[anchor] == 1 else f"{anchor}-{self._seen[anchor]}"


def _anchor(prefix: str, *content: str) -> str:
    data = "\0".join(content).encode(errors="replace")
    return f"{prefix}-{hashlib.blake2b(data, digest_size=5).hexdigest()}"
