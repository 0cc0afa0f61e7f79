"""The SQL engines that code can be written for."""

DIALECTS = {
    "standard": "Standard SQL",
    "duckdb": "DuckDB",
    "postgres": "PostgreSQL",
    "sqlite": "SQLite",
    "spark": "Spark SQL",
    "bigquery": "BigQuery",
    "snowflake": "Snowflake",
    "mysql": "MySQL",
    "tsql": "SQL Server",
}
