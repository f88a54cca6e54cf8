"""Batches on the loopback provider, after OpenAI's and Anthropic's API references for them."""

import json
import time
from dataclasses import dataclass, field
from datetime import UTC, datetime

from tests.support.loopback import Http, Request, Say, body_of, error


@dataclass
class HeldBatch:
    bodies: dict
    metadata: dict | None = None
    created_at: float = field(default_factory=time.time)
    ending: str | None = None
    results: dict = field(default_factory=dict)


class BatchServer:
    """`answer` replies to direct and batched calls alike, and `charged` has the body of each that it was asked."""

    def __init__(self, provider, answer):
        self.answer, self._url = answer, provider.url
        self.batches, self.charged, self.direct, self._files = {}, [], [], {}
        self.after_creating = lambda response: response
        provider.respond = self._respond

    def end(self, ending="completed", finished=None):
        """Each batch that is under way ends, with its first `finished` calls answered."""
        for batch in self.batches.values():
            if batch.ending is None:
                path = "/v1/messages" if batch.metadata is None else "/v1/chat/completions"
                for custom_id, body in list(batch.bodies.items())[:finished]:
                    batch.results[custom_id] = self._answered(Request(body, {}, path))
                batch.ending = ending

    def _answered(self, request):
        reply = self.answer(request)
        if isinstance(reply, Http):
            return reply
        self.charged.append(request.body)
        return Http(200, body_of(Say(reply) if isinstance(reply, str) else reply, request))

    def _respond(self, request):
        parts = request.path.partition("?")[0].split("/")[2:]
        match request.method, parts:
            case "POST", ["messages"] | ["chat", "completions"]:
                self.direct.append(request.body)
                return self._answered(request)
            case "POST", ["files"]:
                name = f"file-{len(self._files)}"
                self._files[name] = [json.loads(x) for x in request.content.splitlines() if x.startswith(b'{"custom')]
                return Http(200, {"id": name, "object": "file", "purpose": "batch"})
            case "POST", ["batches"]:
                lines = self._files[request.body["input_file_id"]]
                held = HeldBatch({line["custom_id"]: line["body"] for line in lines}, request.body["metadata"])
                return self._create(held)
            case "POST", ["messages", "batches"]:
                return self._create(HeldBatch({each["custom_id"]: each["params"] for each in request.body["requests"]}))
            case "GET", [*_, "batches"]:
                return Http(200, {"data": [self._shown(name) for name in reversed(self.batches)], "has_more": False})
            case "GET", [*_, "batches", name] if name in self.batches:
                return Http(200, self._shown(name))
            case "GET", ["messages", "batches", name, "results"]:
                return _lines(_anthropic_result(self.batches[name], key) for key in reversed(self.batches[name].bodies))
            case "GET", ["files", file, "content"]:
                kind, _, name = file.partition("-")
                lines = [_openai_result(self.batches[name], key) for key in reversed(self.batches[name].bodies)]
                return _lines(line for line in lines if _is_good(line) == (kind == "output"))
        return error(404, "Not found")

    def _create(self, batch):
        name = f"batch_{len(self.batches)}"
        self.batches[name] = batch
        return self.after_creating(Http(200, self._shown(name)))

    def _shown(self, name):
        batch = self.batches[name]
        if batch.metadata is not None:
            files = {"output_file_id": f"output-{name}", "error_file_id": f"error-{name}"} if batch.ending else {}
            status = {"status": batch.ending or "in_progress", "created_at": int(batch.created_at)}
            return {"id": name, "object": "batch", "metadata": batch.metadata} | status | files
        unfinished = {"expired" if batch.ending else "processing": len(batch.bodies) - len(batch.results)}
        none = dict.fromkeys(("processing", "errored", "canceled", "expired"), 0)
        return {
            "id": name,
            "type": "message_batch",
            "processing_status": "ended" if batch.ending else "in_progress",
            "request_counts": none | unfinished | {"succeeded": len(batch.results)},
            "created_at": datetime.fromtimestamp(batch.created_at, UTC).isoformat(),
            "results_url": batch.ending and f"{self._url}/v1/messages/batches/{name}/results",
        }


def _lines(records):
    return Http(200, "".join(json.dumps(record) + "\n" for record in records).encode())


def _is_good(line):
    return (line["response"] or {}).get("status_code") == 200


def _openai_result(batch, key):
    if key not in batch.results:
        return {"custom_id": key, "response": None, "error": {"code": f"batch_{batch.ending}", "message": "Not run."}}
    result = batch.results[key]
    return {"custom_id": key, "response": {"status_code": result.status, "body": result.body}, "error": None}


def _anthropic_result(batch, key):
    if key not in batch.results:
        return {"custom_id": key, "result": {"type": "expired" if batch.ending == "expired" else "canceled"}}
    result = batch.results[key]
    outcome = {"type": "succeeded", "message": result.body}
    return {"custom_id": key, "result": outcome if result.status == 200 else {"type": "errored", "error": result.body}}
