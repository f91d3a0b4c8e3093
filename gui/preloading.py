"""The slow imports that an open table needs. A worker loads this, so it must bring in no Qt."""

import engine.analysis.follow_ups
import engine.analysis.table_check.check
import engine.files.opening
import engine.files.project
import engine.reports.report  # noqa: F401
