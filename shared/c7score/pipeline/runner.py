"""Run the pipeline in this process, for the command and the Python API."""

import logging
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Self, cast

from c7score.judges.protocol import Author, Judge
from c7score.judges.providers import local_cache, open_judge
from c7score.judges.templates import qa_options
from c7score.options import Options
from c7score.pipeline.ingest import ingest
from c7score.pipeline.inputs import Inputs, describe
from c7score.pipeline.local_store import LocalStore
from c7score.pipeline.qa import score_answer
from c7score.pipeline.steps import Plan, Run
from c7score.pipeline.store import Store
from c7score.questions import saved_sets
from c7score.questions.saved_sets import QuestionFile
from c7score.results import Comparison, QAResult, Result
from c7score.rules import check_rule_names
from c7score.runtime.progress import Progress, silent
from c7score.runtime.threads import thread_pool
from c7score.settings import Settings
from c7score.snippets.model import Library
from c7score.sources.context7 import Context7
from c7score.sources.files import read_file
from c7score.sources.ids import locate, project_name

Source = str | os.PathLike[str] | Library

_log = logging.getLogger("c7score")


def run_pipeline(
    store: Store, judge: Judge, options: Options, context7: Context7, progress: Progress = silent
) -> Result | Comparison:
    """What the state machine does, on threads."""
    plan = ingest(store, judge, options, context7, progress)
    run = Run(store, lambda _: judge, progress)
    with thread_pool(len(plan.tasks)) as pool:
        list(pool.map(run.do, plan.tasks))
    return run.finish(run.step_results())


class Runner:
    def __init__(self, settings: Settings, options: Options, progress: Progress = silent) -> None:
        check_rule_names(options.disabled_rules)
        self.settings = settings
        self.options = options
        self.questions: list[str] = []
        """Those of the last run. A result has them only with their credentials masked."""
        self._progress = progress
        self._judge = open_judge(settings, options, local_cache(settings))
        self._context7 = Context7(settings)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._context7.close()

    def score(self, source: Source, questions: Sequence[str] | None = None) -> Result:
        return cast(Result, self._run([source], questions))

    def compare(
        self, first: Source, second: Source, questions: Sequence[str] | None = None
    ) -> Comparison:
        return cast(Comparison, self._run([first, second], questions))

    def qa(self, question: str, context: str) -> QAResult:
        judge, options = self._judge, qa_options(self.options, self.settings.prompts)
        if options is not self.options:
            judge = open_judge(self.settings, options, local_cache(self.settings))
        return score_answer(judge, question, context, self._progress)

    def open(self, source: Source) -> Library:
        if isinstance(source, Library):
            return source
        place = locate(source)
        return read_file(place) if isinstance(place, Path) else Library(place, source="context7")

    def saved_path(self, library: Library) -> Path:
        return saved_sets.saved_path(self.settings.questions_dir, library.name)

    def write_questions(self, library: Library, path: Path) -> QuestionFile:
        """Make and save a set, or a draft to edit if the judge cannot write."""
        saved_sets.check_writable(path)
        judge, context7, name = self._judge, self._context7, library.name
        if isinstance(judge, Author):
            store = LocalStore(self.settings, [library])
            inputs = Inputs(store, [library], judge, self.options, context7, self._progress)
            made, model = inputs.write_questions(judge), judge.identity.model
            file = saved_sets.generated(path, name, model, made.questions, made.grounded)
        else:
            # A draft is not worth a call to Context7.
            product = (
                project_name(name) if library.on_context7 else describe(library, context7).name
            )
            file = saved_sets.draft(path, product)
        file.save()
        return file

    def _run(
        self, sources: Sequence[Source], questions: Sequence[str] | None
    ) -> Result | Comparison:
        libraries = [self.open(source) for source in sources]
        store = LocalStore(self.settings, libraries, questions, self._judge.identity.model)
        outcome = run_pipeline(store, self._judge, self.options, self._context7, self._progress)
        self.questions = store.load("plan", Plan).questions
        results = outcome.results if isinstance(outcome, Comparison) else [outcome]
        for draft in () if self.questions else store.drafts:
            _log.warning("%s is a draft: edit it and delete its first line.", draft)
        for warning in dict.fromkeys(each for result in results for each in result.warnings):
            _log.warning("%s", warning)
        return outcome
