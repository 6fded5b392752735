"""A small git repository that a test commits to."""

import subprocess

from mimir import Change


class Repository:
    def __init__(self, folder):
        self.folder = folder
        folder.mkdir(exist_ok=True)
        self.git("init", "--quiet", "--initial-branch=main")

    def git(self, *arguments):
        identity = ["-c", "user.name=Ada", "-c", "user.email=ada@example.com", "-c", "commit.gpgSign=false"]
        command = ["git", "-C", self.folder, *identity, *arguments]
        return subprocess.run(command, check=True, capture_output=True, text=True).stdout.strip()

    def commit(self, message, files):
        """Write the files, where None deletes one, and give the new commit's hash."""
        for name, text in files.items():
            file = self.folder / name
            file.parent.mkdir(parents=True, exist_ok=True)
            file.unlink() if text is None else file.write_text(text)
        self.git("add", "--all")
        self.git("commit", "--quiet", "--allow-empty", "--message", message)
        return self.git("rev-parse", "HEAD")

    def change(self, message, files):
        """A commit on top of main that main does not have, as a worker submits it."""
        base = self.git("rev-parse", "main")
        self.git("checkout", "--quiet", "--detach", base)
        head = self.commit(message, files)
        self.git("checkout", "--quiet", "main")
        return Change(base=base, head=head, diff=self.git("diff", base, head) + "\n")
