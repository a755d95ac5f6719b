"""Local HTTP servers that play a service's failures, which no real server can be made to have."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace


@contextmanager
def playing(answer):
    """`answer` takes a request and gives a status, a body and perhaps headers. Requests are kept."""
    requests = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            sent = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            requests.append(
                SimpleNamespace(path=self.path, headers=self.headers, body=json.loads(sent or "{}"))
            )
            status, body, *headers = answer(requests[-1])
            content = body if isinstance(body, bytes) else json.dumps(body).encode()
            self.send_response(status)
            usual = {"Content-Type": "application/json", "Content-Length": len(content), "Retry-After-Ms": 1}
            for name, value in dict(usual, **dict(*headers)).items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(b"" if self.command == "HEAD" else content)

        do_POST = do_HEAD = do_GET

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        try:
            yield SimpleNamespace(address=f"http://127.0.0.1:{server.server_port}", requests=requests)
        finally:
            server.shutdown()


def completion(content, finish="stop", **message):
    choice = {"finish_reason": finish, "message": {"role": "assistant", "content": content, **message}}
    return 200, {"choices": [choice], "usage": {"total_tokens": 1000}}


def rejection(message, status=400):
    return status, {"error": {"message": message}}


def prompt_of(request):
    return request.body["messages"][-1]["content"]
