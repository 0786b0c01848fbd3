-- 0.1.0 would start on a newer schema and misread it. It looks for its migrations under this name,
-- both to serve and to migrate, and now gets an error that says what has happened.
CREATE FUNCTION refuse_old_release()
RETURNS TABLE (version bigint, checksum bytea, success boolean) LANGUAGE plpgsql AS $$
BEGIN
    -- Any other reader, such as a tool that reads every view, finds it empty.
    IF starts_with(current_setting('application_name'), 'naqsha-') THEN
        RAISE 'this database has been upgraded, and Naqsha 0.1.0 cannot use it; run the newer release, or restore the backup from before the upgrade';
    END IF;
END
$$;
CREATE VIEW _sqlx_migrations AS SELECT version, checksum, success FROM refuse_old_release();
