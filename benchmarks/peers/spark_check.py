"""Runs FOLDER/*/query.sql over the input.parquet beside it on local Spark: FOLDER.

A column named `as_vector` becomes the ML vector `probability`.
"""

import sys
from pathlib import Path

from pyspark.ml.functions import array_to_vector
from pyspark.sql import SparkSession

builder = SparkSession.builder.master("local[1]").config("spark.ui.enabled", "false")
for setting in ("spark.driver.host", "spark.driver.bindAddress"):
    builder = builder.config(setting, "127.0.0.1")
spark = builder.config("spark.sql.shuffle.partitions", 1).getOrCreate()
for job in sorted(Path(sys.argv[1]).iterdir()):
    table = spark.read.parquet(str(job / "input.parquet"))
    if "as_vector" in table.columns:
        table = table.withColumn("probability", array_to_vector("as_vector")).drop("as_vector")
    table.createOrReplaceTempView("predictions")
    query = (job / "query.sql").read_text(encoding="utf-8")
    spark.sql(query).write.parquet(str(job / "output"))
