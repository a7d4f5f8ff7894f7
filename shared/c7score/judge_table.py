"""The table of judges. `--help` reads it, so it names modules and imports none of them.

To add a judge, write a module with the two functions of `providers.JudgeModule` and list it here.
"""

from typing import NamedTuple

from c7score.errors import InputError


class Provider(NamedTuple):
    module: str
    follows_prompts: bool = True
    """Whether it is a language model: one that takes custom prompts and writes questions."""
    secret: str | None = None
    """The setting that a deployed stack's secret fills."""
    vertex_secret: str | None = None
    """The setting that the secret fills instead when Vertex AI is on."""
    needs_secret: bool = False
    needs_model_files: bool = False
    deployable: bool = True
    """Whether the service can use it."""
    caveat: str = ""
    """What reports say after the judge's name."""


NO_JUDGE = "none"
JUDGES = {
    NO_JUDGE: Provider("c7score.judges.none", follows_prompts=False),
    "embedded": Provider(
        "c7score.judges.embedded.judge",
        follows_prompts=False,
        needs_model_files=True,
        caveat="It measures relevance, not correctness.",
    ),
    "gemini": Provider(
        "c7score.judges.hosted.gemini",
        secret="gemini_api_key",
        vertex_secret="google_credentials",
        needs_secret=True,
    ),
    "openai": Provider("c7score.judges.hosted.openai", secret="openai_api_key"),
    "agent": Provider("c7score.judges.hosted.agent", deployable=False),
}
DEFAULT_JUDGE = NO_JUDGE
DEFAULT_WITH_GOOGLE_ACCESS = "gemini"
"""Only by the TypeScript package's own variables: an application may have a GEMINI_API_KEY."""


def provider(name: str | None) -> Provider:
    """None stands for the default judge."""
    try:
        return JUDGES[name or DEFAULT_JUDGE]
    except KeyError:
        raise InputError(f"there is no judge named {name!r}. Choose {judge_names()}.") from None


def judge_names(*, prompted_only: bool = False) -> str:
    """The names as a phrase: "a, b or c"."""
    *others, last = (n for n, each in JUDGES.items() if each.follows_prompts or not prompted_only)
    return f"{', '.join(others)} or {last}" if others else last


def judge_caveat(name: str) -> str:
    """A stored result may name a judge that this release lacks, and must still open."""
    return JUDGES[name].caveat if name in JUDGES else ""
