// A racing bot. Edit it while the window is open, and press R there to build and reload it.
// Standard output is for answers alone: print anything else to std::cerr.

#include <algorithm>
#include <cmath>
#include <iostream>

#include "json.h"

const double GRIP_USED = 0.55;  // more is faster, until it is not
const double LOOK_AHEAD = 0.4;  // s of travel, on a road 12 m wide

Json track, car;

// The row of the track's lists for a place along the lap.
size_t sample_at(double distance) {
    return size_t(distance / track["spacing"].number) % track["centerline"].items.size();
}

// Nearer on a narrower road, where there is less room to cut a corner.
const Json& target(const Json& view) {
    double ahead = (5 + LOOK_AHEAD * std::abs(view["speed"].number)) * view["width"].number / 12;
    return track["centerline"].items[sample_at(view["distance"].number + ahead + track["spacing"].number / 2)];
}

// The most from which the car can still slow down for every turn that is coming.
double safe_speed(const Json& view) {
    double grip = GRIP_USED * view["grip"].number * 9.81, spacing = track["spacing"].number;
    double distance = view["distance"].number, squared = INFINITY;
    const Json& curvature = track["curvature"];
    for (double ahead = 0; ahead < 150 * spacing; ahead += spacing) {
        double bend = std::max(std::abs(curvature.items[sample_at(distance + ahead)].number), 1e-5);
        squared = std::min(squared, grip / bend + 2 * grip * ahead);
    }
    return std::sqrt(squared);
}

// Every 0.02 s. Units are meters, seconds and radians; left is positive.
void drive(const Json& view) {
    // Steer along the arc that leads to a point on the road ahead.
    const auto& point = target(view).items;
    double east = point[0].number - view["x"].number, north = point[1].number - view["y"].number;
    double bearing = std::atan2(north, east) - view["yaw"].number;
    double curve = 2 * std::sin(bearing) / std::hypot(east, north);
    double steer = std::atan(curve * car["wheelbase"].number) / car["steer_lock"].number;

    // Values out of range are clamped, so only one of the pedals is ever pressed.
    double too_slow = (safe_speed(view) - view["speed"].number) / view["size"].number;
    std::cout << R"("steer": )" << steer << R"(, "throttle": )" << std::min(too_slow / 4, 0.6)
              << R"(, "brake": )" << -too_slow / 4;
}

// What the window shows when you press I.
void sketch(const Json& view) {
    const auto& point = target(view).items;
    std::cout << R"("label": "my bot", "target_speed": )" << safe_speed(view)
              << R"(, "points": [[)" << point[0].number << ", " << point[1].number << "]]";
}

int main() {
    std::cout.precision(17);
    for (std::string line; std::getline(std::cin, line);) {
        const Json message = Json::parse(line);
        const std::string& type = message["type"].text;
        std::cout << "{";
        if (type == "start") track = message["track"], car = message["car"];
        if (type == "drive") drive(message);
        if (type == "sketch") sketch(message);
        std::cout << "}" << std::endl;
    }
}
