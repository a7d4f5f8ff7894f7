"""The emulators' environment, which the Lambdas inherit.

It is built from an allow-list, so that no real AWS or model key reaches them by accident.
"""

import os
import site
from pathlib import Path

from c7score.local.emulator import HOST

ACCOUNT = "000000000000"
REGION = "us-east-1"
KEY = "test"

_INHERITED = (
    "PATH",
    "LANG",
    "LC_ALL",
    "LC_CTYPE",
    "LD_LIBRARY_PATH",
    "DYLD_LIBRARY_PATH",
    "PYTHONHOME",
    "PYTHONNOUSERSITE",
    "SSL_CERT_DIR",
    "SSL_CERT_FILE",
)


def emulator_environment(
    folder: Path, ministack_port: int, moto_port: int, enforce_roles: bool
) -> dict[str, str]:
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
