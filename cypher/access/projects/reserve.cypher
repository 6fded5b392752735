// Makes the project's node ahead of a long transaction.
// @include access/projects/_merged
