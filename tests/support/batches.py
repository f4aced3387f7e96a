"""Anthropic's Message Batches API on a loopback port, beside the Messages API.

with BatchServer() as server:
    server.use(monkeypatch)
    server.finish()                      # ends every batch; `faults` apply to its requests in turn
    server.finish("expired", "errored")  # the first two requests get no reply
"""

import json
from datetime import UTC, datetime

from tests.support.loopback import Response
from tests.support.models import AnthropicServer

BATCHES = "/v1/messages/batches"


class BatchServer(AnthropicServer):
    def __init__(self, **options):
        super().__init__(**options)
        self.batches = {}  # the requests, by batch id
        self.results = {}
        self.refuses = None  # a Response in place of taking the next batch
        self.loses_answer = False  # takes the next batch, and then fails

    @property
    def bodies(self):
        return [json.loads(request.body) for request in self.requests if request.path == self.path]

    def finish(self, *unanswered):
        waiting = list(unanswered)
        for batch_id in self.batches.keys() - self.results.keys():
            lines = [
                {"custom_id": request["custom_id"], "result": self._result(request, waiting and waiting.pop(0))}
                for request in self.batches[batch_id]
            ]
            self.results[batch_id] = lines[::-1]  # the service promises no order

    def respond(self, request):
        if not request.path.startswith(BATCHES):
            return super().respond(request)
        batch_id, _, results = request.path.removeprefix(BATCHES).strip("/").partition("/")
        if request.method == "POST":
            return self._create(json.loads(request.body)["requests"])
        if not batch_id:
            return Response(json.dumps({"data": [self._state(name) for name in self.batches], "has_more": False}))
        if batch_id not in self.batches:
            return self.error(404, "No such batch")
        if results:
            return Response("\n".join(map(json.dumps, self.results[batch_id])), content_type="application/binary")
        return Response(json.dumps(self._state(batch_id)))

    def _create(self, requests):
        if refusal := self.refuses:
            self.refuses = None
            return refusal
        batch_id = f"msgbatch_{len(self.batches) + 1}"
        self.batches[batch_id] = requests
        if self.loses_answer:
            self.loses_answer = False
            return self.error(500)
        return Response(json.dumps(self._state(batch_id)))

    def _state(self, batch_id):
        has_ended = batch_id in self.results
        return {
            "id": batch_id,
            "type": "message_batch",
            "processing_status": "ended" if has_ended else "in_progress",
            "created_at": datetime.now(UTC).isoformat(),
            "request_counts": {"succeeded" if has_ended else "processing": len(self.batches[batch_id])},
            "results_url": f"{self.url}{BATCHES}/{batch_id}/results" if has_ended else None,
        }

    def _result(self, request, unanswered):
        if unanswered == "errored":
            return {"type": "errored", "error": self.error_body(529, "Overloaded", None)}
        if unanswered:
            return {"type": unanswered}
        fault = self.faults.pop(0) if self.faults else None
        return {"type": "succeeded", "message": self.answer(request["params"], fault, len(json.dumps(request)))}
