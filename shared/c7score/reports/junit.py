"""JUnit XML: one test case for the gate, for each question and for each broken rule."""

from xml.etree.ElementTree import Element, SubElement, indent, tostring

from c7score.metrics.diffs import Gate, not_compared
from c7score.reports import summary
from c7score.results import ANSWERED, Result
from c7score.text.escaping import one_line


def render(result: Result, gate: Gate | None = None) -> str:
    suite = Element("testsuite", name=one_line(f"c7score {result.library}"))
    properties = SubElement(suite, "properties")
    values = {"score": summary.headline(result), "judge": result.method.judge}
    values |= {metric: summary.figure(score) for metric, score, _ in summary.metric_rows(result)}
    for name, value in values.items():
        SubElement(properties, "property", name=str(name), value=one_line(value))

    overall = _case(suite, "score", "overall", gate.failures if gate else [])
    SubElement(overall, "system-out").text = _lines(summary.overview(result))
    for warning in not_compared(result):
        SubElement(_case(suite, "score", "baseline", []), "skipped", message=one_line(warning))
    for question in summary.worst_first(result):
        failure = f"Scored {summary.figure(question.score)}. {question.explanation}"
        _case(suite, "questions", question.question, [failure] * (question.score < ANSWERED))
    for group in summary.findings_by_rule(result):
        places = [summary.finding_line(f) for f in group]
        head = f"{summary.counted(len(group), 'finding')}. {group[0].remedy}"
        _case(suite, "rules", group[0].rule, [head, *places])

    counts = {
        "tests": str(len(suite.findall("testcase"))),
        "failures": str(len(suite.findall("testcase/failure"))),
        "errors": "0",
    }
    suite.attrib |= counts
    suite.set("skipped", str(len(suite.findall("testcase/skipped"))))
    root = Element("testsuites", counts, name="c7score")
    root.append(suite)
    indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(root, encoding="unicode")}\n'


def _case(suite: Element, group: str, name: str, failures: list[str]) -> Element:
    case = SubElement(suite, "testcase", classname=f"c7score.{group}", name=one_line(name))
    if failures:
        SubElement(case, "failure", message=one_line(failures[0])).text = _lines(failures)
    return case


def _lines(lines: list[str]) -> str:
    return "\n".join(f"- {one_line(line)}" for line in lines)
