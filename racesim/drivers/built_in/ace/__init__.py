"""The quickest built-in driver: the line of least time, at the limit of the car."""
