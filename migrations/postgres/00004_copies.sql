-- +goose Up

-- Every writer locks batches first, so running workers cannot deadlock with what follows.
LOCK TABLE batches;

-- A table with no key refuses deletions once it is in a publication.
ALTER TABLE answers REPLICA IDENTITY FULL;

-- address_of tells a table from every copy that a dump or a template makes of
-- it, on any server. It is the same on a standby, promoted or not.
CREATE FUNCTION address_of(p_table oid) RETURNS text LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN (SELECT concat_ws('/', system_identifier, d.oid, p_table)
            FROM pg_control_system(), pg_database d WHERE datname = current_database());
END $$;

-- The ID names the queue only while the row is at home. In a copy the name is
-- derived from the ID and the copy's address, so it takes none of the original's tasks.
ALTER TABLE installation ADD home text;
UPDATE installation SET home = address_of(tableoid);

-- This may be a copy already. In an original, the transaction that made this
-- table recorded migration 2 and no other, which a restore never reproduces.
-- Taking an original for a copy costs little: its tasks are replaced as lost.
UPDATE installation SET id = DEFAULT
WHERE ARRAY[2::bigint] <> ARRAY(
    SELECT version_id FROM fangems_schema s, pg_type t WHERE t.typrelid = 'installation'::regclass AND s.xmin = t.xmin);

-- +goose Down
ALTER TABLE installation DROP home;
DROP FUNCTION address_of;
ALTER TABLE answers REPLICA IDENTITY DEFAULT;
