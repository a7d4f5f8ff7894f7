"""Choose and open the judge and its cache. A judge's heavy libraries load when it first works."""

from platformdirs import user_cache_path

from c7score.judges.cache import Cache, DiskCache, NoCache
from c7score.judges.embedded import EmbeddedJudge
from c7score.judges.protocol import Judge, JudgeIdentity
from c7score.options import Options
from c7score.settings import Settings


def open_judge(settings: Settings, options: Options, cache: Cache) -> Judge:
    return EmbeddedJudge(settings.model_dir, cache if options.cache else NoCache())


def identify(settings: Settings, options: Options) -> JudgeIdentity:
    return open_judge(settings, options, NoCache()).identity


def local_cache(settings: Settings) -> Cache:
    return DiskCache(settings.cache_dir or user_cache_path("c7score"))
