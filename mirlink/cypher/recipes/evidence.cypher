// The evidence behind a link: each row of each source that reports it
// $name: a name or id
// $other: the other end
// In Browser, first run  :param {name: 'hsa-miR-21-5p', other: 'gemcitabine'}
UNWIND [] + $name AS wanted
MATCH (found:Mirlink) WHERE found.id = wanted OR found.lowercase = toLower(wanted)
WITH wanted, found ORDER BY wanted IN [found.id, found.name] DESC, found.key
WITH wanted, collect(found)[0] AS one
UNWIND [] + $other AS also
MATCH (found:Mirlink) WHERE found.id = also OR found.lowercase = toLower(also)
WITH one, also, found ORDER BY also IN [found.id, found.name] DESC, found.key
WITH one, also, collect(found)[0] AS two
MATCH (one)-[row:REPORTED]-(two)
RETURN one.name AS name, two.name AS other, row.source AS source, row.line AS line, row.pmid AS pmid, row.year AS year,
       row.direction AS direction,
       [key IN keys(row) WHERE NOT key IN ['source', 'line', 'pmid', 'year', 'direction']
        | key + ': ' + toString(row[key])] AS details
ORDER BY source, line
