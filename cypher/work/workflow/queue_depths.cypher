// How many tasks wait in each queue of each project.
MATCH (t:MimirTask) WHERE t.project IS NOT NULL AND t.queue IS NOT NULL AND t.rank IS NOT NULL
RETURN t.project AS project, t.queue AS queue, count(*) AS tasks
