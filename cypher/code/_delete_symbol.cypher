// Deletes the symbol `s`. The files that pointed at it are to be linked again, as it may come back.
CALL (s) {
  MATCH (s)<-[:REFERENCES|EXTENDS|IMPLEMENTS|OVERRIDES]-()<-[:DEFINES]-{0,1}(:MimirFile)-[:HAS_CONTENT]->(user)
  SET user.linked = false
}
DETACH DELETE s
