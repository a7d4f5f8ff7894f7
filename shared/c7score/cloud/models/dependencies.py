"""The services whose limits can hold up a job: which a job needs, and which refused it."""

from c7score.cloud.models.events import JobEvent

AWS, CONTEXT7, JUDGE = "aws", "context7", "judge"


def services_for(event: JobEvent) -> list[str]:
    """Every job needs AWS as well."""
    services = []
    # A replay reads what its original fetched. If that is missing, its first try finds out.
    if event.inputs_of is None and any(source.snippets is None for source in event.sources):
        services.append(CONTEXT7)
    if event.options.weights.question or event.options.weights.llm:
        # Each model has a quota of its own. The name is truncated to fit a table key.
        model = event.options.model
        services.append(f"{JUDGE}:{model[:200]}" if model else JUDGE)
    return services


def service_behind(error_type: str, message: str, needs: list[str]) -> str:
    """Tell which service failed from an error's class and message: a Lambda returns no more."""
    if error_type.startswith(("Lambda.", "UploadNotVisible")) or message.startswith("could not "):
        return AWS
    if message.startswith("Context7"):
        return CONTEXT7
    return next((service for service in needs if service.startswith(JUDGE)), JUDGE)
