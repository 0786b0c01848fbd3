"""A long history in seconds: copies, made in SQL, of the rows that a real plan has left."""

from harness.stack import Stack

# Each comes after those that it refers to.
TABLES = """spaces events plans revisions orchestrations tickets runs
transcript_entries listings listing_words""".split()
SHARED_IDS = ("workspace_id", "agent_id", "created_by", "person_id")


def multiply(stack: Stack, copies: int) -> None:
    """Adds this many copies of all the planner's work so far, and lets Postgres digest them."""
    for table in TABLES:
        columns = stack.sql(f"""
            SELECT json_object_agg(column_name, data_type) FROM information_schema.columns
            WHERE table_schema = 'planner' AND table_name = '{table}' AND is_generated = 'NEVER'""")
        names = ", ".join(f'"{name}"' for name in columns)
        values = ", ".join(_copy_of(name, kind) for name, kind in columns.items())
        # The listings are copied too, so their triggers must not make them.
        stack.sql(f"""
            SET session_replication_role = replica;
            INSERT INTO planner.{table} ({names})
            SELECT {values} FROM generate_series(1, {copies}) AS copy, planner.{table}""")
    stack.sql("""
        UPDATE planner.workspaces SET version = gen_random_uuid(), log_length = coalesce(
            (SELECT max(workspace_seq) FROM planner.events WHERE workspace_id = workspaces.id), 0)""")
    # Over the months that such a history takes, both would have happened by themselves.
    stack.sql("VACUUM ANALYZE")
    stack.sql("CHECKPOINT")


def _copy_of(column: str, kind: str) -> str:
    if column in ("workspace_seq", "activity", "first_activity"):
        return f"{column} + copy * (SELECT max(log_length) FROM planner.workspaces)"
    if kind != "uuid" or column in SHARED_IDS:
        return f'"{column}"'
    # An id starts with its time, so the copy is as if it were made long ago.
    return f"""overlay("{column}"::text PLACING lpad(to_hex(copy), 8, '0') FROM 1)::uuid"""
