"""The way from boto3 to the services in memory, and everything that goes wrong on it."""

from collections import Counter
from contextlib import suppress
from unittest.mock import patch

from botocore import xform_name
from botocore.client import BaseClient
from botocore.exceptions import ConnectionClosedError
from greenlet import getcurrent

from tests.soak.clock import START, Unsupported
from tests.soak.storage import RefusedError

WEIGHTS = {
    "throttled": 2,
    "server error": 2,
    "partly done": 2,
    "killed before": 1,
    "killed after": 1,
    "reply lost": 2,
    "sent twice": 2,
    "slow request": 5,
    "slow reply": 5,
}
LONGEST_STALL_SECONDS = 8
# Two jobs seldom meet at this write by chance.
SLOW_LATEST = 0.5
NEW_BUCKET_SECONDS, NEW_BUCKET_MISSES = 15 * 60, 0.1
_THROTTLED = {
    "s3": ("SlowDown", 503),
    "dynamodb": ("ProvisionedThroughputExceededException", 400),
    "sqs": ("RequestThrottled", 400),
}


class Network:
    """A fault here is what is left after boto3's own retries."""

    def __init__(self, clock, random, services, rate):
        self._clock, self._random, self._services, self._rate = clock, random, services, rate
        self._down_until = {}
        self.calls = 0
        self.faults = Counter()

    def connected(self):
        return patch.object(BaseClient, "_make_api_call", lambda *call: self._boto3_call(*call))

    def take_down(self, service, seconds):
        self._down_until[service] = self._clock.now + seconds

    def _boto3_call(self, client, operation, request):
        service = client.meta.service_model.service_name
        model = client.meta.service_model.operation_model(operation)
        # A DynamoDB resource converts its conditions and values in these two events.
        if service == "dynamodb":
            request = client._emit_api_params(request, model, {})
        try:
            reply = self._call(service, operation, request)
        except RefusedError as error:
            raise client.exceptions.from_code(str(error))(error.reply, operation) from None
        if service == "dynamodb":
            details = {"parsed": reply, "model": model, "context": {}, "http_response": None}
            client.meta.events.emit(f"after-call.dynamodb.{operation}", **details)
        return reply

    def _call(self, service, operation, request):
        invocation = getcurrent().invocation
        self.calls += 1
        fault = self._choose(invocation, service, operation, request)
        self._travel(invocation, slow=fault == "slow request", fatal=fault == "killed before")
        match fault:
            case "throttled":
                raise RefusedError(*_THROTTLED.get(service, ("ThrottlingException", 400)))
            case "server error" | "outage":
                raise RefusedError("InternalFailure", 500)
            case "new bucket's 404":
                raise RefusedError("NoSuchVersion", 404)
            case "partly done":
                return self._partly(service, operation, request)
            case "sent twice" | "reply lost":
                with suppress(RefusedError):
                    self._serve(service, operation, request)
                self._travel(invocation, slow=True)
                if fault == "reply lost":
                    raise ConnectionClosedError(endpoint_url=service)
        try:
            return self._serve(service, operation, request)
        finally:
            if fault in ("slow reply", "killed after"):
                self._travel(invocation, slow=fault == "slow reply", fatal=fault == "killed after")

    def _choose(self, invocation, service, operation, request):
        now, draw = self._clock.now, self._random.random()
        reads_upload = operation == "GetObject" and "VersionId" in request
        writes_latest = operation == "PutObject" and request["Key"].endswith("/latest.json")
        if invocation.cut_off or now < self._down_until.get(service, 0):
            fault = "outage"
        elif not invocation.faults:
            return None
        elif draw < self._rate:
            (fault,) = self._random.choices(list(WEIGHTS), WEIGHTS.values())
        elif reads_upload and now < START + NEW_BUCKET_SECONDS and draw > 1 - NEW_BUCKET_MISSES:
            fault = "new bucket's 404"
        elif writes_latest and draw > 1 - SLOW_LATEST:
            fault = "slow request"
        else:
            return None
        self.faults[fault] += 1
        return fault

    def _travel(self, invocation, *, slow=False, fatal=False):
        """Other processes run meanwhile."""
        invocation.check(self._clock.now)
        self._clock.sleep(self._random.uniform(0.002, LONGEST_STALL_SECONDS if slow else 0.04))
        if fatal:
            invocation.death = "Runtime.ExitError"
        invocation.check(self._clock.now)

    def _serve(self, service, operation, request):
        if service == "dynamodb":
            return self._services[service].call(operation, request)
        serve = getattr(self._services.get(service), xform_name(operation), None)
        if not serve:
            raise Unsupported(f"a handler calls {operation} of {service}")
        return serve(request)

    def _partly(self, service, operation, request):
        """A batch reports its failures inside a 200. Any other call fails outright."""
        match operation:
            case "SendMessageBatch":
                *sent, last = request["Entries"]
                reply = self._serve(service, operation, request | {"Entries": sent})
                return reply | {"Failed": [{"Id": last["Id"], "Code": "InternalError"}]}
            case "PutEvents":
                failed = [{"ErrorCode": "InternalFailure"} for _ in request["Entries"]]
                return {"FailedEntryCount": len(failed), "Entries": failed}
            case "BatchGetItem":
                return {"Responses": {}, "UnprocessedKeys": request["RequestItems"]}
            case "BatchWriteItem":
                return {"UnprocessedItems": request["RequestItems"]}
        raise RefusedError("ServiceUnavailable", 503)
