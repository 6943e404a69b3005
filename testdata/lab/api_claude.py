"""The Messages API, which Claude Code calls."""
import json

from replies import calls_tool, paced, serial

# Claude Code sends these with the full tool list, like a real turn.
SIDE_PREFIXES = ("Warmup", "[SUGGESTION MODE")

ERROR_TYPES = {
    400: "invalid_request_error",
    401: "authentication_error",
    403: "permission_error",
    404: "not_found_error",
    429: "rate_limit_error",
    529: "overloaded_error",
}


def texts(content):
    if isinstance(content, str):
        return [content]
    return [b["text"] for b in content or [] if b.get("type") == "text"]


def complete(block):
    if block["type"] == "tool_use":
        return {"id": f"toolu_{next(serial):024d}", "input": {}, **block}
    if block["type"] == "thinking":
        return {"signature": "bW9jaw==", **block}
    return block


def deltas(block, reply):
    kind = block["type"]
    if kind == "tool_use":
        yield {"type": "input_json_delta", "partial_json": json.dumps(block["input"])}
        return
    for chunk in paced(block[kind], reply):
        yield {"type": f"{kind}_delta", kind: chunk}
    if kind == "thinking":
        yield {"type": "signature_delta", "signature": block["signature"]}


class Messages:
    """One request. mock.py says what an API's class has."""

    def __init__(self, request, path):
        self.request = request
        self.streams = bool(request.get("stream"))
        users = [m for m in request.get("messages", []) if m.get("role") == "user"]
        self.user = texts(users[-1]["content"]) if users else []
        self.history = [text for m in users for text in texts(m["content"])]
        self.is_side = not request.get("tools") or any(text.startswith(SIDE_PREFIXES) for text in self.user)

    def side_reply(self):
        system = " ".join(texts(self.request.get("system")))
        if "isNewTopic" in system:
            return '{"isNewTopic": false, "title": null}'
        if "<policy_spec>" in " ".join(self.user):
            return "none"
        if "is_displaying_contents" in system:
            return "<is_displaying_contents>false</is_displaying_contents><filepaths></filepaths>"
        if self.request.get("tools"):
            return ""
        wants_json = '"title"' in system + json.dumps(self.request.get("output_config"))
        return '{"title": "Demo"}' if wants_json else "Demo"

    @staticmethod
    def error(status, text):
        return {"type": "error", "error": {"type": ERROR_TYPES.get(status, "api_error"), "message": text}}

    def whole(self, reply):
        blocks = [complete(b) for b in reply["blocks"]]
        return {
            "id": f"msg_{next(serial):024d}",
            "type": "message",
            "role": "assistant",
            "model": self.request.get("model", "mock"),
            "content": blocks,
            "stop_reason": "tool_use" if calls_tool(blocks) else "end_turn",
            "stop_sequence": None,
            "usage": {"input_tokens": 100, "output_tokens": 1 + len(json.dumps(blocks)) // 4},
        }

    def events(self, reply):
        whole = self.whole(reply)
        empty = {"text": {"text": ""}, "thinking": {"thinking": "", "signature": ""}, "tool_use": {"input": {}}}
        usage = {**whole["usage"], "output_tokens": 1}
        yield {"type": "message_start", "message": {**whole, "content": [], "stop_reason": None, "usage": usage}}
        for index, block in enumerate(whole["content"]):
            yield {"type": "content_block_start", "index": index, "content_block": {**block, **empty[block["type"]]}}
            for delta in deltas(block, reply):
                yield {"type": "content_block_delta", "index": index, "delta": delta}
            yield {"type": "content_block_stop", "index": index}
        end = {"stop_reason": whole["stop_reason"], "stop_sequence": None}
        yield {"type": "message_delta", "delta": end, "usage": whole["usage"]}
        yield {"type": "message_stop"}
