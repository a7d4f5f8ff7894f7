"""The one route that calls the judge while its caller waits."""

from concurrent.futures import ThreadPoolExecutor

from c7score.cloud.api.problems import DeadlineError
from c7score.cloud.api.routing import Routes
from c7score.cloud.service import Service
from c7score.errors import InputError, LimitError, ServiceError, ThrottledError, TransientError
from c7score.judge_table import DEFAULT_JUDGE, NO_JUDGE
from c7score.model import StrictModel
from c7score.questions.parsing import check_questions
from c7score.results import QAResult

# Leaves room for a cold start within the 25 s that callers are promised.
DEADLINE_SECONDS = 21.0
_SHORT_RETRIES = {"attempts": 2, "max_wait": 2, "timeout": DEADLINE_SECONDS}

router = Routes()


class QARequest(StrictModel):
    question: str
    context: str


@router.post("/qa", summary="Judge one answer", operation_id="qa")
def qa(body: QARequest) -> QAResult:
    if (router.service.settings.judge or DEFAULT_JUDGE) == NO_JUDGE:
        raise InputError("this route needs a judge, and the stack has none. Deploy with a Judge.")
    # A client's timeout bounds each read, not the whole call, so a thread enforces the deadline.
    pool = ThreadPoolExecutor(1)
    try:
        return pool.submit(_judge, router.service, body).result(DEADLINE_SECONDS)
    except TimeoutError:
        raise DeadlineError(
            f"the judge gave no answer in {DEADLINE_SECONDS:g} s. Try again, or send less context."
        ) from None
    except ThrottledError:
        raise
    except TransientError as error:
        raise DeadlineError(str(error), error.retry_after) from error
    finally:
        pool.shutdown(wait=False)


def _judge(service: Service, body: QARequest) -> QAResult:
    # Imported here, so that the other routes start without the judges.
    from c7score.judges.providers import open_judge
    from c7score.pipeline.qa import score_answer

    check_questions([body.question], "the request")
    try:
        settings = service.secrets.for_judge(service.settings).model_copy(update=_SHORT_RETRIES)
        judge = open_judge(settings, service.settings.options(), service.verdicts)
        return score_answer(judge, body.question, body.context)
    except LimitError:
        raise
    except InputError as error:
        # A refused key or an unknown model is the stack's fault, and not this caller's.
        raise ServiceError(str(error)) from error
