"""The emulators check no signature, so it is checked here against the algorithm's definition."""

import hashlib
import hmac

import pytest

from c7score.client.stack import StackClient
from c7score.settings import Settings
from tests.standins.server import DROP, Reply, StandIn

STACK = """<DescribeStacksResponse><DescribeStacksResult><Stacks><member><Outputs><member>
<OutputKey>ApiUrl</OutputKey><OutputValue>{}/v1/</OutputValue>
</member></Outputs></member></Stacks></DescribeStacksResult></DescribeStacksResponse>"""


class Aws(StandIn):
    def answer(self, request):
        if request.path == "/":
            return Reply(STACK.format(self.url), headers={"Content-Type": "text/xml"})
        return Reply({"jobId": "j", "items": [], "cursor": None})


@pytest.fixture
def aws(monkeypatch):
    monkeypatch.setenv("AWS_ACCESS_KEY_ID", "id")
    monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", "secret")
    monkeypatch.setenv("AWS_DEFAULT_REGION", "eu-west-1")
    with Aws() as stand_in:
        yield stand_in, StackClient("c7score", Settings(max_wait=0), stand_in.url)


def test_requests_carry_a_version_4_signature(aws):
    server, client = aws
    assert list(client.items("/history", 5, library="/café/c++ x")) == []
    headers = server.requests[-1].headers
    moment = headers["x-amz-date"]
    canonical = (
        "GET\n/v1/history\nlibrary=%2Fcaf%C3%A9%2Fc%2B%2B%20x&limit=5\n"
        f"host:{headers['host']}\nx-amz-date:{moment}\n\nhost;x-amz-date\n"
        + hashlib.sha256(b"").hexdigest()
    )
    scope = [moment[:8], "eu-west-1", "execute-api", "aws4_request"]
    hashed = hashlib.sha256(canonical.encode()).hexdigest()
    key = b"AWS4secret"
    for part in (*scope, f"AWS4-HMAC-SHA256\n{moment}\n{'/'.join(scope)}\n{hashed}"):
        key = hmac.digest(key, part.encode(), "sha256")
    assert headers["authorization"].endswith(f"Signature={key.hex()}")


def test_a_retry_repeats_its_idempotency_key(aws):
    server, client = aws
    server.script.extend([DROP, Reply({"message": "busy"}, 429)])
    assert client.submit({"library": "/a/b"}) == "j"
    keys = [request.headers["idempotency-key"] for request in server.requests[1:]]
    assert (len(keys), len(set(keys))) == (3, 1)
