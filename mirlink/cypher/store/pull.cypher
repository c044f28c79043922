// Reads for the matrices. A record costs far more than a list item, so these return columns.

// == entities
MATCH (n:Mirlink:<label>) WHERE n.retired IS NULL AND ($species IS NULL OR n.species = $species)
WITH id(n) / 8192 AS page, n
RETURN page, collect(id(n)) AS node, collect(n.key) AS key<features>

// == plain_links
MATCH (a:Mirlink:<label> {species: $species})
WITH a, [(a)-[row:REPORTED]->(b) WHERE $sources IS NULL OR row.source IN $sources | id(b)] AS ends
WHERE ends <> []
RETURN collect(id(a)) AS starts, collect(ends) AS ends

// == cited_links
MATCH (a:Mirlink:<label> {species: $species})-[row:REPORTED]->(b) WHERE row.source IN $sources
RETURN collect(id(a)) AS starts, collect(id(b)) AS ends, collect(coalesce(row.pmid, '')) AS pmids,
       collect(coalesce(row.year, 0)) AS years, collect(coalesce(row.direction, '')) AS directions

// == produces
MATCH (a:Mirlink:MiRNA {species: $species})-[:PRODUCES]->(b:Mirlink)
RETURN collect(id(a)) AS starts, collect(id(b)) AS ends

// == profiled
MATCH (:Mirlink {key: $source})-[said:DESCRIBES]->(n:<label>) WHERE said.expression IS NOT NULL
RETURN collect(id(n)) AS nodes

// == expression
MATCH (:Mirlink {key: $source})-[said:DESCRIBES]->(n:<label>) WHERE said.expression IS NOT NULL
WITH id(n) / 8192 AS page, n, said
RETURN page, collect(id(n)) AS nodes, collect(said.expression) AS profiles

// == described
MATCH (:Mirlink {key: $source})-[said:DESCRIBES]->(n:<label>)
RETURN collect(id(n)) AS nodes, collect(said.names) AS names
