CREATE TABLE games (
    id INTEGER PRIMARY KEY,
    fingerprint BLOB NOT NULL UNIQUE,
    rule TEXT NOT NULL,
    size INTEGER NOT NULL,
    black TEXT,
    white TEXT,
    date TEXT,
    result TEXT,
    moves TEXT NOT NULL,
    record TEXT NOT NULL
) STRICT;

CREATE TABLE moves (
    position BLOB NOT NULL,
    move TEXT NOT NULL,
    games INTEGER NOT NULL DEFAULT 0,
    black_wins INTEGER NOT NULL DEFAULT 0,
    draws INTEGER NOT NULL DEFAULT 0,
    white_wins INTEGER NOT NULL DEFAULT 0,
    first_game INTEGER,
    last_game INTEGER,
    label TEXT,
    PRIMARY KEY (position, move)
) STRICT, WITHOUT ROWID;

CREATE TABLE notes (
    position BLOB PRIMARY KEY,
    comment TEXT,
    claim TEXT,
    claim_score INTEGER,
    claim_depth INTEGER
) STRICT, WITHOUT ROWID;

CREATE TABLE analyses (
    position BLOB PRIMARY KEY,
    weights TEXT NOT NULL,
    nodes INTEGER NOT NULL,
    score INTEGER NOT NULL,
    findings TEXT NOT NULL
) STRICT, WITHOUT ROWID;

CREATE TABLE proofs (
    position BLOB PRIMARY KEY,
    step BLOB NOT NULL,
    kind TEXT,
    line TEXT,
    shortest INTEGER
) STRICT, WITHOUT ROWID;
