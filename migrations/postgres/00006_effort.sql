-- +goose Up

-- Every writer locks batches first, so running workers cannot deadlock with what follows.
LOCK TABLE batches;

ALTER TABLE batches
    ADD auto_pack      boolean     NOT NULL DEFAULT false, -- the dispatcher sets pack
    ADD searches       bigint      NOT NULL DEFAULT 0,     -- that workers have reported
    ADD quick_searches bigint      NOT NULL DEFAULT 0,     -- those that cost less than a task does
    ADD search_ns      bigint      NOT NULL DEFAULT 0,     -- the time of them all
    ADD advanced_at    timestamptz NOT NULL DEFAULT now(); -- when a job last finished

ALTER TABLE workers ADD memory bigint NOT NULL DEFAULT 0; -- its budget for searches, in bytes

-- An outgrown task is in no queue. It waits for a larger worker to claim it.
ALTER TABLE tasks
    ADD outgrew bigint, -- the budget that was too small for its only job
    DROP CONSTRAINT tasks_state,
    ADD CONSTRAINT tasks_state CHECK (state IN ('queued', 'waiting', 'returned', 'spilled', 'outgrown'));
CREATE INDEX tasks_outgrown ON tasks (outgrew) WHERE state = 'outgrown';

DROP FUNCTION replace_tasks(
    bigint, integer, bigint, bigint, bigint[], bigint[], bigint[], bigint[], bytea[], integer[], integer[],
    bigint[], bigint[], uuid[], text[], bigint[], bigint[], text[], bigint[], bytea[]);

-- replace_tasks deletes tasks, and puts in the place of each what became of its
-- jobs: answers, failures and other tasks. What belongs to a task that is gone
-- is dropped, so a repeated or a late report changes nothing, and each case
-- finishes once. A task whose runner is among dead_workers passes one more
-- attempt on to its successors. What a task's searches took is added to its
-- batch. It returns the tasks that it replaced.
--
-- Task 0 stands for the cases of span_batch from span_from up to span_to. It
-- is there only if they are the next to be dispatched.
--
-- Planning would cost more than a small commit does, so the plan is kept. The
-- settings make it one that suits tables and arrays of any size.
CREATE FUNCTION replace_tasks(
    span_batch bigint, span_round integer, span_from bigint, span_to bigint,
    old_id bigint[], old_searches bigint[], old_quick bigint[], old_ns bigint[], dead_workers bigint[],
    answer_task bigint[], answer_block bigint[], answer_data bytea[], answer_count integer[], answer_hits integer[],
    failure_task bigint[], failure_position bigint[], failure_key uuid[], failure_reason text[],
    new_parent bigint[], new_id bigint[], new_state text[], new_runner bigint[], new_outgrew bigint[], new_payload bytea[]
) RETURNS bigint[] LANGUAGE plpgsql
SET plan_cache_mode = force_generic_plan SET enable_seqscan = off SET enable_nestloop = off SET jit = off AS $$
DECLARE
    locked   bigint[];
    replaced bigint[];
BEGIN
    locked := ARRAY(
        SELECT id FROM batches
        WHERE id = ANY (span_batch || ARRAY(SELECT DISTINCT batch FROM tasks WHERE id = ANY (old_id)))
        ORDER BY id FOR NO KEY UPDATE);

    IF span_to > span_from THEN
        UPDATE batches SET dispatched = span_to
        WHERE id = span_batch AND round = span_round AND dispatched = span_from AND ended_at IS NULL;
        IF NOT FOUND THEN
            RETURN '{}';
        END IF;
    END IF;

    WITH deleted AS (
        DELETE FROM tasks WHERE id = ANY (old_id) RETURNING id, batch, round, faults, fault, blamed, runner
    ), old AS (
        SELECT id, batch, round, faults, fault,
            CASE WHEN runner = ANY (dead_workers) THEN blamed || runner ELSE blamed END AS blamed
        FROM deleted
        UNION ALL
        SELECT 0, span_batch, span_round, 0, NULL, NULL WHERE span_to > span_from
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
    ), created AS (
        INSERT INTO tasks (id, batch, round, state, runner, outgrew, faults, fault, blamed, payload)
        SELECT n.id, old.batch, old.round, n.state, nullif(n.runner, 0), nullif(n.outgrew, 0), old.faults, old.fault, old.blamed, n.payload
        FROM unnest(new_parent, new_id, new_state, new_runner, new_outgrew, new_payload) AS n (parent, id, state, runner, outgrew, payload)
        JOIN old ON old.id = n.parent
    ), counted AS (
        UPDATE batches b
        SET finished = finished + c.cases, memo_hits = memo_hits + c.hits, gave_up = gave_up + c.failures,
            searches = b.searches + c.searches, quick_searches = quick_searches + c.quick, search_ns = search_ns + c.ns,
            advanced_at = CASE WHEN c.cases > 0 THEN now() ELSE advanced_at END
        FROM (
            SELECT batch, sum(cases) AS cases, sum(hits) AS hits, sum(failures) AS failures,
                sum(searches) AS searches, sum(quick) AS quick, sum(ns) AS ns
            FROM (
                SELECT batch, cases, hits, 0 AS failures, 0 AS searches, 0 AS quick, 0 AS ns FROM answered
                UNION ALL
                SELECT batch, 1, 0, 1, 0, 0, 0 FROM failed
                UNION ALL -- a row for every task, so that a hand-back wakes the dispatcher too
                SELECT live.batch, 0, 0, 0, e.searches, e.quick, e.ns
                FROM unnest(old_id, old_searches, old_quick, old_ns) AS e (task, searches, quick, ns)
                JOIN live ON live.id = e.task
            ) AS parts
            GROUP BY batch
        ) AS c
        WHERE b.id = ANY (locked) AND b.id = c.batch
    )
    SELECT coalesce(array_agg(id), '{}') INTO replaced FROM old;

    -- A crash that loses this commit brings the old tasks back, which is safe.
    -- Only the commit that ends a batch waits for the disk, so that done stays done.
    IF NOT EXISTS (SELECT FROM batches WHERE id = ANY (locked) AND ended_at = now()) THEN
        SET LOCAL synchronous_commit = off;
    END IF;
    RETURN replaced;
END $$;
