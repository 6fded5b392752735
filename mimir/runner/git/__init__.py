"""Takes a task's work from its worktree to the target branch."""
