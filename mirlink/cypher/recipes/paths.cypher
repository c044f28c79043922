// Drug → miRNA → lncRNA paths, over known and predicted links, known ones first
// $name: a drug or another environmental factor
// $run: optional; by default the latest complete run for each pair of kinds
// $mirnas: optional; how many miRNAs to follow, 10 by default
// $limit: optional; lncRNAs for each miRNA, 10 by default
// In Browser, first run  :param {name: 'gemcitabine', run: null, mirnas: null, limit: null}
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
MATCH (entity)<-[first:INTERACTS_WITH|PREDICTED]-(mirna:MiRNA) WHERE first:INTERACTS_WITH OR first.run IN runs
WITH entity, runs, mirna, max(first:INTERACTS_WITH) AS first_known, max(first.score) AS first_score
WHERE EXISTS { (mirna)-[step:INTERACTS_WITH|PREDICTED]->(:LncRNA) WHERE step:INTERACTS_WITH OR step.run IN runs }
WITH * ORDER BY first_known DESC, first_score DESC, mirna.name LIMIT coalesce($mirnas, 10)
CALL (mirna, runs) {
  MATCH (mirna)-[second:INTERACTS_WITH|PREDICTED]->(lncrna:LncRNA) WHERE second:INTERACTS_WITH OR second.run IN runs
  WITH lncrna, max(second:INTERACTS_WITH) AS second_known, max(second.score) AS second_score
  RETURN lncrna, second_known, second_score
  ORDER BY second_known DESC, second_score DESC, lncrna.name LIMIT coalesce($limit, 10)
}
RETURN entity.name AS name, CASE WHEN first_known THEN 'known' ELSE 'predicted' END AS first_step, mirna.name AS mirna,
       CASE WHEN second_known THEN 'known' ELSE 'predicted' END AS second_step, lncrna.name AS lncrna
