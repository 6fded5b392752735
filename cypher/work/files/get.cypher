// The file at $path.
MATCH (f:MimirFile {project: $project, path: $path})
RETURN f {.path, taskCount: COUNT { (f)<-[:TOUCHES]-() }} AS file
