import pytest

from memkit.text import placed_secrets, secret_patterns
from memkit.text.redact import redact

RANDOM = "Zx81KqPw0aLm" + "93VbTy65RnEc27Ud"
HEADER = "-----BEGIN " + "PRIVATE KEY-----"
FOOTER = "-----END " + "PRIVATE KEY-----"

# The secret goes where the § is.
FRAMES = [
    "DB_PASSWORD=§",
    "SECRET_KEY_BASE=§",
    "MYSQL_PWD=§",
    "SMTP_PW=§",
    "APP_KEY=base64:§=",
    "REDIS_AUTH=§",
    "API_KEYS=§",
    "SENTRY_DSN=https://§@o1.ingest.example.com/2",
    '"SessionToken": "§"',
    "aws configure set aws_secret_access_key §",
    "DefaultEndpointsProtocol=https;AccountName=a;AccountKey=§==;EndpointSuffix=example.net",
    "https://a.example.net/c?sv=2022-11-02&sp=r&sig=§%3D",
    "https://f.example.net/api/x?code=§==",
    "users:\n- name: a\n  user:\n    token: §",
    '{"name": "API_TOKEN", "value": "§"}',
    "docker login -u me -p § r.example.com",
    "postgres://app:§@db:5432/x",
    "jdbc:mysql://db/x?user=a&password=§",
    "app:§@tcp(db:3306)/shop",
    "db:5432:shop:app:§",
    "CREATE USER app WITH PASSWORD '§';",
    "<password>§</password>",
    "define('DB_PASSWORD', '§');",
    'API_KEY: str = "§"',
    'requests.get(u, auth=("me", "§"))',
    "Set-Cookie: connect.sid=s%3A§; HttpOnly",
    "curl -H 'Authorization: Bearer §'",
    "curl -u me:§ https://example.com",
    "mysqldump -uroot -p'§' shop",
    "redis-cli -a § ping",
    "sshpass -p § ssh h",
    "PrivateKey = §=",
    "my API key is §",
    "here is the API key: §",
    "user: admin pw: §",
    "**Password:** §",
    "Password:\n§",
    "    client-key-data: §",
    "data:\n  tls.key: §",
    "Passwort: §",
    "la contraseña es §",
    "staging → prod — the password is §",
    "→ → → la contraseña es §",
    "mot de passe : §",
    "пароль от базы: §",
    "数据库密码是§，别告诉别人",
    "the token for staging is §",
    "§ is the admin password",
    "- name: DB_PASSWORD\n  value: §",
    "ALTER USER a IDENTIFIED BY '§';",
    "sqlcmd -S db -U sa -P §",
    "creds: admin / §",
    "client.setApiKey('§')",
    "os.getenv('JWT_SECRET', '§')",
    "machine a.test login me password §",
    "echo § | docker login --password-stdin",
    "| API key | § |",
    "the password for db.internal:5432/shop is §",
    "the password for root@db1 is §",
    "the password on `deploy@web2` is `§`",
    "password (root@db1): §",
    "the password for user Admin@db1 should be §",
    "the API key for account 7fK2mQ9xLp4Rv8Tz is §",
    "change the password from old2!pass to §",
    "the password was hunter2!x and is now §",
    "postgres://app:password@db:5432/shop?password=§",
]
NEAR_MISSES = [
    "Always use cache_key=user_id for this",
    "Set SORT_KEY=created_at and PARTITION_KEY=tenant",
    "Rule for the password: 12 characters minimum",
    "password: hashed",
    "Use credentials: 'include' on every fetch",
    "permissions:\n  id-token: write",
    "Use token: process.env.GH_TOKEN",
    "Set TOKEN_EXPIRY=3600000",
    "Use password_encryption = scram-sha-256",
    "existingSecret: postgres-creds",
    "Use pad_token='<pad>' and eos_token='</s>'",
    "Use --secret id=npmrc,src=.npmrc in docker build",
    "Don't use --password in scripts",
    "Run mysql in docker with -p 3306:3306",
    "Commit 3fa85f6417c2b3fc2c963f66afa6aa11bb22cc33 broke it",
    "Use pass=2 for ffmpeg encodes",
    "password: z.string().min(12)",
    "Use git@example.com:acme/shop.git as remote",
    "PWD=$(pwd) then run make",
    "Wrap it in `<private>` and it is dropped. Always use tabs.",
    "The <private> tag hides text. Always use tabs.",
    "It starts with -----BEGIN RSA " + "PRIVATE KEY----- so use PEM.",
    "order 4111 1111 1111 1112 and DE89370400440532013001",
    "Hash each password with argon2id, see AUTH-1234",
    "API_KEY=your-key-here\nDB_PASSWORD=\nS3_BUCKET=files2",
    '{"password": "Password is too short"}',
    "login(user=user, password=password)",
    "the token bug came in commit 9fceb02d0ae598e95dc970b74767f19372d61af8",
    "docker run -u 1000:1000 -p 8080:80 app",
    "postgres://app:password@localhost:5432/orders",
    "postgres://app:${DB_PASSWORD}@[::1]:5432/shop?sslmode=require",
    "mysql://root:<password>@10.0.0.4:3306/orders_v2",
    "Reset the password at http://localhost:8080/reset",
    "the password for root@db1 is in the vault",
]


@pytest.mark.parametrize("frame", FRAMES)
def test_a_secret_goes_and_a_second_pass_changes_nothing(frame):
    result = redact(frame.replace("§", RANDOM))
    assert RANDOM[:6] not in result
    assert RANDOM[-6:] not in result
    assert redact(result) == result


@pytest.mark.parametrize("text", ["the password is p@ssw0rd: keep it safe", "the password p@ssw0rd is weak"])
def test_a_password_that_looks_like_an_account_goes(text):
    assert redact(text) == text.replace("p@ssw0rd", "[redacted]")


def test_what_follows_the_password_stays():
    assert redact("the password is hunter2!x and the host is db01prod") == (
        "the password is [redacted] and the host is db01prod"
    )


@pytest.mark.parametrize("text", NEAR_MISSES)
def test_a_near_miss_stays(text):
    assert redact(text) == text


@pytest.mark.parametrize(
    "number",
    ["4111 1111 " + "1111 1111", "3782822" + "46310005", "DE89 3704 0044 " + "0532 0130 00", "078-05" + "-1120"],
)
def test_personal_numbers_go(number):
    assert redact(f"SSN or account {number} BIC follows") == "SSN or account [redacted] BIC follows"


@pytest.mark.parametrize("key", [f"{HEADER}\n{RANDOM}\nab", f"{HEADER} {RANDOM}", f"{RANDOM}\n{FOOTER}"])
def test_a_truncated_key_goes_and_the_words_after_it_stay(key):
    assert redact(f"see {key}\nWhy does it fail?") == "see [redacted]\nWhy does it fail?"


def test_a_mention_does_not_disarm_a_real_passage():
    assert redact("the <private> tag: <private>a") == "the <private> tag: [private]"
    assert redact("the <private> tag is 12</private> b") == "the [private] b"


def test_a_long_secret_goes_whole():
    assert redact(f"token: {RANDOM * 100} ok") == "token: [redacted] ok"


def test_every_place_has_its_hint():
    assert set(secret_patterns.PLACE_HINTS) == set(placed_secrets.PLACES)


@pytest.mark.parametrize("number", ["4539 1488 0343 6467", "NL91 ABNA 0417 1643 00"])
def test_a_number_grouped_by_no_break_spaces_is_found(number):
    assert redact("pay " + number.replace(" ", "\xa0")) == "pay [redacted]"
