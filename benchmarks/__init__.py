"""The measurements in docs/benchmarks.md. Run `python -m benchmarks [NAME ...]` on an otherwise idle machine."""
