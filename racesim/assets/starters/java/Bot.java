// A racing bot. Edit it while the window is open, and press R there to build and reload it.
// Standard output is for answers alone: print anything else to System.err.

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;

public class Bot {
    static final double GRIP_USED = 0.55; // more is faster, until it is not
    static final double LOOK_AHEAD = 0.4; // s of travel, on a road 12 m wide

    Json track, car;

    // Every 0.02 s. Units are meters, seconds and radians; left is positive.
    String drive(Json view) {
        // Steer along the arc that leads to a point on the road ahead.
        Json point = target(view);
        double east = point.at(0).number - view.number("x");
        double north = point.at(1).number - view.number("y");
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
    Json target(Json view) {
        double ahead = (5 + LOOK_AHEAD * Math.abs(view.number("speed"))) * view.number("width") / 12;
        double place = view.number("distance") + ahead + track.number("spacing") / 2;
        return track.get("centerline").at(sampleAt(place));
    }

    // The most from which the car can still slow down for every turn that is coming.
    double safeSpeed(Json view) {
        double grip = GRIP_USED * view.number("grip") * 9.81, spacing = track.number("spacing");
        double squared = Double.POSITIVE_INFINITY;
        for (double ahead = 0; ahead < 150 * spacing; ahead += spacing) {
            double curvature = track.get("curvature").at(sampleAt(view.number("distance") + ahead)).number;
            squared = Math.min(squared, grip / Math.max(Math.abs(curvature), 1e-5) + 2 * grip * ahead);
        }
        return Math.sqrt(squared);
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
                Json point = target(message);
                return "{\"label\": \"my bot\", \"target_speed\": " + safeSpeed(message)
                    + ", \"points\": [[" + point.at(0).number + ", " + point.at(1).number + "]]}";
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
