// Just enough JSON for racesim's messages. true and false read as 1 and 0, and null as NaN.
#pragma once

#include <cmath>
#include <cstdlib>
#include <cstring>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

struct Json {
    double number = NAN;
    std::string text;
    std::vector<Json> items;        // of a list, or of an object
    std::vector<std::string> keys;  // of an object

    static Json parse(const std::string& line) {
        const char* next = line.c_str();
        return read(next);
    }

    const Json& operator[](std::string_view key) const {
        for (size_t index = 0; index < keys.size(); index++) {
            if (keys[index] == key) return items[index];
        }
        throw std::runtime_error("no " + std::string(key) + ": is it among bot.toml's readings?");
    }

private:
    // Reads one value, and stops at the character after it. racesim writes no spaces.
    static Json read(const char*& next) {
        Json value;
        const char first = *next;
        if (first == '[' || first == '{') {
            for (next++; *next != ']' && *next != '}';) {
                if (*next == ',') next++;
                if (first == '{') value.keys.push_back(read(next).text), next++;
                value.items.push_back(read(next));
            }
            next++;
        } else if (first == '"') {
            while (*++next != '"') value.text += *next == '\\' ? *++next : *next;
            next++;
        } else {
            if (first != 'n') value.number = first == 't' ? 1 : std::strtod(next, nullptr);
            next += std::strcspn(next, ",]}");
        }
        return value;
    }
};
