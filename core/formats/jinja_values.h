#pragma once

// The values of Jinja templates, which behave as Python's do. Errors here are clauses that complete "The chat
// template".

#include "core/base/error.h"
#include "core/base/json.h"

namespace lexiscope::jinja {

/// The value of a name or attribute that does not exist. It is false, empty, and printed as nothing.
inline Json undefined() {
    return Json::value_t::discarded;
}

struct Arguments {
    std::vector<Json> positional;
    Json named = Json::object();

    /// Returns the argument at a position or with a name, or else `otherwise`.
    Json at(size_t position, const char* name, const Json& otherwise = nullptr) const {
        return position < positional.size() ? positional[position] : named.contains(name) ? named[name] : otherwise;
    }
};

/// The most bytes in one text, and the most items in one list.
constexpr size_t largestValue = 4'000'000;

bool isTrue(const Json& value);
std::string printed(const Json& value);
/// Returns the items of a list, the characters of a text, or the keys of a dictionary.
Json itemsOf(const Json& value);
Json itemAt(const Json& value, const Json& key);
/// Works like Python's value[first:end:step]. A bound that was left out is null.
Json sliceOf(const Json& value, const Json& first, const Json& end, const Json& step);
/// Applies an arithmetic operator, a comparison, "~" or "in".
Json combined(const std::string& operation, const Json& left, const Json& right);

// Each of these throws, naming the filter, method, test or function, if it is not supported.
Json applyFilter(const std::string& name, const Json& value, const Arguments& arguments);
Json callMethod(const std::string& name, const Json& value, const Arguments& arguments);
bool passesTest(const std::string& name, const Json& value, const Arguments& arguments);
Json callFunction(const std::string& name, const Arguments& arguments);

}  // namespace lexiscope::jinja
