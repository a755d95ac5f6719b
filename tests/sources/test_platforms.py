import json
from datetime import datetime

import pytest

from folkgraph.ingest.sources import streams
from folkgraph.ingest.sources.discover import source_files
from folkgraph.schema.identifiers import pseudonym
from tests.sources.reading import KEY, TEXT, Parts, lines, scanned
from tests.sources.test_formats import zipped

WHEN, SECONDS, ISO = datetime(2023, 11, 14, 22, 13, 20), 1_700_000_000, "2023-11-14T22:13:20.000Z"
TWITTER_TIME = "Tue Nov 14 22:13:20 +0000 2023"
TWEET = "1724000000000000001"
DID = "did:plc:crumbfan"

SKEET = {
    "uri": f"at://{DID}/app.bsky.feed.post/3kabc",
    "author": {"did": DID, "handle": "crumbfan.bsky.social"},
    "record": {"text": TEXT, "createdAt": ISO},
}
COMMIT = {
    "operation": "create",
    "collection": "app.bsky.feed.post",
    "rkey": "3kabc",
    "record": SKEET["record"],
}
EVENT = {"did": DID, "time_us": SECONDS * 10**6, "kind": "commit", "commit": COMMIT}
STATUS = {
    "id": "9",
    "uri": "https://example.social/users/crumbfan/statuses/111",
    "url": "https://example.social/@crumbfan/111",
    "created_at": ISO,
    "content": TEXT,
    "account": {"acct": "crumbfan"},
}
SNIPPET = {"textDisplay": TEXT, "authorDisplayName": "@crumbfan", "publishedAt": ISO}
MESSAGE = {"id": 5, "type": "message", "date_unixtime": str(SECONDS), "from": "crumbfan", "text": TEXT}
CHAT = {"name": "crumbfan", "type": "public_channel", "id": 77, "messages": [MESSAGE]}
ANON = {"no": 8, "resto": 0, "time": SECONDS, "name": "crumbfan", "com": TEXT}
ARCHIVED = {"num": "8", "thread_num": "8", "timestamp": SECONDS, "name": "crumbfan", "comment": TEXT}


def collected(platform, data):
    return lines({"source_platform": platform, "timestamp_collected": SECONDS * 1000, "data": data})


#: Each holds one post of one author, with the id that it must get.
FILES = {
    "Bluesky's search": ("bluesky:3kabc", lines({"cursor": "1", "posts": [SKEET]})),
    "Bluesky's feed": ("bluesky:3kabc", json.dumps({"feed": [{"post": SKEET}]}, indent=1)),
    "Bluesky's thread": ("bluesky:3kabc", lines({"thread": {"post": SKEET, "replies": []}})),
    "Jetstream": ("bluesky:3kabc", lines(EVENT)),
    "Mastodon": ("mastodon:111", json.dumps([STATUS])),
    "Mastodon's context": ("mastodon:111", lines({"ancestors": [], "descendants": [STATUS]})),
    "YouTube's threads": (
        "youtube:Ugx1",
        lines({"items": [{"snippet": {"topLevelComment": {"id": "Ugx1", "snippet": SNIPPET}}}]}),
    ),
    "YouTube's downloader": (
        "youtube:Ugx1",
        lines(
            {
                "cid": "Ugx1",
                "text": TEXT,
                "time": "a day ago",
                "channel": "UCcrumbfan",
                "time_parsed": SECONDS,
            }
        ),
    ),
    "yt-dlp": (
        "youtube:Ugx1",
        lines(
            {
                "extractor_key": "Youtube",
                "comments": [
                    {
                        "id": "Ugx1",
                        "text": TEXT,
                        "author": "@crumbfan",
                        "author_is_uploader": False,
                        "timestamp": SECONDS,
                    }
                ],
            }
        ),
    ),
    "Telegram's chat": ("telegram:5", json.dumps(CHAT, indent=1)),
    "Telegram's account": ("telegram:5", json.dumps({"about": "", "chats": {"list": [CHAT]}}, indent=1)),
    "Telethon": ("telegram:5", lines({"id": 5, "peer_id": {"channel_id": 77}, "date": ISO, "message": TEXT})),
    "4chan's thread": ("imageboard:8", lines({"posts": [ANON]})),
    "4chan's catalogue": (
        "imageboard:8",
        json.dumps([{"page": 1, "threads": [ANON | {"last_replies": []}]}]),
    ),
    "FoolFuuka": ("imageboard:8", lines({"8": {"op": ARCHIVED, "posts": {}}})),
    "X's new names": (
        f"x:{TWEET}",
        lines(
            {
                "id": TWEET,
                "text": "Germans…",
                "note_post": {"text": TEXT},
                "author_id": "7",
                "created_at": ISO,
            }
        ),
    ),
    "X's pages": (
        f"x:{TWEET}",
        collected(
            "twitter.com",
            {
                "rest_id": TWEET,
                "core": {"user_results": {"result": {"core": {"screen_name": "crumbfan"}}}},
                "legacy": {"full_text": "Germans…", "created_at": TWITTER_TIME},
                "note_tweet": {"note_tweet_results": {"result": {"text": TEXT}}},
            },
        ),
    ),
    "TikTok's comments": (
        "tiktok:4",
        collected(
            "tiktok-comments",
            {
                "cid": "4",
                "aweme_id": "3",
                "text": TEXT,
                "create_time": SECONDS,
                "user": {"unique_id": "crumbfan"},
            },
        ),
    ),
    "TikTok's videos": (
        "tiktok:3",
        collected(
            "tiktok.com", {"id": "3", "desc": TEXT, "createTime": SECONDS, "author": {"uniqueId": "crumbfan"}}
        ),
    ),
    "Threads": (
        "threads:Cx",
        collected(
            "threads.net",
            {"code": "Cx", "taken_at": SECONDS, "caption": {"text": TEXT}, "user": {"username": "crumbfan"}},
        ),
    ),
    "Gab": (
        "gab:2",
        collected("gab.com", {"i": "2", "c": TEXT, "ca": ISO, "author_info": {"un": "crumbfan"}}),
    ),
    "Truth Social": ("truthsocial:111", collected("truthsocial.com", STATUS)),
}


