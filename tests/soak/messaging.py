"""SQS and EventBridge in memory. Messages come at least once, and in any order."""

import itertools
import json
from collections import defaultdict
from dataclasses import dataclass

from tests.soak.clock import Signal

REPEATED, LATE = 0.1, 0.1
LONGEST_LAG_SECONDS = 40


@dataclass(eq=False)
class Message:
    id: str
    body: str
    receives: int = 0
    hidings: int = 0


class Queue:
    def __init__(self, clock, random, properties, queues):
        self._clock, self._random, self._queues = clock, random, queues
        self._visibility = properties.get("VisibilityTimeout", 30)
        self._redrive = properties.get("RedrivePolicy")
        self._ids = itertools.count()
        self._visible = []
        self._arrival = Signal(clock)
        self.messages = {}

    def send(self, body, delay=0):
        for _ in range(2 if self._random.random() < REPEATED else 1):
            message = Message(str(next(self._ids)), body)
            self.messages[message.id] = message
            longest = LONGEST_LAG_SECONDS if self._random.random() < LATE else 0.1
            self.hide(message.id, delay + self._random.uniform(0, longest))

    def receive(self, count, wait=None):
        self._arrival.wait_for(lambda: self._visible, wait)
        self._random.shuffle(self._visible)
        received = []
        for message in self._visible[:count]:
            message.receives += 1
            if self._redrive and message.receives > self._redrive["maxReceiveCount"]:
                self.delete(message.id)
                self._queues[self._redrive["deadLetterTargetArn"]].send(message.body)
            else:
                self.hide(message.id, self._visibility)
                received.append(message)
        return received

    def delete(self, message_id):
        if (message := self.messages.pop(message_id, None)) in self._visible:
            self._visible.remove(message)

    def hide(self, message_id, seconds):
        if not (message := self.messages.get(message_id)):
            return
        if message in self._visible:
            self._visible.remove(message)
        this_hiding = message.hidings = message.hidings + 1

        def show():
            if message.id in self.messages and message.hidings == this_hiding:
                self._visible.append(message)
                self._arrival.notify()

        self._clock.later(seconds, show)


class SQS:
    def __init__(self, clock, random, declared):
        self.queues = {}
        for name, properties in declared.items():
            self.queues[name] = Queue(clock, random, properties, self.queues)

    def send_message(self, request):
        self.queues[request["QueueUrl"]].send(
            request["MessageBody"], request.get("DelaySeconds", 0)
        )
        return {}

    def send_message_batch(self, request):
        for entry in request["Entries"]:
            self.send_message(request | entry)
        return {"Successful": [{"Id": entry["Id"]} for entry in request["Entries"]]}

    def receive_message(self, request):
        received = self.queues[request["QueueUrl"]].receive(
            request.get("MaxNumberOfMessages", 1), request.get("WaitTimeSeconds", 0)
        )
        return {"Messages": [{"Body": each.body, "ReceiptHandle": each.id} for each in received]}

    def delete_message(self, request):
        self.queues[request["QueueUrl"]].delete(request["ReceiptHandle"])
        return {}

    def change_message_visibility(self, request):
        queue = self.queues[request["QueueUrl"]]
        queue.hide(request["ReceiptHandle"], request["VisibilityTimeout"])
        return {}


class EventBridge:
    def __init__(self):
        self.announced = defaultdict(list)

    def put_events(self, request):
        for entry in request["Entries"]:
            detail = json.loads(entry["Detail"])
            self.announced[detail["jobId"]].append(detail)
        return {"FailedEntryCount": 0, "Entries": [{"EventId": "1"} for _ in request["Entries"]]}
