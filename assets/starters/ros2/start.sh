# To start your nodes with each race, name them here. They end with it. For example:
# ros2 run gap_follow reactive_node >&2 &

# ROS has a Python of its own: the one that its ros2 command runs on.
if ros2=$(command -v ros2); then
    python=$(sed -n '1s/^#!\(.*python.*\)/\1/p' "$ros2")
fi
exec ${python:-python3} bridge.py
