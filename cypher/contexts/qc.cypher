// QC's context of each of $taskIds, with the sizes of the PM's.
// @include contexts/_surroundings
// @include contexts/_parts
RETURN t {
  // @include contexts/_cut_lists
  // @fields QC
} AS context, parts, cut
