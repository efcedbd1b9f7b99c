-- +goose Up
ALTER TABLE workers
    ADD redis   text NOT NULL DEFAULT '', -- the server and the database, as the worker names them
    ADD trouble text NOT NULL DEFAULT ''; -- why it gets no tasks, if it gets none

-- +goose Down
ALTER TABLE workers DROP redis, DROP trouble;
