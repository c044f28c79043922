// An entity's nearest neighbours, after `mirlink similarity`
// $name: a name or id
// $measure: optional; fused by default
// In Browser, first run  :param {name: 'gemcitabine', measure: null}
UNWIND [] + $name AS wanted
MATCH (found:Mirlink) WHERE found.id = wanted OR found.lowercase = toLower(wanted)
WITH wanted, found ORDER BY wanted IN [found.id, found.name] DESC, found.key
WITH wanted, collect(found)[0] AS entity
MATCH (entity)-[near:SIMILAR_TO {measure: coalesce($measure, 'fused')}]->(other)
MATCH (:Mirlink:Similarity {id: near.run})
RETURN entity.name AS name, other.name AS neighbour, near.measure AS measure, near.score AS score
ORDER BY score DESC, neighbour
