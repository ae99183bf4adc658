"""Finding secrets by their place: in an address, a header, a command's arguments or a file of a known format."""

import re
from collections.abc import Iterator

from memkit.text import secret_values as values
from memkit.text.secret_patterns import Span

# In each pattern the group `secret` is the secret. The group `unsure` is one only if it looks like a password or a key,
# and the group `settings` is a list whose values are judged likewise.
_ARGUMENT = r"""["']?(?P<secret>(?<=")[^"\n]{1,500}|(?<=')[^'\n]{1,500}|(?!-)[^\s"'`]+)"""
_UNSURE = r"""["'`]?(?P<unsure>[^\s"'`,;()]{6,})"""
_SAME_COMMAND = r"(?:[^\n|;&]|\\\n){0,200}?(?<=\s)"
_USER = r"""["']?[\w.@\\-]{1,100}"""
_SETTING_VALUE = r"""[=:] ?["']?([\w%+/.:|$!@#*~-]{8,}=*)"""


def _flag(command: str, flag: str) -> str:
    return rf"\b{command}\b{_SAME_COMMAND}{flag}{_ARGUMENT}"


# By hint, in lower case. secret_patterns.PLACE_HINTS lists the same hints, so that this module loads only if needed.
PLACES = {
    # Addresses
    "://": [
        r"://[^\s/:@]{0,200}:(?!\d+(?:/|\s|$))(?P<secret>[^\s/]{1,300}|[^\s@]{1,300})@",
        r"://(?P<secret>[\w-]{24,300})(?::x-oauth-basic|:)?@",
        r"(?i)[?&](?:sig|signature|x-amz-signature|x-goog-signature|code|jwt|sid|otp|appid)=(?P<unsure>[\w%+/=.~-]{16,})",
    ],
    "@tcp(": [r"\w:(?P<secret>[^\s:]{1,200})@tcp\("],
    "sqlplus": [r"sqlplus (?:-\w+ )?\w{1,50}/(?P<secret>[^\s@]+)"],
    "jdbc:oracle": [r"jdbc:oracle:\w{1,10}:\w{1,50}/(?P<secret>[^\s@]+)"],
    "hook": [
        r"(?:hooks\.slack\.com/\w{1,12}|discord(?:app)?\.com/api/webhooks|hooks\.zapier\.com/hooks|"
        r"office\.com/webhook\w{0,2})/(?P<secret>[\w/@-]{20,})"
    ],
    # Headers
    "bearer ": [r"(?i)\bbearer +(?P<secret>(?=[\w.~+/=-]{0,200}\d)[\w.~+/=|-]{12,})"],
    "authorization": [r"(?i)authorization\W{1,6}(?:basic|token|bearer|bot|apikey) +(?P<secret>[\w.~+/=-]{8,})"],
    "cookie": [r"""(?i)cookies?["']?(?:[ ]?[:=]|(?= ["']))(?P<settings>[^\n]{1,4000})"""],
    "sess": [r"""(?i)(?:session|_sess)["']?[=:] ?["']?(?!(?:sess_)?[\da-f]{8}-)(?P<unsure>[\w%+/.=-]{24,})"""],
    "sid=": [r"\bsid=(?P<unsure>[\w%+/.:=-]{16,})"],
    # Commands
    " -u": [rf"\b(?:curl|wget|https?)\b{_SAME_COMMAND}-u ?{_USER}:(?P<secret>[^\s\"']+)"],
    "curl": [
        rf"""\s(?:-u|--user|--proxy-user)[ =]?{_USER}:(?!\d+\b)(?P<secret>[^\s"']+)""",
        r"""\s-b ["']?(?P<settings>[^\n"']{1,4000})""",
        r"""\s-u ["']?(?P<unsure>[\w-]{20,}):""",
    ],
    " -p": [
        _flag(r"(?:mysql\w{0,5}|mariadb(?:-dump)?|7za?|unrar)", r"-p(?!\d+:\d)"),
        _flag(r"(?:(?:docker|podman|registry|oras|az|oc|cf|skopeo) login|mongo\w{0,7})", r"-p (?!\d+:\d)"),
        _flag("(?:sqlcmd|bcp|mosquitto_[ps]ub|ipmitool|zip|unzip)", "-P ?"),
        r"\bsshpass -p ?" + _ARGUMENT,
        rf"\s-[uU] ?{_USER}{_SAME_COMMAND}-[pP] ?(?![\d.:]+\b)" + _UNSURE,
    ],
    " -a ": [_flag("(?:redis|valkey)-cli", "-a "), rf"\bhttps? {_SAME_COMMAND}-a {_USER}:(?P<secret>\S+)"],
    " -w ": [_flag(r"(?:ldap\w{3,6}|add-generic-password)", "-w ")],
    "ssh-keygen": [_flag("ssh-keygen", "-[NP] (?![\"']{2})")],
    "openssl": [r"""\bpass:(?P<secret>[^\s"']+)""", _flag("openssl enc", "-[kK] ")],
    "htpasswd": [r"htpasswd -\w{0,4}b\w{0,4} (?:\S{1,200} ){1,2}(?P<secret>[^\s|>]+)[ ]*(?:$|[\n|>])"],
    "chpasswd": [r"""\w:(?P<secret>[^\s"']{1,200})["']? ?\| ?(?:sudo )?chpasswd"""],
    "echo ": [r"""echo (?:-n )?["']?(?P<secret>[^\s"']{1,300})["']? ?\| ?(?:sudo -S|[^\n|]{0,150}?-stdin\b)"""],
    "smbclient": [rf"-U {_USER}%(?P<secret>[^\s\"']+)"],
    "rabbitmqctl": [r"(?:add_user|change_password) \S{1,100} " + _ARGUMENT],
    "securestring": [r"""(?i)ConvertTo-SecureString (?:-String )?(?=["'])""" + _ARGUMENT],
    "--password ": [r"--password +(?!(?:in|on|to|or|and|is|for|flag|option|with|as|when|if|from)\b)" + _ARGUMENT],
    # SQL, and configuration without an equals sign
    "identified ": [r"""(?i)identified (?:with \w{1,40} )?by (?:(?=["'])|(?=\w{1,40};))""" + _ARGUMENT],
    "password '": [r"(?i)\b(?:with|encrypted|login|(?:user|role) \S{1,60}) password (?=')" + _ARGUMENT],
    "set password": [r"(?i)set password (?:for \S{1,100} )?= ?(?=')" + _ARGUMENT],
    "net user ": [r"net user \S{1,60} " + _UNSURE],
    "getconnection(": [r"""getConnection\([^\n,]{1,200}, ?[^\n,]{1,60}, ?(?=")""" + _ARGUMENT],
    "machine ": [r"\bmachine \S{1,200}\s{1,20}login \S{1,100}\s{1,20}password " + _ARGUMENT],
    "requirepass": [r"(?m)(?:^|--)requirepass " + _ARGUMENT],
    "kind: secret": [r"\n(?:data|stringData):(?P<settings>(?:\n[ ]{1,8}[\w.-]{1,100}: \S{1,8000}){1,100})"],
    ":5432:": [r":5432:[\w*-]{1,64}:[\w*.-]{1,64}:(?P<secret>\S+)"],  # .pgpass
    ":$": [r"\w:(?P<unsure>\$(?:\d|2[aby]|y|apr1)\$[\w./$=]{20,})"],  # shadow and htpasswd files
    # A user and a password side by side
    "auth": [r"""(?i)auth(?:\w{0,12}\(| ?= ?[(\[]|: \[)["'][^"'\n]{1,100}["'], ?(?=["'])""" + _ARGUMENT],
    "login": [
        r"\bvault login " + _UNSURE,
        r"""(?i)login\(["'][^"'\n]{1,100}["'], ?(?=["'])""" + _ARGUMENT,
        r"(?i)\blogin(?: is| with| as|:) [\w.@-]{1,60}(?: ?/ ?|:| and )" + _UNSURE,
    ],
    "log in ": [r"(?i)\blog in (?:with|as) [\w.@-]{1,60}(?: ?/ ?|:| and | with )" + _UNSURE],
    "cred": [
        r"""Credentials?\(["'][^"'\n]{1,100}["'], ?(?=["'])""" + _ARGUMENT,
        r"(?i)\bcred(?:ential)?s?(?: \w{1,20}){0,3}?(?: are|:) [\w.@-]{1,60}(?: ?/ ?|:)" + _UNSURE,
    ],
    # An AWS key's secret after its id, and a wallet's words
    "akia": [r"(?:AKIA[A-Z\d]{16})[\s,:/]{1,5}(?P<secret>[A-Za-z\d+/]{40})"],
    " phrase": [r"""(?i:seed|recovery) phrase(?: is)?:?\s["']?(?P<secret>[a-z]{3,8}(?: [a-z]{3,8}){11,23})"""],
    "mnemonic": [r"""(?i:mnemonic)(?: is)?\W{1,5}(?P<secret>[a-z]{3,8}(?: [a-z]{3,8}){11,23})"""],
}

