"""From logs to tables, statistics, the report and exports."""
