
SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;

CREATE FUNCTION public.add_page(p_batch bigint, p_first bigint, p_size integer, p_cases bytea, p_jobs bytea, p_answers bytea, p_finished integer, p_memo_hits integer, p_invalid integer) RETURNS boolean
    LANGUAGE plpgsql
    AS $$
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

CREATE FUNCTION public.address_of(p_table oid) RETURNS text
    LANGUAGE plpgsql STABLE
    AS $$
BEGIN
    RETURN (SELECT concat_ws('/', system_identifier, d.oid, p_table)
            FROM pg_control_system(), pg_database d WHERE datname = current_database());
END $$;

CREATE FUNCTION public.batch_changed() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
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

CREATE FUNCTION public.beat(p_id bigint, p_host text, p_pid integer, p_version text, p_kernel text, p_slots integer, p_memory bigint, p_redis text, p_searching integer, p_searched bigint, p_held bigint[], p_trouble text, p_running bigint[], p_candidate boolean, p_lease interval, OUT dispatching boolean, OUT queue_id text, OUT alive bigint, OUT claimable boolean, OUT gone bigint[]) RETURNS record
    LANGUAGE plpgsql
    SET plan_cache_mode TO 'force_generic_plan'
    SET enable_seqscan TO 'off'
    SET enable_bitmapscan TO 'off'
    SET jit TO 'off'
    AS $$
BEGIN
    INSERT INTO workers (id, host, pid, version, kernel, slots, memory, redis, searching, searched, held, trouble)
    VALUES (p_id, p_host, p_pid, p_version, p_kernel, p_slots, p_memory, p_redis, p_searching, p_searched, p_held, p_trouble)
    ON CONFLICT (id) DO UPDATE SET searching = p_searching, searched = p_searched, held = p_held, trouble = p_trouble, seen_at = now();

    UPDATE installation
    SET dispatcher = CASE WHEN p_candidate THEN p_id END,
        lease_until = CASE WHEN p_candidate THEN now() + p_lease ELSE '-infinity' END
    WHERE dispatcher = p_id OR (p_candidate AND lease_until < now());
    dispatching := FOUND AND p_candidate;

    queue_id := installation_id();
    alive := (SELECT count(*) FROM workers WHERE seen_at > now() - p_lease);
    claimable := EXISTS (SELECT FROM tasks WHERE state = 'outgrown' AND outgrew < p_memory);
    gone := ARRAY(SELECT unnest(p_running) EXCEPT SELECT id FROM tasks WHERE id = ANY (p_running));
END $$;

CREATE FUNCTION public.installation_id() RETURNS text
    LANGUAGE plpgsql STABLE
    AS $$
DECLARE
    here text := address_of('installation'::regclass);
BEGIN
    RETURN (SELECT CASE WHEN home = here THEN id ELSE left(md5(id || here), 16) END FROM installation);
END $$;

CREATE FUNCTION public.replace_tasks(span_batch bigint, span_round integer, span_from bigint, span_to bigint, old_id bigint[], old_searches bigint[], old_quick bigint[], old_ns bigint[], dead_workers bigint[], answer_task bigint[], answer_block bigint[], answer_data bytea[], answer_count integer[], answer_hits integer[], failure_task bigint[], failure_position bigint[], failure_key uuid[], failure_reason text[], new_parent bigint[], new_id bigint[], new_state text[], new_runner bigint[], new_outgrew bigint[], new_payload bytea[]) RETURNS bigint[]
    LANGUAGE plpgsql
    SET plan_cache_mode TO 'force_generic_plan'
    SET enable_seqscan TO 'off'
    SET enable_nestloop TO 'off'
    SET jit TO 'off'
    AS $$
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

CREATE FUNCTION public.retry_batch(p_batch bigint, p_timeout_ns bigint) RETURNS bigint
    LANGUAGE plpgsql
    AS $$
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

SET default_tablespace = '';

SET default_table_access_method = heap;

CREATE TABLE public.answers (
    batch bigint NOT NULL,
    block bigint NOT NULL,
    data bytea NOT NULL
);
ALTER TABLE ONLY public.answers ALTER COLUMN data SET STORAGE EXTERNAL;

ALTER TABLE ONLY public.answers REPLICA IDENTITY FULL;

CREATE TABLE public.batches (
    id bigint NOT NULL,
    name text NOT NULL,
    max_moves integer NOT NULL,
    timeout_ns bigint NOT NULL,
    pack integer NOT NULL,
    files bytea,
    priming boolean DEFAULT true NOT NULL,
    cancelled boolean DEFAULT false NOT NULL,
    round integer DEFAULT 0 NOT NULL,
    dispatched bigint DEFAULT 0 NOT NULL,
    total bigint DEFAULT 0 NOT NULL,
    finished bigint DEFAULT 0 NOT NULL,
    memo_hits bigint DEFAULT 0 NOT NULL,
    invalid bigint DEFAULT 0 NOT NULL,
    gave_up bigint DEFAULT 0 NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    round_at timestamp with time zone DEFAULT now() NOT NULL,
    touched_at timestamp with time zone DEFAULT now() NOT NULL,
    ended_at timestamp with time zone,
    expires_at timestamp with time zone,
    older_at timestamp with time zone DEFAULT now() NOT NULL,
    older_count bigint DEFAULT 0 NOT NULL,
    newer_at timestamp with time zone DEFAULT now() NOT NULL,
    newer_count bigint DEFAULT 0 NOT NULL,
    auto_pack boolean DEFAULT false NOT NULL,
    searches bigint DEFAULT 0 NOT NULL,
    quick_searches bigint DEFAULT 0 NOT NULL,
    search_ns bigint DEFAULT 0 NOT NULL,
    advanced_at timestamp with time zone DEFAULT now() NOT NULL,
    CONSTRAINT batches_dispatch_loaded_cases CHECK (((dispatched >= 0) AND (dispatched <= total))),
    CONSTRAINT batches_finish_each_case_once CHECK (((finished >= 0) AND (finished <= total)))
)
WITH (fillfactor='50');

CREATE TABLE public.failures (
    batch bigint NOT NULL,
    "position" bigint NOT NULL,
    key uuid,
    reason text NOT NULL,
    failed_at timestamp with time zone DEFAULT now() NOT NULL
);

CREATE TABLE public.fangems_schema (
    id integer NOT NULL,
    version_id bigint NOT NULL,
    is_applied boolean NOT NULL,
    tstamp timestamp without time zone DEFAULT now() NOT NULL
);

ALTER TABLE public.fangems_schema ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME public.fangems_schema_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);

CREATE TABLE public.installation (
    only_row boolean DEFAULT true NOT NULL,
    id text DEFAULT "left"(md5((gen_random_uuid())::text), 16) NOT NULL,
    dispatcher bigint,
    lease_until timestamp with time zone DEFAULT '-infinity'::timestamp with time zone NOT NULL,
    home text,
    CONSTRAINT installation_has_one_row CHECK (only_row)
);

