// How these hashtags are usually spelt.
UNWIND $names AS name
MATCH (tag:Hashtag {name: name})
RETURN name, tag.display AS display
