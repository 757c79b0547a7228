// Users of $hashtag
MATCH path = (:Hashtag {display: $hashtag})<-[used:USED]-(:User&!LeftOut)
RETURN path ORDER BY used.count DESC LIMIT 300
