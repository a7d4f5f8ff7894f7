"""Choose and open the judge and its cache. A judge's heavy libraries load when it first works."""

from contextlib import suppress
from typing import Any

from platformdirs import user_cache_path

from c7score.errors import C7ScoreError, InputError
from c7score.judges.cache import Cache, DiskCache, NoCache
from c7score.judges.embedded.judge import EmbeddedJudge
from c7score.judges.hosted import gemini, openai, prompts
from c7score.judges.hosted.judge import HostedJudge
from c7score.judges.protocol import Judge, JudgeIdentity
from c7score.model import digest
from c7score.options import JudgeName, Options
from c7score.settings import Settings


def open_judge(settings: Settings, options: Options, cache: Cache) -> Judge:
    identity = identify(settings, options)
    cache = cache if options.cache else NoCache()
    if identity.name == "embedded":
        return EmbeddedJudge(settings.model_dir, cache)
    connect = gemini.GeminiClient if identity.name == "gemini" else openai.OpenAIClient
    client = connect(settings, identity.model, options.llm)
    sampling = _sampling(identity.name, options)
    return HostedJudge(client, identity, sampling, settings, options, cache)


def identify(settings: Settings, options: Options) -> JudgeIdentity:
    """Needs no key, so a step that never calls the judge can still name it."""
    name = _choose(settings, options)
    if name == "embedded":
        _refuse_prompts(settings, options)
        return EmbeddedJudge(settings.model_dir, NoCache()).identity
    model = options.model or settings.model or (gemini.DEFAULT_MODEL if name == "gemini" else None)
    if not model:
        raise InputError("the openai judge has no default model. Set C7SCORE_MODEL or --model.")
    topics = (prompts.TOPICS, options.topics_wanted) if options.topics_wanted else None
    decisive = (prompts.JUDGING, options.prompts.model_dump(), topics, _sampling(name, options))
    return JudgeIdentity(name=name, model=model, prompts=digest(*decisive))


def warm_up(judge: Judge) -> None:
    """Load a hosted judge's libraries ahead of its first call. It sends nothing."""
    if isinstance(judge, HostedJudge):
        # The first call meets the same fault, on a thread that can report it.
        with suppress(C7ScoreError):
            judge.client.connect()


def local_cache(settings: Settings) -> Cache:
    return DiskCache(settings.cache_dir or user_cache_path("c7score"))


def _choose(settings: Settings, options: Options) -> JudgeName:
    configured = settings.gemini_api_key or settings.vertex_ai
    return options.judge or settings.judge or ("gemini" if configured else "embedded")


def _sampling(name: str, options: Options) -> dict[str, Any]:
    values = (gemini if name == "gemini" else openai).sampling(options.llm)
    # A default of 0 and a chosen 0.0 are one setting, and must hash alike.
    return {key: float(value) if key == "temperature" else value for key, value in values.items()}


def _refuse_prompts(settings: Settings, options: Options) -> None:
    asked = [f"the {name} prompt" for name in options.prompts.model_dump(exclude_none=True)]
    if options.topic_count:
        asked.append("topicCount")
    if asked:
        remedy = (
            f"Choose the gemini judge, whose key is {gemini.KEY_VARIABLE}, or the openai judge."
            if options.judge or settings.judge
            else f"Set {gemini.KEY_VARIABLE} to use Gemini, or choose the openai judge."
        )
        raise InputError(f"the embedded judge cannot follow {' or '.join(asked)}. {remedy}")
