/* The files in the folder of a result. */
#pragma once

#define WY_SUMMARY_FILE "summary.json"
#define WY_RESULT_FILE "result.h5"
#define WY_REPORT_FILE "report.html"

/* A sweep has these too: a row for each run, and a row for each point. */
#define WY_RUNS_FILE "runs.csv"
#define WY_POINTS_FILE "summary.csv"
