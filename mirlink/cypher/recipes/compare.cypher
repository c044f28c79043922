// Two runs compared: how many predictions they share
// $run: optional; by default the latest complete run
// $other_run: optional; by default the latest other one for the same kinds and species
// In Browser, first run  :param {run: null, other_run: null}
MATCH (one:Mirlink:Run) WHERE $run IS NULL OR one.id = $run
WITH one ORDER BY one.created DESC LIMIT 1
MATCH (two:Mirlink:Run)
WHERE two.id = $other_run OR ($other_run IS NULL AND two <> one AND two.pair = one.pair AND two.species = one.species)
WITH one, two ORDER BY two.created DESC LIMIT 1
CALL (one, two) {
  MATCH (a:Mirlink) WHERE a:MiRNA OR a:LncRNA
  CALL (a, one, two) {
    MATCH (a)-[p:PREDICTED]->(b) WHERE p.run IN [one.id, two.id]
    WITH b, collect(p.run) AS runs WHERE one.id IN runs AND two.id IN runs
    RETURN count(b) AS here
  }
  RETURN sum(here) AS shared
}
RETURN one.id AS run, one.method AS method, two.id AS other_run, two.method AS other_method, shared,
       one.predictions - shared AS only_run, two.predictions - shared AS only_other_run,
       toFloat(shared) / (one.predictions + two.predictions - shared) AS jaccard
