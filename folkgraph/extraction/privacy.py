"""Keeping people's names, addresses and numbers out of the text and the links that are stored."""

import re
from urllib.parse import parse_qsl, unquote, urlencode, urlsplit

from folkgraph.english.tokens import LETTERS, words

USER = "[user]"
LINK = "[link]"
PHONE = "[phone]"

_DOMAIN = r"(?:[^\W_][\w-]{0,62}\.){1,8}"
#: Without a path, only these endings tell "jane.example.org" from a missing space after a full stop.
_ENDINGS = "com|org|net|edu|gov|io|xyz|dev|app|biz|tv|gg|ly|eth|co|uk|de|fr|nl|ca|au|ru|ch|eu|example"
#: These are also words, so they end an address only after two more of its parts.
_WORDLIKE_ENDINGS = "social|blog|online|site|page|space|info|me|us|in|it"
_REST = r"""(?:[^\s<>"]*[^\s<>".,;:!?)\]'’”*])?"""
_LINK = re.compile(
    rf"""(?<![a-z]) (?:[a-z]{{2,10}}://|www\.|mailto:|tel:(?=\S)|did:(?:plc|web):) {_REST}
    | (?<![\w@.-]) (?<!at[\])}}]) (?<!at[\])}}]\ ) (?! (?:\w\.)+\w/ | \d+\.\d ) {_DOMAIN} (?:
        (?-i:[a-z]{{2,12}}) (?::\d+)? (?:/(?=\S)|\?(?=\w+=)) {_REST}
        | (?:{_ENDINGS}) (?![\w@-]) | [\w-]+\.(?:{_WORDLIKE_ENDINGS}) (?![\w@-])
    )
    | (?<![^\s(]) /?[\w/]{{0,200}}\?\w+={_REST}""",
    re.VERBOSE | re.IGNORECASE,
)
_HANDLE = r"[@＠]\w(?:[\w.-]{0,250}\w)?"  # noqa: RUF001
_AT, _DOT = r"\ ?[\[({]at[\])}]\ ?", r"(?:\ ?[\[({]dot[\])}]\ ?|\ dot\ )"
_ADDRESS = re.compile(
    rf"""(?<![\w.+%'-]) (?:
        @? [\w.+%'-]{{1,64}} (?:@|{_AT}) [\w-]+ (?:(?:\.|{_DOT})[\w-]+)+
        | [\w.+-]{{1,64}} (?:\ dot\ \w+)? \ at\ [\w-]+ (?:{_DOT}[\w-]+)* {_DOT} (?:{_ENDINGS})\b
    )""",
    re.VERBOSE | re.IGNORECASE,
)
_NAME = re.compile(
    rf"""(?:{_HANDLE})+ | <@[!&]?\d+> | (?<![\w.]) [\w.]{{2,32}}\#\d{{4}}\b
    | (?:(?<![\w/])/?u(?:ser)?/|/u(?:ser)?/|(?<![\w/])/?r/u_) [\w\\-]+ (?:/[\w/]+)?""",
    re.VERBOSE | re.IGNORECASE,
)
_DIGITS = r"(?:\(\+?\d{1,5}\)|\d)"
_NUMBER = re.compile(
    rf"(?=[\d+(])(?<![\w$€£])(?<!\d\.)(?:\+ ?)?{_DIGITS}"
    rf"(?:(?: ?[-–] ?|[ ./])?{_DIGITS}){{4,40}}(?:x\d+)?(?![\w%]|[.,]\d)"
)
#: Long runs of digits that are no phone numbers.
_FIGURE = re.compile(
    r"""[1-9]\d{0,2}(?:[ .]\d{3}){0,2}[ .]000 | [1-9]\d{0,2}\.\d{3}\.\d{3} | [1-9]\d{0,3}0{3,}  # millions
    | \d+0\ ?[-–/]\ ?\d+00 | \d{3}(?:/\d{3})+  # ranges and scores
    | \d\d?(?:\.\d+)?(?:\ ?[-–/]\ ?\d\d?(?:\.\d+)?){0,3}  # decimals
    | (?:(?:1\d|20)\d\d[-–/ ()]*)+(?:\d\d)?  # years
    | (?:\d{4}[-./]\d\d?[-./]\d\d? | \d\d?[-./]\d\d?[-./]\d{4})(?:\ \d\d?)?  # dates""",
    re.VERBOSE,
)
_PROFILE = re.compile(
    r"""^(?:mailto|tel|tg): | /(?:@|~|(?:u|users?|profile|people|members?|in|channel|author)/)[^/]+/?$
    | \b(?:twitter|x|facebook|instagram|github|vk|t)\.(?:com|me)/[^/]+/?$""",
    re.VERBOSE | re.IGNORECASE,
)
#: Most texts hold no name, and each of these is much quicker than the pattern that it stands before.
_MAY_BE_LINK = re.compile(r"[.:?](?:\w\w|//|\w=|\+)")
_MAY_BE_ADDRESS = re.compile(r"@|dot|at[\])]")
_MAY_BE_NAME = re.compile(r"[@＠#]|[uUr]/")  # noqa: RUF001
_MAY_BE_NUMBER = re.compile(r"\d(?:[ .\-–/()]{0,4}\d){6}")
#: Every text that `without_names` changes holds this.
MAY_NAME = "|".join(each.pattern for each in (_MAY_BE_LINK, _MAY_BE_ADDRESS, _MAY_BE_NAME, _MAY_BE_NUMBER))


