"""Choose and open the judge and its cache. A judge's heavy libraries load on its first call."""

from importlib import import_module
from typing import Protocol, cast

from platformdirs import user_cache_path

from c7score.errors import InputError
from c7score.judge_table import (
    DEFAULT_JUDGE,
    DEFAULT_WITH_GOOGLE_ACCESS,
    NO_JUDGE,
    judge_names,
    provider,
)
from c7score.judges.cache import Cache, DiskCache, NoCache
from c7score.judges.none import judge_needed
from c7score.judges.protocol import Judge, JudgeIdentity
from c7score.options import Options
from c7score.settings import Settings


class JudgeModule(Protocol):
    """What each module in `judge_table.JUDGES` defines."""

    def identify(self, settings: Settings, options: Options) -> JudgeIdentity:
        """Must work without a key."""

    def create(self, settings: Settings, options: Options, cache: Cache) -> Judge:
        """Checks the settings, and sends nothing."""


def open_judge(settings: Settings, options: Options, cache: Cache) -> Judge:
    cache = cache if options.cache else NoCache()
    return _choose(settings, options).create(settings, options, cache)


def open_real_judge(settings: Settings, options: Options) -> Judge:
    """Open the judge with the local cache, and fail if none was chosen."""
    judge = open_judge(settings, options, local_cache(settings))
    if judge.identity.name == NO_JUDGE:
        raise judge_needed()
    return judge


def identify(settings: Settings, options: Options) -> JudgeIdentity:
    """Needs no key, so a step that never calls the judge can still name it."""
    return _choose(settings, options).identify(settings, options)


def unless_named(settings: Settings, options: Options) -> Options:
    """Turn off the default judge: work that needs no verdict must not send it the docs."""
    return options.model_copy(update={"judge": options.judge or settings.judge or NO_JUDGE})


def local_cache(settings: Settings) -> Cache:
    return DiskCache(settings.cache_dir or user_cache_path("c7score"))


def _choose(settings: Settings, options: Options) -> JudgeModule:
    has_google_access = settings.gemini_api_token or settings.vertex_ai
    default = DEFAULT_WITH_GOOGLE_ACCESS if has_google_access else DEFAULT_JUDGE
    name = options.judge or settings.judge or default
    entry = provider(name)
    prompts = [f"the {field} prompt" for field in options.prompts.model_dump(exclude_none=True)]
    if options.topic_count:
        prompts.append("topicCount")
    if prompts and not entry.follows_prompts:
        raise InputError(
            f"only a language model can follow {' or '.join(prompts)}, and the judge is {name}. "
            f"Choose the {judge_names(prompted_only=True)} judge. Gemini's key is GEMINI_API_TOKEN."
        )
    return cast("JudgeModule", import_module(entry.module))
