"""The database, on SQLite or PostgreSQL: its tables, migrations, queries and leases."""
