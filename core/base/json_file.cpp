#include "core/base/json_file.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "core/base/strings.h"
#include "core/base/text_reader.h"

namespace lexiscope {

std::string_view boundedJson(std::string_view text, std::string_view source, size_t mostKeys) {
    std::vector<size_t> keys;
    bool quoted = false;
    for (size_t i = 0; i < text.size(); ++i) {
        const char sign = text[i];
        if (sign == '"') quoted = !quoted;
        if (quoted) {
            i += sign == '\\' ? 1 : 0;
        } else if (sign == '[' || sign == '{') {
            if (keys.size() == limits::jsonDepth)
                throw Error("{}: the JSON nests more than {} deep.", source, limits::jsonDepth);
            keys.push_back(0);
        } else if (!keys.empty() && (sign == ']' || sign == '}')) {
            keys.pop_back();
        } else if (!keys.empty() && sign == ':' && ++keys.back() > mostKeys) {
            throw Error("{}: an object in the JSON has over {}.", source, countOf(mostKeys, "key"));
        }
    }
    return text;
}

Json parseJson(std::string_view text) {
    std::vector<std::set<std::string>> keys;
    const auto check = [&](int depth, Json::parse_event_t event, const Json& value) {
        if (std::cmp_greater(depth, limits::jsonDepth)) throw Error("it nests more than {} deep.", limits::jsonDepth);
        if (!keys.empty() && keys.back().size() > limits::jsonKeys)
            throw Error("an object has over {}.", countOf(limits::jsonKeys, "key"));
        if (event == Json::parse_event_t::object_start) keys.emplace_back();
        if (event == Json::parse_event_t::object_end) keys.pop_back();
        if (event == Json::parse_event_t::key && !keys.back().insert(value.get<std::string>()).second)
            throw Error("the key {} is given twice.", inQuotes(value.get<std::string>()));
        return true;
    };
    try {
        return Json::parse(text, check, true, true);
    } catch (const Json::exception& error) {
        const std::string_view message = error.what();  // The message starts with the library's error code.
        throw Error("it is not JSON: {}.", qString(message.substr(message.find("] ") + 2)).left(240).toStdString());
    }
}

Json readWrittenJson(const Path& path) {
    constexpr size_t largest = 16'000'000;
    InputFile input(path);
    TextReader reader(input);
    reader.limitAsList();
    std::string text;
    while (const auto line = reader.nextLine()) {
        if (text.append(*line).append("\n").size() > largest)
            throw Error("{} is over {}, so it is no view or lesson.", path.string(), formatBytes(largest));
    }
    try {
        return parseJson(text);
    } catch (const Error& error) {
        throw Error("{}: {}", path.string(), error.what());
    }
}

JsonFields::JsonFields(const Json& object, std::string source, const std::vector<std::string>& known)
    : object_(object), source_(std::move(source)) {
    if (!object.is_object()) throw error("this must be an object, in { }.");
    for (const auto& item : object.items()) {
        if (std::ranges::count(known, item.key()) == 0)
            throw error(fmt::format("there is no key {}. The keys are {}.", inQuotes(item.key()), join(known, ", ")));
    }
}

Json JsonFields::typed(const std::string& key, const Json& otherwise, std::string_view wanted) const {
    if (!has(key)) return otherwise;
    const Json& value = object_.at(key);
    if (value.type() == otherwise.type() || (value.is_number() && otherwise.is_number())) return value;
    throw error(fmt::format("{} must be {}.", inQuotes(key), wanted));
}

std::string JsonFields::text(const std::string& key, const std::optional<std::string>& otherwise) const {
    std::string value = typed(key, otherwise.value_or(""), "a text in quotes");
    if (!otherwise && trimmed(value).empty()) throw error(fmt::format("it needs a {}.", inQuotes(key)));
    return value;
}

std::string JsonFields::choice(const std::string& key, const std::vector<std::string>& choices) const {
    std::string value = text(key, choices.front());
    if (std::ranges::count(choices, value) > 0) return value;
    throw error(fmt::format("{} must be one of {}, not {}.", inQuotes(key), join(choices, ", "), inQuotes(value)));
}

double JsonFields::number(const std::string& key, double otherwise, double least, double most) const {
    const std::string wanted = fmt::format("a number from {} to {}", least, most);
    const double value = typed(key, otherwise, wanted);
    if (value < least || value > most) throw error(fmt::format("{} must be {}.", inQuotes(key), wanted));
    return value;
}

size_t JsonFields::count(const std::string& key, size_t otherwise, size_t least, size_t most) const {
    const double value =
        number(key, static_cast<double>(otherwise), static_cast<double>(least), static_cast<double>(most));
    if (value != std::floor(value)) throw error(fmt::format("{} must be a whole number.", inQuotes(key)));
    return static_cast<size_t>(value);
}

std::vector<std::string> JsonFields::texts(const std::string& key) const {
    const Json items = list(key);
    if (!std::ranges::all_of(items, &Json::is_string))
        throw error(fmt::format("{} must be a list of texts in quotes.", inQuotes(key)));
    return items;
}

}  // namespace lexiscope
