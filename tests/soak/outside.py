"""The judge and Context7: the usual stand-ins, reached without a socket and behind rate limits."""

import json
import math
from collections import Counter, deque
from functools import partialmethod
from unittest.mock import patch

import httpx
from greenlet import getcurrent

from tests.standins import context7, openai
from tests.standins.server import Request

CALLS, WINDOW_SECONDS = 6, 10
UNAVAILABLE = 0.03


class Outside:
    def __init__(self, clock, random, libraries):
        self._clock, self._random = clock, random
        self.judge, self.context7 = openai.OpenAI(), context7.Context7(libraries)
        self.judge.url, self.context7.url = "http://127.0.0.1:1", "http://127.0.0.1:2"
        self._recent = deque(maxlen=CALLS)
        self._quota_resets = 0
        self.replies = Counter()

    @property
    def environment(self):
        return self.judge.environment | self.context7.environment

    def connected(self):
        transport = httpx.MockTransport(self._serve)
        opening = partialmethod(httpx.Client.__init__, transport=transport, trust_env=False)
        return patch.object(httpx.Client, "__init__", opening)

    def use_up_quota(self, seconds):
        self._quota_resets = self._clock.now + seconds

    def _serve(self, sent):
        invocation = getcurrent().invocation
        self._clock.sleep(self._random.uniform(0.1, 1.5))
        invocation.check(self._clock.now)
        request = Request(sent.url.path, dict(sent.url.params), dict(sent.headers), sent.read())
        down = invocation.faults and self._random.random() < UNAVAILABLE
        if str(sent.url).startswith(self.judge.url):
            reply = self.judge.UNAVAILABLE if down else self._limit() or self.judge.answer(request)
            self.replies[reply.status] += 1
        else:
            reply = context7.error(503, "unavailable") if down else self.context7.answer(request)
        text = reply.body if isinstance(reply.body, str) else json.dumps(reply.body)
        headers = {"Content-Type": "application/json"} | reply.headers
        return httpx.Response(reply.status, headers=headers, content=text.encode())

    def _limit(self):
        now = self._clock.now
        if now < self._quota_resets:
            wait = {"Retry-After": str(math.ceil(self._quota_resets - now))}
            said = "Limit reached on requests per day."
            return openai.error(429, "rate_limit_exceeded", said, wait)
        if len(self._recent) == CALLS and (wait := self._recent[0] + WINDOW_SECONDS - now) > 0:
            return self.judge.throttled(math.ceil(wait))
        self._recent.append(now)
        return None
