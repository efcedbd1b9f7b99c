-- Redis delivers a task, and Postgres decides who holds it.

-- +goose Up

-- Every writer locks batches first, so running workers cannot deadlock with what follows.
LOCK TABLE batches;

-- Tasks are made from pages, so a new round of each live batch replaces them
-- all. Workers drop the messages that Redis still has for the old ones.
DELETE FROM tasks;
DELETE FROM workers;
UPDATE installation SET dispatcher = NULL, lease_until = '-infinity';
UPDATE batches SET round = round + 1, dispatched = 0 WHERE ended_at IS NULL;
DROP FUNCTION replace_tasks(
    bigint, integer, bigint, bigint, bigint[], bigint[], bigint[], bigint[], bigint[], bigint[], bigint[], bytea[], integer[], integer[],
    bigint[], bigint[], uuid[], text[], bigint[], bigint[], text[], bigint[], bigint[], bytea[]);
DROP FUNCTION beat(bigint, text, integer, text, text, integer, bigint, text, integer, bigint, bigint[], text, bigint[], boolean, interval);

ALTER TABLE batches
    ADD kind     text NOT NULL DEFAULT 'solve', -- picks the handler of its jobs
    ADD lifetime interval,                      -- if not null, it is unlisted, and deleted this long after touched_at
    DROP priming,
    DROP quick_searches;
UPDATE batches SET lifetime = expires_at - touched_at WHERE expires_at IS NOT NULL;
ALTER TABLE batches DROP expires_at;
CREATE INDEX batches_to_sweep ON batches (id) WHERE files IS NULL OR lifetime IS NOT NULL;

-- What a batch of another kind than solve is to do.
CREATE TABLE settings (
    batch    bigint PRIMARY KEY REFERENCES batches ON DELETE CASCADE,
    data     bytea  NOT NULL, -- JSON
    excluded bytea[]          -- the boards to keep out of a generated set
);

-- A job may fork into parts, whose results are kept here for the job that joins them.
CREATE TABLE parts (
    batch   bigint NOT NULL REFERENCES batches ON DELETE CASCADE,
    number  bigint NOT NULL,
    data    bytea,
    failure text, -- null unless it was given up
    PRIMARY KEY (batch, number)
);
ALTER TABLE parts ALTER data SET STORAGE EXTERNAL;

-- A role that was granted rights on the tables has the same on these.
DO $$
DECLARE
    granted record;
BEGIN
    FOR granted IN SELECT grantee, privilege_type FROM pg_class, aclexplode(relacl) WHERE oid = 'answers'::regclass LOOP
        EXECUTE format('GRANT %s ON settings, parts TO %s', granted.privilege_type,
            CASE granted.grantee WHEN 0 THEN 'PUBLIC' ELSE granted.grantee::regrole::text END);
    END LOOP;
END $$;

ALTER TABLE workers
    ADD held_at   timestamptz NOT NULL DEFAULT '-infinity', -- held names every claim that it made before this
    ADD steady_at timestamptz NOT NULL DEFAULT now();       -- it has beaten without a break since then

-- A task's state is one of:
--
--   offered   A message for it is in Redis, unless that was lost.
--   claimed   runner holds it. In every other state runner is null.
--   waiting   Its jobs repeat searches that the task awaits has under way.
--   joining   Its only job runs once no task of its batch has any of its parts.
--   outgrown  Its only job needs more memory than outgrew. A larger worker may claim it.
--   orphaned  Its turn had come, and its worker or its message was lost. It is offered again at once.
--   returned  It is offered again as its batch's share allows.
--
-- It is a type of its own, since every claim would pay for compiling a constraint.
CREATE TYPE task_state AS ENUM ('offered', 'claimed', 'waiting', 'joining', 'outgrown', 'orphaned', 'returned');
DROP INDEX tasks_outgrown;
ALTER TABLE tasks DROP CONSTRAINT tasks_state;
ALTER TABLE tasks RENAME created_at TO since; -- when it was offered or claimed
ALTER TABLE tasks
    DROP faults,
    DROP fault,
    ADD urgent  boolean NOT NULL, -- it was offered in the queue that goes first
    ADD awaits  bigint,
    ADD parts   int8range NOT NULL DEFAULT 'empty', -- the numbers of those that it runs or joins
    ADD digests bytea   NOT NULL, -- eight bytes for each job, which equal searches share
    ALTER blamed SET DEFAULT '{}',
    ALTER blamed SET NOT NULL,
    ALTER state TYPE task_state USING state::task_state,
    SET (fillfactor = 50);