CREATE TABLE public.memo (
    key uuid NOT NULL,
    saved_at timestamp with time zone NOT NULL,
    engine integer NOT NULL,
    depth integer NOT NULL,
    outcome smallint NOT NULL,
    board bytea NOT NULL,
    result bytea NOT NULL,
    CONSTRAINT memo_knows_something CHECK (((outcome >= 1) AND (outcome <= 3)))
);

CREATE TABLE public.pages (
    batch bigint NOT NULL,
    first bigint NOT NULL,
    size integer NOT NULL,
    cases bytea NOT NULL,
    jobs bytea,
    CONSTRAINT pages_lie_in_one_block CHECK (((size > 0) AND (((first % (1024)::bigint) + size) <= 1024)))
);
ALTER TABLE ONLY public.pages ALTER COLUMN cases SET STORAGE EXTERNAL;
ALTER TABLE ONLY public.pages ALTER COLUMN jobs SET STORAGE EXTERNAL;

CREATE VIEW public.puzzles AS
 SELECT replace((memo.key)::text, '-'::text, ''::text) AS key,
    (ARRAY['beyond-limit'::text, 'unsolvable'::text, 'solved'::text])[memo.outcome] AS status,
        CASE
            WHEN (memo.outcome = 3) THEN memo.depth
            ELSE NULL::integer
        END AS length,
        CASE
            WHEN (memo.outcome = 3) THEN array_to_string(ARRAY( SELECT substr('DLRU'::text, (1 + ((get_byte(memo.result, ((octet_length(memo.result) - (2 * memo.depth)) + (n.n / 4))) >> ((n.n % 4) * 2)) & 3)), 1) AS substr
               FROM generate_series(0, (memo.depth - 1)) n(n)
              ORDER BY n.n), ''::text)
            ELSE NULL::text
        END AS moves,
    ARRAY( SELECT string_agg(
                CASE
                    WHEN ((y.y = ANY (ARRAY[0, (size.height - 1)])) OR (x.x = ANY (ARRAY[0, (size.width - 1)]))) THEN '#'::text
                    ELSE substr('# @123'::text, (1 + ((get_byte(memo.board, (2 + (square.n / 3))) / (ARRAY[36, 6, 1])[(1 + (square.n % 3))]) % 6)), 1)
                END, ''::text ORDER BY x.x) AS string_agg
           FROM generate_series(0, (size.height - 1)) y(y),
            generate_series(0, (size.width - 1)) x(x),
            LATERAL ( SELECT ((((y.y - 1) * (size.width - 2)) + x.x) - 1) AS "?column?") square(n)
          GROUP BY y.y
          ORDER BY y.y) AS board,
    memo.saved_at,
        CASE
            WHEN (memo.outcome = 1) THEN memo.depth
            ELSE NULL::integer
        END AS max_moves,
    memo.key AS uuid
   FROM public.memo,
    LATERAL ( SELECT get_byte(memo.board, 0) AS get_byte,
            get_byte(memo.board, 1) AS get_byte) size(height, width);

CREATE TABLE public.tasks (
    id bigint NOT NULL,
    batch bigint NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    runner bigint,
    round integer NOT NULL,
    faults integer NOT NULL,
    state text NOT NULL,
    fault text,
    blamed bigint[],
    payload bytea NOT NULL,
    outgrew bigint,
    CONSTRAINT tasks_state CHECK ((state = ANY (ARRAY['queued'::text, 'waiting'::text, 'returned'::text, 'spilled'::text, 'outgrown'::text])))
);
ALTER TABLE ONLY public.tasks ALTER COLUMN payload SET STORAGE EXTERNAL;

CREATE TABLE public.workers (
    id bigint NOT NULL,
    host text NOT NULL,
    pid integer NOT NULL,
    version text NOT NULL,
    kernel text NOT NULL,
    slots integer NOT NULL,
    searching integer NOT NULL,
    searched bigint NOT NULL,
    held bigint[] NOT NULL,
    started_at timestamp with time zone DEFAULT now() NOT NULL,
    seen_at timestamp with time zone DEFAULT now() NOT NULL,
    redis text DEFAULT ''::text NOT NULL,
    trouble text DEFAULT ''::text NOT NULL,
    memory bigint DEFAULT 0 NOT NULL
)
WITH (fillfactor='20');

INSERT INTO public.answers VALUES (115500777301237, 0, '\x0105020100001501000016010000190100001a030000');
INSERT INTO public.answers VALUES (115500777301237, 0, '\x010101000202444c0101000002044c5552440101030002074452444c55524401010400020752444c554c5244');
INSERT INTO public.answers VALUES (115500777301237, 0, '\x01010500020b44525552444c444c55525501010600020a524c5552554c5552444c01010702020001010800020c52444c554c5552444c44524401010900020c52444c444c5552445255524401010a0002044c44524401010c01020001010b02020001010d00020552444c445201010e01020001011000020b52554c4452444c4452554c01010f0002074c4452444c554c01011100020a524452554c5552444c4401011200020852444c554c52554c010114010200010113000204444c5544010117010200');
INSERT INTO public.answers VALUES (115500777301237, 0, '\x010118010200');
INSERT INTO public.answers VALUES (137777750205913, 0, '\x0108000100000301000004010000060100000c0100000d0100000e01000010010000');
INSERT INTO public.answers VALUES (161424238974586, 0, '\x010400010000040100000701000013010000');

INSERT INTO public.batches VALUES (161424238974586, 'packed', 18, 0, 8, '\x010107736c6f772e696e1a00', false, false, 0, 26, 26, 4, 0, 0, 0, '2026-12-29 12:29:39.852769+00', '2026-12-29 12:29:39.852769+00', '2026-12-29 12:29:39.887488+00', NULL, NULL, '2026-12-29 12:29:40.078306+00', 4, '2026-12-29 12:29:40.078306+00', 4, false, 0, 0, 0, '2026-12-29 12:29:39.852769+00');
INSERT INTO public.batches VALUES (115500777301237, 'done', 18, 0, 1, '\x01010866697273742e696e1b00', false, false, 0, 27, 27, 27, 0, 1, 0, '2026-12-29 12:29:38.289327+00', '2026-12-29 12:29:38.289327+00', '2026-12-29 12:29:38.333686+00', '2026-12-29 12:29:38.724118+00', NULL, '2026-12-29 12:29:38.528132+00', 5, '2026-12-29 12:29:38.528132+00', 5, true, 22, 10, 89026557, '2026-12-29 12:29:38.724118+00');
INSERT INTO public.batches VALUES (137777750205913, 'queued', 18, 0, 1, '\x0101097365636f6e642e696e1800', false, false, 0, 24, 24, 8, 0, 0, 0, '2026-12-29 12:29:39.318519+00', '2026-12-29 12:29:39.318519+00', '2026-12-29 12:29:39.334111+00', NULL, NULL, '2026-12-29 12:29:39.530246+00', 8, '2026-12-29 12:29:39.530246+00', 8, true, 0, 0, 0, '2026-12-29 12:29:39.318519+00');

