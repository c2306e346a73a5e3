"""Circuits: the frozen `Track`, how one is generated, and the files that hold one."""
