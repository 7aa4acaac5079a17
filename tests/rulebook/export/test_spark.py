"""What only Spark must show. .ci/check-spark runs this file, and the other tests of exports on Spark."""

import re

from clausewise.rulebook.book import Book, Rule
from clausewise.rulebook.export import export
from clausewise.rulebook.language import parse


def test_each_row_is_labelled_where_it_lies(spark):
    rule = Rule("yes", 1, parse("(good NEAR/1 film*) EXCEPT (not BEFORE/0 good) AND NOT *less"), priority=1)
    book = Book((rule,), ("no", "yes"), otherwise="no", min_lead={})
    spark.load(["a good film", "not good film", "good, pointless film", "films: good"])
    labelled = spark.session.sql(export(book, "spark", reasons=True))
    rows = labelled.selectExpr("prediction", "spark_partition_id() AS part").orderBy("id").collect()
    assert [row.prediction for row in rows] == ["yes", None, None, "yes"]
    assert len({row.part for row in rows}) == 2

    plan = labelled._jdf.queryExecution().executedPlan().toString()
    operators = {re.search(r"[A-Za-z]+", line)[0] for line in plan.splitlines()}
    assert operators == {"Project", "Generate", "ColumnarToRow", "FileScan"}  # so no Exchange, Join or Python
    assert not re.search(r"from_json|UDF|reflect|java_method", plan)  # the tables were read once, in planning
