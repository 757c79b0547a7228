// Write hashtags.
UNWIND $rows AS row
MERGE (tag:Hashtag {name: row.name})
SET tag += row
RETURN collect([row.name, elementId(tag)]) AS elements
