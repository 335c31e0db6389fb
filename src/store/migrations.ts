/** Migration N takes a store from format N to N + 1. Once released, an entry never changes. */
export const MIGRATIONS: string[] = [
  `
  CREATE TABLE sessions (
    id TEXT PRIMARY KEY,
    name TEXT NOT NULL COLLATE NOCASE,
    state TEXT NOT NULL,
    updated_at INTEGER NOT NULL,
    conversation_id TEXT,
    data TEXT NOT NULL
  ) STRICT;
  CREATE UNIQUE INDEX sessions_open_name ON sessions (name) WHERE state != 'ended';
  CREATE INDEX sessions_name ON sessions (name, updated_at);
  CREATE INDEX sessions_state ON sessions (state, updated_at);
  CREATE INDEX sessions_conversation ON sessions (conversation_id);

  CREATE TABLE events (
    seq INTEGER PRIMARY KEY AUTOINCREMENT,
    session_id TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE,
    time INTEGER NOT NULL,
    type TEXT NOT NULL,
    body TEXT NOT NULL
  ) STRICT;
  CREATE INDEX events_session ON events (session_id);
  CREATE INDEX events_session_type ON events (session_id, type);

  CREATE TABLE requests (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    session_id TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE,
    key TEXT,
    intent TEXT NOT NULL,
    by TEXT NOT NULL,
    status TEXT NOT NULL,
    reason TEXT,
    checkpoint TEXT,
    created_at INTEGER NOT NULL,
    UNIQUE (session_id, key)
  ) STRICT;
  CREATE INDEX requests_status ON requests (session_id, status);

  CREATE TABLE usage (
    response_id TEXT NOT NULL,
    session_id TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE,
    time INTEGER NOT NULL,
    model TEXT NOT NULL,
    subagent INTEGER NOT NULL,
    input INTEGER NOT NULL,
    output INTEGER NOT NULL,
    cache_read INTEGER NOT NULL,
    cache_write INTEGER NOT NULL,
    usd REAL,
    UNIQUE (session_id, response_id)
  ) STRICT;
  CREATE INDEX usage_time ON usage (time);

  CREATE TABLE deliveries (
    id TEXT PRIMARY KEY,
    kind TEXT NOT NULL,
    session_id TEXT REFERENCES sessions ON DELETE CASCADE,
    payload TEXT NOT NULL,
    status TEXT NOT NULL,
    attempts INTEGER NOT NULL,
    due_at INTEGER NOT NULL,
    error TEXT
  ) STRICT;
  CREATE INDEX deliveries_status ON deliveries (kind, status);
  CREATE INDEX deliveries_session ON deliveries (session_id);

  CREATE TABLE records (
    kind TEXT NOT NULL,
    key TEXT NOT NULL,
    session_id TEXT REFERENCES sessions ON DELETE CASCADE,
    value TEXT NOT NULL,
    PRIMARY KEY (kind, key)
  ) STRICT;
  CREATE INDEX records_session ON records (session_id);
  `,
];
