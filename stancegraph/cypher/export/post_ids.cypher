// The ids of these authors' collected posts, whether or not the filters leave them out.
UNWIND $keys AS key
MATCH (:User {key: key})-[:POSTED]->(tweet {collected: true})
RETURN collect(tweet.id) AS ids
