"""A Redis and a MinIO on this machine, for `make up`, the tests and the benchmarks: no Docker, no root."""