@pytest.mark.parametrize("form", FILES)
def test_a_platforms_post_has_its_id_author_and_time_and_names_nobody(tmp_path, form):
    id, content = FILES[form]
    (post,) = scanned(tmp_path / "stdin", content).stored
    assert (post["id"].partition("~")[0], post["text"], post["created"]) == (id, TEXT, WHEN)
    assert post["platform"] == id.partition(":")[0]
    assert post["author"]
    assert "crumbfan" not in str(post)


def test_jetstream_counts_only_posts_and_obeys_deletions(tmp_path):
    like = EVENT | {"commit": {"operation": "create", "collection": "app.bsky.feed.like", "rkey": "3kxyz"}}
    deletion = EVENT | {"commit": COMMIT | {"operation": "delete", "record": None}}
    parts = (
        Parts(tmp_path).add(lines(*[like] * 201, EVENT, EVENT | {"did": "did:plc:other"})).add(lines(SKEET))
    )
    result = parts.gathered()
    assert (len(result.posts), result.counted) == (2, 2)
    assert parts.add(lines(deletion)).gathered()["author"] == [pseudonym(KEY, "did:plc:other")]


@pytest.mark.parametrize(
    "repost",
    [
        STATUS | {"reblog": STATUS},
        {"feed": [{"post": SKEET, "reason": {"$type": "app.bsky.feed.defs#reasonRepost"}}]},
        CHAT | {"messages": [MESSAGE | {"forwarded_from": None}]},
        {"id": TWEET, "text": TEXT, "referenced_posts": [{"type": "reposted"}]},
    ],
)
def test_a_repost_is_dropped(tmp_path, repost):
    assert scanned(tmp_path / "a.json", lines(repost)).report.dropped == {"retweet": 1}


def test_a_telegram_chat_of_any_size_keeps_its_quotes_and_hides_its_mentions(tmp_path, monkeypatch):
    monkeypatch.setattr(streams, "BLOCK_BYTES", 500)
    monkeypatch.setattr(streams, "MAX_LINE_BYTES", 2_000)
    pieces = [{"type": "blockquote", "text": "Rye.\nSpelt."}, "No, ", {"type": "mention_name", "text": "Bo"}]
    messages = [MESSAGE | {"text": pieces}, *[MESSAGE | {"type": "service"}] * 50]
    chat = CHAT | {"name": "Bakers", "type": "public_supergroup", "messages": messages}
    result = scanned(tmp_path / "result.json", json.dumps(chat, indent=1))
    assert (result["community"], result.report.dropped) == (["Bakers"], {"not_a_post": 50})
    assert result["text"] == ["> Rye.\n\n> Spelt.\n\nNo, [user]"]


def test_anonymous_posters_are_not_one_author(tmp_path):
    posts = [ANON | {"no": number, "name": "Anonymous", "com": "<br>&lt;b&gt;"} for number in (8, 9)]
    result = scanned(tmp_path / "8.json", lines({"posts": posts}))
    assert (result["author"], result["text"][0]) == ([None, None], "<br>&lt;b&gt;")


def test_an_x_archive_gives_its_author_and_long_texts_and_nothing_private(tmp_path):
    tweet = {"id_str": TWEET, "full_text": "Germans love br…", "created_at": TWITTER_TIME}
    scripts = {
        "tweets": [{"tweet": tweet}],
        "deleted-tweets": [{"tweet": tweet | {"id_str": "20"}}],
        "note-tweet": [{"noteTweet": {"createdAt": ISO, "core": {"text": TEXT}}}],
        "account": [{"account": {"username": "crumbfan", "accountId": "7"}}],
        "direct-messages": [{"text": "private"}],
        "manifest": [],
    }
    files = {
        f"data/{name}.js": f"window.YTD.{name.replace('-', '_')}.part0 = {json.dumps(entries, indent=2)}"
        for name, entries in scripts.items()
    } | {"assets/words.json": "[]"}
    for name, text in files.items():
        (tmp_path / "archive" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "archive" / name).write_text(text)
    deleted, tweets = source_files([tmp_path / "archive"])
    for result in (scanned(tweets), scanned(tmp_path / "a.zip", zipped(files))):
        assert (result["text"], result["author"]) == ([TEXT], [pseudonym(KEY, "crumbfan")])
    assert scanned(deleted).report.dropped == {"deleted": 1}


@pytest.mark.parametrize(
    ("content", "platform", "is_linked"),
    [
        (f"id,platform,text\n{TWEET},TikTok,a\n", "tiktok", False),
        (f"id,author_id,text\n{TWEET},7,a\n", "file", False),
        (f"id,date,text\n{TWEET},2019-01-01,a\n", "file", False),
        (f"id,date,text\n{TWEET},2023-11-13,a\n", "x", True),
        (f"id,platform,text\n{TWEET},twitter,a\n", "x", True),
        ("tweet_id,text\n1724000000000000000,a\n", "file", False),
    ],
)
def test_a_long_id_is_xs_only_where_the_file_shows_it(tmp_path, content, platform, is_linked):
    (post,) = scanned(tmp_path / "a.csv", content).stored
    assert (post["platform"], bool(post["url"])) == (platform, is_linked)