# These hints are common in prose, so their patterns are tried only if the text holds one of these too.
_ALSO_NEEDS = {
    "://": ("@", "?", "&"),
    "hook": ("hooks.", "/webhook"),
    "sess": ("=", 'n":', "n: ", "N: "),
    "auth": ('", ', "', ", '","', "','"),
    "echo ": ("sudo -S", "-stdin"),
    " -u": ("curl", "wget", "http"),
}


def _secrets_in(match: re.Match[str]) -> Iterator[Span]:
    if match.lastgroup == "settings":
        for setting in re.compile(_SETTING_VALUE).finditer(match.string, *match.span("settings")):
            if values.looks_secret(setting[1]):
                yield setting.span(1)
    elif match.lastgroup == "unsure":
        if values.looks_secret(match["unsure"]):
            yield match.span("unsure")
    elif not values.is_placeholder(match["secret"]):
        yield match.span("secret")


def find(text: str, hints: list[str]) -> Iterator[Span]:
    """The secrets in the places that these hints suggest."""
    for hint in hints:
        if hint in _ALSO_NEEDS and not any(sign in text for sign in _ALSO_NEEDS[hint]):
            continue
        for pattern in PLACES[hint]:
            for match in re.finditer(pattern, text):
                yield from _secrets_in(match)
