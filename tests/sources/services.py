"""Reddit and X as local servers that page, limit and fail as their documentation says."""

import base64
import json
import re
import threading
import time
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

SECRET = "a-secret-for-tests"


class Service:
    """Holds posts, newest first. `faults` are given in place of the replies with those numbers."""

    def __init__(self):
        self.posts, self.requests, self.faults = [], [], {}

    def answer(self, path, query, headers):
        self.requests.append(query | {"path": path})
        return self.faults.pop(len(self.requests), None) or self.search(path, query, headers)

    def matching(self, query, text):
        assert len(query) <= 512
        phrases = re.findall(r'"([^"]+)"', query.lower())
        return [post for post in self.posts if any(phrase in post[text].lower() for phrase in phrases)]


class FakeReddit(Service):
    CAP = 250

    def add(self, *titles):
        for title in titles:
            n = len(self.posts)
            post = {"id": f"s{n}", "name": f"t3_s{n}", "title": title, "selftext": "", "author": "Crumb_Fan"}
            self.posts.insert(0, post | {"subreddit": "Baking", "created_utc": 1.6e9 + n})

    def answer(self, path, query, headers):
        if path != "/api/v1/access_token":
            return super().answer(path, query, headers)
        if base64.b64decode(headers["Authorization"].split()[1]).decode() != f"app:{SECRET}":
            return 401, {}, {"message": "Unauthorized", "error": 401}
        return 200, {}, {"access_token": "granted", "token_type": "bearer", "expires_in": 86400, "scope": "*"}

    def search(self, path, query, headers):
        assert (headers["Authorization"], query["restrict_sr"], query["sort"]) == (
            "bearer granted",
            "on",
            "new",
        )
        closed = {
            "secret": (403, {}, {"reason": "private", "message": "Forbidden", "error": 403}),
            "outlawed": (404, {}, {"reason": "banned", "message": "Not Found", "error": 404}),
            "nowhere": (302, {"Location": "/subreddits/search.json?q=nowhere"}, {}),
        }
        if reply := closed.get(path.split("/")[2]):
            return reply
        found = self.matching(query["q"], "title")[: self.CAP]
        start = [post["name"] for post in found].index(query["after"]) + 1 if "after" in query else 0
        page = found[start : start + min(int(query["limit"]), 100)]
        after = page[-1]["name"] if start + len(page) < len(found) else None
        children = [{"kind": "t3", "data": post} for post in page]
        return 200, {}, {"kind": "Listing", "data": {"after": after, "children": children}}


class FakeX(Service):
    def add(self, *texts, days_ago=0):
        moment = int((time.time() - days_ago * 86400) * 1000) - 1_288_834_974_657
        for text in texts:
            self.posts.insert(
                0, {"id": str((moment << 22) + len(self.posts)), "text": text, "days": days_ago}
            )

    def search(self, path, query, headers):
        if headers["Authorization"] != f"Bearer {SECRET}":
            return 401, {}, {"title": "Unauthorized", "type": "about:blank", "status": 401}
        assert path == "/2/tweets/search/recent"
        assert "expansions" not in query  # X charges for each author that it expands
        assert 10 <= int(query["max_results"]) <= 100
        if any(post["id"] == query.get("since_id") and post["days"] > 7 for post in self.posts):
            return 400, {}, {"title": "Invalid Request", "detail": "since_id is too old"}
        found = self.matching(query["query"], "text")
        found = [post for post in found if int(post["id"]) > int(query.get("since_id", 0))]
        start = int(query.get("next_token", 0))
        page = [self._tweet(post, query["tweet.fields"]) for post in found[start : start + 100]]
        meta = {"result_count": len(page)} | (
            {"next_token": str(start + 100)} if found[start + 100 :] else {}
        )
        return 200, {}, {"meta": meta} | ({"data": page} if page else {})

    @staticmethod
    def _tweet(post, fields):
        tweet = {"id": post["id"], "text": post["text"][:280], "author_id": "7"}
        is_long = len(post["text"]) > 280 and "note_tweet" in fields
        return tweet | ({"note_tweet": {"text": post["text"]}} if is_long else {})


@contextmanager
def serving(service):
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.rfile.read(int(self.headers.get("Content-Length", 0)))
            url = urlsplit(self.path)
            status, headers, body = service.answer(url.path, dict(parse_qsl(url.query)), self.headers)
            self.send_response(status)
            for name, value in headers.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(json.dumps(body).encode())

        do_POST = do_GET

        def log_message(self, *arguments):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()
