import json
import string

import pytest

from c7score import InputError, get_score
from c7score.masking import mask
from tests.unit.test_advisory_rules import KEY, found, noise, page

HEX = noise(40, "0123456789abcdef")
PASSWORD = "Tr0ub4dor&3!#x"
LEAKS = [
    ('client = Client(token="{}")', HEX),
    ("export GITHUB_TOKEN={}", HEX),
    ("GITHUB_TOKEN={} make release", noise(24, string.ascii_letters)),
    ('curl -H "Authorization: Token {}" $URL', HEX),
    ("Send Bot {} in the header.", HEX),
    ("Authorization: Basic {}", "YWRtaW46aHVudGVy"),
    ('headers.set("Authorization", "Basic {}")', "YWRtaW46aHVudGVyMg=="),
    ("deploy --api-key {} --now", noise(32)),
    ("deploy --api-key={}", HEX),
    ("deploy --password {}", PASSWORD),
    ("curl -u admin:{} $URL", PASSWORD),
    ("curl --user 'admin:{}' $URL", "swordfish"),
    ("curl -u {}: $URL", noise(32)),
    ('password = "{}"', PASSWORD),
    ("password = '{}'", "correct horse battery staple"),
    ('connect(passwd="{}")', "MyPassword!2031"),
    ("DB_PASSWORD={}", "$ecr3t(pa55)"),
    ("PGPASSWORD={} psql", "swordfish"),
    ("  password: {}", "hunter2"),
    ("<password>{}</password>", PASSWORD),
    ("postgres://app:{}@db.internal/app", "p@ss#w0rd!"),
    ("git clone https://{}@git.internal/app", HEX),
    ("aws_session_token = {}", noise(300, string.ascii_letters + string.digits + "+/") + "=="),
    ('{{\\"accessToken\\": \\"{}\\"}}', HEX),
    ('api_key: str = "{}"', HEX),
    ('os.environ["SERVICE_KEY"] = "{}"', "3f2b8c1e-9d4a-4b7e-8c6f-1a2b9c4d5e6f"),
    ('client.setApiKey("{}")', HEX),
    ("GET /v1/items?key=1&access_token={}&page=2", HEX),
    ('get(url, auth=("admin", "{}"))', "swordfish"),
    ("mysql -u root -p{} shop", PASSWORD),
    ("Cookie: session={}", f"eyJ{noise(30)}.eyJ{noise(50)}.{noise(43)}"),
    ("The API key {} is not valid.", HEX),
    ("Invalid API key ({})", HEX),
    ("PGPASSWORD={}", "Xy7<k9#Lm2"),
    ("password: {}", "Summer2024?"),
    ("password: {}", "Zx9(kL2mQ"),
    ("password: {}", "!Xk9mQ2vL"),
    ("DB_PASSWORD_PROD={}", "hunter2"),
    ("GITHUB_TOKEN_PROD={}", HEX),
    ('const token =\n  "{}"', HEX),
    ("deploy --api-key \\\n  {}", HEX),
    ('connect(token=SecretStr("{}"))', HEX),
    ('api_keys=[b"{}"]', HEX),
    ("**Token**: {}", HEX),
    ("curl -su bob:{} $URL", "Xk9mQ2vL"),
    ("postgres://bob:{}@db/x", "p/ss9Xk2!"),
]


@pytest.mark.parametrize(("shape", "value"), LEAKS)
def test_a_credential_is_hidden_and_the_text_around_it_is_kept(shape, value):
    assert mask(shape.format(value)) == shape.format("[masked]")


@pytest.mark.parametrize(
    "text",
    [
        'api_key = os.environ["SERVICE_API_KEY"]',
        "password = request.form.get('password')",
        "login(password=form.password2.data)",
        "def create(email, password=None):",
        "def login(password: str, token: Optional[str] = None):",
        'Client(token="YOUR_API_TOKEN", password="<password>")',
        "export GITHUB_TOKEN=${{ secrets.GITHUB_TOKEN }}",
        "curl -u user:$PASSWORD -H 'Authorization: Bearer $TOKEN'",
        "How do I run mysql with -p 3306:3306, or open http://localhost:8080/@me?",
        f"https://github.com/acme/next-auth/blob/{HEX}/docs/a.md",
        "docker run -u 1000:1000 -p 8080:80 app",
        'sorted(rows, key="creation_timestamp")',
        "How do I reset a password with a one-time token?",
        "the secret arn:aws:secretsmanager:us-east-1:123456789012:secret:judge-Xy3zQ9 is empty",
        "Basic authentication needs a password manager.",
        "Set GEMINI_API_TOKEN, or pass --api-key to the command.",
        f"job {HEX[:32]} failed at commit {HEX}",
    ],
)
def test_names_placeholders_and_prose_are_left_alone(text):
    assert mask(text) == text


def test_masking_twice_changes_nothing_more():
    once = mask("\n".join(shape.format(value) for shape, value in LEAKS))
    assert mask(once) == once


def test_what_is_only_masked_is_no_finding():
    assert found(page(code=f'login(password="hunter2", token="{HEX[:14]}")')) == []


@pytest.mark.parametrize("form", ["text", "json", "html", "markdown", "junit", "sarif", "github"])
def test_no_report_shows_a_credential(cli, tmp_path, form):
    sections = [
        f"## Log in with {shape.format(value)}\n\n```\n{shape.format(value)}\n```\n"
        for shape, value in LEAKS[:10]
    ]
    (tmp_path / "guide.md").write_text("\n".join(sections))
    (tmp_path / "asked.txt").write_text("How do I log in?\n")
    shown = cli("score", "guide.md", "--questions", "asked.txt", "--format", form, "--details")
    assert "masked" in shown.out
    assert not [value for _, value in LEAKS[:10] if value[:9] in shown.out + shown.err]


@pytest.mark.parametrize(
    "text",
    [
        f"Invalid API key: {KEY}",
        "x " * 70 + f"Invalid key {KEY}",
        json.dumps({"error": "unauthorized", "message": f"Invalid API key: {KEY}"}),
        f"<html><title>Bad token {KEY}</title></html>",
    ],
)
def test_an_error_that_quotes_a_file_hides_its_key(cli, tmp_path, text):
    (tmp_path / "saved.txt").write_text(text)
    shown = cli("score", "saved.txt")
    with pytest.raises(InputError) as raised:
        get_score("saved.txt")
    assert shown.status == 2
    assert KEY[4:10] not in shown.err + repr(raised.value)
    assert "[mask" in shown.err


def test_an_error_that_quotes_an_argument_hides_its_key():
    with pytest.raises(InputError, match=r"\[masked\]: file not found"):
        get_score(KEY)


def test_the_services_log_hides_a_key_in_any_field():
    import logging

    from c7score.cloud.logs import logger

    error = ValueError(f"token={HEX}")
    record = logging.LogRecord("x", logging.ERROR, "", 1, KEY, (), (ValueError, error, None))
    record.error = {"message": KEY, "count": 3}
    line = logger().registered_formatter.format(record)
    assert json.loads(line)["error"] == {"message": "ghp_[masked]", "count": 3}
    assert KEY not in line
    assert HEX not in line