def without_names(text: str) -> str:
    """The text with placeholders for links, users' handles, e-mail addresses and phone numbers.

    >>> without_names("Ask @ann.example.social, bo@example.org or u/cy on +1 202 555 0147, see t.me/dee.")
    'Ask [user], [user] or [user] on [phone], see [link].'
    """
    if _MAY_BE_LINK.search(text):
        text = _LINK.sub(LINK, text)
    if _MAY_BE_ADDRESS.search(text):
        text = _ADDRESS.sub(USER, text)
    if _MAY_BE_NAME.search(text):
        text = _NAME.sub(_user, text)
    if _MAY_BE_NUMBER.search(text):
        text = _NUMBER.sub(_phone, text)
    return text


def is_profile(url: str) -> bool:
    """Whether a link leads to a person's page, so that its text will be their name."""
    return bool(_PROFILE.search(url))


def _user(name: re.Match[str]) -> str:
    is_glued = name.start() > 0 and name.string[name.start() - 1].isalnum()  # "cc@ann"
    return f" {USER}" if is_glued else USER


def _phone(number: re.Match[str]) -> str:
    is_short = sum(map(str.isdigit, number[0])) < 7
    return number[0] if is_short or _FIGURE.fullmatch(number[0].lstrip("(")) else PHONE


#: What an address may say, beside ids. Any other word of it could be somebody's name.
_GENERIC = frozenset(
    words("""www m old new np en forum forums board boards community discuss news web i p t s c r q a
    post posts thread threads topic topics comment comments status statuses item items question questions
    answer answers article articles story message messages discussion discussions review reviews res
    video videos watch shorts reel view viewtopic showthread index permalink page id api info php html htm""")
)
_ID_PARAMETERS = frozenset({"id", "p", "t", "v", "lc"})
_ID = re.compile(r"[a-z]?\d+|[\da-f]{8,}")
_OPAQUE = re.compile(r"[\w.-]{1,80}")
#: Addresses whose words are known to name a community or a post.
_KNOWN = re.compile(
    r"""(?:\w+\.)?reddit\.com (?:/r/(?!u_)\w+)? /comments/[\w/%-]+ | redd\.it/\w+ | youtu\.be/[\w-]+
    | (?:\w+\.)?youtube\.com/shorts/[\w-]+ | (?:www\.)?instagram\.com/(?:p|reel)/[\w-]+/?
    | boards\.4chan(?:nel)?\.org/\w+/thread/\d+""",
    re.VERBOSE,
)
#: Sites where a number in an address may be a person's.
_OF_PROFILES = re.compile(r"(?:^|\.)(?:facebook|fb|vk|weibo|linkedin)\.com$")


def public_link(url: str, author: str | None = None) -> str | None:
    """A post's address without what could identify a person, or None if that cannot be told.

    >>> public_link("https://forum.example.org/viewtopic.php?t=7&email=bo@example.org")
    'https://forum.example.org/viewtopic.php?t=7'
    >>> public_link("https://www.example.org/jane.doe/posts/7"), public_link("https://jane.example.org/7")
    (None, None)
    """
    try:
        parts = urlsplit(url.strip())
    except ValueError:
        return None
    host = parts.netloc.rpartition("@")[2].lower()
    if parts.scheme not in ("http", "https") or _OF_PROFILES.search(host):
        return None
    ids = [(key, id) for key, id in parse_qsl(parts.query) if _is_id_parameter(host, key, id)]
    anchor = parts.fragment if _is_generic(parts.fragment) else ""
    link = parts._replace(netloc=host, query=urlencode(ids), fragment=anchor).geturl()
    subdomain = re.sub(r"[^.]+\.(?:(?:co|com|org|ac)\.)?[^.]+$", "", host)
    is_safe = _KNOWN.fullmatch(host + parts.path) or _is_generic(f"{subdomain}/{parts.path}")
    name = _letters(author or "")
    return link if is_safe and not (len(name) > 2 and name in _letters(unquote(link))) else None


def _is_id_parameter(host: str, key: str, id: str) -> bool:
    shape = _OPAQUE if host.endswith(("youtube.com", "reddit.com")) else _ID
    return key in _ID_PARAMETERS and bool(shape.fullmatch(id))


def _is_generic(text: str) -> bool:
    is_personal = "@" in text or "~" in text
    return not is_personal and all(
        word in _GENERIC or _ID.fullmatch(word) for word in LETTERS.findall(text.lower())
    )


def _letters(text: str) -> str:
    return "".join(LETTERS.findall(text.lower()))
