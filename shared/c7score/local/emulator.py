"""Start, check and stop one emulator's process, in an environment of its own."""

import contextlib
import errno
import http.client
import os
import signal
import site
import socket
import subprocess
import sys
from collections.abc import Mapping
from pathlib import Path

from c7score.errors import InputError, ServiceError

HOST = "127.0.0.1"
ACCOUNT = "000000000000"
REGION = "us-east-1"
KEY = "test"
START_SECONDS = 120
LOG_LINES_IN_ERRORS = 20
_INHERITED = (
    "PATH", "LANG", "LC_ALL", "LC_CTYPE", "LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH",
    "PYTHONHOME", "PYTHONNOUSERSITE", "SSL_CERT_DIR", "SSL_CERT_FILE",
)  # fmt: skip


def listen(port: int | None) -> socket.socket:
    """Claim a port before its emulator starts, so that nothing can take it in between."""
    if port is not None and not 0 <= port <= 65535:
        raise InputError(f"{port} is not a port. Choose one from 1 to 65535.")
    try:
        return socket.create_server((HOST, port or 0), backlog=1024)
    except OSError as error:
        busy = error.errno == errno.EADDRINUSE
        cause = "is already in use" if busy else f"cannot be opened ({error.strerror})"
        raise InputError(f"port {port} {cause}. Choose another with --port.") from error


class Emulator:
    """Runs in a process group of its own, which the Lambda workers that it starts inherit."""

    def __init__(
        self, name: str, listener: socket.socket, environment: Mapping[str, str], folder: Path
    ) -> None:
        self.name = name
        self._port: int = listener.getsockname()[1]
        self.url = f"http://{HOST}:{self._port}"
        self._log = folder / f"{name}.log"
        descriptor = listener.fileno()
        with listener, self._log.open("wb") as log:
            self._process = subprocess.Popen(
                [sys.executable, "-m", "c7score.local.serve", name, str(descriptor), folder],
                stdin=subprocess.PIPE,
                stdout=log,
                stderr=log,
                cwd=folder,
                env=environment,
                pass_fds=[descriptor],
                start_new_session=True,
            )

    def wait_until_serving(self, health_path: str) -> None:
        # The socket already listens, so one request waits in its backlog: no need to poll.
        connection = http.client.HTTPConnection(HOST, self._port, timeout=START_SECONDS)
        try:
            with contextlib.closing(connection):
                connection.request("GET", health_path)
                connection.getresponse().read()
        except (OSError, http.client.HTTPException) as error:
            raise self._failure("did not start") from error

    def check(self) -> None:
        if (status := self._process.poll()) is not None:
            raise self._failure(f"stopped with status {status}")

    def log(self) -> str:
        return self._log.read_text(encoding="utf-8", errors="replace")

    def stop(self) -> None:
        # All state is in memory or in the scratch folder, so there is nothing to shut down gently.
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(self._process.pid, signal.SIGKILL)
        self._process.communicate()

    def _failure(self, what: str) -> ServiceError:
        tail = "\n".join(self.log().splitlines()[-LOG_LINES_IN_ERRORS:])
        return ServiceError(f"the emulator {self.name} {what}. Its log ends:\n{tail}")


def emulator_environment(
    folder: Path, ministack_port: int, moto_port: int, enforce_roles: bool
) -> dict[str, str]:
    """The Lambdas inherit it, so an allow-list keeps real AWS and model keys out."""
    inherited = {name: os.environ[name] for name in _INHERITED if name in os.environ}
    if search_path := os.environ.get("PYTHONPATH"):
        # The emulators run in another folder, where relative entries would mean something else.
        entries = (str(Path(entry).absolute()) for entry in search_path.split(os.pathsep))
        inherited["PYTHONPATH"] = os.pathsep.join(entries)
    return inherited | {
        # An empty home hides ~/.aws and the like; `pip install --user` must still be found.
        "HOME": str(folder),
        "PYTHONUSERBASE": site.getuserbase(),
        "TMPDIR": str(folder),
        "PYTHONUNBUFFERED": "1",
        "PYTHONUTF8": "1",
        "AWS_ACCESS_KEY_ID": KEY,
        "AWS_SECRET_ACCESS_KEY": KEY,
        "AWS_DEFAULT_REGION": REGION,
        "AWS_EC2_METADATA_DISABLED": "true",
        "AWS_ENDPOINT_URL": f"http://{HOST}:{ministack_port}",
        "AWS_ENDPOINT_URL_SFN": f"http://{HOST}:{moto_port}",
        "AUTH": str(enforce_roles).lower(),
        "HF_HUB_OFFLINE": "1",
        "HF_HUB_DISABLE_TELEMETRY": "1",
        "ORT_DISABLE_TELEMETRY": "1",
        "POWERTOOLS_TRACE_DISABLED": "true",
        # ministack would open more ports, and remove its containers from a Docker that it finds.
        "BIND_HOST": HOST,
        "MINISTACK_HOST": HOST,
        "GATEWAY_PORT": str(ministack_port),
        "IOT_MTLS_ENABLED": "0",
        "SFTP_ENABLED": "0",
        "LAMBDA_EXECUTOR": "local",
        "DOCKER_HOST": f"unix://{folder / 'no-docker.sock'}",
        # Calls that wait for a worker count against this, and the default depends on free memory.
        "LAMBDA_ACCOUNT_CONCURRENCY": "0",
        "S3_DATA_DIR": str(folder / "s3"),
        "STATE_DIR": str(folder / "state"),
        # moto sends a state's task to this port.
        "MOTO_PORT": str(ministack_port),
        "MOTO_ACCOUNT_ID": ACCOUNT,
    }
