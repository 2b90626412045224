-- Questions for DuckDB. Run them in the folder that replay export wrote: duckdb < queries.sql

-- These views leave out clips and each side's own file, which repeat the shots of a whole match.
CREATE VIEW sessions AS FROM 'sessions/*.parquet' WHERE holds = 'match';
CREATE VIEW shots AS FROM 'shots/*.parquet' SEMI JOIN sessions USING (session);
CREATE VIEW corrections AS FROM 'corrections/*.parquet' SEMI JOIN sessions USING (session);
CREATE VIEW findings AS FROM 'findings/*.parquet' SEMI JOIN sessions USING (session);

-- For whom are shots disputed, in each build?
SELECT build, floor(latency_ms / 50)::INT * 50 AS from_ms, count(DISTINCT session) AS matches,
       count(*) AS checked, round(100 * avg(disputed::INT), 2) AS percent_disputed
FROM shots
WHERE disputed IS NOT NULL AND cause NOT IN ('bot', 'unpredicted')
GROUP BY ALL ORDER BY build, from_ms;

-- Which faults cost the most, and which shot or correction shows each?
SELECT kind, detail, sum(disputes) AS cost, count(DISTINCT session) AS matches,
       arg_max({file: file, client: client, shot: shot, correction: correction, t: t}, coalesce(disputes, 0)) AS open_this
FROM findings
GROUP BY ALL ORDER BY cost DESC NULLS LAST LIMIT 10;

-- Which weapons lose hits that the player saw land, and why?
SELECT weapon, count(*) AS hit_on_screen, count(*) FILTER (verdict != 'hit') AS lost,
       mode(cause) FILTER (verdict != 'hit') AS usual_cause
FROM shots
WHERE on_screen = 'hit' AND disputed IS NOT NULL
GROUP BY ALL ORDER BY lost DESC;

-- Where are players pulled back? Any field of the session, such as 'map' or 'region', can stand for 'game'.
SELECT fields['game'] AS place, sum(corrections) AS corrections, round(sum(corrections) / sum(minutes), 1) AS a_minute
FROM sessions
WHERE minutes > 0
GROUP BY ALL ORDER BY a_minute DESC;
