"""A bridge from racesim to ROS 2, with the topics and frames of f1tenth_gym_ros."""

import json
import math
import os
import sys
import time

from occupancy import occupancy_grid

try:
    import rclpy
    from ackermann_msgs.msg import AckermannDriveStamped
    from geometry_msgs.msg import TransformStamped
    from nav_msgs.msg import OccupancyGrid, Odometry
    from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy
    from rosgraph_msgs.msg import Clock
    from sensor_msgs.msg import LaserScan
except ImportError as error:
    sys.exit(f"error: {sys.executable} has no {error.name}; install it, and source ROS's setup")
try:
    from tf2_ros import TransformBroadcaster
except ImportError:
    TransformBroadcaster = None
    print("There is no tf2_ros, so nothing is published on /tf", file=sys.stderr)

SCAN, ODOMETRY, DRIVE, MAP = "/scan", "/ego_racecar/odom", "/drive", "/map"
WORLD, BODY, LASER = "map", "ego_racecar/base_link", "ego_racecar/laser"

STEP = 0.02  # s of the race
# Nodes that read the wall clock need real time. At 0, the race runs as fast as they answer.
LEAST_STEP = STEP
NODE_PATIENCE = 30.0  # s for a node to appear
FIRST_PATIENCE, RESEND = 5.0, 0.3  # s for its first command, and between tries
PATIENCE = 2.0  # s for each later one
STEADY = 25  # answers in a row, after which a node is expected to answer every step


class Bridge:
    def __init__(self, start):
        self.node, self.lidar = rclpy.create_node("racesim"), start["scan"]
        self.clock = self.node.create_publisher(Clock, "/clock", 10)
        self.scans = self.node.create_publisher(LaserScan, SCAN, 10)
        self.odometry = self.node.create_publisher(Odometry, ODOMETRY, 10)
        self.transforms = TransformBroadcaster and TransformBroadcaster(self.node)
        latched = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)
        self.map = self.node.create_publisher(OccupancyGrid, MAP, latched)
        self.map.publish(map_of(start["track"]))
        any_sender = QoSProfile(depth=1, reliability=ReliabilityPolicy.BEST_EFFORT)
        self.node.create_subscription(AckermannDriveStamped, DRIVE, self.take, any_sender)
        self.command = {"speed": 0.0, "steering_angle": 0.0}
        self.is_answered, self.streak, self.latency = False, STEADY, 0.0
        self.steps, self.sent_at, self.has_own_timer = 0, 0.0, False

    def take(self, message):
        drive, self.is_answered = message.drive, True
        self.command = {"speed": float(drive.speed), "steering_angle": float(drive.steering_angle)}

    def meet_nodes(self):
        print(f"Waiting for a node that publishes on {DRIVE}", file=sys.stderr, flush=True)
        if self.spin(NODE_PATIENCE, until=lambda: self.node.count_publishers(DRIVE)):
            return {}
        return {"error": f"no node came to publish on {DRIVE} within {NODE_PATIENCE:g} s"}

    def drive(self, view):
        """The race stands still until this returns."""
        self.steps += 1
        if self.steps == 1:
            self.greet(view)
        self.spin(self.sent_at + LEAST_STEP - time.monotonic())
        self.publish(view)
        if self.has_own_timer:
            self.spin(STEP)
        else:
            self.await_answer()
        return self.command

    def await_answer(self):
        """A node that lets some steps pass cannot be waited for as long as one that never does."""
        patience = PATIENCE if self.streak >= STEADY else STEP + 2 * self.latency
        if self.spin(patience, until=lambda: self.is_answered):
            self.streak, self.latency = self.streak + 1, time.monotonic() - self.sent_at
        else:
            self.streak = 0

    def greet(self, view):
        """What is sent before ROS has connected a topic is lost, so the first step is repeated."""
        deadline = time.monotonic() + FIRST_PATIENCE
        while not self.is_answered and time.monotonic() < deadline:
            self.publish(view)
            self.spin(RESEND)
        self.has_own_timer = not self.falls_silent()

    def falls_silent(self):
        """Whether commands stop, once the repeats have been answered."""
        deadline = time.monotonic() + PATIENCE
        while time.monotonic() < deadline:
            self.is_answered = False
            if not self.spin(RESEND, until=lambda: self.is_answered):
                return True
        return False

    def spin(self, seconds, until=lambda: False):
        """Take in commands for so long. Returns whether the condition ended it."""
        deadline = time.monotonic() + seconds
        while True:
            left = max(0.0, deadline - time.monotonic())
            rclpy.spin_once(self.node, timeout_sec=min(left, RESEND))
            if until() or not left:
                return bool(until())

    def publish(self, view):
        self.is_answered, self.sent_at = False, time.monotonic()
        clock = Clock()
        now = clock.clock
        now.sec, now.nanosec = divmod(self.steps * round(STEP * 1e9), 10**9)
        self.clock.publish(clock)
        if self.transforms:
            body = transform(now, WORLD, BODY, view["x"], view["y"], view["yaw"])
            self.transforms.sendTransform(body)
            self.transforms.sendTransform(transform(now, BODY, LASER, *self.lidar["mount"], 0.0))
        self.odometry.publish(odometry_of(view, now))
        self.scans.publish(scan_of(view, now, self.lidar))


def stamped(message, now, frame):
    message.header.stamp, message.header.frame_id = now, frame
    return message


def place(position, orientation, x, y, yaw):
    position.x, position.y = float(x), float(y)
    orientation.z, orientation.w = math.sin(yaw / 2), math.cos(yaw / 2)


def transform(now, parent, child, x, y, yaw):
    message = stamped(TransformStamped(), now, parent)
    message.child_frame_id = child
    place(message.transform.translation, message.transform.rotation, x, y, yaw)
    return message


def odometry_of(view, now):
    message = stamped(Odometry(), now, WORLD)
    message.child_frame_id = BODY
    pose, twist = message.pose.pose, message.twist.twist
    place(pose.position, pose.orientation, view["x"], view["y"], view["yaw"])
    twist.linear.x, twist.linear.y = view["speed"], view["side_speed"]
    twist.angular.z = view["yaw_rate"]
    return message


def scan_of(view, now, lidar):
    message, fan = stamped(LaserScan(), now, LASER), math.radians(lidar["field_of_view"])
    message.angle_min, message.angle_max = -fan / 2, fan / 2
    message.angle_increment = fan / max(1, lidar["count"] - 1)
    message.scan_time, message.range_max = STEP, float(lidar["max_range"])
    message.ranges = view["scan"]
    return message


def map_of(track):
    message, grid = OccupancyGrid(), occupancy_grid(track)
    message.header.frame_id, message.data = WORLD, grid.cells
    info = message.info
    info.resolution, info.width, info.height = grid.resolution, grid.width, grid.height
    place(info.origin.position, info.origin.orientation, grid.left, grid.bottom, 0.0)
    return message


def main():
    # racesim reads the standard output, on which ROS's libraries may print.
    answers = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)
    rclpy.init()
    for line in sys.stdin.buffer:
        message, answer = json.loads(line), {}
        if message["type"] == "start":
            bridge = Bridge(message)
            answer = bridge.meet_nodes()
        elif message["type"] == "drive":
            answer = bridge.drive(message)
        print(json.dumps(answer), file=answers, flush=True)
    rclpy.shutdown()


if __name__ == "__main__":
    main()
