"""The desk's database: its tables, and what is read from and written to them."""
