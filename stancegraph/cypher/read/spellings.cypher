// How these hashtags are usually spelt.
UNWIND $names AS name
MATCH (tag:Hashtag {name: name})
RETURN collect([name, tag.display]) AS rows
