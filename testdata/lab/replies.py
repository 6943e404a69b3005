"""A scenario's replies: their forms, their order and their pace. README.md describes them."""
import itertools
import threading
import time

DEFAULT_CHUNK = 24  # characters in one streamed delta
DEFAULT_DELAY = 0.005  # seconds between deltas

serial = itertools.count(1)  # for the ids of messages and tool calls


def normalize(reply):
    """Returns a reply in its long form: an object with `blocks` or `error`."""
    if not isinstance(reply, dict):
        reply = {"blocks": [reply] if isinstance(reply, str) else reply}
    blocks = reply.get("blocks", [reply["text"]] if "text" in reply else [])
    blocks = [{"type": "text", "text": b} if isinstance(b, str) else b for b in blocks]
    return {**reply, "blocks": blocks}


def calls_tool(blocks):
    return any(b["type"] == "tool_use" for b in blocks)


def paced(text, reply):
    """Yields text in chunks, sleeping as the reply asks."""
    size, pause = reply.get("chunk", DEFAULT_CHUNK), reply.get("pause")
    parts = [text]
    if pause and pause["after"] in text:
        cut = text.index(pause["after"]) + len(pause["after"])
        parts = [text[:cut], text[cut:]]
    for n, part in enumerate(parts):
        if n:
            time.sleep(pause["seconds"])
        for at in range(0, len(part), size):
            yield part[at : at + size]
            time.sleep(reply.get("delay", DEFAULT_DELAY))


class Script:
    """Hands out replies in order. The last one repeats once they run out."""

    def __init__(self, replies):
        self.replies = [normalize(r) for r in replies] or [normalize("OK.")]
        self.position = 0
        self.failing = None  # the prompt that the current error was sent to
        self.failures = 0
        self.lock = threading.Lock()

    def take(self, prompt):
        with self.lock:
            if self.failures:
                times = self.current().get("times")
                if prompt != self.failing or (times and self.failures >= times):
                    self.position += 1
                    self.failures = 0
            reply = self.current()
            if "error" in reply:
                self.failing = prompt
                self.failures += 1
            else:
                self.position += 1
            return reply

    def current(self):
        if self.position < len(self.replies):
            return self.replies[self.position]
        last = self.replies[-1]
        # Repeating a tool call would never end the turn.
        return normalize("Done.") if calls_tool(last["blocks"]) else last
