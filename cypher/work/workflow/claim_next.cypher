// Claims the first suitable task in the queue for $stage. It is one statement, so that the lock is soon let go.
// @include work/workflow/_before_claim
OPTIONAL CALL (p) {
  // @include work/workflow/_next
}
// @include work/workflow/_after_claim