INSERT INTO public.fangems_schema VALUES (1, 0, true, '2026-12-29 12:29:37.496204');
INSERT INTO public.fangems_schema VALUES (2, 1, true, '2026-12-29 12:29:37.496204');
INSERT INTO public.fangems_schema VALUES (3, 2, true, '2026-12-29 12:29:37.496204');
INSERT INTO public.fangems_schema VALUES (4, 3, true, '2026-12-29 12:29:37.496204');
INSERT INTO public.fangems_schema VALUES (5, 4, true, '2026-12-29 12:29:37.496204');
INSERT INTO public.fangems_schema VALUES (6, 5, true, '2026-12-29 12:29:37.496204');
INSERT INTO public.fangems_schema VALUES (7, 6, true, '2026-12-29 12:29:37.496204');
INSERT INTO public.fangems_schema VALUES (8, 7, true, '2026-12-29 12:29:37.496204');
INSERT INTO public.fangems_schema VALUES (9, 8, true, '2026-12-29 12:29:37.496204');

INSERT INTO public.installation VALUES (true, '45b0880d616ece0e', NULL, '-infinity', '7724696082265521562/19538/19554');

INSERT INTO public.memo VALUES ('0f146ea8-2aef-7f91-794e-f99432dc9de7', '2026-12-29 12:29:38+00', 1, 7, 3, '\x050e4f3797384d072b07ca2c8534', '\x0307d249b8e191b41878d312473b1d72');
INSERT INTO public.memo VALUES ('8929092a-36a5-a2d9-4a29-0c11708b4850', '2026-12-29 12:29:38+00', 1, 2, 3, '\x0708072b2b2506252b2b87a6', '\x030277441122');
INSERT INTO public.memo VALUES ('cdd5daa7-43dd-e937-881d-e46429eba0d5', '2026-12-29 12:29:38+00', 1, 7, 3, '\x05052d542d', '\x03078407d24278202d1d5eb4d4e1454b');
INSERT INTO public.memo VALUES ('dc636718-ef56-37ff-c885-45e30afca9d6', '2026-12-29 12:29:38+00', 1, 4, 3, '\x08090001014f37373d0737243d2a0624', '\x03047874b87421ed212d');
INSERT INTO public.memo VALUES ('008ce1fc-2adb-7d31-4783-695bdb3fe10e', '2026-12-29 12:29:38+00', 1, 11, 3, '\x090907852b9b752b2b252b3d0b4f2b512c7324', '\x030b21dda2847bd41ee17a8b748b77082ed17eb44bd021de');
INSERT INTO public.memo VALUES ('0a88d30b-0806-f4df-f222-fbda40c9b6f6', '2026-12-29 12:29:38+00', 1, 18, 1, '\x050c2b2b092e424e2e3237be', '\x0112');
INSERT INTO public.memo VALUES ('24b5865b-589a-6e7d-f03c-941986c87cfc', '2026-12-29 12:29:38+00', 1, 12, 3, '\x07141643272b2a072b2b2b37742d3d2b9791bb772f2f072b252acd2b2b33b53d', '\x030c211e1d122d2e9c78476cb48b39e1de748b8736d2ed744b48');
INSERT INTO public.memo VALUES ('2abfdd50-d64f-fefc-dba5-b3e05720b103', '2026-12-29 12:29:38+00', 1, 7, 3, '\x070b161f2b97732b252e50372b2bcd2e2d', '\x0307125e4867cbe5b1b8c47842874c1b');
INSERT INTO public.memo VALUES ('333d834d-4a5b-9a06-68d0-264e2f541784', '2026-12-29 12:29:38+00', 1, 0, 2, '\x070a2b27195b24372b2d2b242d259724', '\x0200');
INSERT INTO public.memo VALUES ('4651cf36-784a-c295-3a7d-d496e16de24d', '2026-12-29 12:29:38+00', 1, 4, 3, '\x070b07733d37199c2e2b2b2a072d563601', '\x03048b47b87421ed12de');
INSERT INTO public.memo VALUES ('47fa97fd-6c5c-d120-b81c-5de2de277a42', '2026-12-29 12:29:38+00', 1, 0, 2, '\x0512092b2b3ebb2b2b98373d49bb2b2f2b73', '\x0200');
INSERT INTO public.memo VALUES ('6243f218-f80b-31be-92d9-66e51e495ca0', '2026-12-29 12:29:38+00', 1, 5, 3, '\x0909250736992b072c2b2b4f1f394337373d24', '\x0305891b8d0b1d21b12721b7');
INSERT INTO public.memo VALUES ('8e93070d-49a7-d446-fb61-1085026a01d1', '2026-12-29 12:29:38+00', 1, 8, 3, '\x0c1425792b0db12b2c2b2b072b2aa32a3b2b3d2a3d2b6c9c2b1d2e252b313b2bb72b2b332b2b2b07972b2b2b626e2b66913d735b2b2f252b2b2b3c259777', '\x03081e492d86d279e1b6b4e3872c78d34b1c');
INSERT INTO public.memo VALUES ('a65096c6-342d-4bd7-c780-f9ca6a62090c', '2026-12-29 12:29:38+00', 1, 0, 2, '\x07092a2b2b2b372e2b312e072b12', '\x0200');
INSERT INTO public.memo VALUES ('ad3513aa-40d5-dab0-1e6c-857fc583bb96', '2026-12-29 12:29:38+00', 1, 18, 1, '\x070f252b3a3d2bbecb6d43722b2a379b45970745044f9672', '\x0112');
INSERT INTO public.memo VALUES ('b9cc308f-ccd3-5541-52f9-e7e78ac56483', '2026-12-29 12:29:38+00', 1, 10, 3, '\x0812002a242b2b89252f322c272b2c0a2e3f2ac1072b25be2b2b2b2b392c2b252b2b', '\x030ae22d11ed212ee1dd21ed4887bb478b844b778b47');
INSERT INTO public.memo VALUES ('ca798626-c95f-1658-49ea-c68473b7a898', '2026-12-29 12:29:38+00', 1, 11, 3, '\x090e2b2d3f2b312b2b2b9728be4f2a2b2b076d0737bb07bd2b543d2b2b3a', '\x030b1e125e4b482bed2d85b787b4b8f4e1e28147872f1d2d');
INSERT INTO public.memo VALUES ('e7dadcc2-652b-6908-f6a6-2db6d9e4598f', '2026-12-29 12:29:38+00', 1, 12, 3, '\x090c2b37254f2eba2d076d2bbb432b2b422b2a2a2b8cca73be24', '\x030c78874bb44b474bb478877874d22d211ee12de11e122dd21e');
INSERT INTO public.memo VALUES ('e9d44acd-2ccc-bc70-f75c-dced65ef5a60', '2026-12-29 12:29:38+00', 1, 10, 3, '\x0b0d0d8542992673252e2b252a372b2b412b1f2b0a2a31be2bc12bbf323761bb08bb43', '\x030a497468487879476b7b4be3e2c122e1d3d1c211d2');
INSERT INTO public.memo VALUES ('ed484003-9cdd-150a-e06d-1bb9b507bb37', '2026-12-29 12:29:38+00', 1, 4, 3, '\x070b072da31e2e73bb962e614f2d732c2b', '\x03049e6d926134c738cb');
INSERT INTO public.memo VALUES ('fe7cd94d-1773-4b9c-6bfd-b4c6cfd11b0a', '2026-12-29 12:29:38+00', 1, 0, 2, '\x05092b79253d2b852d', '\x0200');
INSERT INTO public.memo VALUES ('46c06d0d-3d43-3bbf-c40a-0569ede4bcea', '2026-12-29 12:29:38+00', 1, 0, 2, '\x080a0725392b2e43432f32282f2a2b84252b', '\x0200');

