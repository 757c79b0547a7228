// What was given for these accounts' profiles, and for any that may have their handles.
MATCH (user:User) WHERE user.given IS NOT NULL
  AND (user.key IN $accounts OR any(handle IN $handles WHERE toLower(user.given) CONTAINS '@' + handle))
RETURN user.key AS key, user.given AS given
