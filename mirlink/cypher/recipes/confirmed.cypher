// Earlier predictions that a newer source has confirmed
// $run: optional; by default every complete run
// $limit: optional; 100 by default
// In Browser, first run  :param {run: null, limit: null}
MATCH (run:Mirlink:Run) WHERE $run IS NULL OR run.id = $run
MATCH (source:Mirlink:Source) WHERE source.loaded > run.created AND source.pair = replace(run.pair, 'drug', 'ef')
WITH collect(DISTINCT run.id) AS runs, collect(DISTINCT source.name) AS newer WHERE runs <> []
MATCH (a:Mirlink)-[link:INTERACTS_WITH]->(b) WHERE any(name IN link.sources WHERE name IN newer)
WITH a, link, b, runs
MATCH (a)-[p:PREDICTED]->(b) WHERE p.run IN runs
RETURN a.name AS source, b.name AS target, p.run AS run, p.method AS method, p.rank AS rank, p.score AS score,
       link.sources AS confirmed_by, link.pmids AS pmids
ORDER BY rank, source, target, run LIMIT coalesce($limit, 100)
