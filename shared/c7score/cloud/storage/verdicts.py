"""The verdict cache in DynamoDB, shared by every function and every job."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import timedelta
from typing import TYPE_CHECKING, Any

from boto3.dynamodb.table import BatchWriter

from c7score.cloud.storage.aws import calling

if TYPE_CHECKING:
    from mypy_boto3_dynamodb import DynamoDBClient

LIFETIME = timedelta(days=90)
READS_PER_CALL = 100


@dataclass(frozen=True)
class VerdictCache:
    # A client, unlike a boto3 resource, may be shared by a judge's threads.
    client: "DynamoDBClient"
    table: str

    def get_many(self, keys: Sequence[str]) -> dict[str, str]:
        found: dict[str, str] = {}
        # DynamoDB refuses a batch that names a key twice.
        left: list[Any] = [{"pk": {"S": key}} for key in dict.fromkeys(keys)]
        while left:
            batch, left = left[:READS_PER_CALL], left[READS_PER_CALL:]
            with calling("use the verdict cache"):
                reply = self.client.batch_get_item(RequestItems={self.table: {"Keys": batch}})
            for item in reply["Responses"].get(self.table, []):
                if text := item.get("verdict", {}).get("S"):
                    found[item["pk"]["S"]] = text
            # A busy table hands some keys back. If it can read none it raises, so the loop ends.
            if unprocessed := reply.get("UnprocessedKeys", {}).get(self.table):
                left += unprocessed["Keys"]
        return found

    def put_many(self, values: Mapping[str, str]) -> None:
        expiry = {"N": str(int(time.time() + LIFETIME.total_seconds()))}
        with calling("use the verdict cache"), BatchWriter(self.table, self.client) as batch:
            for key, value in values.items():
                batch.put_item({"pk": {"S": key}, "verdict": {"S": value}, "expiresAt": expiry})
