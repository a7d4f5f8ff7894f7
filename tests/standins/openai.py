"""An OpenAI-compatible server on loopback. Its failures have the same names as Gemini's."""

import json
import math

from tests.standins.server import Reply
from tests.standins.verdicts import ModelStandIn


def error(status, code, message, headers=None):
    return Reply({"error": {"message": message, "code": code}}, status, headers or {})


def _completion(message, finish):
    return Reply(
        {
            "model": "stand-in-model-001",
            "choices": [{"message": {"role": "assistant", **message}, "finish_reason": finish}],
            "usage": {"completion_tokens": 200},
        }
    )


class OpenAI(ModelStandIn):
    KEY = "stand-in-openai-key"
    MODEL = "stand-in-model"
    VERSION = "stand-in-model-001"

    DAILY_QUOTA = error(
        429, "rate_limit_exceeded", "Limit reached on requests per day.", {"Retry-After": "7200"}
    )
    NO_CREDIT = error(429, "insufficient_quota", "You exceeded your current quota.")
    UNAVAILABLE = error(503, None, "The model is loading.")
    BLOCKED = _completion({"content": None}, "content_filter")

    def __init__(self, delay=0.0):
        super().__init__(delay)
        self.refuses = set()
        """Fields of the request, such as "temperature", that get a 400."""
        self.count = lambda text: len(text) // 4
        """The tokenizer. It may give None, for a server that reports no count."""
        self.window = math.inf
        """A longer prompt is cut with no error, as by Ollama: to `kept` tokens, if that is set."""
        self.kept = None
        self.input_tokens = 0

    @property
    def environment(self):
        return {
            "C7SCORE_JUDGE": "openai",
            "C7SCORE_MODEL": self.MODEL,
            "OPENAI_API_KEY": self.KEY,
            "OPENAI_BASE_URL": f"{self.url}/v1",
        }

    @staticmethod
    def throttled(seconds):
        return error(429, "rate_limit_exceeded", "Slow down.", {"Retry-After": str(seconds)})

    @classmethod
    def cut_off(cls, request):
        return cls.saying(cls.text_for(request), "length")

    @staticmethod
    def saying(text, finish="stop"):
        return _completion({"content": text}, finish)

    @staticmethod
    def prompt_of(request):
        return request.json["messages"][-1]["content"]

    @staticmethod
    def schema_of(request):
        if wanted := request.json.get("response_format"):
            return wanted["json_schema"]["schema"]
        return json.loads(request.json["messages"][0]["content"].splitlines()[-1])

    def serve(self, request):
        reply = super().serve(request)
        if not (isinstance(reply.body, dict) and "usage" in reply.body):
            return reply
        tokens = self.count("\n".join(each["content"] for each in request.json["messages"]))
        if tokens and tokens > self.window:
            tokens = self.kept or self.window
        with self._lock:
            self.input_tokens += tokens or 0
        return Reply(reply.body | {"usage": reply.body["usage"] | {"prompt_tokens": tokens}})

    def answer(self, request):
        if (key := request.headers.get("authorization")) != f"Bearer {self.KEY}":
            return error(401, "invalid_api_key", f"Incorrect API key provided: {key}.")
        if request.path != "/v1/chat/completions" or request.json["model"] != self.MODEL:
            return error(404, "model_not_found", "The model does not exist.")
        if refused := sorted(self.refuses & set(request.json)):
            return error(400, "unsupported_parameter", f"Unsupported parameter: '{refused[0]}'.")
        text = self.text_for(request)
        return self.saying(text if "response_format" in request.json else f"```json\n{text}\n```")
