// The file and node of each symbol that is called one of $names.
UNWIND $names AS name
MATCH (s:MimirSymbol {project: $project, shortName: name})<-[:DEFINES]-(f)
USING INDEX SEEK s:MimirSymbol(project, shortName, id)
WHERE s.id IS NOT NULL AND s.kind <> 'section'
RETURN name, collect([f.path, elementId(s)]) AS definitions
