// The stored evaluations
MATCH (e:Mirlink:Evaluation)
RETURN e.id AS id, e.pair AS pair, e.species AS species, e.split AS split, e.method AS method, e.auc AS auc,
       e.aupr AS aupr, e.recall_at_10 AS recall_at_10, e.folds AS folds, e.stale AS stale, e.sources AS sources,
       e.only_sources AS only_sources
ORDER BY pair, species, split, auc DESC
