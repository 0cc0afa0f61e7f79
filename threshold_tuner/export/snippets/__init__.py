"""A decision as code that flags the same rows as `apply`, or a refusal with the reason."""
