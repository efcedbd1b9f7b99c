-- +goose Up

-- What searches have proved. Knowledge only grows.
CREATE TABLE memo (
    key      uuid        PRIMARY KEY, -- engine.Key: uuid is the cheapest 16-byte type to compare
    saved_at timestamptz NOT NULL,
    engine   integer     NOT NULL,    -- the engine version that found it
    depth    integer     NOT NULL,    -- repeats part of result, for SQL to compare
    outcome  smallint    NOT NULL,    -- likewise: 1 beyond-limit, 2 unsolvable, 3 solved
    board    bytea       NOT NULL,    -- the canonical board, in the engine's binary form
    result   bytea       NOT NULL,    -- all eight answers, in the engine's binary form
    CONSTRAINT memo_knows_something CHECK (outcome BETWEEN 1 AND 3)
);

-- +goose Down
DROP TABLE memo;
