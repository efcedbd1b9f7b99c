-- +goose Up

-- installation_id names the queue. A copy of the database has another than its
-- original, as the migration that adds home explains.
CREATE FUNCTION installation_id() RETURNS text LANGUAGE plpgsql STABLE AS $$
DECLARE
    here text := address_of('installation'::regclass);
BEGIN
    RETURN (SELECT CASE WHEN home = here THEN id ELSE left(md5(id || here), 16) END FROM installation);
END $$;

-- beat shows that a worker lives. A candidate takes or renews the dispatcher's
-- lease, and any other worker gives it up. It returns whether the worker has the
-- lease, the number of live workers, whether a task has outgrown a smaller
-- worker, and those of its running tasks that are gone.
--
-- Every worker calls it each second. As a function it is planned once for each
-- session, even behind a pooler.
CREATE FUNCTION beat(
    p_id bigint, p_host text, p_pid integer, p_version text, p_kernel text, p_slots integer, p_memory bigint, p_redis text,
    p_searching integer, p_searched bigint, p_held bigint[], p_trouble text,
    p_running bigint[], p_candidate boolean, p_lease interval,
    OUT dispatching boolean, OUT queue_id text, OUT alive bigint, OUT claimable boolean, OUT gone bigint[]
) LANGUAGE plpgsql
SET plan_cache_mode = force_generic_plan SET enable_seqscan = off SET enable_bitmapscan = off SET jit = off AS $$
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

-- +goose Down
DROP FUNCTION beat, installation_id;
