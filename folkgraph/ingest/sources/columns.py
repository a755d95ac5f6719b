"""Which field of a record plays which role in a post.

One set of names serves JSON and tables alike, so a dump that was saved as CSV gives the same posts.
"""

from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass

from folkgraph.ingest.sources.choice import ColumnChoice
from folkgraph.ingest.sources.records import listing, plain_name
from folkgraph.schema.errors import FolkgraphError


@dataclass(frozen=True)
class Layout:
    platform: str | None  # whose field names the file uses: reddit, x, or nobody's
    roles: dict[str, list[str]]  # a record's value is that of the first field that it fills
    kept: dict[str, str]  # the field of each kept column

    @property
    def fields(self) -> list[str]:
        groups = [*self.roles.values(), self.kept.values()]
        return list(dict.fromkeys(name for names in groups for name in names))


def _names(**roles: str) -> dict[str, list[str]]:
    return {role: names.split() for role, names in roles.items()}


#: Besides a post's own parts: `thread` is the submission that a comment is under, `reply`, `comment` and
#: `submission` are fields that only such a post has, and `retweet` says that a tweet is somebody else's.
_PLATFORMS = {
    "reddit": _names(
        id="id comment_id",
        title="title",
        text="body selftext",
        author="author speaker user",
        community="subreddit meta.subreddit",
        time="created_utc timestamp",
        url="permalink meta.permalink full_link",
        thread="link_id conversation_id root",
        reply="parent_id comment_id",
        comment="body",
        submission="title selftext",
    ),
    "x": _names(
        id="id_str tweet_id status_id id",
        text="note_tweet.text extended_tweet.full_text full_text text",
        author="user.screen_name author.username screen_name username",
        author_number="author_id user.id_str",
        time="created_at",
        tweet="id_str",
        retweet="retweeted_status.id referenced_tweets.0.type referenced_tweets.retweeted.id is_retweet",
    ),
}
#: Fields that a JSON record may have although the first ones lack them.
_SOMETIMES = {
    *("body", "selftext", "title", "link_id", "permalink", "author", "created_utc"),
    *("note_tweet.text", "extended_tweet.full_text", "full_text"),
    *("retweeted_status.id", "referenced_tweets.0.type"),
}
_MARKS = _names(
    reddit="subreddit metasubreddit selftext linkid",
    x="idstr tweetid statusid userscreenname authorusername authorid notetweettext twarcurl",
)
#: The plain names that tables use, the most telling first.
_COMMON = _names(
    text="text body content comment tweet post message sentence question answer utterance "
    "selftext rawcontent review story caption response",
    title="title",
    id="id postid commentid submissionid messageid",
    author="author authorname username screenname userusername user speaker handle authorid userid "
    "metadatauserid",
    community="community subreddit subredditdisplayname forum subforum channel board",
    time="createdutc createdat created timestamp datetime date time tweetdate postedat posted publishedat "
    "published createddate creationdate postdate dateposted",
    url="permalink url link posturl tweeturl",
    platform="platform",
)
ROLES = tuple(_COMMON | _PLATFORMS["reddit"] | _PLATFORMS["x"])


def recognises(choice: ColumnChoice) -> Callable[[str], bool]:
    """Whether a plain name is one that a header of posts would hold."""
    names = {plain_name(name) for group in (*_COMMON.values(), *_MARKS.values()) for name in group}
    names |= {plain_name(name) for name in (*map(asdict(choice).get, _COMMON), *choice.keep) if name}
    return lambda name: name in names or _names_text(name)


def choose_layout(names: Sequence[str], choice: ColumnChoice, *, is_json: bool) -> Layout:
    present = {plain_name(name): name for name in reversed(names)}
    platform = next((name for name, marks in _MARKS.items() if present.keys() & set(marks)), None)
    own = _PLATFORMS.get(platform or "", {})
    chosen = asdict(choice)
    roles = {}
    for role in _COMMON | own:
        fields = [present[name] for name in map(plain_name, own.get(role, [])) if name in present]
        if name := chosen.get(role):
            roles[role] = _named(name, role, names)
            continue
        if role == "text" and not fields:
            fields = _text_column(names, has_title="title" in present)
        elif not fields and not (role == "author" and "author_number" in own and "authorid" in present):
            fields = [present[name] for name in _COMMON.get(role, []) if name in present][:1]
        later = (present.get(plain_name(name), name) for name in own.get(role, []) if name in _SOMETIMES)
        roles[role] = list(dict.fromkeys([*later, *fields] if is_json else fields))
    if choice.text:
        roles["title"] = []
    return Layout(
        platform, roles, {name: field for name in choice.keep for field in _named(name, "keep", names)}
    )


def _named(name: str, role: str, names: Sequence[str]) -> list[str]:
    if matches := [name] * (name in names) or [n for n in names if plain_name(n) == plain_name(name)]:
        return matches[:1]
    if name.lower() == "none" and role != "text":
        return []
    raise FolkgraphError(f"--{role}-column: no column is named {name!r}{listing(names)}")


def _names_text(name: str) -> bool:
    return name.endswith(("text", "body")) and not name.endswith(("context", "flairtext")) and len(name) < 16


def _text_column(names: Sequence[str], *, has_title: bool) -> list[str]:
    """The one column that holds the text. "text" and "body" outrank names that might be a label's."""
    tiers = (
        [name for name in names if plain_name(name) in ("text", "body")],
        [name for name in names if plain_name(name) in _COMMON["text"]],
        [name for name in names if _names_text(plain_name(name))],
        [name for name in names if plain_name(name) == "description"],
    )
    found = next(filter(None, tiers), [])
    if len(found) > 1:
        raise FolkgraphError(f"the text could be in {' or '.join(map(repr, found))}: pass --text-column")
    if not found and not has_title:
        raise FolkgraphError(f"no column is known to hold the text: pass --text-column{listing(names)}")
    return found
