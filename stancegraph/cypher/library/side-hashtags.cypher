// The hashtags that most authors on a side used, with how many on other sides did.
MATCH (user:User)-[:USED]->(tag:Hashtag) WHERE user[$stance] <> 'undecided'
WITH tag, count(CASE WHEN user[$stance] = $side THEN 1 END) AS accounts, count(*) AS decided
WHERE accounts > 0
RETURN tag.display AS hashtag, accounts, decided - accounts AS on_other_sides
ORDER BY accounts DESC, tag.name LIMIT $limit
