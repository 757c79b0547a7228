// For each of these hashtags, the mean sentiment of its posts less that of the posts with any.
MATCH (tag:Hashtag)<-[:TAGS]-(tweet) WHERE tag.name IN $hashtags AND tweet[$positive] IS NOT NULL
WITH tweet, collect(tag.name) AS names
WITH names, tweet[$positive] - tweet[$negative] AS sentiment
WITH avg(sentiment) AS usual, collect([names, sentiment]) AS posts
UNWIND posts AS post
UNWIND post[0] AS name
RETURN name, avg(post[1] - usual) AS tone
