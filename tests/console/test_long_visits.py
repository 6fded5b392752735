"""What a page that stays open meets: a server that restarts, and keys that run out."""

from playwright.sync_api import expect

from mimir import NewTask
from mimir.core.access.keys import digest
from mimir.testing.server import ADMIN_KEY, Server


def test_a_page_catches_up_with_a_server_that_restarts_and_keeps_its_form(
    page, neo4j, pm, project, tmp_path, press, submit
):
    with Server(neo4j, tmp_path) as own:
        page.add_init_script(f"sessionStorage.setItem('mimir.key', '{ADMIN_KEY}')")
        page.goto(f"{own.url}/#/board?project={project}")
        press("New task")
        page.get_by_label("Title").fill("Typed before")
        own.kill()
        expect(page.locator("main > .notice")).to_contain_text("The server is not answering")
        pm.task_create(NewTask(title="Made meanwhile"))
        press("Create")
        expect(page.get_by_role("alert")).to_contain_text("not answering")

        own.launch().wait()
        expect(page.locator(".card p")).to_have_text(["Made meanwhile"])
        submit("Create")
        expect(page.locator(".card p")).to_have_text(["Made meanwhile", "Typed before"])


def test_a_link_and_then_a_session_run_out_and_nothing_typed_is_lost(
    page, server, pm, project, bolt, press, submit
):
    def link(ticket):
        return f"{server.url}/#/board?project={project}&ticket={ticket}"

    def expire(secret):
        set_back = "MATCH (k:MimirKey {digest: $digest}) SET k.expiresAt = datetime() - duration('PT1S')"
        assert bolt(set_back, digest=digest(secret)).summary.counters.properties_set == 1

    expire(old := pm.key_ticket().secret)
    page.goto(link(old))
    expect(page.get_by_role("alert")).to_contain_text("has expired")

    page.goto(link(pm.key_ticket().secret))
    press("New task")
    page.get_by_label("Title").fill("Typed in time")
    expire(page.evaluate("localStorage.getItem('mimir.key')"))
    pm.task_create(NewTask(title="Wakes the page"))
    expect(page.get_by_role("alert")).to_contain_text("Your key has expired")

    page.context.new_page().goto(link(pm.key_ticket().secret))
    page.bring_to_front()
    press("New task")
    submit("Create")
    assert [task.title for task in pm.tasks().items] == ["Wakes the page", "Typed in time"]
