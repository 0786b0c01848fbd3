ALTER TABLE tokens
    ADD COLUMN label text,
    -- The other admins who have made it, or a token that it was made with.
    ADD COLUMN made_by uuid[] NOT NULL DEFAULT '{}';

-- For older tokens, the audit log knows who made each.
UPDATE tokens SET made_by = ARRAY[made.user_id]
FROM (SELECT user_id, details ->> 'token_id' AS token FROM audit WHERE operation = 'token.create') made
WHERE split_part(token, '_', 2) = replace(id::text, '-', '')
    AND made.user_id NOT IN (tokens.user_id, '00000000-0000-0000-0000-000000000001');
