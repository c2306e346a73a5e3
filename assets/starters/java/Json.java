// Just enough JSON for racesim's messages. true and false read as 1 and 0, and null as NaN.

import java.text.CharacterIterator;
import java.text.StringCharacterIterator;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

class Json {
    double number = Double.NaN;
    String text = "";
    final List<Json> items = new ArrayList<>();
    final Map<String, Json> members = new HashMap<>();

    static Json parse(String line) {
        return read(new StringCharacterIterator(line));
    }

    Json at(int index) {
        return items.get(index);
    }

    Json get(String key) {
        if (!members.containsKey(key)) {
            throw new IllegalArgumentException("no " + key + ": is it among bot.toml's readings?");
        }
        return members.get(key);
    }

    double number(String key) {
        return get(key).number;
    }

    // Reads one value, and stops at the character after it. racesim writes no spaces.
    private static Json read(CharacterIterator input) {
        Json value = new Json();
        StringBuilder word = new StringBuilder();
        char first = input.current();
        if (first == '[' || first == '{') {
            input.next();
            while (input.current() != ']' && input.current() != '}') {
                if (input.current() == ',') input.next();
                Json item = read(input);
                if (first == '[') {
                    value.items.add(item);
                } else {
                    input.next();
                    value.members.put(item.text, read(input));
                }
            }
            input.next();
        } else if (first == '"') {
            while (input.next() != '"') word.append(input.current() == '\\' ? input.next() : input.current());
            input.next();
            value.text = word.toString();
        } else {
            for (; ",]}".indexOf(input.current()) < 0; input.next()) word.append(input.current());
            if (first != 'n') value.number = first == 't' ? 1 : first == 'f' ? 0 : Double.parseDouble(word.toString());
        }
        return value;
    }
}
