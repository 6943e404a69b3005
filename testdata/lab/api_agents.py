"""The Gemini API, which Gemini CLI calls, and the Responses API, which Codex calls."""
import json

from replies import paced, serial


def sample(schema):
    """Returns the simplest value that fits a JSON schema, for a side request."""
    kind = str(schema.get("type", "")).lower()
    if "enum" in schema:
        return schema["enum"][0]
    if kind == "object":
        return {key: sample(value) for key, value in schema.get("properties", {}).items()}
    return {"integer": 1, "number": 1, "boolean": False, "array": []}.get(kind, "Demo")


class Agent:
    """What the two have in common. mock.py says what an API's class has."""

    @property
    def is_side(self):
        return bool(self.schema) or not self.tools  # a title, or the choice of a model

    def side_reply(self):
        return json.dumps(sample(self.schema)) if self.schema else "Demo"

    @staticmethod
    def error(status, text):
        return {"error": {"code": status, "message": text}}


class Gemini(Agent):
    """generateContent and streamGenerateContent."""

    def __init__(self, request, path):
        self.streams = path.endswith(":streamGenerateContent")
        config = request.get("generationConfig", {})
        self.schema = config.get("responseJsonSchema") or config.get("responseSchema")
        self.tools = [f["name"] for t in request.get("tools", []) for f in t.get("functionDeclarations", [])]
        users = [c for c in request.get("contents", []) if c.get("role") == "user"]
        self.user = [p["text"] for c in users[-1:] for p in c["parts"] if "text" in p][-1:]

    def parts(self, reply):
        for block in reply["blocks"]:
            if block["type"] == "thinking":
                yield {"text": block["thinking"], "thought": True}
            elif block["type"] == "tool_use":
                name = "run_shell_command" if block["name"] == "Bash" else block["name"]
                yield {"functionCall": {"name": name, "args": block.get("input", {})}, "thoughtSignature": "bW9jaw=="}
            else:
                yield from ({"text": chunk} for chunk in paced(block["text"], reply))

    def response(self, parts, **end):
        usage = {"promptTokenCount": 100, "candidatesTokenCount": 10, "totalTokenCount": 110}
        return {"candidates": [{"content": {"role": "model", "parts": parts}, "index": 0, **end}], "usageMetadata": usage}

    def whole(self, reply):
        return self.response(list(self.parts(reply)), finishReason="STOP")

    def events(self, reply):
        for part in self.parts(reply):
            yield self.response([part])
        yield self.response([{"text": ""}], finishReason="STOP")


class Responses(Agent):
    """The Responses API, which Codex always streams."""

    def __init__(self, request, path):
        self.streams = True
        self.schema = ((request.get("text") or {}).get("format") or {}).get("schema")
        items = request.get("input", [])
        tools = (request.get("tools") or []) + [t for i in items for t in i.get("tools", [])]
        self.tools = [t.get("name", t.get("type")) for group in tools for t in group.get("tools", [group])]
        users = [i for i in items if i.get("role") == "user"]
        self.user = [p["text"] for i in users[-1:] for p in i["content"] if "text" in p][-1:]

    def call(self, block):
        name, arguments = block["name"], dict(block.get("input", {}))
        if name == "Bash":
            name, arguments["cmd"] = "exec_command", arguments.pop("command")
            arguments.pop("description", None)
        call = {"call_id": f"call_{next(serial)}"}
        if name not in self.tools and "exec" in self.tools:  # tools are reached through a script
            script = f"text(await tools.{name}({json.dumps(arguments)}))"
            return {**call, "type": "custom_tool_call", "name": "exec", "input": script}
        return {**call, "type": "function_call", "name": name, "arguments": json.dumps(arguments)}

    def events(self, reply):
        response = {"id": f"resp_{next(serial)}"}
        yield {"type": "response.created", "response": response}
        for index, block in enumerate(reply["blocks"]):
            item = {"id": f"item_{next(serial)}"}
            place = {"output_index": index, "item_id": item["id"]}
            if block["type"] == "tool_use":
                item |= self.call(block)
            elif block["type"] == "thinking":
                item |= {"type": "reasoning", "summary": [{"type": "summary_text", "text": block["thinking"]}]}
            else:
                item |= {"type": "message", "role": "assistant", "content": []}
                yield {"type": "response.output_item.added", "output_index": index, "item": item}
                for chunk in paced(block["text"], reply):
                    yield {"type": "response.output_text.delta", **place, "content_index": 0, "delta": chunk}
                item["content"] = [{"type": "output_text", "text": block["text"]}]
            yield {"type": "response.output_item.done", "output_index": index, "item": item}
        usage = {"input_tokens": 100, "output_tokens": 10, "total_tokens": 110}
        yield {"type": "response.completed", "response": {**response, "usage": usage}}
