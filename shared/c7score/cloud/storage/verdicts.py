"""The verdict cache in DynamoDB, shared by every function and every job."""

import random
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import timedelta
from typing import TYPE_CHECKING, Any

from c7score.cloud.storage.aws import calling
from c7score.errors import ThrottledError

if TYPE_CHECKING:
    from mypy_boto3_dynamodb import DynamoDBClient

LIFETIME = timedelta(days=90)
READS_PER_CALL = 100
WRITES_PER_CALL = 25
ATTEMPTS = 6


@dataclass(frozen=True)
class VerdictCache:
    # A client, unlike a boto3 resource, may be shared by a judge's threads.
    client: "DynamoDBClient"
    table: str

    def get_many(self, keys: Sequence[str]) -> dict[str, str]:
        found: dict[str, str] = {}

        def read(batch: Sequence[Any]) -> Sequence[Any]:
            reply = self.client.batch_get_item(RequestItems={self.table: {"Keys": batch}})
            for item in reply["Responses"].get(self.table, []):
                if text := item.get("verdict", {}).get("S"):
                    found[item["pk"]["S"]] = text
            left = reply.get("UnprocessedKeys", {}).get(self.table)
            return left["Keys"] if left else []

        # DynamoDB refuses a batch that names a key twice.
        _in_batches(read, [{"pk": {"S": key}} for key in dict.fromkeys(keys)], READS_PER_CALL)
        return found

    def put_many(self, values: Mapping[str, str]) -> None:
        def write(batch: Sequence[Any]) -> Sequence[Any]:
            reply = self.client.batch_write_item(RequestItems={self.table: batch})
            return reply.get("UnprocessedItems", {}).get(self.table, [])

        expiry = {"N": str(int(time.time() + LIFETIME.total_seconds()))}
        items = (
            {"pk": {"S": key}, "verdict": {"S": value}, "expiresAt": expiry}
            for key, value in values.items()
        )
        _in_batches(write, [{"PutRequest": {"Item": item}} for item in items], WRITES_PER_CALL)


def _in_batches(
    send: Callable[[Sequence[Any]], Sequence[Any]], requests: Sequence[Any], size: int
) -> None:
    """Send every request. A busy table answers 200 and returns the unprocessed ones."""
    for start in range(0, len(requests), size):
        batch = requests[start : start + size]
        for attempt in range(ATTEMPTS):
            with calling("use the verdict cache"):
                batch = send(batch)
            if not batch:
                break
            time.sleep(random.uniform(0, 0.05 * 2**attempt))
        else:
            raise ThrottledError("could not use the verdict cache: its table is throttled")
