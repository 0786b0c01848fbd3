-- Who has acted, if that was not a user.
ALTER TABLE audit ADD COLUMN principal json;