INSERT INTO public.pages VALUES (115500777301237, 0, 27, '\x011b010866697273742e696e0001020000dc636718ef5637ffc88545e30afca9d6100908073607972d2a192a2b78012a00240000020d00008929092a36a5a2d94a290c11708b48500c0708a6872b2b2506252b2b2a000003160000da3fd4011b3a7d5ce72ec21cd4038cf804040474900000041c0000cdd5daa743dde937881de46429eba0d5050505730e730000052300000f146ea82aef7f91794ef99432dc9de70e050e4f37bb384c072b07a72c8b350000062a0000008ce1fc2adb7d314783695bdb3fe10e1309092b2f2f2c2e7379bb2bbe2a312a2b0b3d24000007350000e9d44acd2cccbc70f75cdced65ef5a60230b0d3d2e4e2e4437559a2b342bbe3107ba2b3c2baf2b2b3707252bbb252d49771945300000084200000a88d30b0806f4dff222fbda40c9b6f60c050cbc5237bf364e2b2b2a3d000009490000e7dadcc2652b6908f6a62db6d9e4598f1a0c092d969707372b2f2b3c83842b912b2b2b902b732b414f2c2400000a57000024b5865b589a6e7df03c941986c87cfc2007142a072bb537aebb53432b2b2b772d282e2b3d07252b2a73733d27c12b2b3f00000b6000004651cf36784ac2953a7dd496e16de24d110b070731974fb69107bb972a43294f063d00000c6d0000ad3513aa40d5dab01e6c857fc583bb9618070f2d3a2b2a4328d1772b962b2a3d2b07894376092c6cae00000d760000fe7cd94d17734b9c6bfdb4c6cfd11b0a0905092c732b43272bc700000e7d00006243f218f80b31be92d966e51e495ca0130909372d372a0191432e2b1f2b73732b2d552400000f88010000333d834d4a5b9a0668d0264e2f541784100a07752b2c25372b2f0706272b0137b4000010940100002abfdd50d64ffefcdba5b3e05720b10311070b2b36cc2b2e2f50bb252b2b3d97bb450000119d010000ca798626c95f165849eac68473b7a8981e090e2b2e3a2b312b2b2b7327bd4f2a2b2b0791073dbb07be2b54372b2b3f000012a8010000b9cc308fccd3554152f9e7e78ac56483220812002a242b2bcf252d322c292b2c0a2e412a79072b25762b2b2b2b472c2b252b2b000013b20100008e93070d49a7d446fb611085026a01d13e0c142b2b3c259777735b2b2f252b626e2b66913d2b07972b2b2bb72b2b332b2b2e252b313b2b3d2b6c9c2b1da32a3b2b3d2a2c2b2b072b2a25792b0db12b000014c0010000ed4840039cdd150ae06d1bb9b507bb37110b070361772a2b2f4f2b4108cd2e2b2bcd000015cd010000a65096c6342d4bd7c780f9ca6a62090c0e0907b5ba732b2b2d2b2b082b2b2a000016d80100004bc810c35f639f52cf3a170be33696e70c0410b12e0b2b312b2b972b24000017de010000a4c3cdf856f194ae1fdf92cf19fd8aa4060407433c4f24000018e401000047fa97fd6c5cd120b81c5de2de277a421205120b2b2b38972b2b74433749972b2e2bbb000019eb01000046c06d0d3d433bbfc40a0569ede4bcea120a087637432b2bbb07072e242b4f2b4e164100001af70100002e13dd659500bd6dc74847decf64da5908040a2d33bb2b072400001bfd01005d6c696e65203235352c20636f6c756d6e20333a20756e6b6e6f776e20636861726163746572202778273a206120626f61726420686f6c6473206f6e6c79202723272c202720272c202731272c202732272c2027332720616e6420274027', '\x01160007dc636718ef5637ffc88545e30afca9d61008090001014f37373d0737243d2a062401038929092a36a5a2d94a290c11708b48500c0708072b2b2506252b2b87a60301cdd5daa743dde937881de46429eba0d50505052d542d04000f146ea82aef7f91794ef99432dc9de70e050e4f3797384d072b07ca2c85340505008ce1fc2adb7d314783695bdb3fe10e13090907852b9b752b2b252b3d0b4f2b512c73240603e9d44acd2cccbc70f75cdced65ef5a60230b0d0d8542992673252e2b252a372b2b412b1f2b0a2a31be2bc12bbf323761bb08bb4307020a88d30b0806f4dff222fbda40c9b6f60c050c2b2b092e424e2e3237be0804e7dadcc2652b6908f6a62db6d9e4598f1a090c2b37254f2eba2d076d2bbb432b2b422b2a2a2b8cca73be24090124b5865b589a6e7df03c941986c87cfc2007141643272b2a072b2b2b37742d3d2b9791bb772f2f072b252acd2b2b33b53d0a044651cf36784ac2953a7dd496e16de24d11070b07733d37199c2e2b2b2a072d5636010b01ad3513aa40d5dab01e6c857fc583bb9618070f252b3a3d2bbecb6d43722b2a379b45970745044f96720c01fe7cd94d17734b9c6bfdb4c6cfd11b0a0905092b79253d2b852d0d066243f218f80b31be92d966e51e495ca0130909250736992b072c2b2b4f1f394337373d240e06333d834d4a5b9a0668d0264e2f54178410070a2b27195b24372b2d2b242d2597240f012abfdd50d64ffefcdba5b3e05720b10311070b161f2b97732b252e50372b2bcd2e2d1000ca798626c95f165849eac68473b7a8981e090e2b2d3f2b312b2b2b9728be4f2a2b2b076d0737bb07bd2b543d2b2b3a1100b9cc308fccd3554152f9e7e78ac56483220812002a242b2b89252f322c272b2c0a2e3f2ac1072b25be2b2b2b2b392c2b252b2b12028e93070d49a7d446fb611085026a01d13e0c1425792b0db12b2c2b2b072b2aa32a3b2b3d2a3d2b6c9c2b1d2e252b313b2bb72b2b332b2b2b07972b2b2b626e2b66913d735b2b2f252b2b2b3c2597771304ed4840039cdd150ae06d1bb9b507bb3711070b072da31e2e73bb962e614f2d732c2b1407a65096c6342d4bd7c780f9ca6a62090c0e07092a2b2b2b372e2b312e072b12170047fa97fd6c5cd120b81c5de2de277a42120512092b2b3ebb2b2b98373d49bb2b2f2b73180546c06d0d3d433bbfc40a0569ede4bcea12080a0725392b2e43432f32282f2a2b84252b');
INSERT INTO public.pages VALUES (137777750205913, 0, 24, '\x011801097365636f6e642e696e00010200001f90d6086f5b56f78398f67fa885786d0906072e2b4e372b0b2a0000020a0000e060ad3824ce41b5325ca59f4010a23e0a0a053c25432b4fc107be000003160000a5c2304cfe4cd3602d9cf815b0677119200b0c2b97ba61c72bd12e73077bbbbb2a0d2b2b2d272b2b4f3abb2a3d383d072b0000042300004e48a46f83519ebf8754b21676361b5a09040c31432b2b2b7306000005290000266cecf7f95b4c5854c7f4055beb12050c0807bd252f312b732f4f25cf000006330000a41451c17ca0ec7636bc3640cf4fe1f90e060baf2b252bc32b2e492d85962a0000073b00007ed6773ceb92d11d6f3293948b6edb340d050d7355072b43082b972b9a2a000008420000c036367729aa9974fb1aa2bf44877f9309040c732b25312b3b42000009480000efacc0386653709e809f5a00f414e1352a0c0e2b432f2b0a4f2a2b302b3d4331732b382b2b2b2b972d2b2b2b43290773971f2b2bbb2f2b254f2b2f00000a560000c6fede7391b24ee71e0cd5db39a7efb92a09132e246c2e2b379638554f912b2b2b732b2d43972c792b75322b062c072b2a992f25072b07072b252400000b61000033718e64603ff1177047804b19c306860e0808bb972b3d972b3f2f4f43012700000c6b0000c580924d6b51ce3a6bb6e5988c552a7a2809122b37bbbd432b2b2d2d2b342b3b072e1b2f362b432d2c2abb372b2e43252e2b292b43cac7079000000d760000e103463eeacefb401fc15a4cefdc535b0905093d312b07bb2b7300000e7d00009f0048e5a358a755998134c87592b9230e0907372a45972b2b2b272a432b2400000f880100007ebebc76d455f10300bc88fa1287bea10605062c07733d0000108f010000f7ddb460ff283a2f9110d96149cdc0bd0e0907252bbe2b259743732c3f2b2a0000119a0100003f6bd290afdd1cfa0d163f11d02a63b10b050b30372b2b962b25772b000012a1010000214aad7484afa5fa3f53978c77e87c8e170b092b2b734f25bb2b2a252d2b9731ba2b6d97732b2b2c000013ae0100005a1dd9ef5e73c480d981782fb1b92b01080805c1b22b2b2b25000014b80100007d758c2f15992f90fa5fa5420ad1f79b10060c0797362b37382e25522b2b2b2b24000015c001000097ef5c72d4c845f0cf1434676c24d4690b0b052e2abb673c2b37730a000016cd010000d9ac91ab63a3bccb238b081cd7097027280a102b2f102b2b2a962b2b3d73733c093d2b2b31bb2b2b2a443c972b25612b792b32072f3107cc24000017d9010000b472f5acb953c6843fea3d44edb3ada82408132d2b972b2b2b2dba2b072b2b4f792b522b3d259725b82b2d2b972e2c430ab52c2a2f000018e3010000fdc4e3010514b913fff58b86eee48b58150a0973bb31912d2b0635732b2e2b46092e1f97374e', '\x01100106e060ad3824ce41b5325ca59f4010a23e0a050a072b3919312b2c940203a5c2304cfe4cd3602d9cf815b0677119200b0c2b2a376137072f852c2b2b91972b2b30072f2fa02a2e73cb2b41380b2d2b0503a41451c17ca0ec7636bc3640cf4fe1f90e060b07093a9726732ba12b252b450701c036367729aa9974fb1aa2bf44877f9309040c2a2b2b85a32b300802efacc0386653709e809f5a00f414e1352a0c0e254f2b2d2b732d2b97bb132b2b372707bb2e2b2b2b2b2b2b31972b3e302b43370b4f2a2b2b372d2b0903c6fede7391b24ee71e0cd5db39a7efb92a091307072b25252b24092e422b2b262a252c523d2b622b43762b2b3d2b2b2b1f31569643972f2a180b2a0a0233718e64603ff1177047804b19c306860e080801274f3d452ebb2b2b4397bb0b02c580924d6b51ce3a6bb6e5988c552a7a2809122b37898507d37307432b134f132e2b2b2d3c2b372e432ba22b42cd2b2b97972c2b3d737637240f04f7ddb460ff283a2f9110d96149cdc0bd0e07092b73282f4f2b2b362d2b3dba1105214aad7484afa5fa3f53978c77e87c8e17090b2b2b2b2b3797374e312d2b2b2a962b2b432b53072712075a1dd9ef5e73c480d981782fb1b92b010805082b37073e2b3a13007d758c2f15992f90fa5fa5420ad1f79b10060c07733c2b3d3e2d25512b2b2b2b24140597ef5c72d4c845f0cf1434676c24d4690b050b132c972d462bbb25291503d9ac91ab63a3bccb238b081cd7097027280a102797083d2b0e2b2cbb2d4e2b2b6f34252b2b2b982b2b2d43032bbbbd2b2b256d2b2b38192b241601b472f5acb953c6843fea3d44edb3ada82408132b2b2b372e2b2b2a2b0b972b374f2c974f2d1f073707734f732d2b974325312ac70b1706fdc4e3010514b913fff58b86eee48b5815090a2a2d972b2b4f0a1fb576139b462b312b7b2b2a');
INSERT INTO public.pages VALUES (161424238974586, 0, 26, '\x011a0107736c6f772e696e0001020000940602bbd4a8d0159c04075b4c598aff0a050a2b6d2e2b2e2b2b0700000209000041817b702434f73b93c0d8dcbc0f58411a0a0b2b2f2507974f2e25ba2b1973af2b2a132b522b0b2bbb8b46000003150000b8a115b226de7f3ba702f912daca266d130c07b53d99bb2b2d2b29373a432b3707312b2a00000423000073b84b1eb60648e0fe3870f365ea61fb25091129762a2532433773972b2b722b25752b2b2d97372d9a8b012a79431973a32e1373bb730000052e000069be1222195448b1aeea7dd1512c936d0e09072b2b372b092a9775072d2f2a0000063900005009cafcd3685ee6b46e2b6fd7658586350b132e352faf2b462b2b2b452e1f732b2b190725072b373c37193d2b2b2b25372b97372d3d252b2b2b972b2b2b2b2b2b2b2b2b4197000007460000b9e5308d637e6401725e5646596d84fb170b092b962b362f2b2b2b2a073b2930281f2b2b762b327600000853000085e1701b590575f1de124ff0e9105712060506672b25370000095a00000a452b75ed64683be7c3595d6b0180eb1506104a2b2bcd72332b992b2d252a4f73732b772b9600000a62000095f52896376af3d35e315fd4178d5d3b260814972b072b2b4f2d9a2a3a132b3d43964f3d44702b312fa32b2b2c2b2a08553d612b73432b00000b6c0000e6337dbe827c750d277b4cefc1e198383e0c142c2f98556da78c4f1e37c1329c672b41952bcb4f4969c12e91bf2d2967bf342bcd502b2bbd2f6a353e379dbb2f102b678d4f2a2bbb3a910c072e2b6100000c7a0000f99033cf676900885795c674e071e9a43e0c1401263707678e07b597250725c82b352e31438d2d2d0b012a0e2f73313f2d133a3e2cae376e297343072b240abf07312f254f2bbf2b442642079f253d00000d88010000bcedc5735a2446176c5a40028089c1453e0c14523d762e063db537bb6f431f2a3e25442d2b32360731313d2b298ab5af2585012b7373739707439a68964e2bc72f732818736d2a2f9b2b92b5012c0e00000e960100005c93460445452263325330c24a4b64783e0c142d31bb738b4f2b952a3731312c732baf2c2e2b4f2e29982d31262cbbba354fc32c313b162b07bb2a3e563a4f4f2f2d4c20754f5b2f9b4b2eb641554f00000fa4010000899994c7c23731607226599c383e8d343e0c142f859b27374937ae2e2e43724f10432b272d2b2f972b25303196280e19358bbb13762b3d913b2c963a2bba2b2bbaba06312f852871a34f372b452b85000010b20100001243be49f47108336b1b91a312570f773e0c1443203c4fc12b5f06999b9d2b97312c2d2ed145969a2b432b30bd3d3d372b8d97afb1432b3173be552b1f2c2b074e429d502bb72b2b0b16372f2b6d33000011c001000079eb91fc610bf300f3bd61086a799a41160c081fbb2a5289382b9829132a2c2e372b8b2b2f2b2b000012ce010000acf4fdea925c175c7d11744245aa2e352509112b37af2b97738b722bbb2e2e372ba21bc7732b3f2f973d2525072b2b2b2b3b372b2b73000013d9010000ee3e909990ce348dc563fba890f73d560a040d2b3b2ac72b2b2a48000014df010000097488e87aa22732bddfc8953f34db500e0414972b3607283d2599af372c2b000015e5010000fb0318c13596eebfa9510715ea2200240c09062b2b2b994c2b2b3d9924000016f0010000e6c4381482893b3613a1e05db46471361d0a0c2f482b2b2b2b062b8b2a3761bb312f254e6d4f2bbb2f2b2b2e672a000017fc010000317a25028cbc70453f1a152e1a12198d1205122f2b434f2b733f2b3d2a2b0b2b4f852b00001883020000d2a215580e5bc9d0f594bc77797a1a8810060c97be312f0a2e2b4e133e2e6d2b240000198b020000d283effd7e34f637d12b72a457f8ba180d0a062b2a512b2bbf07792b2b2a00001a97020000597fa71ff3568ca0244c732bc44583c7120a082b2b4331972b2f992b07973c4f73602a', '\x0116010141817b702434f73b93c0d8dcbc0f58411a0a0b25732b2c2e2a0925972f3c2b072b3a982b422b722ba33b2d0207b8a115b226de7f3ba702f912daca266d13070c2a372e742f97bb43292b2b972d072f2b3c030073b84b1eb60648e0fe3870f365ea61fb250911279b2a2532373d97bb2b2b962b259a2b2b2ebb3d2ebfa3012a9d371f97cd2f1997739705025009cafcd3685ee6b46e2b6fd7658586350b132b2b2b2b872b2b2b2b2b2b2d2a2b2b2b3707bb2d2bbb4313372b2b2b2a252b2f2d0b9b2b2b2a722d2b2b2b412d077497a62b2e0605b9e5308d637e6401725e5646596d84fb17090b2a73732d2b2b614f2b4f1941af37252b062abbb42b08000a452b75ed64683be7c3595d6b0180eb150610022b2b85ba352b9b2b2f252a4fbbbb2bbd2b96090395f52896376af3d35e315fd4178d5d3b2608142b372e2b4443324e072b4f2b2b4173312bb85b432c0b37432b3ccd07bf972c2b2b2a2b2f0a00e6337dbe827c750d277b4cefc1e198383e0c142c2d9855b5b1c84f124379329c5b2b3f932b8d4f495f792e91752f275b75342b85502b2b772d5e333e439d732d102b5bcb4f2a2b7346910c072e2b610b00f99033cf676900885795c674e071e9a43e0c140126370761890791bb250725a42b342f313d872d2d0a012a0e2e7331452d133b442ccc376e28733d072b240b9a07312e254f2b9a2b3e263c07c325430c02bcedc5735a2446176c5a40028089c1453e0c142b6e91012c0e12bbb52a2e764e2baf2ebb2773073d756272c7012bbbbbbb2b28cc9185253242073131372a38253e2f2b914397b93d195137bd2d06370d025c93460445452263325330c24a4b64783e0c14032eb641554f20754f5b2f9b3a4f4f2f2d4c2b07bb2a3e564fc32c313b1631262cbbba352b4f2e29982d2c732baf2c2e2b952a3731312d31bb738b4f0e01899994c7c23731607226599c383e8d343e0c1402376d9b4597093dbbbb1d37736d2b3dc02c0d252b2f972b9d4254b50b31432bbd362e3f2bc70b4fa329060a0a2b2b0a3b93b5459731452b852b372c0f021243be49f47108336b1b91a312570f773e0c1416372f2b6d33502bb72b2b0b2c2b074e429d3173be552b1f8d97afb1432b30bd3d3d372b45969a2b432b97312c2d2ed15f06999b9d2b43203c4fc12b100479eb91fc610bf300f3bd61086a799a4116080c092b2b3dba2b2b19952b9db5372b753a2bc2313d1100acf4fdea925c175c7d11744245aa2e352509112b37af2b97738b722bbb2e2e372ba21bc7732b3f2f973d2525072b2b2b2b3b372b2b731202ee3e909990ce348dc563fba890f73d560a040d2b2b2b0d2b85286c1407fb0318c13596eebfa9510715ea2200240c06092b373a3d2b2a97974f241501e6c4381482893b3613a1e05db46471361d0a0c2b245b2a2b2b2a2b852a2b77522c2573312b31182b372b7338bb2a1602317a25028cbc70453f1a152e1a12198d120512257331412b2b462b432a2b372b742b2e1703d2a215580e5bc9d0f594bc77797a1a8810060c2b2a85342d014f3d3d1f2c3dbb901805d283effd7e34f637d12b72a457f8ba180d060a2b2d2b3a2a2b49312b3d2a1907597fa71ff3568ca0244c732bc44583c712080a06372b3d2c2d282b07432e2b2f329797');

