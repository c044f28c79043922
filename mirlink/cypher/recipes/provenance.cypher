// Where a prediction came from, down to the hash of each file
// $name: a name or id
// $other: the other end
// $run: optional; by default the latest complete run that predicted the pair
// In Browser, first run  :param {name: 'hsa-miR-155-5p', other: 'gemcitabine', run: null}
UNWIND [] + $name AS wanted
MATCH (found:Mirlink) WHERE found.id = wanted OR found.lowercase = toLower(wanted)
WITH wanted, found ORDER BY wanted IN [found.id, found.name] DESC, found.key
WITH wanted, collect(found)[0] AS one
UNWIND [] + $other AS also
MATCH (found:Mirlink) WHERE found.id = also OR found.lowercase = toLower(also)
WITH one, also, found ORDER BY also IN [found.id, found.name] DESC, found.key
WITH one, also, collect(found)[0] AS two
MATCH (one)-[p:PREDICTED]-(two) WHERE $run IS NULL OR p.run = $run
MATCH (run:Mirlink:Run {id: p.run})
WITH p, run ORDER BY run.created DESC, p.score DESC LIMIT 1
UNWIND range(0, size(run.sources) - 1) AS i
OPTIONAL MATCH (source:Mirlink:Source {key: run.source_keys[i]})
UNWIND range(0, coalesce(size(source.files), 1) - 1) AS j
RETURN p.score AS score, run.id AS run, run.method AS method, run.parameters AS parameters, run.seed AS seed,
       run.version AS version, run.created AS created, run.stale AS stale, run.sources[i] AS source,
       coalesce(source.files[j], '(unloaded)') AS file, coalesce(source.file_hashes[j], run.source_hashes[i]) AS sha256
