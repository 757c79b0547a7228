// How the authors who used a hashtag divide.
MATCH (:Hashtag {name: $hashtag})<-[used:USED]-(user:User) WHERE user[$stance] IS NOT NULL
RETURN user[$stance] AS stance, count(*) AS accounts, sum(used.count) AS uses
ORDER BY accounts DESC, stance
