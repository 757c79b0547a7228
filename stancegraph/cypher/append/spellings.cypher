// How often these hashtags are spelt each way.
UNWIND $names AS name
MATCH (tag:Hashtag {name: name})
RETURN name, tag.spellings AS spellings, tag.spelling_counts AS spelling_counts
