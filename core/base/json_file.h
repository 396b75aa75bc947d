// Strict reading of JSON that people write by hand or exchange, in which a mistake must be reported.
#pragma once

#include <optional>
#include <vector>

#include "core/base/error.h"
#include "core/base/files.h"
#include "core/base/json.h"
#include "core/base/limits.h"

namespace lexiscope {

/// Returns `text` unchanged. Throws if it nests deeply enough to overflow the stack when copied, or if an object has
/// more than `mostKeys` keys. `source` names the text in the message.
std::string_view boundedJson(std::string_view text, std::string_view source, size_t mostKeys = limits::jsonKeys);

/// Parses JSON that may contain comments. Throws on a syntax error, a duplicate key, or an exceeded limit.
Json parseJson(std::string_view text);
/// Reads a file with parseJson(), and adds the file's name to any error.
Json readWrittenJson(const Path& path);

/// Reads the members of one JSON object, checking the type and range of each.
class JsonFields {
public:
    /// `source`, such as "Step 3", begins each error message. Throws if a key is not among `known`.
    JsonFields(const Json& object, std::string source, const std::vector<std::string>& known);

    bool has(const std::string& key) const { return object_.contains(key); }
    /// Without a default in `otherwise`, the key is required and its text must not be blank.
    std::string text(const std::string& key, const std::optional<std::string>& otherwise = {}) const;
    /// Returns the first choice if the key is missing.
    std::string choice(const std::string& key, const std::vector<std::string>& choices) const;
    double number(const std::string& key, double otherwise, double least, double most) const;
    size_t count(const std::string& key, size_t otherwise, size_t least, size_t most) const;
    bool flag(const std::string& key) const { return typed(key, false, "true or false"); }

    // These three return an empty value if the key is missing.
    Json object(const std::string& key) const { return typed(key, Json::object(), "an object, in { }"); }
    Json list(const std::string& key) const { return typed(key, Json::array(), "a list, in [ ]"); }
    std::vector<std::string> texts(const std::string& key) const;

    Error error(std::string_view cause) const { return Error("{}: {}", source_, cause); }

private:
    Json typed(const std::string& key, const Json& otherwise, std::string_view wanted) const;

    const Json& object_;
    std::string source_;
};

}  // namespace lexiscope
