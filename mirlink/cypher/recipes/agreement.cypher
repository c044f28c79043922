// Pairs on which several methods agree, by the latest run of each
// $name: optional; only the pairs of this entity
// $methods: optional; how many must agree, 2 by default
// $limit: optional; 25 by default
// In Browser, first run  :param {name: null, methods: null, limit: null}
MATCH (run:Mirlink:Run)
WITH run ORDER BY run.created DESC
WITH run.method AS method, replace(run.pair, 'drug', 'ef') AS kinds, run.species AS species, collect(run.id)[0] AS latest
WITH collect(latest) AS runs
CALL () {
  UNWIND [] + coalesce($name, []) AS wanted
  MATCH (found:Mirlink) WHERE found.id = wanted OR found.lowercase = toLower(wanted)
  WITH wanted, found ORDER BY wanted IN [found.id, found.name] DESC, found.key
  WITH wanted, collect(found)[0] AS entity
  MATCH (entity)-[p:PREDICTED]-() RETURN p
  UNION ALL
  UNWIND CASE WHEN $name IS NULL THEN [1] ELSE [] END AS everything
  MATCH (:Mirlink)-[p:PREDICTED]->() RETURN p
}
WITH p WHERE p.run IN runs AND p.known_through IS NULL
WITH startNode(p) AS a, endNode(p) AS b, p ORDER BY p.method
WITH a, b, collect(DISTINCT p.method) AS methods, avg(p.rank) AS mean_rank
WHERE size(methods) >= coalesce($methods, 2)
RETURN a.name AS source, b.name AS target, size(methods) AS agreeing, methods, mean_rank
ORDER BY agreeing DESC, mean_rank, source, target LIMIT coalesce($limit, 25)
