"""Patch the emulators so that they can enforce the functions' IAM roles."""

import os
from typing import Any


def patch_batch_actions() -> None:
    """AWS authorises an SQS batch call as the single one. ministack asks for a made-up action."""
    from ministack.core import iam_actions

    extract = iam_actions.extract_iam_action

    def extract_as_aws_does(*args: Any, **kwargs: Any) -> Any:
        action = extract(*args, **kwargs)
        return action.removesuffix("Batch") if action and action.startswith("sqs:") else action

    iam_actions.extract_iam_action = extract_as_aws_does


def patch_moto_credentials() -> None:
    """moto calls Lambdas with made-up keys, which ministack refuses when it checks signatures."""
    import boto3
    from botocore.config import Config
    from moto.stepfunctions.parser.asl.component.state.exec.state_task import lambda_eval_utils

    # The state machine does the retries, and a task may wait any time for a worker.
    config = Config(retries={"total_max_attempts": 1}, read_timeout=None, max_pool_connections=100)
    client = boto3.client("lambda", endpoint_url=os.environ["AWS_ENDPOINT_URL"], config=config)
    vars(lambda_eval_utils)["boto_client_for"] = lambda **_: client
