// How many active and silent authors have each stance.
MATCH (user:User) WHERE user[$stance] IS NOT NULL
RETURN user[$stance] AS stance, count(CASE WHEN NOT user[$silent] THEN 1 END) AS active,
       count(CASE WHEN user[$silent] THEN 1 END) AS silent
ORDER BY stance
