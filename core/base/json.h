#pragma once

#include <nlohmann/json.hpp>

#include <concepts>
#include <limits>
#include <string>

/// Clamps a number such as 1e30 to the range of the integer type that reads it; a plain cast would be undefined.
template <std::integral T>
struct nlohmann::adl_serializer<T> {
    // NOLINTBEGIN(readability-identifier-naming)
    template <typename Json>
    static void to_json(Json& json, T value) {
        nlohmann::to_json(json, value);
    }

    template <typename Json>
    static void from_json(const Json& json, T& value) {
        if (!json.is_number_float() || std::same_as<T, bool>) return nlohmann::from_json(json, value);
        using Limits = std::numeric_limits<T>;
        const auto real = json.template get<double>();
        value = real >= static_cast<double>(Limits::max())  ? Limits::max()
                : real > static_cast<double>(Limits::min()) ? static_cast<T>(real)
                                                            : Limits::min();
    }
    // NOLINTEND(readability-identifier-naming)
};

namespace lexiscope {

/// Keys keep their order, so settings print as they were declared.
using Json = nlohmann::ordered_json;

/// Serialises JSON without throwing. Bytes that are not valid UTF-8, as in some file names, become U+FFFD.
inline std::string toText(const Json& value, int indent = -1) {
    return value.dump(indent, ' ', false, Json::error_handler_t::replace);
}

/// Returns `object[key]`, or `otherwise` if the key is missing or its value has the wrong type.
template <typename T>
T valueOr(const Json& object, const std::string& key, T otherwise) {
    try {
        return object.value(key, otherwise);
    } catch (const Json::type_error&) {
        return otherwise;
    }
}

}  // namespace lexiscope
