"""Runs a query over a Parquet file on local Spark: QUERY TABLE INPUT OUTPUT."""

import sys

from pyspark.sql import SparkSession

query, table, source, target = sys.argv[1:]
builder = SparkSession.builder.master("local[2]").config("spark.ui.enabled", "false")
for setting in ("spark.driver.host", "spark.driver.bindAddress"):
    builder = builder.config(setting, "127.0.0.1")
spark = builder.getOrCreate()
spark.read.parquet(source).createTempView(table)
spark.sql(query).write.mode("overwrite").parquet(target)
