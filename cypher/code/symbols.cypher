// Where the symbols called $name are defined.
// @include code/_named
// @include code/_locations
