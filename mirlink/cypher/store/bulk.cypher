// Batches. Nodes and edges are addressed by id(), which is good while the write lock is held, and much the quickest.

// == create_nodes
UNWIND $rows AS row
CREATE (n:Mirlink:<labels>) SET n = row
RETURN collect(id(n)) AS ids

// == create_edges
UNWIND range(0, size($starts) - 1) AS run
MATCH (a) WHERE id(a) = $starts[run]
UNWIND range($bounds[run], $bounds[run + 1] - 1) AS i
MATCH (b) WHERE id(b) = $ends[i]
CREATE (a)-[:<type> {<properties>}]->(b)

// == find_edges
MATCH (a:Mirlink)-[edge:<type>]->(:Mirlink) WHERE edge.<property> = $value
WITH a, collect(id(edge)) AS ids
RETURN ids

// == delete_edges
UNWIND $ids AS number
MATCH (:Mirlink)-[edge:<type>]->() WHERE id(edge) = number
DELETE edge