ALTER TABLE tasks ALTER digests SET STORAGE EXTERNAL;
CREATE INDEX tasks_outgrown ON tasks (outgrew) WHERE outgrew IS NOT NULL;

-- Workers call the next three functions all the time. Planning would cost more
-- than they do, so their plans are kept, with settings that suit tables of any size.
-- None needs the disk: a crash that loses one only has some work done again.

-- claim_tasks gives some tasks to a worker, but for any that is gone, held or not on offer.
-- It is safe to repeat. It returns their payloads if those are asked for.
CREATE FUNCTION claim_tasks(p_ids bigint[], p_worker bigint, p_memory bigint, p_with_payloads boolean)
RETURNS TABLE (claimed bigint, stored bytea) LANGUAGE plpgsql
SET plan_cache_mode = force_generic_plan SET enable_seqscan = off SET enable_bitmapscan = off AS $$
BEGIN
    SET LOCAL synchronous_commit = off;
    RETURN QUERY
    UPDATE tasks SET state = 'claimed', runner = p_worker, since = now()
    WHERE id = ANY (p_ids) AND (state = 'offered' OR runner = p_worker OR (state = 'outgrown' AND outgrew < p_memory))
    RETURNING id, CASE WHEN p_with_payloads THEN payload END;
END $$;

-- beat shows that a worker lives, and so renews all its claims. A candidate takes
-- or renews the dispatcher's lease, and any other worker gives it up. It returns
-- the holder of the lease, the queue's ID, the numbers of workers and slots, some
-- outgrown tasks that this one may claim, and those of p_running that it does not hold.
CREATE FUNCTION beat(
    p_id bigint, p_host text, p_pid integer, p_version text, p_kernel text, p_slots integer, p_memory bigint, p_redis text,
    p_searching integer, p_searched bigint, p_held bigint[], p_trouble text,
    p_running bigint[], p_candidate boolean, p_lease interval,
    OUT leader bigint, OUT queue_id text, OUT alive bigint, OUT all_slots bigint, OUT claimable bigint[], OUT lost bigint[]
) LANGUAGE plpgsql
SET plan_cache_mode = force_generic_plan SET enable_seqscan = off SET enable_bitmapscan = off SET jit = off AS $$
BEGIN
    SET LOCAL synchronous_commit = off;
    UPDATE workers
    SET searching = p_searching, searched = p_searched, trouble = p_trouble, held = p_held, held_at = seen_at, seen_at = now(),
        steady_at = CASE WHEN seen_at < now() - p_lease * 0.6 THEN now() ELSE steady_at END
    WHERE id = p_id;
    IF NOT FOUND THEN
        INSERT INTO workers (id, host, pid, version, kernel, slots, memory, redis, searching, searched, held, trouble)
        VALUES (p_id, p_host, p_pid, p_version, p_kernel, p_slots, p_memory, p_redis, p_searching, p_searched, p_held, p_trouble)
        ON CONFLICT DO NOTHING;
        -- If it was taken for dead, that was an outage or a freeze, and no job's fault.
        UPDATE tasks SET blamed = array_remove(blamed, p_id) WHERE p_id = ANY (blamed);
    END IF;

    UPDATE installation
    SET dispatcher = CASE WHEN p_candidate THEN p_id END,
        lease_until = CASE WHEN p_candidate THEN now() + p_lease ELSE '-infinity' END
    WHERE dispatcher = p_id OR (p_candidate AND lease_until < now());

    leader := coalesce((SELECT dispatcher FROM installation WHERE lease_until > now()), 0);
    queue_id := installation_id();
    SELECT count(*), sum(slots) INTO alive, all_slots FROM workers;
    claimable := ARRAY(SELECT id FROM tasks WHERE outgrew < p_memory AND state = 'outgrown' ORDER BY since LIMIT p_slots);
    lost := ARRAY(SELECT unnest(p_running) EXCEPT SELECT id FROM tasks WHERE id = ANY (p_running) AND runner = p_id);
END $$;

