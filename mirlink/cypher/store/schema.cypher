// Every node of ours has the label Mirlink. The schema names no other, so it puts no rule on other data in the server.

// == key
CREATE CONSTRAINT mirlink_key IF NOT EXISTS FOR (n:Mirlink) REQUIRE n.key IS UNIQUE

// == id
CREATE INDEX mirlink_id IF NOT EXISTS FOR (n:Mirlink) ON (n.id)

// == lowercase
CREATE INDEX mirlink_lowercase IF NOT EXISTS FOR (n:Mirlink) ON (n.lowercase)
