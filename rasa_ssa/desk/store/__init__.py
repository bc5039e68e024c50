"""The desk's database. The files here open it and define its tables. The folders hold the queries."""
