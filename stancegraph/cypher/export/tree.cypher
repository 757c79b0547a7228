// The trendy hashtags, with their places in the tree.
MATCH (tag:Hashtag) WHERE tag.community IS NOT NULL
RETURN tag.name AS name, tag.community AS community, tag.audience AS audience,
       [(parent)-[:PARENT_OF]->(tag) | parent.display][0] AS parent
