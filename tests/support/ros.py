"""Stand-ins for ROS 2, with a node built in. This runs in the bridge's process, before it.

What is published reaches the node at once, and its commands reach the bridge a little later.
"""

import json
import math
import os
import sys
import time
from pathlib import Path
from types import ModuleType, SimpleNamespace

VECTOR = dict.fromkeys("xyz", 0.0)
QUATERNION, TIME = {**VECTOR, "w": 1.0}, {"sec": 0, "nanosec": 0}
HEADER = {"header": {"stamp": TIME, "frame_id": ""}}
CHILD, POSE = {**HEADER, "child_frame_id": ""}, {"position": VECTOR, "orientation": QUATERNION}
SCAN_FIGURES = "angle_min angle_max angle_increment time_increment scan_time range_min range_max"
MESSAGES = {
    "ackermann_msgs.AckermannDriveStamped": {"drive": {"speed": 0.0, "steering_angle": 0.0}},
    "geometry_msgs.TransformStamped": {
        **CHILD,
        "transform": {"translation": VECTOR, "rotation": QUATERNION},
    },
    "nav_msgs.OccupancyGrid": {
        **HEADER,
        "info": {"resolution": 0.0, "width": 0, "height": 0, "origin": POSE},
        "data": [],
    },
    "nav_msgs.Odometry": {
        **CHILD,
        "pose": {"pose": POSE},
        "twist": {"twist": {"linear": VECTOR, "angular": VECTOR}},
    },
    "rosgraph_msgs.Clock": {"clock": TIME},
    "sensor_msgs.LaserScan": {**HEADER, **dict.fromkeys(SCAN_FIGURES.split(), 0.0), "ranges": []},
}
HABITS = SimpleNamespace(**json.loads(os.environ["NODE_HABITS"]))


class Message:
    """As in ROS, it has only its own fields, and a float cannot be an int."""

    def __init__(self, fields):
        for name, value in fields.items():
            vars(self)[name] = Message(value) if isinstance(value, dict) else value

    def __setattr__(self, name, value):
        kind = type(getattr(self, name))
        assert kind is list or type(value) is kind, name
        vars(self)[name] = list(value) if kind is list else value


class Node:
    def __init__(self):
        self.last, self.commands, self.callbacks, self.scans = {}, [], {}, 0

    def create_publisher(self, kind, topic, quality):
        return SimpleNamespace(publish=lambda message: self.hear(topic, message))

    def create_subscription(self, kind, topic, callback, quality):
        self.callbacks[topic] = callback

    def count_publishers(self, topic):
        return int(HABITS.is_there)

    def hear(self, topic, message):
        self.last[f"/tf {message.child_frame_id}" if topic == "/tf" else topic] = message
        if topic == "/scan":
            self.scans += 1
            if HABITS.timer and self.commands:
                self.commands[0] = self.commands[0][0], follow_the_gap(message)
            elif self.scans > HABITS.lost_scans and self.scans % HABITS.every == 0:
                self.commands.append((time.monotonic() + HABITS.lag, follow_the_gap(message)))

    def spin_once(self, timeout_sec):
        wait = self.commands[0][0] - time.monotonic() if self.commands else math.inf
        time.sleep(max(0, min(wait, timeout_sec)))
        if wait <= timeout_sec:
            _, command = self.commands.pop(0)
            self.callbacks["/drive"](command)
            if HABITS.timer:
                self.commands.append((time.monotonic() + HABITS.timer, command))

    def save(self):
        Path(HABITS.log).write_text(json.dumps(self.last, default=vars), "utf-8")


def follow_the_gap(scan):
    angles = (scan.angle_min + index * scan.angle_increment for index in range(len(scan.ranges)))
    ahead = [(a, min(far, 3) ** 3) for a, far in zip(angles, scan.ranges) if abs(a) < 1.5]  # noqa: B905
    way = sum(angle * room for angle, room in ahead) / sum(room for _, room in ahead)
    command = Message(MESSAGES["ackermann_msgs.AckermannDriveStamped"])
    command.drive.speed, command.drive.steering_angle = 2.5, way
    return command


def install(name, **contents):
    vars(sys.modules.setdefault(name, ModuleType(name))).update(contents)


for path, layout in MESSAGES.items():
    package, kind = path.split(".")
    install(package)
    install(f"{package}.msg", **{kind: lambda layout=layout: Message(layout)})
node = Node()
install(
    "rclpy",
    init=lambda: print("ROS prints on the standard output", flush=True),
    create_node=lambda name: node,
    spin_once=Node.spin_once,
    shutdown=node.save,
)
policies = SimpleNamespace(TRANSIENT_LOCAL=1, BEST_EFFORT=2)
install("rclpy.qos", QoSProfile=dict, DurabilityPolicy=policies, ReliabilityPolicy=policies)
broadcaster = SimpleNamespace(sendTransform=lambda message: node.hear("/tf", message))
install("tf2_ros", TransformBroadcaster=lambda node: broadcaster)
