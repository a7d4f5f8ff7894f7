"""Any service that speaks OpenAI's chat completions: Ollama, vLLM, llama.cpp, OpenAI itself."""

import json
import re
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from c7score.errors import C7ScoreError, InputError, ServiceError
from c7score.judges.cache import Cache
from c7score.judges.hosted.client import Completion, Parameters, Prices, Prompt, Sampling
from c7score.judges.hosted.failures import Failures
from c7score.judges.hosted.judge import HostedJudge, hosted_identity
from c7score.judges.hosted.truncation import TruncationDetector
from c7score.judges.protocol import JudgeIdentity
from c7score.options import LlmOptions, Options
from c7score.results import Usage
from c7score.runtime.retries import retry_after
from c7score.settings import OPENAI_URL, Settings

if TYPE_CHECKING:
    import httpx

_INVALID = (400, 422)
_TOO_LONG = re.compile("context[ _](?:length|size|window)", re.IGNORECASE)


def identify(settings: Settings, options: Options) -> JudgeIdentity:
    model = options.model or settings.model
    if not model:
        raise InputError("the openai judge has no default model. Set C7SCORE_MODEL or --model.")
    return hosted_identity("openai", model, sampling(options.llm), options)


def create(settings: Settings, options: Options, cache: Cache) -> HostedJudge:
    return HostedJudge(OpenAIClient(settings, options), settings, options, cache)


def sampling(llm: LlmOptions) -> Sampling:
    """OpenAI's API has no top_k, so it is sent only when the user sets it."""
    chosen = ["top_k"] if "top_k" in llm.model_fields_set else []
    return {name: getattr(llm, name) for name in ("temperature", "top_p", "seed", *chosen)}


class OpenAIClient:
    can_search = False

    def __init__(self, settings: Settings, options: Options) -> None:
        self.identity, self.sampling = identify(settings, options), sampling(options.llm)
        if not (settings.openai_base_url or settings.openai_api_key):
            settings.check_service("openai")
            raise InputError(
                "the openai judge needs a server. Set OPENAI_BASE_URL (for Ollama, "
                "http://localhost:11434/v1), or OPENAI_API_KEY for OpenAI's own."
            )
        self.label = f"the OpenAI-compatible service ({self.identity.model})"
        self._url = settings.openai_base_url or OPENAI_URL
        # Some servers accept any model name, so the address is part of the cache key.
        # "uncut" skips older entries, which may be from truncated prompts. OpenAI never truncates.
        self.scope = self._url if self._url == OPENAI_URL else f"{self._url} uncut"
        self._settings = settings
        self._failures = Failures(self.label, "OPENAI_API_KEY", "OPENAI_BASE_URL", settings)
        self._prices = Prices(settings.input_price or 0, settings.output_price or 0)
        self._parameters = Parameters(self.label, self.sampling | {"response_format": True})
        self._limit = Parameters(self.label, {"max_tokens": 1})
        self._truncation = TruncationDetector()

    def send(self, prompt: Prompt) -> Completion:
        completion = self._read(self._post(prompt, self._parameters))
        spent = [completion.usage]

        def count(probe: Prompt) -> int:
            reply = self._post(probe, self._parameters, self._limit)
            if reply.status_code in _INVALID:
                return 0  # A server that refuses a longer prompt does not cut one.
            spent.append(self._read(reply).usage)
            return spent[-1].input_tokens

        failure, counted = completion.failure, completion.usage.input_tokens
        if self._truncation.was_truncated(prompt, counted, count):
            failure = self._failures.window_too_small(f"it read only {counted} tokens of it")
        usage, is_counted = sum(spent, Usage()), counted > 0 and self._truncation.trusts_counts
        return replace(completion, usage=usage, failure=failure, may_be_cut=not is_counted)

    def _post(self, prompt: Prompt, *optional: Parameters) -> "httpx.Response":
        import httpx  # Lambdas without it import this module to name the judge.

        self._settings.check_service("openai")
        url, key = f"{self._url}/chat/completions", self._settings.openai_api_key
        headers = {"Authorization": f"Bearer {key.get_secret_value()}"} if key else {}
        while True:
            sent = {name: value for each in optional for name, value in each.current().items()}
            body = self._body(prompt, sent)
            try:
                reply = httpx.post(url, json=body, headers=headers, timeout=self._settings.timeout)
            except httpx.TimeoutException:
                raise self._failures.timed_out() from None
            except (httpx.HTTPError, httpx.InvalidURL) as error:
                raise self._failures.unreachable(error) from None
            refusal = _message(reply) if reply.status_code in _INVALID else ""
            dropped = [each.drop_refused(sent, refusal) for each in optional]
            if not any(dropped):
                return reply

    def _read(self, reply: "httpx.Response") -> Completion:
        if reply.status_code != 200:
            raise self._translate(reply)
        try:
            return self._completion(reply.json())
        except (ValueError, LookupError, TypeError, AttributeError):
            raise self._failures.malformed() from None

    def _body(self, prompt: Prompt, parameters: dict[str, Any]) -> dict[str, Any]:
        body, system = dict(parameters), prompt.system
        enforced = body.pop("response_format", False)
        if prompt.schema:
            if enforced:
                schema = {"name": "reply", "strict": True, "schema": prompt.schema}
                body["response_format"] = {"type": "json_schema", "json_schema": schema}
            # Local servers enforce the schema without showing it to the model.
            system += f"\n\nReply with JSON alone, in this schema:\n{json.dumps(prompt.schema)}"
        messages = [{"role": "system", "content": system}, {"role": "user", "content": prompt.text}]
        return {"model": self.identity.model, "messages": messages, **body}

    def _completion(self, reply: Any) -> Completion:
        choice, counts = reply["choices"][0], reply.get("usage") or {}
        usage = self._prices.usage(
            counts.get("prompt_tokens") or 0,
            counts.get("completion_tokens") or 0,
            reply.get("model") or self.identity.model,
        )
        reason, message = choice.get("finish_reason"), choice["message"]
        failure: ServiceError | None = None
        if reason == "content_filter" or message.get("refusal"):
            failure = self._failures.blocked(message.get("refusal") or reason)
        elif reason not in ("stop", "eos", None):
            failure = self._failures.cut_off(reason)
        return Completion(_extract_json(message.get("content") or ""), usage, failure)

    def _translate(self, reply: "httpx.Response") -> C7ScoreError:
        detail, wait = _message(reply), retry_after(reply.headers.get("retry-after"))
        if reply.status_code == 429 and "insufficient_quota" in reply.text:
            return self._failures.quota("spending limit", detail, wait)
        if reply.status_code == 429 and re.search(r"per[- ]day", detail, re.IGNORECASE):
            return self._failures.quota("daily quota", detail, wait)
        if reply.status_code in _INVALID and _TOO_LONG.search(detail):
            return self._failures.window_too_small(detail)
        return self._failures.from_status(reply.status_code, detail, wait)


def _message(reply: "httpx.Response") -> str:
    try:
        body = reply.json()
        error = body.get("error", body)
        return str(error if isinstance(error, str) else error["message"])
    except (ValueError, LookupError, TypeError, AttributeError):
        return reply.text


def _extract_json(text: str) -> str:
    """Without an enforced schema, models think aloud first and put their JSON in a fence."""
    text = re.sub(r"\A\s*<think>.*?</think>", "", text, flags=re.DOTALL).strip()
    if text.startswith("```"):
        return text.removeprefix("```").removeprefix("json").removesuffix("```")
    return text
