// An entity with its known and predicted partners, to be drawn in Browser
// $name: a name or id
// $run: optional; by default the latest complete run for each pair of kinds
// $limit: optional; 15 of each by default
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
CALL (entity, runs) {
  MATCH (entity)-[link:INTERACTS_WITH]-(partner)
  RETURN link, partner ORDER BY size(link.pmids) DESC, partner.name LIMIT coalesce($limit, 15)
  UNION ALL
  MATCH (entity)-[link:PREDICTED]-(partner) WHERE link.run IN runs AND link.known_through IS NULL
  RETURN link, partner ORDER BY link.score DESC, partner.key LIMIT coalesce($limit, 15)
}
RETURN entity, link, partner
