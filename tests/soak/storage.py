"""S3 and DynamoDB in memory, behind boto3's operation names."""

import hashlib
import io
import json
from collections import defaultdict, deque
from dataclasses import dataclass
from datetime import UTC, datetime

from boto3.dynamodb.types import TypeDeserializer
from ministack.services import dynamodb

INDEX_LAG_SECONDS = 1


class RefusedError(Exception):
    """An error reply from AWS."""

    def __init__(self, code, status=400, body=None):
        super().__init__(code)
        self.reply = (body or {}) | {
            "Error": {"Code": code, "Message": (body or {}).get("message", code)},
            "ResponseMetadata": {"HTTPStatusCode": status},
        }


@dataclass(frozen=True)
class Version:
    id: str
    body: bytes
    time: datetime

    def describe(self):
        etag = f'"{hashlib.md5(self.body, usedforsecurity=False).hexdigest()}"'
        return {"VersionId": self.id, "ETag": etag, "LastModified": self.time}


class S3:
    """Every version is kept, in either bucket, so that the checks can see what a key has held."""

    def __init__(self, clock, random):
        self._clock, self._random = clock, random
        self.buckets = defaultdict(dict)

    def versions(self, bucket, key):
        return self.buckets[bucket].get(key, [])

    def find(self, bucket, key, version=None):
        found = [each for each in self.versions(bucket, key) if version in (None, each.id)]
        return found[-1] if found else None

    def put_object(self, request):
        bucket, key, body = request["Bucket"], request["Key"], request["Body"]
        current = self.find(bucket, key)
        if "IfMatch" in request and not current:
            raise RefusedError("NoSuchKey", 404)
        changed = "IfMatch" in request and request["IfMatch"] != current.describe()["ETag"]
        if changed or ("IfNoneMatch" in request and current):
            raise RefusedError("PreconditionFailed", 412)
        version = Version(
            self._random.randbytes(16).hex(),
            body.encode() if isinstance(body, str) else body,
            datetime.fromtimestamp(int(self._clock.now), UTC),
        )
        self.buckets[bucket].setdefault(key, []).append(version)
        return version.describe()

    def get_object(self, request):
        found = self.find(request["Bucket"], request["Key"], request.get("VersionId"))
        if not found:
            raise RefusedError("NoSuchVersion" if "VersionId" in request else "NoSuchKey", 404)
        return found.describe() | {"Body": io.BytesIO(found.body), "ContentLength": len(found.body)}

    def head_object(self, request):
        try:
            return self.get_object(request)
        except RefusedError:
            raise RefusedError("404", 404) from None

    def list_object_versions(self, request):
        files = self.buckets[request["Bucket"]]
        listed = [
            each.describe() | {"Key": key, "Size": len(each.body), "IsLatest": age == 0}
            for key in sorted(key for key in files if key.startswith(request["Prefix"]))
            for age, each in enumerate(reversed(files[key]))
        ]
        return {"Versions": listed, "IsTruncated": False}


class DynamoDB:
    """ministack's engine, called directly. Indexes are read from a copy that lags behind."""

    def __init__(self, clock, tables):
        self._clock = clock
        self._indexed = {name for name, each in tables.items() if "GlobalSecondaryIndexes" in each}
        self._unindexed = deque()
        self.items = defaultdict(list)
        """Each state that an item of the main table has been in, by (pk, sk)."""
        self.jobs = {}
        wanted = ("AttributeDefinitions", "KeySchema", "GlobalSecondaryIndexes", "BillingMode")
        for name, properties in tables.items():
            layout = {key: properties[key] for key in wanted if key in properties}
            for table in (name, f"{name}.lagging"):
                _engine("CreateTable", layout | {"TableName": table})

    def call(self, operation, request):
        if "IndexName" in request:
            while self._unindexed and self._unindexed[0][0] <= self._clock.now:
                _engine(*self._unindexed.popleft()[1:])
            request = request | {"TableName": f"{request['TableName']}.lagging"}
        reply = _engine(operation, request)
        if operation in ("PutItem", "UpdateItem", "DeleteItem"):
            self._written(request)
        elif operation == "TransactWriteItems":
            for action in request["TransactItems"]:
                self._written(*action.values())
        return reply

    def _written(self, request):
        table = request["TableName"]
        if table not in self._indexed:
            return
        key = {name: request.get("Key", request.get("Item"))[name] for name in ("pk", "sk")}
        item = _engine("GetItem", {"TableName": table, "Key": key}).get("Item")
        operation, copy = ("PutItem", {"Item": item}) if item else ("DeleteItem", {"Key": key})
        due = self._clock.now + INDEX_LAG_SECONDS
        self._unindexed.append((due, operation, copy | {"TableName": f"{table}.lagging"}))
        plain = TypeDeserializer().deserialize({"M": item}) if item else None
        self.items[key["pk"]["S"], key["sk"]["S"]].append(plain)
        if key["sk"]["S"] == "JOB":
            self.jobs[plain["jobId"]] = plain


def _engine(operation, request):
    headers = {"x-amz-target": f"DynamoDB_20120810.{operation}"}
    # The coroutine never waits, so its first step is its last.
    try:
        dynamodb.handle_request("POST", "/", headers, json.dumps(request).encode(), {}).send(None)
    except StopIteration as done:
        status, _, body = done.value
    reply = json.loads(body)
    if status != 200:
        raise RefusedError(reply["__type"].rpartition("#")[2], status, reply)
    return reply
