-- +goose Up

-- The memo for people, decoded from the engine's binary forms.
CREATE VIEW puzzles AS
SELECT
    replace(key::text, '-', '') AS key,
    (ARRAY['beyond-limit', 'unsolvable', 'solved'])[outcome] AS status,
    CASE WHEN outcome = 3 THEN depth END AS length,
    -- A result ends with eight answers, four moves to a byte. The first is the canonical board's.
    CASE WHEN outcome = 3 THEN array_to_string(ARRAY(
        SELECT substr('DLRU', 1 + (get_byte(result, octet_length(result) - 2 * depth + n / 4) >> (n % 4 * 2) & 3), 1)
        FROM generate_series(0, depth - 1) AS n ORDER BY n
    ), '') END AS moves,
    -- A board is its height, its width, and the squares inside its border, three to a byte in base 6.
    ARRAY(
        SELECT string_agg(
            CASE WHEN y IN (0, height - 1) OR x IN (0, width - 1) THEN '#'
                 ELSE substr('# @123', 1 + get_byte(board, 2 + n / 3) / (ARRAY[36, 6, 1])[1 + n % 3] % 6, 1) END,
            '' ORDER BY x)
        FROM generate_series(0, height - 1) AS y, generate_series(0, width - 1) AS x,
            LATERAL (SELECT (y - 1) * (width - 2) + x - 1) AS square (n)
        GROUP BY y ORDER BY y
    ) AS board,
    saved_at,
    CASE WHEN outcome = 1 THEN depth END AS max_moves, -- the depth that was searched in vain
    key AS uuid -- the key in the form that has an index
FROM memo, LATERAL (SELECT get_byte(board, 0), get_byte(board, 1)) AS size (height, width);

-- +goose Down
DROP VIEW puzzles;
