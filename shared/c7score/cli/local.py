"""`c7score local`: the service on emulators, until it is interrupted."""

import json
import os
import signal
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Annotated

import typer

from c7score.errors import InputError
from c7score.runtime.atomic import write_atomically

INSTRUCTIONS = """\
c7score is running at {endpoint}. Ctrl-C stops it and discards its data.

In another terminal, with your own files in place of questions.txt and snippets.txt:

  export AWS_ACCESS_KEY_ID=test AWS_SECRET_ACCESS_KEY=test AWS_DEFAULT_REGION={region}
  export AWS_ENDPOINT_URL={endpoint} AWS_ENDPOINT_URL_SFN={stepFunctionsEndpoint}
  c7score submit snippets.txt --library /acme/widgets --questions questions.txt --wait
  c7score history /acme/widgets

Or upload the files, and some seconds later read the result:

  aws s3 cp questions.txt s3://{uploadBucket}/questions/acme/widgets.txt
  aws s3 cp snippets.txt s3://{uploadBucket}/uploads/acme/widgets.txt
  aws s3 cp s3://{resultBucket}/results/acme/widgets/latest.json -

The REST API takes signed requests only:

  curl --aws-sigv4 aws:amz:{region}:execute-api --user test:test {apiUrl}/libraries
"""


def local(
    port: Annotated[
        int | None,
        typer.Option(metavar="N", help="The endpoint's port.", show_default="a free one"),
    ] = None,
    outputs: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Once ready, write the stack's addresses here as JSON."),
    ] = None,
    parameter: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME=VALUE", help="Set a template parameter. May be repeated."),
    ] = None,
    env: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME[=VALUE]",
            help="Give the Lambdas a variable or a key; NAME alone passes yours. May be repeated.",
        ),
    ] = None,
    enforce_roles: Annotated[
        bool,
        typer.Option("--enforce-roles", help="Check signatures, and hold each Lambda to its role."),
    ] = False,
) -> None:
    """Run the AWS service on emulators, with no account and no Docker."""
    from c7score.cli.display import progress_display
    from c7score.local import LocalStack
    from c7score.settings import Settings

    parameters = dict(map(_parameter, parameter or []))
    environment = dict(map(_variable, env or []))
    model_dir = Settings.load().model_dir
    if outputs:
        _check_writable(outputs)
    with _until_signalled(), ExitStack() as running:
        with progress_display() as progress:
            progress("Deploying the stack to the emulators", 0, 0)
            stack = LocalStack(
                port,
                parameters,
                environment,
                model_dir=model_dir,
                enforce_roles=enforce_roles,
                progress=progress,
            )
            running.enter_context(stack)
        print(INSTRUCTIONS.format_map(stack.outputs), flush=True)
        if outputs:
            # Scripts wait for this file, so it appears whole, and lasts only as long as the stack.
            running.callback(outputs.resolve().unlink, missing_ok=True)
            write_atomically(outputs, json.dumps(stack.outputs, indent=2) + "\n")
        while True:
            time.sleep(0.5)
            stack.check()


def _parameter(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not (name and equals):
        raise InputError(f"--parameter {text!r} is not NAME=VALUE. Write it like Judge=embedded.")
    return name, value


def _variable(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not name.isidentifier():
        raise InputError(f"--env: {name!r} is not a variable's name. Write NAME or NAME=VALUE.")
    if not equals and name not in os.environ:
        raise InputError(f"--env {name} is not set. Export it, or write {name}=VALUE.")
    return name, value if equals else os.environ[name]


@contextmanager
def _until_signalled() -> Iterator[None]:
    """Treat Ctrl-C and termination signals as a normal exit."""
    # A SIGHUP that is ignored already means `nohup`, whose user wants us to stay.
    stops = [signal.SIGINT, signal.SIGTERM]
    if hasattr(signal, "SIGHUP") and signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:
        stops.append(signal.SIGHUP)

    def stop(number: int, frame: object) -> None:
        # A second Ctrl-C must not cut the clean-up short.
        for each in stops:
            signal.signal(each, signal.SIG_IGN)
        raise KeyboardInterrupt

    previous = {number: signal.signal(number, stop) for number in stops}
    try:
        with suppress(KeyboardInterrupt):
            yield
    finally:
        for number, handler in previous.items():
            signal.signal(number, handler)


def _check_writable(path: Path) -> None:
    # The file is replaced and later removed, which must never happen to a device or a pipe.
    if path.exists() and not path.is_file():
        raise InputError(f"--outputs {path} is not a regular file. Name one, like outputs.json.")
    try:
        tempfile.TemporaryFile(dir=path.resolve().parent).close()
    except OSError as error:
        raise InputError(
            f"--outputs {path} cannot be written ({error.strerror}). Choose another place."
        ) from error
