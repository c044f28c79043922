// The best predictions for an entity
// $name: a name or id
// $run: optional; by default the latest complete run for each pair of kinds
// $limit: optional; 10 by default
// In Browser, first run  :param {name: 'gemcitabine', run: null, limit: null}
UNWIND [] + $name AS wanted
MATCH (found:Mirlink) WHERE found.id = wanted OR found.lowercase = toLower(wanted)
WITH wanted, found ORDER BY wanted IN [found.id, found.name] DESC, found.key
WITH wanted, collect(found)[0] AS entity
CALL (entity) {
  MATCH (run:Mirlink:Run)
  WHERE ($run IS NULL OR run.id = $run) AND NOT (run.pair ENDS WITH 'drug' AND entity:EF AND NOT entity:Drug)
  WITH run ORDER BY run.created DESC
  WITH replace(run.pair, 'drug', 'ef') AS kinds, run.species AS species, collect(run.id)[0] AS latest
  RETURN collect(latest) AS runs
}
MATCH (entity)-[p:PREDICTED]-(partner) WHERE p.run IN runs AND p.known_through IS NULL
WITH entity, p, partner ORDER BY p.score DESC, partner.key LIMIT 100 * coalesce($limit, 10)
// A gene stands for its transcripts, and each partner is listed with the best of them.
WITH partner, collect([entity, p])[0] AS best
WITH best[0] AS entity, best[1] AS p, partner ORDER BY p.score DESC, partner.key LIMIT coalesce($limit, 10)
RETURN entity.name AS name, partner.name AS partner, p.score AS score, p.precision AS precision, p.method AS method,
       p.run AS run
