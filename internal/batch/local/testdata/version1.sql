INSERT INTO batches (id, name, max_moves, timeout_ns, files, total, finished, memo_hits, invalid, gave_up, created_at, round_at, changed_at)
VALUES ('00000000000a', 'old.in', 18, 0, x'0101066f6c642e696e0400', 4, 3, 1, 1, 1, 1000, 1000, 2000);
INSERT INTO pages (batch, first, cases)
VALUES ('00000000000a', 0, x'010401066f6c642e696e000102000009b0eb65e3da8ff9afcf536f62bd5a5303030575000002070000ada0cccfb9b10ef01b4ae3ac771e203204030697900000030c00106c696e652031323a206e6f20676f6f6400000411000009b0eb65e3da8ff9afcf536f62bd5a53030503bf');
INSERT INTO sheets (batch, first, size, pending, failures, answers)
VALUES ('00000000000a', 0, 4, 1, '{"1":"out of time"}', x'0102000001014c02030000');
