"""What every page shares: escaping, the style sheet, the script and the content security policy."""

import base64
import hashlib
import re
from functools import cache
from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from c7score.reports import summary
from c7score.results import ANSWERED, rounded
from c7score.text.escaping import escape_controls

_PACKAGE = "c7score.reports.html"
_WEB_ADDRESS = re.compile(r"https?://[^\s/\\][^\s\\]*", re.IGNORECASE)


def page(template: str, **values: object) -> str:
    """Fill a template that extends `base.html`. Text is escaped as it is written."""
    return _environment().get_template(template).render(values)


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader(_PACKAGE),
        autoescape=True,
        extensions=["jinja2.ext.do"],
        finalize=_shown,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    style, script = _asset("page.css"), _asset("page.js")
    policy = (
        f"default-src 'none'; style-src '{_digest(style)}'; script-src '{_digest(script)}'; "
        "img-src data:; base-uri 'none'; form-action 'none'"
    )
    environment.globals.update(
        style=style, script=script, policy=Markup(policy), summary=summary, ANSWERED=ANSWERED
    )
    environment.filters.update(band=_band, rounded=rounded)
    environment.tests["web_address"] = _is_web_address
    return environment


def _shown(value: object) -> object:
    # Markup is a macro's output, whose text has been through here already.
    return (
        escape_controls(value)
        if isinstance(value, str) and not isinstance(value, Markup)
        else value
    )


def _asset(name: str) -> Markup:
    return Markup((files(_PACKAGE) / "templates" / name).read_text(encoding="utf-8"))


def _digest(text: str) -> str:
    return "sha256-" + base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()


def _band(score: float | None) -> str:
    if score is None:
        return "unscored"
    return "good" if score >= summary.GOOD else "fair" if score >= ANSWERED else "poor"


def _is_web_address(text: str) -> bool:
    return bool(_WEB_ADDRESS.fullmatch(text)) and escape_controls(text) == text
