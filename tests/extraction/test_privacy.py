import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from folkgraph.extraction.privacy import public_link, without_names

PRIVATE = {
    "[user]": [
        "@zed",
        "@zed_k",
        "@zed.quill.bsky.social",
        "@zed@social.example",
        "@zed-quill",
        "u/zed",
        "/u/zed-q",
        r"/u/zed\_q",
        "/user/zed/comments",
        "r/u_zed",
        "zed#0420",
        "<@4711>",
        "zed.o'quill+x@mail.example.org",
        "zed@uni.ac.jp",
        "zed [at] mail [dot] org",
        "zed(at)mail.org",
        "zed at mail dot com",
    ],
    "[link]": [
        "https://example.org/~zed?mail=zed@example.org&token=1",
        "HTTP://EXAMPLE.ORG/ZED",
        "www.zed.museum",
        "reddit.com/u/zed",
        "Facebook.com/zed.quill.7",
        "t.me/zed",
        "social.example/@zed",
        "zed.tumblr.com",
        "zed.bsky.social",
        "example.shop?ref=zed",
        "?user=zed&token=1",
        "at://did:plc:zed/app.bsky.feed.post/1",
        "mailto:zed@example.org",
    ],
    "[phone]": [
        "+1 202 555 0147",
        "(202) 555-0147",
        "202.555.0147",
        "1-800-555-0100",
        "2025550147",
        "555-0147",
        "202 - 555 - 0147x12",
        "+44 (0)20 7946 0958",
        "030/1234567",
        "06 12 34 56 78",
        "+919876543210",
    ],
}
CASES = [(text, placeholder) for placeholder, texts in PRIVATE.items() for text in texts]


@pytest.mark.parametrize(("text", "placeholder"), CASES)
def test_what_identifies_a_person_is_replaced(text, placeholder):
    for frame in ("{}", "Ask {}.", "Ask ({}), then go", "So: {} knows"):
        assert without_names(frame.format(text)) == frame.format(placeholder)


@pytest.mark.parametrize(
    "text",
    [
        "They work 35-40 hours, earn $1,200,000 or 50000-60000, and number 83 000 000 or 1000000.",
        "From 1939-1945, in 2008 2009 2010, on 2020-01-31 and 31.01.2020, by 3.1415926 or 3.5-4.0/5.0.",
        "They score 2400 (1460 before), or 101 (18.4/20).",
        "They love bread.It is so.me too, and/or U.S./U.K. folk, e.g. in r/germany. Meet @ noon, 24/7.",
    ],
)
def test_ordinary_text_stays(text):
    assert without_names(text) == text


@given(st.lists(st.sampled_from([text for text, _ in CASES])), st.sampled_from([" ", ", ", " cc", "\n"]))
def test_no_name_survives_in_company(texts, between):
    texts = [text for text in texts if between != " cc" or text.startswith("@")]
    assert "zed" not in without_names(between.join(texts)).lower()


@pytest.mark.parametrize("piece", ["a.", "a", "@a.", "1 ", "11-", "a dot ", "u/", "a-", "?a"])
def test_time_is_linear(piece):
    start = time.process_time()
    without_names(piece * 20_000 + " x.yz @ dot 11")
    assert time.process_time() - start < 2


@pytest.mark.parametrize(
    ("url", "kept"),
    [
        (
            "https://www.reddit.com/r/tea/comments/a1/green_tea/b2/?utm_name=zed",
            "https://www.reddit.com/r/tea/comments/a1/green_tea/b2/",
        ),
        ("https://www.reddit.com/api/info?id=t1_b2", ...),
        ("https://x.com/i/status/12", ...),
        ("https://www.youtube.com/watch?v=aB-c1&lc=Ug.x", ...),
        ("https://boards.4chan.org/int/thread/12#p13", ...),
        ("https://news.example.co.uk/item?id=12", ...),
        ("https://zed:secret@example.org/t/12?id=zed#zed", "https://example.org/t/12"),
        ("https://www.reddit.com/r/u_zed/comments/a1/", None),
        ("https://www.facebook.com/1000123/posts/12", None),
        ("https://example.org/zed.quill.7/posts/12", None),
        ("https://example.org/users/12", None),
        ("https://zed.example.org/post/12", None),
        ("https://annlee.example/post/12", None),
        ("javascript:alert(1)", None),
        ("https://[", None),
    ],
)
def test_a_link_is_kept_only_as_far_as_it_names_nobody(url, kept):
    assert public_link(url, author="Ann Lee") == (url if kept is ... else kept)
