#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/json.h"

namespace lexiscope {

/// The declaration of one setting, from which its flag, form row, validation, help and stored value all derive.
struct Setting {
    std::string name;  ///< The flag without its dashes, and the JSON key.
    std::string label;
    Json initial;  ///< The default. Its JSON type (integer, float, boolean or string) is the setting's type.
    std::string help;
    double min = 0;
    double max = 1e15;
    std::vector<std::string> choices;  ///< If not empty, the only values a string may take.
    bool advanced = false;

    /// Converts typed text to a value. Throws UsageError if the text is malformed or out of range.
    Json parse(std::string_view text) const;
    /// Describes the valid values, as in "a number from 1 to 100" or "words, whitespace or chars".
    std::string allowed() const;

    // Each of these returns the setting with one more property, so that calls can be chained.
    Setting between(double least, double most) &&;
    Setting atLeast(double least) && { return std::move(*this).between(least, max); }
    Setting atMost(double most) && { return std::move(*this).between(min, most); }
    Setting oneOf(std::vector<std::string> values) &&;
    Setting asAdvanced() &&;
};

using Declaration = std::vector<Setting>;

Declaration operator+(Declaration first, const Declaration& second);

/// Returns the declaration with new defaults for the settings that `defaults` names.
Declaration withDefaults(Declaration declaration, const Json& defaults);

/// Returns only the named settings, in the declaration's order.
Declaration only(Declaration declaration, const std::vector<std::string>& names);
/// Returns the declaration with a new help text for one setting.
Declaration withHelp(Declaration declaration, const std::string& name, std::string help);
/// Returns the entries of `values` whose keys are declared settings.
Json declaredAmong(const Declaration& declaration, const Json& values);

/// Works like declaredAmong(), but also drops any value that is not among its setting's choices.
Json allowedAmong(const Declaration& declaration, const Json& values);

/// Formats a value as a user would type it.
std::string settingText(const Json& value);

/// Validated values for every setting of a declaration.
class Settings {
public:
    Settings() = default;
    /// Uses defaults for the settings that `given` omits. Throws UsageError on an unknown name or an invalid value.
    Settings(const Declaration& declaration, const Json& given);

    int64_t integer(const std::string& name) const { return values_.at(name).get<int64_t>(); }
    size_t count(const std::string& name) const { return values_.at(name).get<size_t>(); }
    double real(const std::string& name) const { return values_.at(name).get<double>(); }
    bool flag(const std::string& name) const { return values_.at(name).get<bool>(); }
    std::string text(const std::string& name) const { return values_.at(name).get<std::string>(); }
    const Json& json() const { return values_; }

private:
    Json values_ = Json::object();
};

}  // namespace lexiscope
