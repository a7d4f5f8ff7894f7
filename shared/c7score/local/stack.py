"""Start the emulators, deploy to them, and stop them."""

import os
import shutil
import tempfile
import threading
from collections.abc import Mapping
from contextlib import ExitStack, closing
from importlib.util import find_spec
from pathlib import Path
from typing import Any, Self

from c7score.errors import InputError, ServiceError
from c7score.judge_table import provider
from c7score.judges.embedded import download as weights
from c7score.languages.javascript import download as typescript
from c7score.local.application import Application, bundled_template
from c7score.local.deploy import copy_state_machines, deploy, split_keys
from c7score.local.emulator import KEY, REGION, Emulator, emulator_environment, listen
from c7score.runtime.progress import Progress, silent
from c7score.settings import Settings

_EXTRA = ("aws_lambda_powertools", "boto3", "ministack", "moto", "samtranslator")


class LocalStack:
    """The service on emulators, for as long as a `with` block lasts.

    Without a `port` it takes a free one. `parameters` are the template's. `environment` is set
    on every Lambda, over the template's values, except that keys go into Secrets Manager.
    With `enforce_roles`, signatures are checked and each Lambda may do only what its role allows.
    `outputs` is filled once the stack is up.
    """

    def __init__(
        self,
        port: int | None = None,
        parameters: Mapping[str, str] | None = None,
        environment: Mapping[str, str] | None = None,
        *,
        template: Path | None = None,
        model_dir: Path | None = None,
        enforce_roles: bool = False,
        progress: Progress = silent,
    ) -> None:
        self.outputs: dict[str, Any] = {}
        self._port = port
        self._parameters = dict(parameters or {})
        self._environment = dict(environment or {})
        self._template = template
        self._model_dir = model_dir
        self._enforce_roles = enforce_roles
        self._progress = progress
        self._clients: dict[str, Any] = {}
        self._clients_lock = threading.Lock()

    def __enter__(self) -> Self:
        _check_platform()
        application = Application(self._template or bundled_template())
        parameters = application.resolve(self._parameters)
        variables, secrets = split_keys(self._environment, parameters)
        with ExitStack() as cleanup:
            self._start_emulators(cleanup)
            # The template points to the compiler in a layer, and layers are not built here.
            compiler = {typescript.VARIABLE: str(typescript.compiler_folder())}
            environment = compiler | self._model_environment(parameters) | variables
            self._ministack.wait_until_serving("/_ministack/health")
            outputs = deploy(application, self._parameters, environment, secrets, self.client)
            self._moto.wait_until_serving("/moto-api/")
            with closing(_open_client("stepfunctions", self._ministack.url)) as source:
                copy_state_machines(source=source, target=self.client("stepfunctions"))
            self.outputs = {
                "endpoint": self._ministack.url,
                "stepFunctionsEndpoint": self._moto.url,
                "region": REGION,
                "apiUrl": None,
                **outputs,
            }
            self._cleanup = cleanup.pop_all()
        return self

    def __exit__(self, *exception: object) -> None:
        self._cleanup.close()

    def client(self, service: str) -> Any:
        """A boto3 client for the emulator that serves `service`."""
        emulator = self._moto if service == "stepfunctions" else self._ministack
        with self._clients_lock:
            if service not in self._clients:
                self._clients[service] = _open_client(service, emulator.url)
            return self._clients[service]

    def check(self) -> None:
        """Raise `ServiceError` if an emulator has died."""
        self._ministack.check()
        self._moto.check()

    def logs(self) -> str:
        """Everything that the emulators and the Lambdas have logged, under headings."""
        return "\n".join(
            f"==> {name} <==\n{text}\n" for name, text in self.logs_by_source().items()
        )

    def logs_by_source(self) -> dict[str, str]:
        sections = {emulator.name: emulator.log() for emulator in (self._ministack, self._moto)}
        try:
            self._ministack.check()
        except ServiceError:
            # The Lambdas' logs died with it, but its own may say why.
            return sections
        logs = self.client("logs")
        for group in logs.get_paginator("describe_log_groups").paginate().search("logGroups"):
            pages = logs.get_paginator("filter_log_events").paginate(
                logGroupName=group["logGroupName"]
            )
            sections[group["logGroupName"]] = "\n".join(pages.search("events[].message"))
        return {name: text for name, text in sections.items() if text}

    def _start_emulators(self, cleanup: ExitStack) -> None:
        ministack_socket = cleanup.enter_context(listen(self._port))
        moto_socket = cleanup.enter_context(listen(None))
        folder = Path(tempfile.mkdtemp(prefix="c7score-local-"))
        cleanup.callback(shutil.rmtree, folder, ignore_errors=True)
        ports = ministack_socket.getsockname()[1], moto_socket.getsockname()[1]
        environment = emulator_environment(folder, *ports, self._enforce_roles)
        self._ministack = Emulator("ministack", ministack_socket, environment, folder)
        cleanup.callback(self._ministack.stop)
        self._moto = Emulator("moto", moto_socket, environment, folder)
        cleanup.callback(self._moto.stop)
        cleanup.callback(self._close_clients)

    def _model_environment(self, parameters: Mapping[str, str]) -> dict[str, str]:
        """Download once, here, so that the Lambdas need neither the network nor the user's home."""
        needed = "Judge" in parameters and provider(parameters["Judge"]).needs_model_files
        if not needed or "C7SCORE_MODEL_DIR" in self._environment:
            return {}
        given = self._model_dir or Settings.from_environment().model_dir
        folder = given or weights.fetch_model(self._progress)
        # A wrong folder should stop the start, not fail every job.
        for name in (weights.NETWORK, weights.TOKENIZER):
            weights.read_model_file(folder, name)
        return {"C7SCORE_MODEL_DIR": str(folder.absolute())}

    def _close_clients(self) -> None:
        while self._clients:
            self._clients.popitem()[1].close()


def _check_platform() -> None:
    if os.name != "posix":
        raise InputError("the local stack needs Linux or macOS. On Windows, run it under WSL.")
    if missing := [module for module in _EXTRA if not find_spec(module)]:
        raise InputError(
            f"the local stack needs the `local` extra ({', '.join(missing)} not found). "
            "Install c7score with it, as in: pip install '.[local]'"
        )


def _open_client(service: str, endpoint: str) -> Any:
    from botocore.config import Config
    from botocore.session import Session

    # The user's profile, files and proxy describe their real account, and must play no part.
    session = Session(
        {
            "profile": (None, None, None, None),
            "defaults_mode": (None, None, "legacy", None),
            "config_file": (None, None, os.devnull, None),
            "credentials_file": (None, None, os.devnull, None),
        }
    )
    return session.create_client(
        service,
        endpoint_url=endpoint,
        region_name=REGION,
        aws_access_key_id=KEY,
        aws_secret_access_key=KEY,
        config=Config(proxies={}, use_fips_endpoint=False, use_dualstack_endpoint=False),
    )
