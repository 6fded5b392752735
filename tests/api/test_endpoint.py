"""The server over plain HTTP, as a program in any language meets it."""

import asyncio
import json

import httpx
import pytest
from graphql import build_client_schema, get_introspection_query, parse, validate

from mimir import Client, Refused
from mimir.api.schema.document_cache import documents
from mimir.api.schema.root import schema
from mimir.api.server.rate_limit import RateLimit, RateLimited
from mimir.core.base import limits
from mimir.testing.server import ADMIN_KEY, Server
from tests.generate import ROOT


@pytest.fixture
def http(server, project):
    headers = {"Authorization": f"Bearer {ADMIN_KEY}", "X-Mimir-Project": project}
    with httpx.Client(base_url=server.url, headers=headers, timeout=60) as client:
        yield client


def ask(http, query, **variables):
    return http.post("/graphql", content=json.dumps({"query": query, "variables": variables})).json()


def problem(reply):
    [error] = reply["errors"]
    return error["extensions"]["code"], error["message"]


def test_the_contracts_queries(http, add):
    add("a")
    reply = ask(
        http,
        """{
          taskContext(taskId: "a", agentType: WORKER, options: {maxFiles: 3}) {
            context { __typename ... on WorkerContext { title status } }
          }
          qc: taskContext(taskId: "a", agentType: QC) { context { __typename } }
          pm: taskContext(taskId: "a") { context { __typename } metrics { reductionPercent } }
          validateContextReduction(taskId: "a") { valid metrics { fieldsRemoved } }
        }""",
    )
    assert reply == {
        "data": {
            "taskContext": {
                "context": {"__typename": "WorkerContext", "title": "Task a", "status": "pending"}
            },
            "qc": {"context": {"__typename": "QCContext"}},
            "pm": {"context": {"__typename": "PMContext"}, "metrics": {"reductionPercent": 0}},
            "validateContextReduction": {"valid": False, "metrics": {"fieldsRemoved": ["fullSubgraph"]}},
        }
    }


def test_a_mutation_is_refused_as_data(http):
    reply = ask(
        http, 'mutation { taskCreate(task: {title: " "}) { result { id } refusal { code field message } } }'
    )
    refusal = {"code": "INVALID", "field": "task.title", "message": "task.title: must not be blank."}
    assert reply == {"data": {"taskCreate": {"result": None, "refusal": refusal}}}


def test_the_examples_are_valid(http):
    served = build_client_schema(ask(http, get_introspection_query())["data"])
    assert validate(served, parse((ROOT / "graphql/examples.graphql").read_text())) == []


@pytest.mark.parametrize("header", ["", "Bearer", "Basic abc", "Bearer mimir_unknown"])
def test_a_request_needs_a_key(header, http):
    reply = http.post("/graphql", json={"query": "{ me { name } }"}, headers={"Authorization": header})
    assert (reply.status_code, problem(reply.json())[0]) == (401, "UNAUTHENTICATED")


@pytest.mark.parametrize(
    "body", [b"", b"\xff", b"[]", b'{"query": 1}', b"[" * 100_000], ids=lambda it: str(it[:12])
)
def test_a_malformed_body_is_named(body, http):
    reply = http.post("/graphql", content=body)
    assert (reply.status_code, "body" in problem(reply.json())[1]) == (400, True)


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ('{ task(id: "x") { id } }', "There is no task 'x'"),
        ('{ taskContext(taskId: "x", agentType: BOSS) { agentType } }', "'BOSS' does not exist"),
        (
            '{ taskContext(taskId: "x", options: {maxFiles: -1}) { agentType } }',
            "options.maxFiles: input should be",
        ),
        ("{ tasks(first: 1001) { cursor } }", "less than or equal to 1000"),
        ('{ tasks(after: "x") { cursor } }', "after: "),
        ("{ tasks {", "Syntax Error"),
        ("subscription { events }", "subscription"),
        ("{" + " ".join(f"a{n}: planSize" for n in range(31)) + "}", "31 aliases found"),
        ("{ me " + "{ a " * 13 + "}" * 14, "maximum operation depth of 12"),
        ("{ a" * 5000 + "}" * 5000, "too deeply"),
        ("{" + " planSize" * 30_000 + "}", "20000 tokens"),
        ("{ ...A } fragment A on Query { ...A }", "within itself"),
    ],
    ids=lambda it: it[:24],
)
def test_a_bad_query_is_named(query, message, http):
    assert message in " ".join(error["message"] for error in ask(http, query)["errors"])


