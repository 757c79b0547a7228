// The posts whose records name these accounts, or whose texts may have their handles.
MATCH (tweet:Tweet)
WHERE any(account IN $accounts WHERE tweet.given CONTAINS account
          AND account IN split(tweet.given, ['\t', $list]))
   OR any(handle IN $handles WHERE any(sign IN ['@', '/'] WHERE toLower(tweet.text) CONTAINS sign + handle))
RETURN collect(tweet.key) AS keys
