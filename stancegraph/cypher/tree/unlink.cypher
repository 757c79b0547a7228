// Remove one type of relationship between hashtags.
MATCH (:Hashtag)-[link:$($type)]->()
CALL (link) { DELETE link } IN TRANSACTIONS OF 50000 ROWS
