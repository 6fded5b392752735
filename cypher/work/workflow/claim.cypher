// Claims task $id, if it is suitable and in the queue for $stage. It is one statement, so that the lock is soon let go.
// @include work/workflow/_before_claim
OPTIONAL CALL (p) {
  MATCH (t:MimirTask {project: $project, id: $id}) USING INDEX SEEK t:MimirTask(project, id)
  WHERE t.queue = $stage
  // @include work/workflow/_suitable
  // @include work/workflow/_lease
}
// @include work/workflow/_after_claim
