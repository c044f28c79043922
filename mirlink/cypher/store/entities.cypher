// Small reads about a few entities.

// == candidates
MATCH (n:Mirlink) WHERE any(spelling IN n.spellings WHERE spelling IN $spellings)
RETURN n.key AS key, split(n.key, ':')[0] AS kind, n.id AS id, n.name AS name, n.species AS species, n.gene AS gene,
       coalesce(n.aliases, []) AS aliases, n.spellings AS spellings, n:Drug AS drug, n.retired AS retired
ORDER BY name

// == spellings
MATCH (n:Mirlink) WHERE n.spellings IS NOT NULL AND (n.species IS NULL OR n.species = $species)
RETURN collect([n.name, n.spellings]) AS known

// == predictions
MATCH (n:Mirlink)-[p:PREDICTED {run: $run}]-(other:Mirlink) WHERE n.key IN $keys
WITH n, p, other ORDER BY p.score DESC, other.key, n.key LIMIT $limit
RETURN n.key AS key, n.name AS name, other.key AS partner_key, other.id AS partner_id, other.name AS partner, other.gene AS gene,
       p.score AS score, p.precision AS precision, p.known_through AS known_through

// == known
MATCH (n:Mirlink)-[:INTERACTS_WITH]-(other:Mirlink) WHERE n.key IN $keys
RETURN collect([other.key, other.gene, n.name]) AS known

// == relatives
MATCH (n:Mirlink)-[:PRODUCES]-(other:Mirlink) WHERE n.key IN $keys
RETURN DISTINCT other.name AS name ORDER BY name

// == levels
// A precursor is as expressed as its mature forms together.
MATCH (:Mirlink {key: $source})-[said:DESCRIBES]->(n:MiRNA) WHERE said.expression IS NOT NULL
WITH n, [column IN $columns WHERE NOT isNaN(said.expression[column]) | said.expression[column]] AS levels
WHERE levels <> []
WITH n, reduce(total = 0.0, level IN levels | total + level) / size(levels) AS level
UNWIND [n] + [(precursor:Mirlink)-[:PRODUCES]->(n) WHERE precursor.expression IS NULL | precursor] AS mirna
WITH mirna.key AS key, sum(level) AS level
RETURN collect([key, level]) AS levels

// == evidence
UNWIND $pairs AS pair
MATCH (a:Mirlink {key: pair[0]})-[row:REPORTED]->(b:Mirlink {key: pair[1]})
RETURN a.key AS start, b.key AS end, collect(DISTINCT row.source) AS sources, collect(DISTINCT row.pmid) AS pmids,
       collect(DISTINCT row.direction) AS directions
