"""`c7score score`, `compare` and `qa`."""

from enum import StrEnum
from typing import Annotated

import typer

from c7score.cli import flags
from c7score.errors import InputError


class Format(StrEnum):
    TEXT = "text"
    JSON = "json"


FormatFlag = Annotated[Format, typer.Option("--format", help="The report's form.")]


def score(
    source: flags.SourceArgument,
    questions: flags.Questions = None,
    judge: flags.Judge = None,
    model: flags.Model = None,
    weights: flags.Weights = None,
    topics: flags.Topics = None,
    format_: FormatFlag = Format.TEXT,
    output: flags.Output = None,
    report_folder: flags.ReportFolder = None,
    details: flags.Details = False,
    no_cache: flags.NoCache = False,
) -> None:
    """Score a library's snippets, and show what to fix."""
    from c7score.cli.display import check_output, deliver, deliver_json, drawn
    from c7score.reports import classic, terminal

    overrides = flags.chosen(
        weights, report_folder, no_cache, judge=judge, model=model, topic_count=topics
    )
    with flags.running(overrides) as runner:
        check_output(output, source, questions or runner.settings.questions)
        classic.check_folder(runner.options.report, classic.SCORES)
        result = runner.score(flags.source_of(source), flags.questions_of(questions))
    if format_ is Format.JSON:
        deliver_json(result, output)
    else:
        deliver(drawn(lambda to: terminal.show(result, to, details=details), output), output)
    classic.save([result], runner.options.report, classic.SCORES)


def compare(
    first: Annotated[str, typer.Argument(metavar="A", help="A path or a Context7 library id.")],
    second: Annotated[str, typer.Argument(metavar="B", help="Another, of the same product.")],
    questions: flags.Questions = None,
    judge: flags.Judge = None,
    model: flags.Model = None,
    weights: flags.Weights = None,
    topics: flags.Topics = None,
    allow_different_products: Annotated[
        bool, typer.Option("--allow-different-products", help="Compare unrelated libraries.")
    ] = False,
    format_: FormatFlag = Format.TEXT,
    output: flags.Output = None,
    report_folder: flags.ReportFolder = None,
    no_cache: flags.NoCache = False,
) -> None:
    """Score two sources of one product's docs on the same questions."""
    from c7score.cli.display import check_output, deliver, deliver_json, drawn
    from c7score.reports import classic, terminal

    overrides = flags.chosen(
        weights,
        report_folder,
        no_cache,
        judge=judge,
        model=model,
        topic_count=topics,
        allow_different_products=allow_different_products or None,
    )
    with flags.running(overrides) as runner:
        check_output(output, first, second, questions or runner.settings.questions)
        classic.check_folder(runner.options.report, classic.COMPARISONS)
        sources = flags.source_of(first), flags.source_of(second)
        comparison = runner.compare(*sources, flags.questions_of(questions))
    if format_ is Format.JSON:
        deliver_json(comparison, output)
    else:
        deliver(drawn(lambda to: terminal.show_comparison(comparison, to), output), output)
    classic.save(comparison.results, runner.options.report, classic.COMPARISONS)


def qa(
    question: Annotated[str, typer.Argument(metavar="QUESTION")],
    file: Annotated[
        str, typer.Argument(metavar="FILE", help="Snippets, code or prose; - for standard input.")
    ],
    judge: flags.Judge = None,
    model: flags.Model = None,
    format_: FormatFlag = Format.TEXT,
    output: flags.Output = None,
    no_cache: flags.NoCache = False,
) -> None:
    """Judge how well a file, as a whole, answers one question."""
    from c7score.cli.display import check_output, deliver, deliver_json
    from c7score.decoding import decode
    from c7score.reports.classic import render_answer

    check_output(output, file)
    context = decode(flags.bytes_of(file), file)
    if not context.strip():
        raise InputError(f"{file} is empty. Put the snippets, code or prose to judge in it.")
    overrides = flags.chosen(no_cache=no_cache, judge=judge, model=model)
    with flags.running(overrides) as runner:
        answer = runner.qa(question, context)
    if format_ is Format.JSON:
        deliver_json(answer, output)
    else:
        deliver(render_answer(answer), output)
