-- Keys are hashes, so each new row of a large table would rewrite a page of its
-- own. New rows wait here, and are moved to memo many to a page.
--
-- A key may be in both tables. Its row here counts only if it knows more.
CREATE TABLE recent (
    key      BLOB    NOT NULL PRIMARY KEY, -- the columns are those of memo
    result   BLOB    NOT NULL,
    checksum INTEGER NOT NULL,
    outcome  INTEGER NOT NULL,
    depth    INTEGER NOT NULL,
    engine   INTEGER NOT NULL,
    saved    INTEGER NOT NULL,
    board    BLOB    NOT NULL,
    CONSTRAINT key_has_128_bits CHECK (length(key) = 16),
    CONSTRAINT outcome_is_knowledge CHECK (outcome BETWEEN 1 AND 3)
) STRICT, WITHOUT ROWID;
