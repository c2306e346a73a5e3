// A racing bot. Edit it while the window is open, and press R there to build and reload it.
// Standard output is for answers alone: print anything else to std::cerr.

#include <algorithm>
#include <cmath>
#include <iostream>
#include <utility>

#include "json.h"

const double GRIP_USED = 0.55;  // more is faster, until it is not
const double LOOK_AHEAD = 0.4;  // s of travel, on a road 12 m wide
const double PASSING_ROOM = 1.5;  // car widths from center to center

Json track, car;

// The row of the track's lists for a place along the lap.
size_t sample_at(double distance) {
    return size_t(distance / track["spacing"].number) % track["centerline"].items.size();
}

// The middle of the road; or beside a car that is near, on the side that is nearer.
double lane(const Json& view) {
    double length = car["length"].number, width = car["width"].number;
    auto rivals = view["rivals"].items;
    std::sort(rivals.begin(), rivals.end(), [](const Json& one, const Json& another) {
        return std::abs(one["gap"].number) < std::abs(another["gap"].number);
    });
    for (const Json& other : rivals) {
        double gap = other["gap"].number, offset = other["offset"].number;
        if (gap > -2 * length && gap < 3 * length + 2 * (view["speed"].number - other["speed"].number)) {
            double room = std::copysign(PASSING_ROOM * width, view["offset"].number - offset);
            for (double beside : {offset + room, offset - room}) {
                if (std::abs(beside) < (view["width"].number - width) / 2) return beside;
            }
        }
    }
    return 0;
}

// Nearer on a narrower road, where there is less room to cut a corner.
std::pair<double, double> target(const Json& view) {
    double ahead = (5 + LOOK_AHEAD * std::abs(view["speed"].number)) * view["width"].number / 12;
    size_t here = sample_at(view["distance"].number + ahead + track["spacing"].number / 2);
    const auto& line = track["centerline"].items;
    const auto &point = line[here].items, &next = line[(here + 1) % line.size()].items;
    double x = point[0].number, y = point[1].number, left = lane(view) / track["spacing"].number;
    return {x - left * (next[1].number - y), y + left * (next[0].number - x)};
}

// The most from which the car can still slow down for every turn and car in its way.
double safe_speed(const Json& view) {
    double grip = GRIP_USED * view["grip"].number * 9.81, spacing = track["spacing"].number;
    double distance = view["distance"].number, squared = INFINITY;
    const Json& curvature = track["curvature"];
    for (double ahead = 0; ahead < 150 * spacing; ahead += spacing) {
        double bend = std::max(std::abs(curvature.items[sample_at(distance + ahead)].number), 1e-5);
        squared = std::min(squared, grip / bend + 2 * grip * ahead);
    }
    for (const Json& other : view["rivals"].items) {
        double gap = other["gap"].number, aside = other["offset"].number - view["offset"].number;
        if (gap > 0 && std::abs(aside) < 1.2 * car["width"].number) {
            squared = std::min(squared, std::pow(other["speed"].number, 2) + grip * (gap - 2 * car["length"].number));
        }
    }
    return std::sqrt(std::max(0.0, squared));
}

// Every 0.02 s. Units are meters, seconds and radians; left is positive.
void drive(const Json& view) {
    // Steer along the arc that leads to a point on the road ahead.
    auto [x, y] = target(view);
    double east = x - view["x"].number, north = y - view["y"].number;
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
    auto [x, y] = target(view);
    std::cout << R"("label": "my bot", "target_speed": )" << safe_speed(view)
              << R"(, "points": [[)" << x << ", " << y << "]]";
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
