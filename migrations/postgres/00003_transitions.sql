-- Every change that takes several statements is a function, so that a client
-- makes it in one call. A client that freezes then holds no lock and no open
-- transaction. Each locks its batches first, in the order of their IDs.

-- +goose Up

-- add_page appends a page and the answers known for it. It is safe to repeat.
-- It returns false if the batch no longer takes cases.
-- +goose StatementBegin
CREATE FUNCTION add_page(
    p_batch bigint, p_first bigint, p_size integer, p_cases bytea, p_jobs bytea,
    p_answers bytea, p_finished integer, p_memo_hits integer, p_invalid integer
) RETURNS boolean LANGUAGE plpgsql AS $$
BEGIN
    UPDATE batches
    SET total = total + p_size, finished = finished + p_finished, memo_hits = memo_hits + p_memo_hits,
        invalid = invalid + p_invalid, touched_at = now()
    WHERE id = p_batch AND total = p_first AND ended_at IS NULL;
    IF NOT FOUND THEN
        RETURN EXISTS (SELECT FROM batches WHERE id = p_batch AND total = p_first + p_size AND ended_at IS NULL);
    END IF;
    INSERT INTO pages VALUES (p_batch, p_first, p_size, p_cases, p_jobs);
    IF p_finished > 0 THEN
        INSERT INTO answers VALUES (p_batch, p_first / 1024, p_answers);
    END IF;
    RETURN true;
END $$;
-- +goose StatementEnd

-- replace_tasks deletes tasks, and puts in the place of each what became of its
-- jobs: answers, failures and other tasks. What belongs to a task that is gone
-- is dropped, so a repeated or a late report changes nothing, and each case
-- finishes once. A task whose runner is among dead_workers passes one more
-- attempt on to its successors. It returns the tasks that it replaced.
--
-- Task 0 stands for the cases of span_batch from span_from up to span_to. It
-- is there only if they are the next to be dispatched.
--
-- Planning would cost more than a small commit does, so the plan is kept. The
-- settings make it one that suits tables and arrays of any size.
-- +goose StatementBegin
CREATE FUNCTION replace_tasks(
    span_batch bigint, span_round integer, span_from bigint, span_to bigint,
    old_id bigint[], dead_workers bigint[],
    answer_task bigint[], answer_block bigint[], answer_data bytea[], answer_count integer[], answer_hits integer[],
    failure_task bigint[], failure_position bigint[], failure_key uuid[], failure_reason text[],
    new_parent bigint[], new_id bigint[], new_state text[], new_runner bigint[], new_payload bytea[]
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
        INSERT INTO tasks (id, batch, round, state, runner, faults, fault, blamed, payload)
        SELECT n.id, old.batch, old.round, n.state, nullif(n.runner, 0), old.faults, old.fault, old.blamed, n.payload
        FROM unnest(new_parent, new_id, new_state, new_runner, new_payload) AS n (parent, id, state, runner, payload)
        JOIN old ON old.id = n.parent
    ), counted AS (
        UPDATE batches b
        SET finished = finished + c.cases, memo_hits = memo_hits + c.hits, gave_up = gave_up + c.failures
        FROM (
            SELECT batch, sum(cases) AS cases, sum(hits) AS hits, sum(failures) AS failures
            FROM (
                SELECT batch, cases, hits, 0 AS failures FROM answered
                UNION ALL SELECT batch, 1, 0, 1 FROM failed
                UNION ALL SELECT DISTINCT batch, 0, 0, 0 FROM live -- so that a hand-back wakes the dispatcher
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
-- +goose StatementEnd

-- retry_batch reopens a batch's failures, resumes it if it was cancelled, and
-- has it dispatched again from the start. A null timeout keeps the old one. It
-- returns the number of cases left to search, or 0 if it had nothing to do.
-- +goose StatementBegin
CREATE FUNCTION retry_batch(p_batch bigint, p_timeout_ns bigint) RETURNS bigint LANGUAGE plpgsql AS $$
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
    END IF;
    RETURN coalesce(unfinished, 0);
END $$;
-- +goose StatementEnd

-- +goose Down
DROP FUNCTION retry_batch, replace_tasks, add_page;
