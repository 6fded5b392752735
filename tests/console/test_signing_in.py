from datetime import UTC, datetime, timedelta
from urllib.parse import parse_qs

import httpx
import pytest
from playwright.sync_api import expect

from mimir import Client, NewNote
from mimir.core.base.errors import Refused
from mimir.testing.server import ADMIN_KEY


def test_the_link_from_mimir_open_signs_in_once(cli, page, add, server, press):
    add("a")
    link = cli("open", "a", "--json")["url"]
    assert ADMIN_KEY not in link

    page.goto(link)
    expect(page.get_by_role("dialog", name="Task a")).to_contain_text("Task a")
    assert "ticket" not in page.url
    session = page.evaluate("localStorage.getItem('mimir.key')")
    assert Client(server.url, session).me().expires_at <= datetime.now(UTC) + timedelta(hours=12)
    assert page.context.cookies() == []

    shared = page.context.new_page()
    shared.goto(page.url)
    expect(shared.get_by_role("dialog", name="Task a")).to_contain_text("Task a")

    press("Close")
    press("Sign out")
    expect(page.get_by_role("heading", name="Sign in to Mimir")).to_be_visible()
    with pytest.raises(Refused, match="revoked"):
        Client(server.url, session).me()
    page.goto(link)
    expect(page.get_by_role("alert")).to_contain_text("That link has been used")


def test_a_ticket_is_brief_and_its_session_never_outlives_the_key_that_made_it(admin, server):
    maker = admin.key_create("planner", "pm", expires_in_seconds=3600)
    ticket = Client(server.url, maker.secret).key_ticket()
    assert ticket.expires_at <= datetime.now(UTC) + timedelta(minutes=2)

    session = Client(server.url, ticket.secret).key_redeem()
    same = {"name", "role", "project", "expires_at"}
    assert session.dump(include=same) == maker.dump(include=same)
    with pytest.raises(Refused, match="not known"):
        Client(server.url, ticket.secret).me()
    with pytest.raises(Refused, match="not an unused ticket"):
        Client(server.url, session.secret).key_redeem()


def test_a_worker_pastes_its_key_and_sees_only_what_it_may(cli, admin, add, page, press, project):
    add("a", verification_criteria="hidden criteria", requirements="open requirements")
    admin.note_create(NewNote(title="hidden research"), task_ids=["a"])
    key = admin.key_create("builder", "worker")
    link = cli("open", "a", "--json", MIMIR_KEY=key.secret)["url"]
    assert parse_qs(link.partition("?")[2]) == {"project": [project], "task": ["a"]}

    page.goto(link)
    page.get_by_label("Key").fill("wrong")
    press("Sign in")
    expect(page.get_by_role("alert")).to_contain_text("not known to this server")
    page.get_by_label("Key").fill(key.secret)
    press("Sign in")
    expect(page.get_by_role("dialog")).to_contain_text("open requirements")
    expect(page.get_by_role("button", name="Edit")).to_have_count(0)
    expect(page.locator("body")).not_to_contain_text("hidden")

    page.get_by_role("link", name="Context", exact=True).click()
    expect(page.get_by_role("row", name="verificationCriteria").get_by_role("cell")).to_have_text(["Removed"])
    expect(page.get_by_role("link", name="Inbox")).to_have_count(0)

    page.goto(link.replace(project, "another"))
    expect(page.get_by_text(f"Your key opens {project}, not another.")).to_be_visible()
    admin.key_revoke(key.id)
    page.get_by_role("link", name=f"Go to {project}").click()
    expect(page.get_by_role("alert")).to_contain_text("was revoked")


def test_an_admin_switches_project(visit, add, connect, project):
    add("a")
    connect(project=f"{project} é").plan_import({"tasks": [{"id": "b", "title": "Elsewhere"}]})
    page = visit("board")
    expect(page.locator(".card p")).to_have_text(["Task a"])
    page.get_by_label("Project").select_option(f"{project} é")
    expect(page.locator(".card p")).to_have_text(["Elsewhere"])


@pytest.mark.parametrize("path", ["/", "/graphql", "/console/main.js", "/console/index.html"])
def test_everything_is_served_under_a_strict_policy(server, path):
    response = httpx.get(server.url + path, headers={"Accept": "text/html"}, trust_env=False)
    policy = response.headers["content-security-policy"]
    assert response.status_code == 200
    assert {"default-src 'none'", "script-src 'self'", "frame-ancestors 'none'"} <= {*policy.split("; ")}
    assert "unsafe" not in policy


def test_a_page_of_another_origin_can_neither_call_the_api_nor_frame_the_console(visit, server, pm):
    expect(visit("board").get_by_role("heading", name="Board")).to_be_visible()
    other = visit("board").context.browser.new_page()
    other.goto(f"http://localhost:{server.port}/health/live")
    calling = "url => fetch(url, {method: 'POST', body: '{}'}).then(() => 'read', () => 'refused')"
    assert other.evaluate(calling, f"{server.url}/graphql") == "refused"
    with other.expect_console_message(lambda message: "frame-ancestors" in message.text):
        other.set_content(f'<iframe src="{server.url}/"></iframe>')
    other.close()
