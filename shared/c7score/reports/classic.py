"""The texts and files of Upstash's TypeScript package, with the same file names."""

import json
import logging
import os
import re
from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from c7score.baselines.gates import not_compared
from c7score.errors import InputError
from c7score.metrics.estimate import ESTIMATING_JUDGE, estimate_of, qa_estimate
from c7score.model import digest
from c7score.options import ReportOptions
from c7score.reports import advice, answers, guide, summary
from c7score.results import QAResult, Result, rounded
from c7score.runtime.atomic import write_atomically
from c7score.text.decoding import parse_json, read_if_present
from c7score.text.escaping import escape_ci_commands, one_line

SCORES, COMPARISONS = "result", "result-compare"
_MAX_NAME_BYTES = 200
_FIXES = 10


def render(result: Result) -> str:
    scores, figure = result.scores, summary.figure
    method = [*summary.notes(result), guide.opening(result), guide.meaning(result)]
    sections = {
        "Average Score": summary.no_headline(result)
        if result.partial
        else figure(result.average_score),
        "Questions Score": figure(scores.question),
        "Questions Explanation": result.explanations.question,
        "LLM Score": figure(scores.llm),
        "LLM Explanation": result.explanations.llm,
        "Formatting Score": figure(scores.formatting),
        "Project Metadata Score": figure(scores.metadata),
        "Initialization Score": figure(scores.initialization),
        "Method": " ".join(filter(None, method)),
    }
    text = "\n".join(f"== {name} ==\n\n{one_line(text)}\n" for name, text in sections.items())
    verdicts = [
        one_line(" ".join([each.question, *answers.lines(each)]))
        for each in summary.worst_first(result)
        if each.status
    ]
    if verdicts:
        text += "\n== Answers ==\n\n" + "".join(f"- {line}\n" for line in verdicts)
    if fixes := advice.ranked_fixes(result)[:_FIXES]:
        lines = (one_line(advice.fix_line(fix, result)) for fix in fixes)
        text += "\n== What to Fix ==\n\n" + "".join(f"- {line}\n" for line in lines)
    if steps := guide.next_steps(result):
        text += "\n== Next ==\n\n"
        text += "".join(f"{one_line(lead)}\n  {guide.pasted(line)}\n" for lead, line in steps)
    return escape_ci_commands(text)


def render_answer(answer: QAResult) -> str:
    fields = {"Status": answer.status, "Page": answer.page, "Quote": answer.quote}
    lines = [f"Score: {summary.figure(answer.score)}", f"Explanation: {answer.explanation}"]
    lines.append(summary.judge_note(answer.judge, answer.model))
    lines += [f"{label}: {text}" for label, text in fields.items() if text]
    if answer.judge == ESTIMATING_JUDGE:
        lines.append(answers.estimate_note(answer.estimate or qa_estimate(), 1))
    lines += [f"Warning: {warning}" for warning in answer.warnings]
    return "".join(f"{one_line(line)}\n" for line in lines)


def check_folder(report: ReportOptions, stem: str) -> None:
    """Check that the results can be saved, before any call is paid for."""
    folder = report.folder_path
    if folder is None:
        if report.human_readable:
            raise InputError("report.humanReadable writes a file, so it needs report.folderPath.")
        return
    if not folder.is_dir():
        raise InputError(f"the report folder {folder} does not exist. Create it first.")
    if not os.access(folder, os.W_OK):
        raise InputError(f"the report folder {folder} cannot be written. Check its permissions.")
    _read_index(folder / f"{stem}.json")


def files(report: ReportOptions, stem: str, libraries: Iterable[str]) -> list[Path]:
    """What `save` will write."""
    texts = {f"{stem}-{_file_name(each)}.txt" for each in libraries if report.human_readable}
    folder = report.folder_path
    return [folder / name for name in (f"{stem}.json", *sorted(texts))] if folder else []


def save(results: Sequence[Result], report: ReportOptions, stem: str) -> None:
    folder = report.folder_path
    if folder is None:
        return
    # Every callback runs, the last first, even if one before it fails.
    with ExitStack() as writes:
        for result in reversed(results) if report.human_readable else ():
            path = folder / f"{stem}-{_file_name(result.library)}.txt"
            writes.callback(write_atomically, path, render(result))
        _update_index(results, folder / f"{stem}.json")


def _update_index(results: Sequence[Result], path: Path) -> None:
    from filelock import FileLock

    try:
        with FileLock(path.with_name(f".{path.stem}.lock")):
            index = _read_index(path)
            for result in results:
                _warn_of_other_judge(index.get(result.library), result, path)
                index[result.library] = _entry(result)
            write_atomically(path, json.dumps(index, indent=2, ensure_ascii=False) + "\n")
    except OSError as error:
        raise InputError(f"{path} cannot be written: {error.strerror}.") from None


def _read_index(path: Path) -> dict[str, Any]:
    text = read_if_present(path) or ""
    index = parse_json(text, str(path)) if text.strip() else {}
    if not isinstance(index, dict):
        raise InputError(f"{path} does not map libraries to scores. Fix it, or move it away.")
    return index


def _entry(result: Result) -> dict[str, Any]:
    average = result.average_score
    entry = {
        "scores": result.scores.model_dump(),
        "averageScore": None if average is None or result.unjudged else rounded(average),
        "partial": result.partial,
        "judge": result.method.judge,
        "model": result.method.model,
        "fingerprint": result.method.fingerprint,
    }
    if estimate := estimate_of(result):
        entry["estimate"] = estimate.model_dump()
    return entry | ({"warnings": unused} if (unused := not_compared(result)) else {})


def _warn_of_other_judge(old: Any, result: Result, path: Path) -> None:
    new = (result.method.judge, result.method.model)
    if not isinstance(old, dict) or (old.get("judge"), old.get("model", new[1])) == new:
        return
    model = old.get("model", "model unknown")
    before = f"{old['judge']} ({model})" if "judge" in old else "unnamed"
    logging.getLogger("c7score").warning(
        "%s had a score for %s from another judge: %s. The one that replaces it, from %s (%s), "
        "is not comparable.",
        *(path, result.library, before, *new),
    )


def _file_name(library: str) -> str:
    name = re.sub(r"[^\w@+-]|_", "-", library.lower())
    if len(name.encode()) > _MAX_NAME_BYTES:
        return f"{name[-40:]}-{digest(library)[:8]}"
    return name
