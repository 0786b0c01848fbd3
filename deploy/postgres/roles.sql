-- Gives each service a role that can use the rows of its own schema, and nothing else. Only the
-- migration's role, which owns the database, can change a table or drop the audit log's trigger.
--
-- Run it once with psql, as the owner, before the first migration. That needs CREATEROLE.
-- Then give each role a password: \password naqsha_gateway

\set ON_ERROR_STOP on

DO $$
DECLARE
    service text;
    role text;
BEGIN
    FOREACH service IN ARRAY ARRAY['gateway', 'planner', 'approvals', 'memory'] LOOP
        role := 'naqsha_' || service;
        EXECUTE format('CREATE ROLE %I LOGIN', role);
        EXECUTE format('CREATE SCHEMA %I', service);
        EXECUTE format('GRANT USAGE ON SCHEMA %I TO %I', service, role);
        EXECUTE format(
            'ALTER DEFAULT PRIVILEGES IN SCHEMA %I GRANT SELECT, INSERT, UPDATE, DELETE ON TABLES TO %I',
            service, role);
        EXECUTE format('ALTER DEFAULT PRIVILEGES IN SCHEMA %I GRANT USAGE ON SEQUENCES TO %I', service, role);
    END LOOP;
END
$$;
