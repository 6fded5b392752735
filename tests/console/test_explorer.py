import json

import httpx
from playwright.sync_api import expect

from mimir.testing.server import ADMIN_KEY


def test_a_browser_at_graphql_runs_the_examples_and_reads_the_schema(page, server, project, add, press):
    add("a")
    page.goto(f"{server.url}/graphql#?project={project}")
    page.get_by_label("Key").fill(ADMIN_KEY)
    press("Sign in")
    page.get_by_role("link", name="taskContext", exact=True).click()
    expect(page.get_by_label("Variables")).to_have_value(json.dumps({"taskId": ""}, indent=2))

    page.get_by_label("Variables").fill("{taskId")
    press("Run")
    expect(page.get_by_role("alert")).to_contain_text("The variables are not JSON")
    page.get_by_label("Variables").fill('{"taskId": "a", "agentType": "WORKER"}')
    page.keyboard.press("Control+Enter")
    reply = json.loads(page.get_by_role("region", name="Response").inner_text())
    assert reply["data"]["taskContext"]["context"]["title"] == "Task a"

    press("TaskContext!")
    expect(page.get_by_role("region", name="Schema")).to_contain_text("One role's view of one task.")


def test_a_program_that_gets_graphql_is_told_to_post(server):
    response = httpx.get(f"{server.url}/graphql", trust_env=False)
    assert (response.status_code, response.headers["allow"]) == (405, "POST")
