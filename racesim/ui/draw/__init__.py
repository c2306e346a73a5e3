"""Tools for drawing: polygons, panels, text, colors and the camera."""