INSERT INTO public.tasks VALUES (989040187111709629, 137777750205913, '2026-12-29 12:29:39.392178+00', NULL, 0, 0, 'queued', NULL, NULL, '\x01bdb784ebf5d9f1dc0d120000011706fdc4e3010514b913fff58b86eee48b5815090a2a2d972b2b4f0a1fb576139b462b312b7b2b2ab1f762d3', NULL);
INSERT INTO public.tasks VALUES (4002833189852471537, 137777750205913, '2026-12-29 12:29:39.392178+00', NULL, 0, 0, 'queued', NULL, NULL, '\x01f1c1b3c2c0f2bac637120000011601b472f5acb953c6843fea3d44edb3ada82408132b2b2b372e2b2b2a2b0b972b374f2c974f2d1f073707734f732d2b974325312ac70b01b2998f', NULL);
INSERT INTO public.tasks VALUES (761625616568812383, 137777750205913, '2026-12-29 12:29:39.392178+00', NULL, 0, 0, 'queued', NULL, NULL, '\x01df86b0bbe8cef5c80a120000011503d9ac91ab63a3bccb238b081cd7097027280a102797083d2b0e2b2cbb2d4e2b2b6f34252b2b2b982b2b2d43032bbbbd2b2b256d2b2b38192b2445f7e3fe', NULL);
INSERT INTO public.tasks VALUES (6363798011348836355, 137777750205913, '2026-12-29 12:29:39.392178+00', NULL, 0, 0, 'queued', NULL, NULL, '\x0183c0a386b192b0a85812000001140597ef5c72d4c845f0cf1434676c24d4690b050b132c972d462bbb25290e8810ae', NULL);
INSERT INTO public.tasks VALUES (681764224376837267, 137777750205913, '2026-12-29 12:29:39.392178+00', NULL, 0, 0, 'queued', NULL, NULL, '\x0193a9b4f4b29e87bb091200000113007d758c2f15992f90fa5fa5420ad1f79b10060c07733c2b3d3e2d25512b2b2b2b242e7aaed0', NULL);
INSERT INTO public.tasks VALUES (8384157466463850051, 137777750205913, '2026-12-29 12:29:39.392178+00', NULL, 0, 0, 'queued', NULL, NULL, '\x01c39c91ccb6d9a0ad741200000112075a1dd9ef5e73c480d981782fb1b92b010805082b37073e2b3a876de20b', NULL);
INSERT INTO public.tasks VALUES (7874336003852783689, 137777750205913, '2026-12-29 12:29:39.392178+00', NULL, 0, 0, 'queued', NULL, NULL, '\x01c9a0dbfd81dcd0a36d120000011105214aad7484afa5fa3f53978c77e87c8e17090b2b2b2b2b3797374e312d2b2b2a962b2b432b530727f0b9f927', NULL);
INSERT INTO public.tasks VALUES (606580661228778275, 137777750205913, '2026-12-29 12:29:39.392178+00', NULL, 0, 0, 'queued', NULL, NULL, '\x01a3e6a6c1dcbcc0b508120000010f04f7ddb460ff283a2f9110d96149cdc0bd0e07092b73282f4f2b2b362d2b3dbaa8192378', NULL);
INSERT INTO public.tasks VALUES (1377285691527409863, 137777750205913, '2026-12-29 12:29:39.392178+00', NULL, 0, 0, 'queued', NULL, NULL, '\x01c7e1e0eda0c1c68e13120000010b02c580924d6b51ce3a6bb6e5988c552a7a2809122b37898507d37307432b134f132e2b2b2d3c2b372e432ba22b42cd2b2b97972c2b3d73763724a43c7ac3', NULL);
INSERT INTO public.tasks VALUES (4436118181320651327, 137777750205913, '2026-12-29 12:29:39.392178+00', NULL, 0, 0, 'queued', NULL, NULL, '\x01bfe493dab7bf90c83d120000010a0233718e64603ff1177047804b19c306860e080801274f3d452ebb2b2b4397bb0535b2e9', NULL);
INSERT INTO public.tasks VALUES (4217696524447028455, 137777750205913, '2026-12-29 12:29:39.392178+00', NULL, 0, 0, 'queued', NULL, NULL, '\x01e7a9c2b0c89491c43a120000010903c6fede7391b24ee71e0cd5db39a7efb92a091307072b25252b24092e422b2b262a252c523d2b622b43762b2b3d2b2b2b1f31569643972f2a180b2ab79bac6a', NULL);
INSERT INTO public.tasks VALUES (5042639141131416557, 137777750205913, '2026-12-29 12:29:39.392178+00', NULL, 0, 0, 'queued', NULL, NULL, '\x01ede7f98ccfb2c3fd45120000010802efacc0386653709e809f5a00f414e1352a0c0e254f2b2d2b732d2b97bb132b2b372707bb2e2b2b2b2b2b2b31972b3e302b43370b4f2a2b2b372d2bd6c8dce1', NULL);
INSERT INTO public.tasks VALUES (2318838841228722217, 137777750205913, '2026-12-29 12:29:39.392178+00', NULL, 0, 0, 'queued', NULL, NULL, '\x01a980c4f6bef48a9720120000010701c036367729aa9974fb1aa2bf44877f9309040c2a2b2b85a32b30788213ae', NULL);
INSERT INTO public.tasks VALUES (5779055019377106967, 137777750205913, '2026-12-29 12:29:39.392178+00', NULL, 0, 0, 'queued', NULL, NULL, '\x0197c0a4fbbdfdd49950120000010503a41451c17ca0ec7636bc3640cf4fe1f90e060b07093a9726732ba12b252b456a4d2433', NULL);
INSERT INTO public.tasks VALUES (8631614945981891933, 137777750205913, '2026-12-29 12:29:39.392178+00', NULL, 0, 0, 'queued', NULL, NULL, '\x01dd8ad0a9fa81eae477120000010203a5c2304cfe4cd3602d9cf815b0677119200b0c2b2a376137072f852c2b2b91972b2b30072f2fa02a2e73cb2b41380b2d2bac3418ab', NULL);
INSERT INTO public.tasks VALUES (825881463634595189, 137777750205913, '2026-12-29 12:29:39.392178+00', NULL, 0, 0, 'queued', NULL, NULL, '\x01f59a94948cda87bb0b120000010106e060ad3824ce41b5325ca59f4010a23e0a050a072b3919312b2c94c11164ae', NULL);
INSERT INTO public.tasks VALUES (166998341524433655, 161424238974586, '2026-12-29 12:29:39.9565+00', NULL, 0, 0, 'queued', NULL, NULL, '\x01f7d592c5b583d3a802120000080b00f99033cf676900885795c674e071e9a43e0c140126370761890791bb250725a42b342f313d872d2d0a012a0e2e7331452d133b442ccc376e28733d072b240b9a07312e254f2b9a2b3e263c07c325430c02bcedc5735a2446176c5a40028089c1453e0c142b6e91012c0e12bbb52a2e764e2baf2ebb2773073d756272c7012bbbbbbb2b28cc9185253242073131372a38253e2f2b914397b93d195137bd2d06370d025c93460445452263325330c24a4b64783e0c14032eb641554f20754f5b2f9b3a4f4f2f2d4c2b07bb2a3e564fc32c313b1631262cbbba352b4f2e29982d2c732baf2c2e2b952a3731312d31bb738b4f0e01899994c7c23731607226599c383e8d343e0c1402376d9b4597093dbbbb1d37736d2b3dc02c0d252b2f972b9d4254b50b31432bbd362e3f2bc70b4fa329060a0a2b2b0a3b93b5459731452b852b372c0f021243be49f47108336b1b91a312570f773e0c1416372f2b6d33502bb72b2b0b2c2b074e429d3173be552b1f8d97afb1432b30bd3d3d372b45969a2b432b97312c2d2ed15f06999b9d2b43203c4fc12b100479eb91fc610bf300f3bd61086a799a4116080c092b2b3dba2b2b19952b9db5372b753a2bc2313d1100acf4fdea925c175c7d11744245aa2e352509112b37af2b97738b722bbb2e2e372ba21bc7732b3f2f973d2525072b2b2b2b3b372b2b731202ee3e909990ce348dc563fba890f73d560a040d2b2b2b0d2b85286c0ff52969', NULL);
INSERT INTO public.tasks VALUES (8094820277066774117, 161424238974586, '2026-12-29 12:29:39.9565+00', NULL, 0, 0, 'queued', NULL, NULL, '\x01e5ecc6f9f584a5ab7012000008010141817b702434f73b93c0d8dcbc0f58411a0a0b25732b2c2e2a0925972f3c2b072b3a982b422b722ba33b2d0207b8a115b226de7f3ba702f912daca266d13070c2a372e742f97bb43292b2b972d072f2b3c030073b84b1eb60648e0fe3870f365ea61fb250911279b2a2532373d97bb2b2b962b259a2b2b2ebb3d2ebfa3012a9d371f97cd2f1997739705025009cafcd3685ee6b46e2b6fd7658586350b132b2b2b2b872b2b2b2b2b2b2d2a2b2b2b3707bb2d2bbb4313372b2b2b2a252b2f2d0b9b2b2b2a722d2b2b2b412d077497a62b2e0605b9e5308d637e6401725e5646596d84fb17090b2a73732d2b2b614f2b4f1941af37252b062abbb42b08000a452b75ed64683be7c3595d6b0180eb150610022b2b85ba352b9b2b2f252a4fbbbb2bbd2b96090395f52896376af3d35e315fd4178d5d3b2608142b372e2b4443324e072b4f2b2b4173312bb85b432c0b37432b3ccd07bf972c2b2b2a2b2f0a00e6337dbe827c750d277b4cefc1e198383e0c142c2d9855b5b1c84f124379329c5b2b3f932b8d4f495f792e91752f275b75342b85502b2b772d5e333e439d732d102b5bcb4f2a2b7346910c072e2b6133329195', NULL);
INSERT INTO public.tasks VALUES (7676247174818411229, 161424238974586, '2026-12-29 12:29:40.064405+00', NULL, 0, 0, 'queued', NULL, NULL, '\x01dde596f9a8c4e0c36a120000061407fb0318c13596eebfa9510715ea2200240c06092b373a3d2b2a97974f241501e6c4381482893b3613a1e05db46471361d0a0c2b245b2a2b2b2a2b852a2b77522c2573312b31182b372b7338bb2a1602317a25028cbc70453f1a152e1a12198d120512257331412b2b462b432a2b372b742b2e1703d2a215580e5bc9d0f594bc77797a1a8810060c2b2a85342d014f3d3d1f2c3dbb901805d283effd7e34f637d12b72a457f8ba180d060a2b2d2b3a2a2b49312b3d2a1907597fa71ff3568ca0244c732bc44583c712080a06372b3d2c2d282b07432e2b2f3297973e4c1294', NULL);

