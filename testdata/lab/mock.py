"""A mock of three programs' APIs, which plays a scenario's replies in order.

It listens on 127.0.0.1 only. Each API is a class that is made from one request, and has:

    user          the texts of the last message of the user
    history       those of all the user's messages, if it is Claude Code's
    is_side       whether the request is for a title or the like, and so takes no reply
    side_reply()  the text that answers such a request
    streams       whether the response is events(reply), or else whole(reply)
    error()       the body of a failure
"""
import argparse
import json
import os
import signal
import socketserver
import time
from http.server import BaseHTTPRequestHandler

from api_agents import Gemini, Responses
from api_claude import Messages
from replies import Script, normalize

APIS = {
    "/v1/messages": Messages,
    "/responses": Responses,
    ":generateContent": Gemini,
    ":streamGenerateContent": Gemini,
}
TOKEN_COUNTS = {
    "/v1/messages/count_tokens": {"input_tokens": 100},
    ":countTokens": {"totalTokens": 100},
}


def by_ending(table, path):
    return next((value for ending, value in table.items() if path.endswith(ending)), None)


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        try:
            super().handle()
        except ConnectionError:
            pass  # an interrupted turn closes its connection

    def log_message(self, *_):
        pass

    def do_HEAD(self):
        self.send_response(200)
        self.send_header("Content-Length", "0")
        self.end_headers()

    def do_GET(self):
        self.send_json(404, Messages.error(404, "Not found"))

    def do_POST(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        path = self.path.partition("?")[0]
        if count := by_ending(TOKEN_COUNTS, path):
            return self.send_json(200, count)
        api_class = by_ending(APIS, path)
        if not api_class:
            return self.do_GET()
        try:
            api = api_class(json.loads(body), path)
        except ValueError:
            return self.send_json(400, api_class.error(400, "The body is not JSON"))
        reply = normalize(api.side_reply()) if api.is_side else self.script_for(api).take(api.user[-1:])
        self.server.log.write(json.dumps({"side": api.is_side, "path": path, "user": api.user}) + "\n")
        time.sleep(reply.get("wait", 0))
        if "error" in reply:
            error = api.error(reply["error"], reply.get("message", "Mock error"))
            self.send_json(reply["error"], error, reply.get("headers"))
        elif api.streams:
            self.stream(api.events(reply))
        else:
            self.send_json(200, api.whole(reply))

    def script_for(self, api):
        """Returns the script of the conversation's latest prompt that has one of its own, or else the scenario's."""
        for text in reversed(getattr(api, "history", api.user)):
            if script := self.server.by_prompt.get(text.strip().partition("\n")[0]):
                return script
        return self.server.script

    def send_json(self, status, value, headers=None):
        body = json.dumps(value, separators=(",", ":")).encode()
        self.send_response(status)
        for name, text in {"Content-Type": "application/json", **(headers or {})}.items():
            self.send_header(name, text)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def stream(self, source):
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.send_header("Transfer-Encoding", "chunked")
        self.end_headers()
        for event in source:
            name = f"event: {event['type']}\n" if "type" in event else ""
            data = f"{name}data: {json.dumps(event)}\n\n".encode()
            self.wfile.write(b"%x\r\n%s\r\n" % (len(data), data))
        self.wfile.write(b"0\r\n\r\n")


class Server(socketserver.ThreadingTCPServer):
    allow_reuse_address = True
    daemon_threads = True
    request_queue_size = 64


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scenario")
    parser.add_argument("--port", type=int, default=0, help="default: a free one, which is printed")
    parser.add_argument("--log", default=os.devnull, help="append a JSON line for each request")
    parser.add_argument("--detach", action="store_true", help="return once listening")
    args = parser.parse_args()
    with open(args.scenario, encoding="utf-8") as source:
        scenario = json.load(source)
    server = Server(("127.0.0.1", args.port), Handler)
    server.script = Script(scenario.get("replies", []))
    server.by_prompt = {line: Script(replies) for line, replies in scenario.get("by_prompt", {}).items()}
    server.log = open(args.log, "a", buffering=1, encoding="utf-8")
    print(server.server_address[1], flush=True)
    if args.detach:
        if os.fork():
            os._exit(0)
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        os.setpgid(0, 0)
    server.serve_forever()


if __name__ == "__main__":
    main()
