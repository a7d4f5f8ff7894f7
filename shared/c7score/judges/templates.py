"""Custom prompts: which `{{placeholders}}` each takes, and filling them in."""

import re
from collections.abc import Mapping
from typing import Literal

from pydantic.alias_generators import to_camel

from c7score.errors import InputError
from c7score.options import Options, Prompts

Use = Literal["score", "compare", "qa"]

# Only a name counts, so that a prompt may show JSON or JSX in double braces.
_PLACEHOLDER = re.compile(r"\{\{\s*+([^\W\d][\w .\[\]-]*+)\s*+\}\}")
_SINGLE = {
    "search_topics": ("product", "questions"),
    "question_evaluation": ("contexts", "questions"),
    "llm_evaluation": ("snippets", "snippetDelimiter"),
}
_PAIRWISE = {
    "question_evaluation": ("contexts[0]", "contexts[1]", "questions"),
    "llm_evaluation": ("snippets[0]", "snippets[1]", "snippetDelimiter"),
}
_QA = {"question_evaluation": ("context", "question")}


def check_prompts(prompts: Prompts, use: Use) -> None:
    for field, wanted in (_QA if use == "qa" else _SINGLE).items():
        template = getattr(prompts, field)
        if template is None:
            continue
        pairwise = _PAIRWISE.get(field) if use == "compare" else None
        chosen = pairwise if pairwise and is_pairwise(template) else wanted
        found = placeholders(template)
        problems = []
        if unknown := [name for name in found if name not in chosen]:
            problems.append(f"has the unknown placeholder {_in_braces(*unknown)}")
        if missing := [name for name in chosen if name not in found]:
            problems.append(f"lacks {_in_braces(*missing)}")
        if problems:
            forms = "; or ".join(_in_braces(*form) for form in (pairwise, wanted) if form)
            raise InputError(
                f"the {to_camel(field)} prompt {' and '.join(problems)}. "
                f"For {use}, it takes {forms}."
            )


def qa_options(options: Options, saved: Prompts) -> Options:
    """The checked options for judging one answer. `saved` are the settings file's prompts."""
    prompt = options.prompts.question_evaluation or ""
    if options.prompts == saved and "contexts" in placeholders(prompt):
        # That prompt was written for `score`, and no flag can unset it.
        options = options.model_copy(update={"prompts": Prompts()})
    check_prompts(options.prompts, "qa")
    return options


def is_pairwise(template: str | None) -> bool:
    return any(name.startswith(("contexts[", "snippets[")) for name in placeholders(template or ""))


def placeholders(template: str) -> list[str]:
    return list(dict.fromkeys(name.strip() for name in _PLACEHOLDER.findall(template)))


def fill(template: str, values: Mapping[str, str]) -> str:
    """One pass, so that a placeholder inside a value stays as it was written."""
    if unknown := [name for name in placeholders(template) if name not in values]:
        raise InputError(
            f"a custom prompt has {_in_braces(*unknown)}, but here it takes {_in_braces(*values)}."
        )
    return _PLACEHOLDER.sub(lambda found: values[found[1].strip()], template)


def _in_braces(*names: str) -> str:
    return ", ".join(f"{{{{{name}}}}}" for name in names)
