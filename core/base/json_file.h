// JSON that people write by hand or send to each other, where a slip must be named and not passed over.
#pragma once

#include <optional>
#include <vector>

#include "core/base/error.h"
#include "core/base/files.h"
#include "core/base/json.h"
#include "core/base/limits.h"

namespace lexiscope {

/// Gives the text back, unless it nests so deep that copying it would overflow the stack, or an object in it has more
/// keys than `mostKeys`. `place` names it in the message.
std::string_view boundedJson(std::string_view text, std::string_view place, size_t mostKeys = limits::jsonKeys);

/// Comments are allowed. Throws at a slip of syntax, a key that is given twice, or nesting beyond reason.
Json parseJson(std::string_view text);
/// The same, with the file's name in any message.
Json readWrittenJson(const Path& path);

/// The members of one object, each checked as it is taken.
class JsonFields {
public:
    /// `place` begins each message, as in "Step 3". Throws if there is a key that is not among `known`.
    JsonFields(const Json& object, std::string place, const std::vector<std::string>& known);

    bool has(const std::string& key) const { return object_.contains(key); }
    /// Without `otherwise`, it must be there and not blank.
    std::string text(const std::string& key, const std::optional<std::string>& otherwise = {}) const;
    /// The first of the choices if it is left out.
    std::string choice(const std::string& key, const std::vector<std::string>& choices) const;
    double number(const std::string& key, double otherwise, double least, double most) const;
    size_t count(const std::string& key, size_t otherwise, size_t least, size_t most) const;
    bool flag(const std::string& key) const;

    // These are empty if they are left out.
    Json object(const std::string& key) const;
    Json list(const std::string& key) const;
    std::vector<std::string> texts(const std::string& key) const;

    Error error(std::string_view cause) const { return Error("{}: {}", place_, cause); }

private:
    Json typed(const std::string& key, const Json& otherwise, std::string_view wanted) const;

    const Json& object_;
    std::string place_;
};

}  // namespace lexiscope
