// The symbols that refer to one called $name.
// @include code/_named
WITH s AS called
MATCH (called)<-[:REFERENCES]-(s)<-[:DEFINES]-(f)
// @include code/_locations
