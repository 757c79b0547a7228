// The posts whose relationships depend on these posts, or on who these users are.
CALL () {
  UNWIND $posts AS key
  MATCH (:Tweet {key: key})<-[:RETWEETS|QUOTES|REPLIES_TO]-(tweet)
  RETURN tweet
  UNION
  UNWIND $users AS key
  MATCH (:User {key: key})-[:POSTED|MENTIONS|TARGETS]-(tweet)
  RETURN tweet
}
RETURN collect(tweet.key) AS keys
