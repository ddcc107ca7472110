-- Version 1. Times are milliseconds since 1970.

CREATE TABLE study (
    secret TEXT NOT NULL,
    port INTEGER,
    -- Set from a withdrawal until the file has been rewritten without it.
    needs_scrub INTEGER NOT NULL DEFAULT 0
) STRICT;

CREATE TABLE participants (
    -- Never used again, so that a late upload cannot reach someone else.
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    pseudonym TEXT NOT NULL UNIQUE,
    token_hash BLOB NOT NULL UNIQUE,
    joined INTEGER NOT NULL,
    -- The wording that they agreed to.
    consent TEXT NOT NULL,
    age TEXT,
    gender TEXT,
    handedness TEXT,
    hand_condition TEXT,
    user_name TEXT NOT NULL,
    -- Unset until someone in the free-length group has picked one of their choices.
    password TEXT,
    choices TEXT,
    bytes INTEGER NOT NULL DEFAULT 0
) STRICT;

CREATE TABLE devices (
    participant INTEGER NOT NULL REFERENCES participants ON DELETE CASCADE,
    token TEXT NOT NULL,
    agent TEXT NOT NULL,
    clock_step REAL,
    PRIMARY KEY (participant, token)
) STRICT;

-- Whose credentials a participant types in a session.
CREATE TABLE attacks (
    participant INTEGER NOT NULL REFERENCES participants ON DELETE CASCADE,
    session INTEGER NOT NULL,
    owner INTEGER NOT NULL REFERENCES participants ON DELETE CASCADE,
    PRIMARY KEY (participant, session, owner)
) STRICT;
CREATE INDEX attacks_by_owner ON attacks (owner);

-- Every instruction and text that the phrase has been served with. A page may be open across a change.
CREATE TABLE phrases (
    task TEXT NOT NULL,
    text TEXT NOT NULL,
    PRIMARY KEY (task, text)
) STRICT;

CREATE TABLE recordings (
    participant INTEGER NOT NULL REFERENCES participants ON DELETE CASCADE,
    id TEXT NOT NULL,
    session INTEGER NOT NULL,
    step TEXT NOT NULL,
    -- login, phrase, text, touch, or end for the end of a session.
    kind TEXT NOT NULL,
    -- The account that a login was typed for.
    owner INTEGER REFERENCES participants ON DELETE CASCADE,
    received INTEGER NOT NULL,
    -- How far it takes its step, how many units it has, and how many of them are flawed.
    progress INTEGER NOT NULL,
    units INTEGER NOT NULL,
    flawed INTEGER NOT NULL,
    -- What was to be typed, for a phrase.
    text TEXT,
    -- As JSON.
    content TEXT NOT NULL,
    UNIQUE (participant, id)
) STRICT;
CREATE INDEX recordings_by_session ON recordings (participant, kind, session, step, progress, units, flawed, received);
CREATE INDEX recordings_by_owner ON recordings (owner) WHERE owner IS NOT NULL;
