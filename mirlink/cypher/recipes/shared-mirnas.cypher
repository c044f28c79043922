// lncRNAs that share known miRNAs with a lncRNA, and so may compete for them
// $name: a lncRNA
// $limit: optional; 10 by default
// In Browser, first run  :param {name: 'NONHSAT000043.2', limit: null}
UNWIND [] + $name AS wanted
MATCH (found:Mirlink) WHERE found.id = wanted OR found.lowercase = toLower(wanted)
WITH wanted, found ORDER BY wanted IN [found.id, found.name] DESC, found.key
WITH wanted, collect(found)[0] AS entity
MATCH (entity)<-[:INTERACTS_WITH]-(mirna:MiRNA)-[:INTERACTS_WITH]->(other:LncRNA) WHERE other <> entity
WITH entity, other, count(mirna) AS shared ORDER BY shared DESC, other.name LIMIT coalesce($limit, 10)
RETURN entity.name AS name, other.name AS lncrna, shared,
       COLLECT {
         MATCH (other)<-[:INTERACTS_WITH]-(mirna:MiRNA) WHERE EXISTS { (entity)<-[:INTERACTS_WITH]-(mirna) }
         RETURN mirna.name ORDER BY mirna.name
       } AS mirnas
ORDER BY shared DESC, lncrna
