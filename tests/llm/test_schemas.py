import json

import pytest

from researchwiki.llm.schemas import TEXT, object_of
from tests.support.model_bench import audit_rows, model_in, question_about
from tests.support.models import SERVERS

OBJECTIONS = {
    "claude": "Schema is too complex for compilation.",
    "ollama": "invalid format: expected json",
    "openai": "'response_format' of type 'json_schema' is not supported with this model.",
}


@pytest.mark.parametrize("name", SERVERS)
def test_a_server_that_cannot_take_the_schema_gets_it_in_the_prompt_for_the_rest_of_the_run(
    name, tmp_path, monkeypatch
):
    with SERVERS[name]() as server:
        server.use(monkeypatch)
        server.faults.append(server.error(400, OBJECTIONS[name]))
        model = model_in(tmp_path, name)
        replies = [model.ask(question_about(source)) for source in (1, 2)]
        assert model_in(tmp_path, name).ask(question_about(1)) == replies[0]

    schema = json.dumps(object_of(tldr=TEXT), separators=(",", ":"))
    assert [schema in prompt for prompt in server.prompts] == [False, True, True]
    assert ['format"' in json.dumps(body) for body in server.bodies] == [True, False, False]
    assert [row["status"] for row in audit_rows(tmp_path)] == ["no_schema", "ok", "ok"]