-- replace_tasks deletes tasks, and puts in the place of each what became of its
-- jobs: answers, failures, parts and other tasks. It takes only the tasks that p_worker
-- holds, or that nobody does if that is null. So a repeated or a late report
-- changes nothing, and each case finishes once. It returns the tasks that it
-- replaced, and the time at which their successors were made.
--
-- Task 0 stands for the cases of span_batch from span_from up to span_to. It
-- is there only if they are the next to be dispatched.
CREATE FUNCTION replace_tasks(
    p_worker bigint, p_memory bigint, p_urgent boolean,
    span_batch bigint, span_round integer, span_from bigint, span_to bigint,
    old_id bigint[], old_searches bigint[], old_ns bigint[],
    answer_task bigint[], answer_block bigint[], answer_data bytea[], answer_count integer[], answer_hits integer[],
    failure_task bigint[], failure_position bigint[], failure_key uuid[], failure_reason text[],
    part_task bigint[], part_number bigint[], part_data bytea[], part_failure text[],
    new_parent bigint[], new_id bigint[], new_state text[], new_awaits bigint[],
    new_from bigint[], new_to bigint[], new_blameless boolean[], new_digests bytea[], new_payload bytea[],
    OUT replaced bigint[], OUT stamp timestamptz
) LANGUAGE plpgsql
SET plan_cache_mode = force_generic_plan SET enable_seqscan = off SET enable_nestloop = off SET jit = off AS $$
DECLARE
    locked bigint[];
BEGIN
    stamp := now();
    locked := ARRAY(
        SELECT id FROM batches
        WHERE id = ANY (span_batch || ARRAY(SELECT DISTINCT batch FROM tasks WHERE id = ANY (old_id)))
        ORDER BY id FOR NO KEY UPDATE);

    IF span_to > span_from THEN
        UPDATE batches SET dispatched = span_to
        WHERE id = span_batch AND round = span_round AND dispatched = span_from AND ended_at IS NULL;
        IF NOT FOUND THEN
            RETURN;
        END IF;
    END IF;

    WITH deleted AS (
        DELETE FROM tasks WHERE id = ANY (old_id) AND runner IS NOT DISTINCT FROM p_worker RETURNING id, batch, round, blamed
    ), old AS (
        TABLE deleted
        UNION ALL
        SELECT 0, span_batch, span_round, '{}' WHERE span_to > span_from
    ), live AS (
        SELECT old.id, old.batch FROM old
        JOIN batches b ON b.id = old.batch AND b.round = old.round
        WHERE b.id = ANY (locked) AND b.ended_at IS NULL
    ), answered AS (
        SELECT live.batch, a.block, string_agg(a.data, '') AS data, sum(a.cases) AS cases, sum(a.hits) AS hits
        FROM unnest(answer_task, answer_block, answer_data, answer_count, answer_hits) AS a (task, block, data, cases, hits)
        JOIN live ON live.id = a.task
        GROUP BY live.batch, a.block
    ), stored AS (
        INSERT INTO answers SELECT batch, block, data FROM answered
    ), failed AS (
        INSERT INTO failures (batch, position, key, reason)
        SELECT live.batch, f.place, f.key, f.reason
        FROM unnest(failure_task, failure_position, failure_key, failure_reason) AS f (task, place, key, reason)
        JOIN live ON live.id = f.task
        RETURNING batch
    ), kept AS (
        INSERT INTO parts
        SELECT live.batch, p.number, p.data, nullif(p.failure, '')
        FROM unnest(part_task, part_number, part_data, part_failure) AS p (task, number, data, failure)
        JOIN live ON live.id = p.task
        ON CONFLICT DO NOTHING
    ), created AS (
        INSERT INTO tasks (id, batch, round, blamed, state, urgent, runner, outgrew, awaits, parts, digests, payload)
        SELECT n.id, old.batch, old.round, CASE WHEN n.blameless THEN '{}' ELSE old.blamed END, n.state::task_state, p_urgent,
            CASE n.state WHEN 'claimed' THEN p_worker END, CASE n.state WHEN 'outgrown' THEN p_memory END,
            nullif(n.awaits, 0), int8range(n.first, n.after), n.digests, n.payload
        FROM unnest(new_parent, new_id, new_state, new_awaits, new_from, new_to, new_blameless, new_digests, new_payload)
            AS n (parent, id, state, awaits, first, after, blameless, digests, payload)
        JOIN old ON old.id = n.parent
    ), counted AS (
        -- One job makes all the boards of a set, so those that are left are given up with it.
        UPDATE batches b
        SET finished = CASE WHEN kind = 'generate' AND c.failures > 0 THEN total ELSE finished + c.cases END,
            gave_up = gave_up + c.failures + CASE WHEN kind = 'generate' AND c.failures > 0 THEN total - finished - c.cases ELSE 0 END,
            memo_hits = memo_hits + c.hits,
            searches = b.searches + c.searches, search_ns = search_ns + c.ns,
            advanced_at = CASE WHEN c.cases > 0 THEN now() ELSE advanced_at END
        FROM (
            SELECT batch, sum(cases) AS cases, sum(hits) AS hits, sum(failures) AS failures, sum(searches) AS searches, sum(ns) AS ns
            FROM (
                SELECT batch, cases, hits, 0 AS failures, 0 AS searches, 0 AS ns FROM answered
                UNION ALL
                SELECT batch, 1, 0, 1, 0, 0 FROM failed
                UNION ALL -- a row for every task, so that a hand-back wakes the dispatcher too
                SELECT live.batch, 0, 0, 0, e.searches, e.ns
                FROM unnest(old_id, old_searches, old_ns) AS e (task, searches, ns)
                JOIN live ON live.id = e.task
            ) AS parts
            GROUP BY batch
        ) AS c
        WHERE b.id = ANY (locked) AND b.id = c.batch
    )
    SELECT array_agg(id) INTO replaced FROM old;

    -- Only the commit that ends a batch waits for the disk, so that done stays done.
    IF NOT EXISTS (SELECT FROM batches WHERE id = ANY (locked) AND ended_at = now()) THEN
        SET LOCAL synchronous_commit = off;
    END IF;
