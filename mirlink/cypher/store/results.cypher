// Runs, evaluations, similarities and modules. Each is a node, and edges that name it in `run`.

// == begin
CREATE (result:Mirlink:MirlinkPending) SET result = $properties RETURN id(result) AS id

// == replace
MATCH (old:Mirlink:<label>) WHERE old.slot = $slot
REMOVE old:<label> SET old:MirlinkPending

// == commit
MATCH (result:Mirlink {key: $key})
REMOVE result:MirlinkPending SET result:<label>

// == list
MATCH (result:Mirlink:<label>)
RETURN properties(result) AS result ORDER BY result.created DESC, result.id

// == inputs
MATCH (result:Mirlink) WHERE result:Run OR result:Evaluation OR result:Similarity OR result:Modules
RETURN result.key AS key, result.id AS id, result.reads AS reads, result.fingerprint AS fingerprint,
       result.source_keys AS source_keys

// == review
UNWIND $results AS row
MATCH (result:Mirlink {key: row.key}) SET result.stale = row.stale
WITH result UNWIND result.source_keys AS key
MATCH (source:Mirlink:Source {key: key})
MERGE (result)-[:USED]->(source)

// == withdraw
MATCH (result:Mirlink:<label> {id: $id})
REMOVE result:<label> SET result:MirlinkPending

// == pending
MATCH (n:MirlinkPending) RETURN n.key AS key, n.id AS id, n.edges AS edges

// == discard
// If the user has linked something to the node, it stays as an empty anchor.
MATCH (n:MirlinkPending {key: $key})
CALL (n) { MATCH (n)-[used:USED]-(:Mirlink) DELETE used }
WITH n, EXISTS { (n)--() } AS anchored
FOREACH (_ IN CASE WHEN anchored THEN [1] ELSE [] END | REMOVE n:MirlinkPending, n.key)
FOREACH (_ IN CASE WHEN anchored THEN [] ELSE [1] END | DELETE n)

// == predictions
MATCH (a:Mirlink)-[p:PREDICTED {run: $run}]->(b:Mirlink)
RETURN a.id AS source_id, a.name AS source_name,
       collect([b.id, b.name, p.score, p.precision, p.rank, p.known_through]) AS rows

// == known
MATCH (a:Mirlink:<rows> {species: $species})-[link:INTERACTS_WITH]->(b:Mirlink:<columns>) WHERE link.sources IS NOT NULL
RETURN a.id AS source_id, a.name AS source_name, collect([b.id, b.name, link.sources, link.pmids]) AS rows
