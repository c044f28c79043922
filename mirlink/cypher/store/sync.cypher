// Brings the derived nodes and edges into line with the sources.

// == nodes
MATCH (n:Mirlink) WHERE n:MiRNA OR n:LncRNA OR n:EF OR n:Source OR n:MirlinkPending
RETURN collect(n.key) AS keys, collect(coalesce(n.digest, 0)) AS digests, collect(id(n)) AS ids

// == update_nodes
UNWIND $rows AS row
MATCH (n:Mirlink {key: row.key}) SET n += row
FOREACH (_ IN CASE WHEN n.drug THEN [1] ELSE [] END | SET n:Drug)
FOREACH (_ IN CASE WHEN n.drug THEN [] ELSE [1] END | REMOVE n:Drug)

// == summaries
MATCH (a:Mirlink)-[edge:<type>]->(b:Mirlink) WHERE edge.sources IS NOT NULL
RETURN a.key AS start, edge.sources AS sources, edge.pmids AS pmids, collect(b.key) AS ends, collect(id(edge)) AS ids

// == update_summaries
UNWIND $rows AS row
MATCH (:Mirlink)-[edge:<type>]->() WHERE id(edge) = row.id
SET edge += row.properties

// == leavers
UNWIND $keys AS key
MATCH (n:Mirlink {key: key})
WHERE EXISTS { (n)-[:PREDICTED]-() }
RETURN n.key AS key, n.id AS id, n.name AS name, n.species AS species

// == move_predictions
MATCH (old:Mirlink {key: $old})-[before:PREDICTED]-(other:Mirlink), (new:Mirlink {key: $new})
WHERE before.run IN $runs
WITH before, CASE startNode(before) WHEN old THEN [new, other] ELSE [other, new] END AS ends LIMIT $limit
WITH before, ends[0] AS a, ends[1] AS b
CREATE (a)-[after:PREDICTED]->(b) SET after = properties(before)
DELETE before RETURN count(*) AS moved

// == retire
UNWIND $keys AS key
MATCH (n:Mirlink {key: key})
SET n += $blank, n.retired = true REMOVE n:Drug
WITH n MATCH (n)-[edge:SIMILAR_TO|INCLUDES]-(:Mirlink) WHERE edge.run IN $runs
WITH DISTINCT edge DELETE edge

// == delete_retired
// A retired node stays while a run, or anything that the user added, needs it.
MATCH (n:Mirlink {retired: true})
WHERE NOT EXISTS { (n)--() } AND size(labels(n)) = 2 AND all(name IN keys(n) WHERE name IN $properties)
WITH n LIMIT $limit DELETE n RETURN count(*) AS deleted
