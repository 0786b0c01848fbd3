(identifier) @name @reference.use
