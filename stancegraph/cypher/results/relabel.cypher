// Give each user the label that `$labels` has for her `$stance`, and none other of the `$old` ones.
MATCH (user:User)
WITH user, $labels[user[$stance]] AS label
WITH user, [name IN labels(user) WHERE name IN $old AND name <> coalesce(label, '')] AS wrong,
     [name IN [label] WHERE NOT name IN labels(user)] AS missing
WHERE wrong <> [] OR missing <> []
CALL (user, wrong, missing) { REMOVE user:$(wrong) SET user:$(missing) } IN TRANSACTIONS OF 20000 ROWS
