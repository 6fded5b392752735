"""`mimir pr`."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

from mimir.cli.support import session
from mimir.cli.support.output import AsJson, report, say
from mimir.client.clients import Client
from mimir.core.base.errors import Refused
from mimir.core.text.formatting import some
from mimir.core.work.pull_request import body_of, title_of, updated
from mimir.core.work.tasks import Task
from mimir.core.work.workflow import Attempt
from mimir.local.repository.forge import Forge
from mimir.local.repository.git import Git
from mimir.runner.git import rewrites
from mimir.runner.git.remote import Remote
from mimir.runner.git.target import Target
from mimir.runner.settings import WorkSettings


def pr(
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only print what it would send.")] = False,
    base: Annotated[str | None, typer.Option(help="The branch to ask to merge into; else your own.")] = None,
    branch: Annotated[str | None, typer.Option(help="The branch to push; else as for `mimir work`.")] = None,
    remote: Annotated[str | None, typer.Option(help="Else as for `mimir work`, else origin.")] = None,
    title: Annotated[str | None, typer.Option(help="Else it is made from the tasks.")] = None,
    draft: Annotated[bool, typer.Option("--draft", help="Open it as a draft.")] = False,
    allow_rewritten: Annotated[
        bool, typer.Option("--allow-rewritten", help="Also publish commits that you have amended or dropped.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Push the branch of merged work, and open or update its pull request through `gh`.

    Its body has each task's title, requirements and verdict, and no research, criteria or reviewer's words.
    Example: `mimir pr --dry-run`
    """
    settings, git = WorkSettings.load(None, branch=branch), Git.around(Path.cwd())
    shared = Remote(git, settings.remote) if settings.remote and not dry_run else None
    target, remote = Target(git, settings.branch, say, shared), remote or settings.remote or "origin"
    if not git.commit(target.ref):
        raise Refused(f"This repository has no branch {target.name}: `mimir work` makes it.")
    base = base or settings.follow or target.source or git.current_branch()
    known = [it for ref in (f"refs/remotes/{remote}/{base}", f"refs/heads/{base}") if (it := git.commit(ref))]
    if not base or base == target.name or not known:
        raise Refused(f"Name the branch that {target.name} is to be merged into, with --base.")
    tip = target.sync()
    if git.holds(known[0], tip) or git.tree(known[0]) == git.tree(tip):
        raise Refused(f"{target.name} has nothing that {base} lacks.")
    if not allow_rewritten and (old := rewrites.withdrawn(git, tip, target.source or base)):
        raise Refused(
            f"The history of {target.name} holds {some([it[:10] for it in old], 5)}, which you have since amended "
            f"or dropped. To publish that too, add --allow-rewritten. Or take the work with "
            f"`git merge --squash {target.name}`."
        )
    commits = [tip, "--not", known[0], *rewrites.shipped(git, tip, known[0])]
    merged = list(_merged(session.client(uses_repository=True), git, commits))
    heading, body = title or title_of([task for task, _ in merged], target.name), body_of(merged)
    result = {"branch": target.name, "base": base, "remote": remote, "title": heading, "body": body}
    result_with_tasks = result | {"tasks": [task.id for task, _ in merged], "dryRun": dry_run}
    if dry_run:
        say(f"This would push {target.name} to {remote}, and ask to merge it into {base}.")
        return report(result_with_tasks | {"url": None}, f"{heading}\n\n{body}", as_json)

    remote = Remote(git, remote).name
    forge = Forge(git.folder, None if remote == "origin" else git("remote", "get-url", "--", remote))
    found = forge.find(target.name, base)  # first, so that nothing is pushed if gh is not logged in
    git.push(remote, f"{tip}:{target.ref}")
    if found:
        forge.edit(found.url, updated(found.body, body), title)
    url = found.url if found else forge.open(target.name, base, heading, body, draft=draft)
    return report(result_with_tasks | {"url": url}, f"{'Updated' if found else 'Opened'} {url}", as_json)


def _merged(client: Client, git: Git, commits: list[str]) -> Iterator[tuple[Task, list[Attempt]]]:
    """The done tasks whose merges are among the commits, oldest first."""
    listed = set(git("rev-list", *commits, "--").split())
    for id in dict.fromkeys(it.task_id for it in reversed(client.task_merges()) if it.commit in listed):
        yield client.task(id), list(client.each(client.task_attempts, id))
