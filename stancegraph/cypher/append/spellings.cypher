// How often these hashtags are spelt each way.
UNWIND $names AS name
MATCH (tag:Hashtag {name: name})
RETURN collect([name, tag.spellings, tag.spelling_counts]) AS rows
