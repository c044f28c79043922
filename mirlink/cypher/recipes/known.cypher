// An entity's known partners, the best attested first
// $name: a name or id
// $limit: optional; 100 by default
// In Browser, first run  :param {name: 'gemcitabine', limit: null}
UNWIND [] + $name AS wanted
MATCH (found:Mirlink) WHERE found.id = wanted OR found.lowercase = toLower(wanted)
WITH wanted, found ORDER BY wanted IN [found.id, found.name] DESC, found.key
WITH wanted, collect(found)[0] AS entity
MATCH (entity)-[link:INTERACTS_WITH]-(partner)
WITH entity, link, partner ORDER BY size(link.pmids) DESC, partner.name LIMIT coalesce($limit, 100)
RETURN entity.name AS name, partner.name AS partner, link.sources AS sources, link.pmids AS pmids
