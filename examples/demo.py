"""Scores the example library by uploading it to the service, which runs on emulators."""

import sys
import time
from pathlib import Path

from rich.console import Console

from c7score.errors import C7ScoreError, ServiceError
from c7score.local import LocalStack
from c7score.reports.terminal import show
from c7score.results import Result

EXAMPLES = Path(__file__).parent
# The questions go first, because it is the snippets that start a job.
UPLOADS = {
    "questions/example/tidewatch.txt": EXAMPLES / "tidewatch-questions.txt",
    "uploads/example/tidewatch.txt": EXAMPLES / "tidewatch.txt",
}
RESULT = "results/example/tidewatch/latest.json"
WAIT_SECONDS = 180


def main() -> None:
    progress = Console(stderr=True, markup=False, highlight=False, soft_wrap=True)
    progress.print("Deploying the stack to the emulators")
    with LocalStack() as stack:
        bucket = stack.outputs["uploadBucket"]
        for key, path in UPLOADS.items():
            progress.print(f"Uploading s3://{bucket}/{key}")
            stack.client("s3").put_object(Bucket=bucket, Key=key, Body=path.read_bytes())
        progress.print(f"Waiting for s3://{stack.outputs['resultBucket']}/{RESULT}\n")
        show(wait_for_result(stack), Console())
    progress.print("\nStopped the stack")


def wait_for_result(stack: LocalStack) -> Result:
    s3 = stack.client("s3")
    deadline = time.monotonic() + WAIT_SECONDS
    while time.monotonic() < deadline:
        stack.check()
        try:
            stored = s3.get_object(Bucket=stack.outputs["resultBucket"], Key=RESULT)
        except s3.exceptions.NoSuchKey:
            check_jobs(stack)
            time.sleep(0.25)
        else:
            return Result.model_validate_json(stored["Body"].read())
    raise ServiceError(f"no result came in {WAIT_SECONDS} s. The stack logged:\n{stack.logs()}")


def check_jobs(stack: LocalStack) -> None:
    for item in stack.client("dynamodb").scan(TableName=stack.outputs["table"])["Items"]:
        if item.get("status") == {"S": "failed"}:
            raise ServiceError(f"the job failed: {item['error']['M']['message']['S']}")


if __name__ == "__main__":
    try:
        main()
    except C7ScoreError as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(error.exit_status)
    except KeyboardInterrupt:
        sys.exit(130)
