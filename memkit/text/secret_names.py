"""Judging a label: what kind of secret, if any, does a name such as `DB_PASSWORD_PROD` or `sort_key` announce?"""

import re
from functools import lru_cache
from typing import Literal

from memkit.text.secret_patterns import FOREIGN_PASSWORDS, FOREIGN_SECRETS

# A password may be any word. A secret is seldom one. Something that may be a secret counts only if it looks random.
Kind = Literal["password", "secret", "maybe"]

_WORD = r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])"
_PASSWORD_ENDINGS = ("password", "passwords", "passwd", "passphrase", "passcode", "storepass", "keypass")
_PASSWORD_WORDS = frozenset("pass pw pwd pswd psw psk pin requirepass masterauth sshpass dbpass rootpw bindpw".split())
_SECRET_ENDINGS = ("secret", "apikey", "apikeys", "accesskey", "secretkey", "authtoken", "accesstoken", "apitoken")
_MAYBE_ENDINGS = ("token", "tokens", "key", "keys", "secrets", "credential", "credentials", "sessid", "sessionid")
_MAYBE_WORDS = frozenset("auth authorization creds cookie salt pepper hmac bearer".split())

# Before "key" or "token", these make it a secret.
_SECRET_QUALIFIERS = frozenset(
    "api access secret private auth signing encryption master license licence account app refresh bot admin".split()
)
# Before the secret's word, these make it something else: `sort_key`, `nextPageToken`, `existingSecret`.
_HARMLESS_QUALIFIERS = frozenset(
    """public pub publishable cache sort partition primary foreign idempotency object row range map dedup dedupe
    routing host gpg page next continuation pagination cursor pad eos bos unk existing pull issue project site s
    first second last single render max min has is show require""".split()
)
# After it, these make the name one that is about a secret: `token_url`, `password_encryption`.
_DESCRIBING_WORDS = frozenset(
    """url uri file path dir name names type count limit length len size ttl field header at id ids expiry expires
    expiration timeout lifetime encryption policy regex pattern label placeholder hint error message ref arn env var
    endpoint prefix algorithm method mode min max reset required enabled version format provider store manager input
    fingerprint rate rounds stdin command authentication strength validator encoder hasher hashers changed usage
    source backend location age days column param helper domain""".split()
)


def _kind_of_word(word: str, previous: str) -> Kind | None:
    if previous in _HARMLESS_QUALIFIERS:
        return None
    if word in _PASSWORD_WORDS or word.endswith(_PASSWORD_ENDINGS):
        return "password"
    if word.endswith(_SECRET_ENDINGS):
        return "secret"
    if word in ("key", "keys", "token") and previous in _SECRET_QUALIFIERS:
        return "secret"
    if word in _MAYBE_WORDS or word.endswith(_MAYBE_ENDINGS):
        return "maybe"
    return None


@lru_cache(maxsize=1024)
def kind_of(name: str, word_before: str) -> Kind | None:
    """The kind of secret that a name announces. The word before it counts too, as in "API key" and "public key"."""
    lowered = name.lower()
    if lowered.endswith(FOREIGN_PASSWORDS):
        return "password"
    if lowered.endswith(FOREIGN_SECRETS):
        return "maybe"
    words = [word.lower() for word in re.findall(_WORD, name)]
    if word_before == "is":
        word_before = ""
    with_previous = list(zip(words, [word_before, *words], strict=False))
    for word, previous in reversed(with_previous):
        if word in _DESCRIBING_WORDS:
            return None
        kind = _kind_of_word(word, previous)
        if kind and word != words[-1] and name != name.upper() and "_" not in name:
            return "maybe"  # `passwordBox` and `client-key-data`
        if kind:
            return kind
    return None
