-- One row for each puzzle that a search has proved something about.
CREATE TABLE memo (
    key      BLOB    NOT NULL PRIMARY KEY, -- engine.Key
    result   BLOB    NOT NULL, -- engine.Result in its binary form
    checksum INTEGER NOT NULL, -- CRC-32 (IEEE) of key and result, since SQLite does not notice a changed byte
    outcome  INTEGER NOT NULL, -- from result: 1 beyond-limit, 2 unsolvable, 3 solved
    depth    INTEGER NOT NULL, -- from result: the limit searched, or the length of the solution
    engine   INTEGER NOT NULL, -- the engine.Version that found it
    saved    INTEGER NOT NULL, -- seconds since 1970 in UTC
    board    BLOB    NOT NULL, -- the canonical engine.Board in its binary form
    CONSTRAINT key_has_128_bits CHECK (length(key) = 16),
    CONSTRAINT outcome_is_knowledge CHECK (outcome BETWEEN 1 AND 3)
) STRICT, WITHOUT ROWID;
