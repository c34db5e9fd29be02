"""Playing batches on a Dask cluster. Needs the `dask` extra."""
