"""This package reads the worksheets of .xlsx, .xls and .ods files as CSV."""
