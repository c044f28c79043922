// Sources, and the parts in which each keeps its records.

// == list
MATCH (source:Mirlink:Source)
RETURN properties(source) AS source ORDER BY source.position

// == read_parts
MATCH (part:MirlinkPart {source: $source}) WHERE $table IS NULL OR part.table = $table
RETURN part.table AS table, part.bytes AS bytes ORDER BY part.number

// == begin
CREATE (source:Mirlink:MirlinkPending) SET source = $source

// == write_part
CREATE (part:Mirlink:MirlinkPart) SET part = $part

// == withdraw
MATCH (source:Mirlink:Source) WHERE NOT source.key IN $keys
REMOVE source:Source SET source:MirlinkPending

// == commit
UNWIND $sources AS account
MATCH (source:Mirlink {key: account.key})
REMOVE source:MirlinkPending SET source:Source, source += account

// == delete_part
MATCH (part:MirlinkPart {source: $source}) WITH part LIMIT 1
DELETE part RETURN count(*) AS deleted
