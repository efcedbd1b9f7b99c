-- Times are Unix milliseconds. Cases are numbered by position, from 0.
CREATE TABLE batches (
    id         TEXT    PRIMARY KEY,
    name       TEXT    NOT NULL,
    max_moves  INTEGER NOT NULL,           -- 0 means no limit
    timeout_ns INTEGER NOT NULL,           -- likewise
    files      BLOB,                       -- null until the whole input is in
    cancelled  INTEGER NOT NULL DEFAULT 0,
    round      INTEGER NOT NULL DEFAULT 0, -- a retry starts the next
    total      INTEGER NOT NULL DEFAULT 0,
    finished   INTEGER NOT NULL DEFAULT 0, -- invalid and given-up cases included
    memo_hits  INTEGER NOT NULL DEFAULT 0,
    invalid    INTEGER NOT NULL DEFAULT 0,
    gave_up    INTEGER NOT NULL DEFAULT 0,
    created_at INTEGER NOT NULL,
    round_at   INTEGER NOT NULL,
    changed_at INTEGER NOT NULL,           -- while it loads, the uploader's heartbeat
    state      TEXT    NOT NULL GENERATED ALWAYS AS (CASE
                           WHEN cancelled THEN 'cancelled'
                           WHEN files IS NULL THEN 'loading'
                           WHEN finished = total THEN 'done'
                           ELSE 'running' END) STORED,
    CONSTRAINT batches_finish_each_case_once CHECK (finished BETWEEN 0 AND total)
) STRICT;
CREATE INDEX batches_by_state ON batches (state, created_at);

-- The input, up to 1,024 cases to a row, in the cluster's format. It never changes.
CREATE TABLE pages (
    batch TEXT    NOT NULL REFERENCES batches ON DELETE CASCADE,
    first INTEGER NOT NULL, -- the position of its first case
    cases BLOB    NOT NULL,
    PRIMARY KEY (batch, first)
) STRICT;

-- What became of each page's cases. It is the batch's own copy, so purging the
-- memo takes no answer away.
CREATE TABLE sheets (
    batch    TEXT    NOT NULL REFERENCES batches ON DELETE CASCADE,
    first    INTEGER NOT NULL,
    size     INTEGER NOT NULL,
    pending  INTEGER NOT NULL,
    failures TEXT,             -- a JSON object of the reasons for giving up, by position
    answers  BLOB    NOT NULL, -- in the cluster's format
    PRIMARY KEY (batch, first)
) STRICT;
