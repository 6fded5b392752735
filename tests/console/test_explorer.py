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


def test_the_explorer_completes_from_the_schema_and_keeps_an_edit(visit, add):
    add("a")
    page = visit("explorer", example="task")
    editor = page.get_by_role("textbox", name="Operation")
    editor.fill("")
    editor.press_sequentially("{ progr")
    page.get_by_role("option", name="progress").click()
    editor.press_sequentially(" { total")
    page.keyboard.press("Escape")
    page.get_by_role("link", name="Board").click()
    page.get_by_role("link", name="Explorer").click()
    expect(editor).to_have_text("{ progress { total}}")
    editor.press("Control+Enter")
    assert json.loads(page.get_by_role("region", name="Response").inner_text()) == {
        "data": {"progress": {"total": 1}}
    }
