-- +goose Up

-- The one row of this installation. Its ID names the Redis queue and the
-- notification channel, so installations can share servers.
CREATE TABLE installation (
    only_row    boolean     PRIMARY KEY DEFAULT true CONSTRAINT installation_has_one_row CHECK (only_row),
    id          text        NOT NULL DEFAULT left(md5(gen_random_uuid()::text), 16),
    dispatcher  bigint,     -- the worker that holds the lease
    lease_until timestamptz NOT NULL DEFAULT '-infinity'
);
INSERT INTO installation DEFAULT VALUES;

CREATE TABLE workers (
    id         bigint      PRIMARY KEY,
    host       text        NOT NULL,
    pid        integer     NOT NULL,
    version    text        NOT NULL,
    kernel     text        NOT NULL,
    slots      integer     NOT NULL,
    searching  integer     NOT NULL,
    searched   bigint      NOT NULL,
    held       bigint[]    NOT NULL, -- tasks that it is running, or has yet to commit
    started_at timestamptz NOT NULL DEFAULT now(),
    seen_at    timestamptz NOT NULL DEFAULT now()
) WITH (fillfactor = 20);

-- Cases are numbered by position, from 0. An unfinished case of a live batch
-- lies either at or past `dispatched`, or in exactly one task of this round.
CREATE TABLE batches (
    id          bigint      PRIMARY KEY,
    name        text        NOT NULL,
    max_moves   integer     NOT NULL, -- 0 means no limit
    timeout_ns  bigint      NOT NULL, -- likewise
    pack        integer     NOT NULL,
    files       bytea,                -- null until the whole input is in
    priming     boolean     NOT NULL DEFAULT true, -- the enqueuer is pushing the first window
    cancelled   boolean     NOT NULL DEFAULT false,
    round       integer     NOT NULL DEFAULT 0,    -- a retry starts the next
    dispatched  bigint      NOT NULL DEFAULT 0,
    total       bigint      NOT NULL DEFAULT 0,
    finished    bigint      NOT NULL DEFAULT 0,    -- invalid and given-up cases included
    memo_hits   bigint      NOT NULL DEFAULT 0,
    invalid     bigint      NOT NULL DEFAULT 0,
    gave_up     bigint      NOT NULL DEFAULT 0,
    created_at  timestamptz NOT NULL DEFAULT now(),
    round_at    timestamptz NOT NULL DEFAULT now(),
    touched_at  timestamptz NOT NULL DEFAULT now(), -- the enqueuer's heartbeat
    ended_at    timestamptz,                        -- set while it is done or cancelled
    expires_at  timestamptz,
    -- Two rolling samples of `finished`. The older gives the recent rate.
    older_at    timestamptz NOT NULL DEFAULT now(),
    older_count bigint      NOT NULL DEFAULT 0,
    newer_at    timestamptz NOT NULL DEFAULT now(),
    newer_count bigint      NOT NULL DEFAULT 0,
    CONSTRAINT batches_finish_each_case_once CHECK (finished BETWEEN 0 AND total),
    CONSTRAINT batches_dispatch_loaded_cases CHECK (dispatched BETWEEN 0 AND total)
) WITH (fillfactor = 50);
CREATE INDEX batches_live ON batches (created_at) WHERE ended_at IS NULL;
CREATE INDEX batches_to_sweep ON batches (id) WHERE files IS NULL OR expires_at IS NOT NULL;

-- The input, up to 1,024 cases to a row. A page never changes, and lies within
-- one block: the positions that share a quotient by 1,024.
CREATE TABLE pages (
    batch bigint  NOT NULL REFERENCES batches ON DELETE CASCADE,
    first bigint  NOT NULL, -- the position of its first case
    size  integer NOT NULL,
    cases bytea   NOT NULL, -- as given
    jobs  bytea,            -- the cases that the memo could not answer, if any
    PRIMARY KEY (batch, first),
    CONSTRAINT pages_lie_in_one_block CHECK (size > 0 AND first % 1024 + size <= 1024)
);

-- A batch's own copy of its answers, so that purging the memo takes none away.
-- Each commit appends a row to every block that it touches.
CREATE TABLE answers (
    batch bigint NOT NULL REFERENCES batches ON DELETE CASCADE,
    block bigint NOT NULL,
    data  bytea  NOT NULL
);
CREATE INDEX answers_by_block ON answers (batch, block);

-- The cases that were given up.
CREATE TABLE failures (
    batch     bigint      NOT NULL REFERENCES batches ON DELETE CASCADE,
    position  bigint      NOT NULL,
    key       uuid,       -- null if the case only shared another's job
    reason    text        NOT NULL,
    failed_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (batch, position)
);
CREATE INDEX failures_by_key ON failures (key) WHERE key IS NOT NULL;
CREATE INDEX failures_by_time ON failures (failed_at) WHERE key IS NOT NULL;

-- The jobs under way. A task outlives its batch for as long as another batch
-- waits for one of its searches, so it has no foreign key.
CREATE TABLE tasks (
    id         bigint      PRIMARY KEY, -- also its ID in Redis
    batch      bigint      NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now(),
    runner     bigint,                  -- the worker known to be searching its only job
    round      integer     NOT NULL,
    faults     integer     NOT NULL,    -- deliveries that could not be decoded
    state      text        NOT NULL CONSTRAINT tasks_state CHECK (state IN ('queued', 'waiting', 'returned', 'spilled')),
    fault      text,                    -- why the last could not
    blamed     bigint[],                -- the workers that died searching it: one attempt each
    payload    bytea       NOT NULL
);

-- These are packed already, and compressing them would only cost time.
ALTER TABLE pages ALTER cases SET STORAGE EXTERNAL, ALTER jobs SET STORAGE EXTERNAL;
ALTER TABLE answers ALTER data SET STORAGE EXTERNAL;
ALTER TABLE tasks ALTER payload SET STORAGE EXTERNAL;

-- +goose StatementBegin
CREATE FUNCTION batch_changed() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF TG_OP = 'UPDATE' THEN
        NEW.ended_at := CASE WHEN NEW.cancelled OR (NEW.files IS NOT NULL AND NEW.finished = NEW.total)
                             THEN coalesce(OLD.ended_at, now()) END;
        IF NEW.round <> OLD.round OR (OLD.files IS NULL AND NEW.files IS NOT NULL) THEN
            NEW.older_at := now();
            NEW.older_count := NEW.finished;
            NEW.newer_at := now();
            NEW.newer_count := NEW.finished;
        ELSIF now() - OLD.newer_at > interval '5 seconds' AND NEW.finished > OLD.finished THEN
            NEW.older_at := OLD.newer_at;
            NEW.older_count := OLD.newer_count;
            NEW.newer_at := now();
            NEW.newer_count := NEW.finished;
        END IF;
    END IF;
    PERFORM pg_notify('fangems_' || id, OLD.id::text) FROM installation;
    RETURN coalesce(NEW, OLD);
END $$;
-- +goose StatementEnd

CREATE TRIGGER batch_changed BEFORE UPDATE OR DELETE ON batches
    FOR EACH ROW EXECUTE FUNCTION batch_changed();

-- +goose Down
DROP TABLE tasks, failures, answers, pages, batches, workers, installation;
DROP FUNCTION batch_changed;