def test_half_a_surrogate_pair_is_refused(http):
    query = "mutation($task: NewTaskInput!) { taskCreate(task: $task) { refusal { message } } }"
    for field, value in [("description", "\ud800"), ("metadata", {"a": "\ud800"})]:
        reply = ask(http, query, task={"title": "T", field: value})
        assert reply["data"]["taskCreate"]["refusal"]["message"].startswith(f"task.{field}: ")


def test_only_an_import_may_have_a_large_body(http):
    padding = " " * limits.BODY_BYTES
    reply = http.post("/graphql", content=json.dumps({"query": "{ planSize }"}) + padding)
    assert (reply.status_code, problem(reply.json())[0]) == (413, "TOO_LARGE")
    importing = json.dumps({"query": "mutation { planImport(plan: {}) { result { unchanged } } }"})
    assert http.post("/graphql", content=importing + padding).json()["data"]["planImport"]["result"] == {
        "unchanged": 0
    }


def test_health_and_metrics(http, add, worker, admin, project):
    add("a")
    worker.task_context("a")
    assert [http.get(path).json()["status"] for path in ("/health", "/health/live")] == ["ok", "ok"]
    metrics = http.get("/metrics").text
    assert f'mimir_queue_depth{{project="{project}",stage="work"}} 1.0' in metrics
    for name in (
        "field_seconds_count",
        "context_reduction_percent_count",
        "contexts_under_target_total",
        "lapsed",
    ):
        assert f"\nmimir_{name}" in metrics
    key = admin.key_create("planner", "pm").secret
    assert http.get("/metrics", headers={"Authorization": f"Bearer {key}"}).status_code == 403


@pytest.mark.parametrize(
    "body",
    [
        {"query": "query A { planSize }", "operationName": "B"},
        {"query": "query A { planSize } query B { planSize }", "operationName": "C"},
        {"query": "fragment A on Query { planSize }"},
        {"query": "{ tasks {"},
        {"query": "{ nothing }"},
        {"query": "query($id: String!) { task(id: $id) { id } }", "variables": {"id": 1}},
    ],
    ids=lambda it: it["query"][:16],
)
def test_a_request_that_never_ran_has_no_data(body, http):
    for kind, status in (("application/json", 200), ("application/graphql-response+json", 400)):
        reply = http.post("/graphql", json=body, headers={"Accept": f"{kind}, application/json;q=0.9"})
        assert (reply.status_code, reply.headers["content-type"].split(";")[0]) == (status, kind)
        assert list(reply.json()) == ["errors"]


def test_a_field_that_fails_has_run_and_its_error_is_short(http):
    body = {"query": '{ task(id: "x") { id } }'}
    reply = http.post("/graphql", json=body, headers={"Accept": "application/graphql-response+json"})
    assert (reply.status_code, reply.json()["data"]) == (200, None)
    assert len(str(Refused(f"Cannot read {'x' * 100_000}: mend it."))) <= limits.ERROR_CHARACTERS
    assert len(json.dumps(ask(http, "{" + " ".join(f"a{n}{'x' * 9000}" for n in range(200)) + "}"))) < 25_000


def test_the_cache_of_queries_keeps_to_its_size():
    def run(query):
        assert asyncio.run(schema.execute(query)).data

    run(large := "{ __typename }" + " " * limits.CACHED_QUERY_BYTES)
    run("{ __typename }")
    assert (large in documents, "{ __typename }" in documents) == (False, True)
    for number in range(40):
        run(f"{{ __typename }} # {number} {'x' * 60_000}")
    assert ("{ __typename }" in documents, documents.currsize <= limits.QUERY_CACHE_BYTES) == (False, True)


def test_a_key_has_a_burst_and_then_its_rate():
    now = 0
    limit = RateLimit(2, lambda: now)

    def allowed(key):
        for count in range(100):
            try:
                limit.count(key)
            except RateLimited:
                return count
        return None

    assert (allowed("a"), allowed("b")) == (10, 10)
    now = 1.5
    assert allowed("a") == 3
    now = 100
    assert allowed("a") == 10


def test_a_key_over_its_rate_is_told_to_wait_and_a_client_does(neo4j, tmp_path, monkeypatch, project):
    monkeypatch.setenv("MIMIR_RATE_LIMIT", "1")
    with (
        Server(neo4j, tmp_path) as own,
        httpx.Client(headers={"Authorization": f"Bearer {ADMIN_KEY}"}) as http,
    ):
        replies = [http.post(f"{own.url}/graphql", json={"query": "{ __typename }"}) for _ in range(30)]
        refused = next(it for it in replies if it.status_code != 200)
        assert (refused.status_code, refused.headers["retry-after"]) == (429, "1")
        assert Client(own.url, ADMIN_KEY, project, retry_seconds=0.01).me().name == "admin"
