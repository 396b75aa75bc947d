#pragma once

#include <nlohmann/json.hpp>

#include <string>

namespace lexiscope {

/// Keys keep their order, so settings print as they were declared.
using Json = nlohmann::ordered_json;

/// Never throws: bytes that are not UTF-8, as a file name may hold, become U+FFFD.
inline std::string toText(const Json& value, int indent = -1) {
    return value.dump(indent, ' ', false, Json::error_handler_t::replace);
}

/// For JSON that may be written by hand: a value of the wrong type counts as missing.
template <typename T>
T valueOr(const Json& object, const std::string& key, T otherwise) {
    try {
        return object.value(key, otherwise);
    } catch (const Json::type_error&) {
        return otherwise;
    }
}

}  // namespace lexiscope
