// What two environmental factors, or any two entities, have in common
// $name: a name or id
// $other: the other one
// In Browser, first run  :param {name: 'gemcitabine', other: 'cisplatin'}
UNWIND [] + $name AS wanted
MATCH (found:Mirlink) WHERE found.id = wanted OR found.lowercase = toLower(wanted)
WITH wanted, found ORDER BY wanted IN [found.id, found.name] DESC, found.key
WITH wanted, collect(found)[0] AS one
UNWIND [] + $other AS also
MATCH (found:Mirlink) WHERE found.id = also OR found.lowercase = toLower(also)
WITH one, also, found ORDER BY also IN [found.id, found.name] DESC, found.key
WITH one, also, collect(found)[0] AS two
MATCH (one)-[first:INTERACTS_WITH]-(partner)-[second:INTERACTS_WITH]-(two)
RETURN DISTINCT partner.name AS partner, partner.species AS species, first.pmids AS pmids, second.pmids AS other_pmids,
       COLLECT { MATCH (one)-[row:REPORTED]-(partner) WHERE row.direction IS NOT NULL
                 RETURN DISTINCT row.direction AS way ORDER BY way } AS directions,
       COLLECT { MATCH (two)-[row:REPORTED]-(partner) WHERE row.direction IS NOT NULL
                 RETURN DISTINCT row.direction AS way ORDER BY way } AS other_directions
ORDER BY size(pmids) + size(other_pmids) DESC, partner