END $$;

-- retry_batch also forgets the parts that were given up.
CREATE OR REPLACE FUNCTION retry_batch(p_batch bigint, p_timeout_ns bigint) RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
    unfinished bigint;
BEGIN
    UPDATE batches
    SET round = round + 1, round_at = now(), dispatched = 0, cancelled = false,
        finished = finished - gave_up, gave_up = 0, timeout_ns = coalesce(p_timeout_ns, timeout_ns)
    WHERE id = p_batch AND files IS NOT NULL
        AND (gave_up > 0 OR cancelled OR (ended_at IS NULL AND timeout_ns <> p_timeout_ns))
    RETURNING total - finished INTO unfinished;
    IF FOUND THEN
        DELETE FROM failures WHERE batch = p_batch;
        DELETE FROM parts WHERE batch = p_batch AND failure IS NOT NULL;
    END IF;
    RETURN coalesce(unfinished, 0);
END $$;

-- steady_for is how long the dispatcher has beaten without a break. Silence
-- that is older than this may have been an outage of Postgres itself.
CREATE FUNCTION steady_for() RETURNS interval LANGUAGE sql STABLE AS $$
    SELECT coalesce(max(seen_at - steady_at), '0')
    FROM workers w JOIN installation ON dispatcher = w.id WHERE seen_at > now() - interval '3 seconds'
$$;

-- reap takes back the claims that no live worker holds, and returns how many.
--
-- A worker's death is blamed on all that it held. But from p_alone deaths on, a
-- task runs only once its worker holds no other, so company proves it innocent.
CREATE FUNCTION reap(p_lease interval, p_alone integer, OUT orphans bigint) LANGUAGE plpgsql AS $$
DECLARE
    forgotten bigint;
BEGIN
    orphans := 0;
    IF steady_for() < p_lease THEN
        RETURN;
    END IF;
    DELETE FROM workers WHERE seen_at < now() - p_lease;

    UPDATE tasks t
    SET state = 'orphaned', runner = NULL, blamed = CASE
        WHEN cardinality(blamed) >= p_alone AND EXISTS (SELECT FROM tasks WHERE runner = t.runner AND id <> t.id) THEN blamed
        ELSE array_remove(blamed, runner) || runner END
    WHERE id IN (SELECT id FROM tasks WHERE state = 'claimed' AND runner NOT IN (SELECT id FROM workers) FOR UPDATE SKIP LOCKED);
    GET DIAGNOSTICS orphans = ROW_COUNT;

    -- A live worker forgets a claim if the reply to it was lost, or if a crash undid its report.
    UPDATE tasks SET state = 'orphaned', runner = NULL
    WHERE id IN (
        SELECT t.id FROM tasks t JOIN workers w ON w.id = t.runner
        WHERE t.since < w.held_at AND t.id <> ALL (w.held) FOR UPDATE OF t SKIP LOCKED);
    GET DIAGNOSTICS forgotten = ROW_COUNT;
    orphans := orphans + forgotten;

    UPDATE tasks SET state = 'returned'
    WHERE state = 'outgrown' AND outgrew >= (SELECT max(memory) FROM workers);
END $$;
