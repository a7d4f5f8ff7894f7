"""One run on this machine, from what the user gave to a result, for the command and the API."""

import logging
import os
import threading
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Self

from c7score.errors import InputError
from c7score.judges.protocol import Author, Judged
from c7score.judges.providers import local_cache, open_judge, warm_up
from c7score.judges.templates import check_prompts, qa_options
from c7score.metrics.comparison import check_same_product, compare
from c7score.options import Options
from c7score.pipeline.inputs import Gathered, describe, gather, search_topics
from c7score.pipeline.qa import score_answer
from c7score.pipeline.steps import score_sides
from c7score.questions import saved_sets as question_sets
from c7score.questions.saved_sets import QuestionFile
from c7score.results import Comparison, QAResult, Result, Usage
from c7score.rules import check_rule_names
from c7score.runtime.progress import Progress, silent
from c7score.runtime.threads import thread_pool
from c7score.settings import Settings
from c7score.snippets.model import Library, Subject, subject_name
from c7score.sources.context7 import Context7
from c7score.sources.files import read_file
from c7score.sources.ids import locate, project_name

Source = str | os.PathLike[str] | Library

_log = logging.getLogger("c7score")


class Runner:
    def __init__(self, settings: Settings, options: Options, progress: Progress = silent) -> None:
        check_rule_names(options.disabled_rules)
        self.settings = settings
        self.options = options
        self._progress = progress
        self._judge = open_judge(settings, options, local_cache(settings))
        self._context7 = Context7(settings)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._context7.close()

    def score(self, source: Source, questions: Sequence[str] | None = None) -> Result:
        check_prompts(self.options.prompts, "score")
        return self._score([self.open(source)], questions)[0]

    def compare(
        self, first: Source, second: Source, questions: Sequence[str] | None = None
    ) -> Comparison:
        check_prompts(self.options.prompts, "compare")
        subjects = [self.open(first), self.open(second)]
        check_same_product(subjects[0], subjects[1], self.options)
        return compare(*self._score(subjects, questions))

    def qa(self, question: str, context: str) -> QAResult:
        judge, options = self._judge, qa_options(self.options, self.settings.prompts)
        if options is not self.options:
            judge = open_judge(self.settings, options, local_cache(self.settings))
        return score_answer(judge, question, context, self._progress)

    def open(self, source: Source) -> Subject:
        if isinstance(source, Library):
            return source
        place = locate(source)
        return read_file(place) if isinstance(place, Path) else place

    def saved_path(self, subject: Subject) -> Path:
        return question_sets.saved_path(self.settings.questions_dir, subject_name(subject))

    def write_questions(self, subject: Subject, path: Path) -> tuple[QuestionFile, Usage]:
        """Make and save a set, or a draft to edit if the judge cannot write."""
        question_sets.make_room(path)
        self._progress("Writing questions", 0, 0)
        if isinstance(self._judge, Author):
            made = self._judge.write_questions(describe(subject, self._context7))
            model = self._judge.identity.model
            file, usage = (
                question_sets.written(path, subject_name(subject), model, made),
                made.usage,
            )
        else:
            file, usage = question_sets.starter(path, self._bare_name(subject)), Usage()
        file.save()
        self._progress("Writing questions", 1, 1)
        return file, usage

    def _score(self, subjects: Sequence[Subject], given: Sequence[str] | None) -> list[Result]:
        if any(isinstance(subject, str) for subject in subjects):
            threading.Thread(target=warm_up, args=(self._judge,)).start()
        writes_first = self.options.topics_wanted or (given is None and self._will_write(subjects))
        for other in subjects[1:] if writes_first else ():
            describe(other, self._context7)  # Fails for a mistyped id, before a model is paid.
        questions, spent = (given, Usage()) if given is not None else self._questions(subjects)
        judge, options, context7 = self._judge, self.options, self._context7
        topics = search_topics(subjects[0], questions, judge, options, context7)
        shared = Judged(topics.verdicts, Usage())

        def gather_one(subject: Subject) -> Gathered:
            return gather(subject, questions, judge, options, context7, self._progress, shared)

        with thread_pool() as pool:
            others = pool.map(gather_one, subjects[1:])
            first = gather_one(subjects[0])
            sides = [replace(first, usage=first.usage + topics.usage + spent), *others]
        results = score_sides(sides, judge, options, self._progress)
        for warning in dict.fromkeys(each for result in results for each in result.warnings):
            _log.warning("%s", warning)
        return results

    def _questions(self, subjects: Sequence[Subject]) -> tuple[list[str], Usage]:
        """The set named in the settings, else a saved one, else a new one if the judge writes."""
        if self.settings.questions:
            return read_question_file(self.settings.questions), Usage()
        # Sorted, so that a comparison finds the same set whichever library is named first.
        paths = sorted(self.saved_path(subject) for subject in subjects)
        files = [QuestionFile.open(path) for path in paths if path.exists()]
        if ready := [file for file in files if not file.is_draft]:
            _log.info("Using the questions in %s.", ready[0].path)
            return ready[0].questions, Usage()
        if not (self.options.weights.question and isinstance(self._judge, Author)):
            for draft in files:
                _log.warning("%s is a draft: edit it and delete its first line.", draft.path)
            return [], Usage()
        file, usage = self.write_questions(subjects[0], self.saved_path(subjects[0]))
        _log.info("Wrote questions to %s. Edit them if you like: later runs use them.", file.path)
        return file.questions, usage

    def _will_write(self, subjects: Sequence[Subject]) -> bool:
        saved = self.settings.questions or any(self.saved_path(each).exists() for each in subjects)
        return isinstance(self._judge, Author) and not saved

    def _bare_name(self, subject: Subject) -> str:
        """A draft is not worth a call to Context7."""
        if isinstance(subject, str):
            return project_name(subject)
        return describe(subject, self._context7).name


def read_question_file(path: Path) -> list[str]:
    file = QuestionFile.open(path)
    if file.is_draft:
        raise InputError(
            f"{path} is still a draft. Put your users' questions in it, and delete its first line."
        )
    return file.questions
