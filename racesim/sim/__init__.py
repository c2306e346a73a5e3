"""The one simulation: compiled kernels over arrays that have a row for each car."""
