"""This package plays batches on a Dask cluster. It needs the `dask` extra."""
