// The task in $taskIds as each role sees it.
// `mimir browser roles --task ID` opens this with its parameters and included files filled in.
CALL () {
  // @include contexts/worker
}
WITH context AS worker
CALL () {
  // @include contexts/qc
}
WITH worker, context AS qc
CALL () {
  // @include contexts/pm
}
RETURN worker, qc, context AS pm
