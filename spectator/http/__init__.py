"""What every route uses: guards, rate limits, authentication, bodies and responses."""
