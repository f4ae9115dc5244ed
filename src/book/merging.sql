CREATE TEMP TABLE repeated AS SELECT id FROM new_games WHERE fingerprint IN (SELECT fingerprint FROM games);
CREATE TEMP TABLE earlier AS SELECT coalesce(max(id), 0) AS games FROM games;
DELETE FROM new_games WHERE id IN repeated;

INSERT INTO games
SELECT id + (SELECT games FROM earlier), fingerprint, rule, size, black, white, date, result, moves, record FROM new_games;

INSERT INTO moves
SELECT position, move, count(*), sum(sign IS 1), sum(sign IS 0), sum(sign IS -1),
    min(game) + (SELECT games FROM earlier), max(game) + (SELECT games FROM earlier), NULL
FROM visits WHERE game NOT IN repeated GROUP BY position, move
ON CONFLICT DO UPDATE SET
    games = games + excluded.games, black_wins = black_wins + excluded.black_wins, draws = draws + excluded.draws,
    white_wins = white_wins + excluded.white_wins, first_game = coalesce(first_game, excluded.first_game),
    last_game = excluded.last_game;

-- A text that is new goes after the old one, so that none is replaced.
INSERT INTO moves (position, move, label) SELECT * FROM new_moves WHERE true ORDER BY position, move, rowid
ON CONFLICT DO UPDATE SET label = CASE
    WHEN instr('/' || excluded.label || '/', '/' || label || '/') THEN excluded.label
    ELSE concat_ws('/', label, excluded.label) END
WHERE excluded.label NOT NULL AND NOT instr('/' || coalesce(label, '') || '/', '/' || excluded.label || '/');

INSERT INTO notes SELECT * FROM new_notes WHERE true ORDER BY position, rowid
ON CONFLICT DO UPDATE SET
    comment = CASE
        WHEN excluded.comment IS NULL THEN comment
        WHEN instr(char(10, 10) || comment || char(10, 10), char(10, 10) || excluded.comment || char(10, 10)) THEN comment
        WHEN instr(char(10, 10) || excluded.comment || char(10, 10), char(10, 10) || comment || char(10, 10))
            THEN excluded.comment
        ELSE concat_ws(char(10, 10), comment, excluded.comment) END,
    claim = coalesce(excluded.claim, claim),
    claim_score = iif(excluded.claim_depth >= coalesce(claim_depth, 0), excluded.claim_score, claim_score),
    claim_depth = iif(excluded.claim_depth >= coalesce(claim_depth, 0), excluded.claim_depth, claim_depth);

INSERT INTO analyses SELECT * FROM new_analyses WHERE true
ON CONFLICT DO UPDATE SET weights = excluded.weights, nodes = excluded.nodes, score = excluded.score, findings = excluded.findings
WHERE excluded.nodes > nodes;
