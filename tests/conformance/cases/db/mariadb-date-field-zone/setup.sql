CREATE TABLE plain (n int, wall datetime, calendar_day date);
CREATE TABLE keyed (n int, d datetime);
INSERT INTO keyed VALUES (0, '2023-12-31 22:00');
CREATE TABLE known (d datetime, label varchar(9));
INSERT INTO known VALUES ('2023-12-31 22:00', 'field'), ('2024-01-01 03:00', 'run');