SELECT pg_catalog.setval('public.fangems_schema_id_seq', 9, true);

ALTER TABLE ONLY public.batches
    ADD CONSTRAINT batches_pkey PRIMARY KEY (id);

ALTER TABLE ONLY public.failures
    ADD CONSTRAINT failures_pkey PRIMARY KEY (batch, "position");

ALTER TABLE ONLY public.fangems_schema
    ADD CONSTRAINT fangems_schema_pkey PRIMARY KEY (id);

ALTER TABLE ONLY public.installation
    ADD CONSTRAINT installation_pkey PRIMARY KEY (only_row);

ALTER TABLE ONLY public.memo
    ADD CONSTRAINT memo_pkey PRIMARY KEY (key);

ALTER TABLE ONLY public.pages
    ADD CONSTRAINT pages_pkey PRIMARY KEY (batch, first);

ALTER TABLE ONLY public.tasks
    ADD CONSTRAINT tasks_pkey PRIMARY KEY (id);

ALTER TABLE ONLY public.workers
    ADD CONSTRAINT workers_pkey PRIMARY KEY (id);

CREATE INDEX answers_by_block ON public.answers USING btree (batch, block);

CREATE INDEX batches_live ON public.batches USING btree (created_at) WHERE (ended_at IS NULL);

CREATE INDEX batches_to_sweep ON public.batches USING btree (id) WHERE ((files IS NULL) OR (expires_at IS NOT NULL));

CREATE INDEX failures_by_key ON public.failures USING btree (key) WHERE (key IS NOT NULL);

CREATE INDEX failures_by_time ON public.failures USING btree (failed_at) WHERE (key IS NOT NULL);

CREATE INDEX tasks_outgrown ON public.tasks USING btree (outgrew) WHERE (state = 'outgrown'::text);

CREATE TRIGGER batch_changed BEFORE DELETE OR UPDATE ON public.batches FOR EACH ROW EXECUTE FUNCTION public.batch_changed();

ALTER TABLE ONLY public.answers
    ADD CONSTRAINT answers_batch_fkey FOREIGN KEY (batch) REFERENCES public.batches(id) ON DELETE CASCADE;

ALTER TABLE ONLY public.failures
    ADD CONSTRAINT failures_batch_fkey FOREIGN KEY (batch) REFERENCES public.batches(id) ON DELETE CASCADE;

ALTER TABLE ONLY public.pages
    ADD CONSTRAINT pages_batch_fkey FOREIGN KEY (batch) REFERENCES public.batches(id) ON DELETE CASCADE;

