import cProfile

import pytest

from memkit.text.redact import clean, redact

RANDOM = "Zx81KqPw0aLm93VbTy65RnEc27UdHs40JfGi"
SECRETS = [
    ("use {} for it", "sk-ant-api03-" + RANDOM),
    ("{}", "ghp_" + RANDOM),
    ("{}", "github_pat_11" + RANDOM),
    ("{}", "glpat-" + RANDOM[:20]),
    ("{}", "xoxb-1234-5678-" + RANDOM[:24]),
    ("id {} here", "AKIA" + RANDOM[:16].upper()),
    ("{}", "AIza" + RANDOM[:35]),
    ("{}", "sk_live_" + RANDOM[:24]),
    ("{}", "npm_" + RANDOM),
    ("{}", f"eyJ{RANDOM}.eyJ{RANDOM}.{RANDOM}"),
    ("-----BEGIN RSA PRIVATE KEY-----\n{}\n-----END RSA PRIVATE KEY-----", RANDOM),
    ("-----BEGIN PRIVATE KEY-----\n{}", RANDOM),
    ("postgres://app:{}@db.example.com/shop", "p@ss-w0rd"),
    ("redis://:{}@localhost", "hunter"),
    ("redis://:{}@host/0", "p4ss/w0rd"),
    ("DB_PASSWORD_STAGING={}", "hunter3abc"),
    ("STRIPE_KEY={}", "abc123def456"),
    ("user=me pass={}", "hunter4abc"),
    ("DB_PASSWORD='{}'", "$up3rS3cret"),
    ('password = "{}"', "*Xy9kLm2"),
    ("PASSWORD={}", "correct.horse.battery"),
    ("export DB_PASSWORD={} && run", "hunter"),
    ("password: {}", "swordfish"),
    ('{{"api_key": "{}"}}', "plain words"),
    ("AWS_SECRET_ACCESS_KEY = {}", RANDOM + "/ab+"),
    ("GET /x?access_token={}", RANDOM),
    ("curl -H 'Authorization: Bearer {}'", RANDOM),
    ("curl -u admin:{} localhost", "letmein"),
    ("mysql -u root -p{} shop", "letmein"),
    ("deploy --password {}", "letmein"),
    ("the password is {} by the way", "Tr0ub4dor"),
]


@pytest.mark.parametrize(("frame", "secret"), SECRETS)
def test_secrets_go(frame, secret):
    result = redact(frame.format(secret))
    assert secret[-5:] not in result
    assert "[redacted]" in result
    assert redact(result) == result


@pytest.mark.parametrize(
    "text",
    [
        "revert 9fceb02d0ae598e95dc970b74767f19372d61af8 and session 3fa85f64-5717-4562-b3fc-2c963f66afa6",
        "git@example.com:acme/shop.git and https://example.com:8080/a@b",
        "token = lexer.next_token()",
        "password: str",
        "--- PASS: TestLogin, and all tests pass: good",
        "TOKEN_URL=https://example.com/oauth and sort_key=created_at",
        "API_KEY=$API_KEY and password=<yours>",
        "max_tokens=4096, the task-scheduler-for-the-nightly-builds",
        "the secret: keep functions short",
        "the password is required",
    ],
)
def test_ordinary_text_stays(text):
    assert redact(text) == text


@pytest.mark.parametrize(
    ("setting", "most"), [("key=", 6), ("key:", 6), ("key 1234 ", 6), ("key=1", 15), ("pass=x&", 15)]
)
def test_a_long_run_of_labels_costs_few_searches_for_each(setting, most):
    repeats = 2000
    text = setting * repeats
    with cProfile.Profile() as profile:
        redacted = redact(text)
    searches = sum(entry.callcount for entry in profile.getstats() if "of 're.Pattern' objects" in str(entry.code))
    assert redacted == text
    assert repeats <= searches < most * repeats


def test_private_passages_go_even_if_nested_or_unclosed():
    assert redact("a <private>b <private>c</private> d</PRIVATE> e <private>f") == "a [private] e [private]"


def test_clipping_never_exposes_part_of_a_secret():
    for padding in range(40, 70):
        assert RANDOM[:6] not in clean("x " * (padding // 2) + "ghp_" + RANDOM + " y" * 20_000, 100)


@pytest.mark.parametrize("id", ["3f1c9a7e-5b2d-4e8a-9c61-7d04b8e2f5a3", "sess_3f1c9a7e-5b2d-4e8a-9c61-7d04b8e2f5a3"])
def test_the_session_id_in_a_notes_evidence_is_no_secret(id):
    entry = f"- {{quote: use tabs, session: {id}, verified: true}}"
    assert redact(entry) == entry
