"""Run each as `python -m benchmarks.NAME DATA`. docs/benchmarks.md has the method and figures."""
