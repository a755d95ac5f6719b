-- How far each search of a live service has come. It is written only after its posts are stored.
CREATE TABLE mining (
    search TEXT PRIMARY KEY,  -- the service, the community and the query
    bookmark TEXT NOT NULL    -- the fields of ingest.live.service.Bookmark, as JSON
) STRICT;
