// A racing bot. Edit it while the window is open, and press R there to build and reload it.
// Standard output is for answers alone: print anything else to System.err.

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.Comparator;
import java.util.List;

public class Bot {
    static final double GRIP_USED = 0.55; // more is faster, until it is not
    static final double LOOK_AHEAD = 0.4; // s of travel, on a road 12 m wide
    static final double PASSING_ROOM = 1.5; // car widths from center to center

    Json track, car;

    // Every 0.02 s. Units are meters, seconds and radians; left is positive.
    String drive(Json view) {
        // Steer along the arc that leads to a point on the road ahead.
        double[] point = target(view);
        double east = point[0] - view.number("x");
        double north = point[1] - view.number("y");
        double bearing = Math.atan2(north, east) - view.number("yaw");
        double curve = 2 * Math.sin(bearing) / Math.hypot(east, north);
        double steer = Math.atan(curve * car.number("wheelbase")) / car.number("steer_lock");

        // Values out of range are clamped, so only one of the pedals is ever pressed.
        double tooSlow = (safeSpeed(view) - view.number("speed")) / view.number("size");
        return "{\"steer\": " + steer + ", \"throttle\": " + Math.min(tooSlow / 4, 0.6)
            + ", \"brake\": " + -tooSlow / 4 + "}";
    }

    // The row of the track's lists for a place along the lap.
    int sampleAt(double distance) {
        return (int) (distance / track.number("spacing")) % track.get("centerline").items.size();
    }

    // Nearer on a narrower road, where there is less room to cut a corner.
    double[] target(Json view) {
        double ahead = (5 + LOOK_AHEAD * Math.abs(view.number("speed"))) * view.number("width") / 12;
        int here = sampleAt(view.number("distance") + ahead + track.number("spacing") / 2);
        List<Json> line = track.get("centerline").items;
        Json point = line.get(here), next = line.get((here + 1) % line.size());
        double x = point.at(0).number, y = point.at(1).number, left = lane(view) / track.number("spacing");
        return new double[] {x - left * (next.at(1).number - y), y + left * (next.at(0).number - x)};
    }

    // The middle of the road; or beside a car that is near, on the side that is nearer.
    double lane(Json view) {
        double length = car.number("length"), width = car.number("width");
        List<Json> rivals = view.get("rivals").items;
        rivals.sort(Comparator.comparingDouble(other -> Math.abs(other.number("gap"))));
        for (Json other : rivals) {
            double gap = other.number("gap"), offset = other.number("offset");
            if (gap > -2 * length && gap < 3 * length + 2 * (view.number("speed") - other.number("speed"))) {
                double room = Math.copySign(PASSING_ROOM * width, view.number("offset") - offset);
                for (double lane : new double[] {offset + room, offset - room}) {
                    if (Math.abs(lane) < (view.number("width") - width) / 2) return lane;
                }
            }
        }
        return 0;
    }

    // The most from which the car can still slow down for every turn and car in its way.
    double safeSpeed(Json view) {
        double grip = GRIP_USED * view.number("grip") * 9.81, spacing = track.number("spacing");
        double squared = Double.POSITIVE_INFINITY;
        for (double ahead = 0; ahead < 150 * spacing; ahead += spacing) {
            double curvature = track.get("curvature").at(sampleAt(view.number("distance") + ahead)).number;
            squared = Math.min(squared, grip / Math.max(Math.abs(curvature), 1e-5) + 2 * grip * ahead);
        }
        for (Json other : view.get("rivals").items) {
            double gap = other.number("gap"), aside = other.number("offset") - view.number("offset");
            if (gap > 0 && Math.abs(aside) < 1.2 * car.number("width")) {
                squared = Math.min(squared, Math.pow(other.number("speed"), 2) + grip * (gap - 2 * car.number("length")));
            }
        }
        return Math.sqrt(Math.max(0, squared));
    }

    String answer(Json message) {
        switch (message.get("type").text) {
            case "start":
                track = message.get("track");
                car = message.get("car");
                return "{}";
            case "drive":
                return drive(message);
            case "sketch": // what the window shows when you press I
                double[] point = target(message);
                return "{\"label\": \"my bot\", \"target_speed\": " + safeSpeed(message)
                    + ", \"points\": [[" + point[0] + ", " + point[1] + "]]}";
            default:
                return "{}";
        }
    }

    public static void main(String[] arguments) throws IOException {
        Bot bot = new Bot();
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        for (String line; (line = input.readLine()) != null; ) {
            System.out.println(bot.answer(Json.parse(line)));
        }
    }
}
