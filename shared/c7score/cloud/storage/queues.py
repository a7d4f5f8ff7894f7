"""An SQS queue of JSON messages."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from c7score.cloud.storage.aws import calling
from c7score.errors import TransientError

if TYPE_CHECKING:
    from mypy_boto3_sqs import SQSClient

PER_CALL = 10


class Received(NamedTuple):
    body: str
    receipt: str


@dataclass(frozen=True)
class Queue:
    client: "SQSClient"
    url: str

    def send(self, bodies: Sequence[str], delay: int = 0) -> None:
        """After an error some may have been sent, so readers must tolerate duplicates."""
        for start in range(0, len(bodies), PER_CALL):
            with calling("send to the queue"):
                reply = self.client.send_message_batch(
                    QueueUrl=self.url,
                    Entries=[
                        {"Id": str(number), "MessageBody": body, "DelaySeconds": delay}
                        for number, body in enumerate(bodies[start : start + PER_CALL])
                    ],
                )
            if failed := reply.get("Failed"):
                raise TransientError(f"could not send to the queue: {failed[0]['Code']}")

    def receive(self, count: int = PER_CALL, wait: int = 1) -> list[Received]:
        """Without a wait, SQS asks only some of its servers, and may miss what is there."""
        with calling("read the queue"):
            reply = self.client.receive_message(
                QueueUrl=self.url, MaxNumberOfMessages=min(count, PER_CALL), WaitTimeSeconds=wait
            )
        return [Received(each["Body"], each["ReceiptHandle"]) for each in reply.get("Messages", [])]

    def delete(self, message: Received) -> None:
        with calling("delete from the queue"):
            self.client.delete_message(QueueUrl=self.url, ReceiptHandle=message.receipt)

    def put_back(self, message: Received, delay: int = 0) -> None:
        with calling("return a message to the queue"):
            self.client.change_message_visibility(
                QueueUrl=self.url, ReceiptHandle=message.receipt, VisibilityTimeout=delay
            )
