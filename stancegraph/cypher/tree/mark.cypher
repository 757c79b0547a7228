// Give the trendy hashtags their community and audience, and take those from all others.
CALL () {
  MATCH (tag:Hashtag) WHERE tag.community IS NOT NULL
  REMOVE tag.community, tag.audience
}
UNWIND $rows AS row
MATCH (tag:Hashtag {name: row.name})
SET tag += row
