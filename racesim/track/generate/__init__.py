"""The track generator: a module for each stage, and the pipeline that runs them."""
