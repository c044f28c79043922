// The format version, the write lock, and what is known to be written.

// == read
MATCH (state:MirlinkStore {key: 'store'})
RETURN state.format AS format, state.syncing AS syncing,
       state.syncing OR EXISTS { (lane:MirlinkStore) WHERE lane.holder IS NOT NULL } AS unsettled

// == digests
MATCH (state:MirlinkStore {key: 'store'})
RETURN state.written AS written, state.inputs AS inputs

// == create
UNWIND $locks AS key
MERGE (lock:Mirlink {key: key}) SET lock:MirlinkStore
WITH count(*) AS locks
MERGE (state:Mirlink {key: 'store'})
ON CREATE SET state:MirlinkStore, state.format = $format, state.syncing = false, state.written = '{}', state.inputs = '{}'

// == update
MATCH (state:MirlinkStore {key: 'store'}) SET state += $properties

// == lock
// Setting a property takes the node's write lock until the transaction ends.
MATCH (lock:MirlinkStore {key: $key})
SET lock.held = true REMOVE lock.held
RETURN lock.holder AS holder

// == hand_over
MATCH (lane:MirlinkStore) WHERE lane.key IN $keys SET lane.holder = $holder

// == anything
RETURN EXISTS { MATCH (n) WHERE NOT n:MirlinkStore } AS found
