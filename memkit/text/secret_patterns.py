"""Tokens that are known by their shape, and the hints that tell when to look for other secrets.

Nothing is a secret just for looking random, which would take commit hashes and UUIDs too. A pattern is tried only on
text that holds its hint.
"""

Span = tuple[int, int]  # where something starts and ends in a text

NAME_CHARACTERS = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_"

_STRIPE_KEY = r"\b(?:[sr]k_(?:live|test)_|g?sk_)[A-Za-z0-9]{16,}"
_GITHUB_PREFIXES = ("ghp_", "gho_", "ghu_", "ghs_", "ghr_")
_GITLAB_PREFIXES = ("glpat-", "glrt-", "gldt-")
_OTHER_PREFIXES = """npm_ hf_ whsec_ shpat_ shpss_ shpca_ dop_v1_ doo_v1_ lin_api_ sbp_ ntn_ r8_ pplx- rnd_ nfp_ pul-
    dp.pt. tvly- bkua_ rubygems_ dapi""".split()
# Tokens of these have dashes or underscores in them, so a digit or a capital must tell them from a name.
_DASHED_PREFIXES = """dckr_pat_ glsa_ glc_ glptt- sntrys_ sntryu_ pscale_ sb_secret_ tskey- nvapi- figd_ PMAK- NRAK-
    ATATT ATBB sq0atp- sq0csp- xkeysib- CCIPAT_ hvb. dp.st. fm2_ AKCp 1//0""".split()

# Each hint with its pattern. The whole match is the secret.
TOKENS = {
    "sk-": r"\bsk-(?=[\w-]{0,200}[0-9A-Z]|ant-|proj-)[\w-]{20,}",
    "sk_": _STRIPE_KEY,
    "rk_live": _STRIPE_KEY,
    "rk_test": _STRIPE_KEY,
    **dict.fromkeys(_GITHUB_PREFIXES, r"\bgh[pousr]_[A-Za-z0-9]{20,}"),
    "_pat_": r"\bgithub_pat_\w{20,}",
    **{prefix: rf"\b{prefix}[\w.-]{{16,}}" for prefix in _GITLAB_PREFIXES},
    "xox": r"\bxox[a-z]-[\w-]{10,}",
    "xapp-": r"\bxapp-\d-[\w-]{10,}",
    "xai-": r"\bxai-[A-Za-z0-9]{30,}",
    "IA": r"\bA[KS]IA[A-Z0-9]{16}\b",
    "AIza": r"\bAIza[\w-]{30,}",
    "GOCSPX-": r"\bGOCSPX-[\w-]{20,}",
    "ya29.": r"\bya29\.[\w.-]{20,}",
    "eyJ": r"(?<![\w-])eyJ[\w-]{8,}\.[\w-]{2,}\.[\w-]*",
    **{prefix: rf"\b{prefix}[A-Za-z0-9]{{24,}}" for prefix in _OTHER_PREFIXES},
    **{
        prefix: rf"\b{prefix.replace('.', '[.]')}(?=[\w.-]{{0,60}}[A-Z\d])[\w.+/=-]{{20,}}"
        for prefix in _DASHED_PREFIXES
    },
    "-us": r"\b[\da-f]{32}-us\d{1,2}\b",  # Mailchimp
    "key-": r"\bkey-[\da-f]{32}\b",  # Mailgun
    "Q~": r"\b\w{3}\dQ~[\w.~-]{30,}",  # Microsoft Entra
    ".atlasv1.": r"\b\w{14}\.atlasv1\.[\w=-]{40,}",  # Terraform Cloud
    "LS0tLS1CRUdJTi": r"LS0tLS1CRUdJTiB(?:SU0EgUFJJ|QUklWQVRF|FQyBQUklW|PUEVOU1NI)[\w+/=]+",  # a PEM key in base64
    "pypi-": r"\bpypi-[\w-]{40,}",
    "SG.": r"\bSG\.[\w-]{16,}\.[\w-]{16,}",
    "hvs.": r"\bhvs\.[\w-]{20,}",
    ":AA": r"(?<!\d)\d{8,11}:AA[\w-]{30,}",
    "AGE-SECRET": r"AGE-SECRET-KEY-1[A-Z0-9]{40,}",
}

# The hints below are in lower case.
FOREIGN_PASSWORDS = (
    *"passwort kennwort wachtwoord contraseña contrasena senha palavra-passe mdp hasło haslo heslo jelszó".split(),
    *"lösenord losenord passord adgangskode salasana şifre şifresi sifre parola пароль пароля κωδικός".split(),
    *"密码 密碼 口令 パスワード 비밀번호 סיסמה पासवर्ड รหัสผ่าน".split(),
    *("mot de passe", "mot_de_passe", "motdepasse", "kata sandi", "mật khẩu", "كلمة المرور", "clave"),
)
FOREIGN_SECRETS = ("schlüssel", "clé", "chave", "chiave", "ключ", "токен", "密钥", "令牌", "キー", "トークン")
LABEL_HINTS = (
    *"pass pw psw psk secret token key cred auth sessid sessionid cookie salt pepper hmac".split(),
    *(" pin ", "pin:", "pin="),
    *FOREIGN_PASSWORDS,
    *FOREIGN_SECRETS,
)
ASCII_LABEL_HINTS = tuple(hint for hint in LABEL_HINTS if hint.isascii())

# The keys of placed_secrets.PLACES.
PLACE_HINTS = (
    "://",
    "@tcp(",
    "sqlplus",
    "jdbc:oracle",
    "hook",
    "bearer ",
    "authorization",
    "cookie",
    "sess",
    "sid=",
    " -u",
    "curl",
    " -p",
    " -a ",
    " -w ",
    "ssh-keygen",
    "openssl",
    "htpasswd",
    "chpasswd",
    "echo ",
    "smbclient",
    "rabbitmqctl",
    "securestring",
    "--password ",
    "identified ",
    "set password",
    "net user ",
    "getconnection(",
    "password '",
    "machine ",
    "requirepass",
    "kind: secret",
    ":5432:",
    ":$",
    "auth",
    "login",
    "log in ",
    "cred",
    "akia",
    " phrase",
    "mnemonic",
)
