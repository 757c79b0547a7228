// One node per key, and the indexes that loading and exploring look things up in.
CREATE CONSTRAINT user_key IF NOT EXISTS FOR (user:User) REQUIRE user.key IS UNIQUE;
CREATE CONSTRAINT tweet_key IF NOT EXISTS FOR (tweet:Tweet) REQUIRE tweet.key IS UNIQUE;
CREATE CONSTRAINT hashtag_name IF NOT EXISTS FOR (tag:Hashtag) REQUIRE tag.name IS UNIQUE;
CREATE INDEX user_id IF NOT EXISTS FOR (user:User) ON (user.id);
CREATE INDEX user_username IF NOT EXISTS FOR (user:User) ON (user.username);
CREATE INDEX alias_account IF NOT EXISTS FOR (alias:Alias) ON (alias.account);
CREATE INDEX alias_handle IF NOT EXISTS FOR (alias:Alias) ON (alias.handle);
