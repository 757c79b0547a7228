// Counts that Neo4j keeps ready. Nearly any edit to the collection changes one of them.
RETURN COUNT { (:User) }, COUNT { (:Tweet) }, COUNT { (:LeftOut) }, COUNT { ()-[:POSTED]->() },
       COUNT { ()-[:TAGS]->() }, COUNT { ()-[:MENTIONS]->() }, COUNT { ()-[:TARGETS]->() },
       COUNT { ()-[:FOLLOWS]->() }
