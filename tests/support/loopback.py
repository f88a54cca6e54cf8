"""A provider on 127.0.0.1 that speaks OpenAI's and Anthropic's protocols, and replies as a test tells it to."""

import json
import threading
import time
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Request:
    body: dict
    headers: dict
    path: str
    method: str = "POST"
    content: bytes = b""
    at: float = field(default_factory=time.monotonic)

    @property
    def model(self):
        return self.body["model"]

    @property
    def prompt(self):
        """The last message's text."""
        content = self.body["messages"][-1]["content"]
        return content if isinstance(content, str) else "".join(part.get("text", "") for part in content)


@dataclass
class Say:
    """A reply, in whichever protocol was spoken. `tools` holds (name, arguments) pairs."""

    text: str | None = None
    finish: str = "stop"
    tools: tuple = ()
    thinking: str | None = None
    usage: tuple | None = (100, 20)
    delay: float = 0


@dataclass
class Http:
    status: int
    body: dict | list | bytes
    headers: dict = field(default_factory=dict)


DROP = object()
"""Close the connection without a word."""


def error(status, message, headers=None, **fields):
    return Http(status, {"error": {"message": message, "type": "error", **fields}}, headers or {})


def _as_openai(say, request):
    message = {"role": "assistant", "content": say.text}
    if say.thinking:
        message["reasoning_content"] = say.thinking
    if say.tools:
        message["tool_calls"] = [
            {"id": f"call_{n}", "type": "function", "function": {"name": name, "arguments": json.dumps(arguments)}}
            for n, (name, arguments) in enumerate(say.tools)
        ]
    choice = {"index": 0, "message": message, "finish_reason": "tool_calls" if say.tools else say.finish}
    body = {"id": "r", "object": "chat.completion", "created": 1, "model": f"{request.model}-v1", "choices": [choice]}
    if say.usage:
        body["usage"] = {
            "prompt_tokens": say.usage[0],
            "completion_tokens": say.usage[1],
            "total_tokens": sum(say.usage),
        }
    return body


def _as_anthropic(say, request):
    content = [{"type": "thinking", "thinking": say.thinking, "signature": "signed"}] if say.thinking else []
    content += [{"type": "text", "text": say.text}] if say.text else []
    content += [
        {"type": "tool_use", "id": f"toolu_{n}", "name": name, "input": arguments}
        for n, (name, arguments) in enumerate(say.tools)
    ]
    reasons = {"stop": "end_turn", "length": "max_tokens", "content_filter": "refusal"}
    return {
        "id": "msg",
        "type": "message",
        "role": "assistant",
        "model": f"{request.model}-v1",
        "content": content,
        "stop_reason": "tool_use" if say.tools else reasons[say.finish],
        "usage": dict(zip(("input_tokens", "output_tokens"), say.usage or (0, 0), strict=True)),
    }


def body_of(say, request):
    return (_as_anthropic if request.path.endswith("/messages") else _as_openai)(say, request)


def streamed(say, request, events=None):
    """A text in two pieces, as each provider's guide to streaming has it. `events` cuts the stream short."""
    whole, pieces = body_of(say, request), (say.text[:5], say.text[5:])
    if "choices" in whole:
        head = {"id": "r", "object": "chat.completion.chunk", "created": 1, "model": whole["model"]}
        choices = [{"index": 0, "delta": {"role": "assistant", "content": piece}} for piece in pieces]
        choices.append({"index": 0, "delta": {}, "finish_reason": say.finish})
        chunks = [head | {"choices": [choice]} for choice in choices]
        chunks += [head | {"choices": [], "usage": whole["usage"]}] if say.usage else []
        lines = [f"data: {json.dumps(chunk)}" for chunk in chunks] + ["data: [DONE]"]
    else:
        opening = whole | {"content": [], "stop_reason": None, "usage": whole["usage"] | {"output_tokens": 1}}
        output = {"output_tokens": whole["usage"]["output_tokens"]}
        chunks = [
            {"type": "message_start", "message": opening},
            {"type": "content_block_start", "index": 0, "content_block": {"type": "text", "text": ""}},
            *({"type": "content_block_delta", "index": 0, "delta": {"type": "text_delta", "text": p}} for p in pieces),
            {"type": "content_block_stop", "index": 0},
            {"type": "message_delta", "delta": {"stop_reason": whole["stop_reason"]}, "usage": output},
            {"type": "message_stop"},
        ]
        lines = [f"event: {chunk['type']}\ndata: {json.dumps(chunk)}" for chunk in chunks]
    return Http(200, "".join(f"{line}\n\n" for line in lines[:events]).encode(), {"Content-Type": "text/event-stream"})


class _Server(ThreadingHTTPServer):
    request_queue_size = 256

    def handle_error(self, request, client_address):
        """Clients that time out or are killed hang up, as tests mean them to."""


class Loopback:
    """`respond` takes a `Request` and returns a text, a `Say`, an `Http` or `DROP`."""

    def __init__(self):
        self.requests = []
        self.respond = lambda request: ""
        self.failures = []
        provider = self

        class Handler(BaseHTTPRequestHandler):
            protocol_version = "HTTP/1.1"
            disable_nagle_algorithm = True

            def do_POST(self):
                sent = self.rfile.read(int(self.headers["Content-Length"] or 0))
                body = json.loads(sent) if sent.startswith(b"{") else {}
                headers = {name.lower(): value for name, value in self.headers.items()}
                response = provider._response(Request(body, headers, self.path, self.command, sent))
                if response is DROP:
                    self.close_connection = True
                    return
                content = response.body if isinstance(response.body, bytes) else json.dumps(response.body).encode()
                self.send_response(response.status)
                headers = {"Content-Type": "application/json", "Content-Length": len(content), **response.headers}
                for name, value in headers.items():
                    self.send_header(name, str(value))
                self.end_headers()
                self.wfile.write(content)

            do_GET = do_POST

            def log_message(self, *arguments):
                pass

        self._server = _Server(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()

    def _response(self, request):
        self.requests.append(request)
        try:
            response = self.respond(request)
        except Exception as failure:
            self.failures.append(failure)
            return error(401, f"the test's own responder failed: {failure!r}")
        response = Say(response) if isinstance(response, str) else response
        if not isinstance(response, Say):
            return response
        time.sleep(response.delay)
        if request.body.get("stream"):
            return streamed(response, request)
        return Http(200, body_of(response, request))

    def model(self, name="m", id=None, settings=""):
        """An entry for flawline.toml. The server sees the id without its provider, which by default is the name."""
        id = id or f"openai/{name}"
        base = self.url if id.startswith("anthropic/") else f"{self.url}/v1"
        return f'[models."{name}"]\nid = "{id}"\napi_base = "{base}"\n{settings}\n'

    def close(self):
        self._server.shutdown()
        self._server.server_close()
