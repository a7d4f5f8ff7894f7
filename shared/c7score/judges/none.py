"""The default: no judge. What an answer key does not pin stays unjudged."""

from collections.abc import Sequence

from c7score.code.syntax.blocks import SYNTAX_REVISION
from c7score.errors import InputError
from c7score.judge_table import NO_JUDGE
from c7score.judges.cache import Cache
from c7score.judges.protocol import AnswerVerdict, Judged, JudgeIdentity, Retrieval, SnippetVerdict
from c7score.model import digest
from c7score.options import Options
from c7score.runtime.progress import Progress, silent
from c7score.settings import Settings
from c7score.snippets.model import Snippet


def identify(settings: Settings, options: Options) -> JudgeIdentity:
    return NoJudge.identity


def create(settings: Settings, options: Options, cache: Cache) -> "NoJudge":
    return NoJudge()


def judge_needed() -> InputError:
    return InputError(
        "this needs a judge, and none was chosen. Add `--judge agent` to have your coding agent "
        "answer, with no API key, or choose the gemini or openai judge."
    )


class NoJudge:
    """The metrics check for its name, and never call it."""

    identity = JudgeIdentity(name=NO_JUDGE, model="", prompts=digest(SYNTAX_REVISION))

    def grade_answers(
        self, retrievals: Sequence[Retrieval], progress: Progress = silent
    ) -> Judged[AnswerVerdict]:
        raise judge_needed()

    def review_snippets(
        self, snippets: Sequence[Snippet], progress: Progress = silent
    ) -> Judged[SnippetVerdict]:
        raise judge_needed()
