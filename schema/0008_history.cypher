// Commits, and the search of commits and attempts.

// A hash names one commit in its project.
CREATE CONSTRAINT mimir_commit_id IF NOT EXISTS FOR (n:MimirCommit) REQUIRE (n.project, n.id) IS UNIQUE;

// A task's commits, and those that the next scan must read from git.
CREATE INDEX mimir_commit_task IF NOT EXISTS FOR (n:MimirCommit) ON (n.project, n.taskId);
CREATE INDEX mimir_commit_unread IF NOT EXISTS FOR (n:MimirCommit) ON (n.project, n.unreadFrom);

CREATE FULLTEXT INDEX mimir_history IF NOT EXISTS FOR (n:MimirAttempt|MimirCommit)
ON EACH [n.audience, n.titleTerms, n.terms]
OPTIONS {indexConfig: {`fulltext.analyzer`: 'whitespace'}};
