"""`c7score rules`."""

import shutil
import textwrap
from typing import Annotated

import typer


def rules(
    name: Annotated[
        str | None, typer.Argument(metavar="[NAME]", help="The rule to explain.")
    ] = None,
    markdown: Annotated[
        bool, typer.Option("--markdown", help="Print the manual of all the rules.")
    ] = False,
) -> None:
    """List the rules, or explain one."""
    from c7score.rules import RULES, check_rule_names, manual

    width = max(60, min(100, shutil.get_terminal_size().columns))
    if name is not None:
        check_rule_names([name], "c7score rules")
        typer.secho(name, bold=True)
        for paragraph in manual.paragraphs(RULES[name]):
            typer.echo("\n" + textwrap.fill(paragraph, width))
    elif markdown:
        typer.echo(manual.markdown(), nl=False)
    else:
        typer.secho(f"{'rule':18}{'metric':16}a snippet breaks it when", bold=True)
        for rule in manual.ordered():
            head = f"{rule.name:18}{manual.kind(rule):16}"
            pad = " " * len(head)
            typer.echo(textwrap.fill(rule.when, width, initial_indent=head, subsequent_indent=pad))
        typer.echo(
            "\n`c7score rules NAME` explains one. The setting disabled_rules turns rules off."
        )
