#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/json.h"

namespace lexiscope {

/// One setting, declared once. Its flag, form row, validation, help and stored value all derive from this.
struct Setting {
    std::string name;  ///< The flag without its dashes, and the JSON key.
    std::string label;
    Json initial;  ///< The default. Its JSON type (integer, float, boolean or string) is the setting's type.
    std::string help;
    double min = 0;
    double max = 1e15;
    std::vector<std::string> choices;  ///< If not empty, the only values a string may take.
    bool advanced = false;

    /// The value that typed text stands for. Throws UsageError if there is none or it is out of range.
    Json parse(std::string_view text) const;
    /// What may be typed, such as "1 to 100" or "words, whitespace or chars".
    std::string allowed() const;

    // Each returns the setting with one more property, so that a declaration reads as one sentence.
    Setting between(double least, double most) &&;
    Setting atLeast(double least) && { return std::move(*this).between(least, max); }
    Setting atMost(double most) && { return std::move(*this).between(min, most); }
    Setting oneOf(std::vector<std::string> values) &&;
    Setting asAdvanced() &&;
};

using Declaration = std::vector<Setting>;

Declaration operator+(Declaration first, const Declaration& second);

/// The same settings, with other defaults for those that `defaults` names.
Declaration withDefaults(Declaration declaration, const Json& defaults);

/// The settings that are named, in the declaration's order.
Declaration only(Declaration declaration, const std::vector<std::string>& names);
/// The same settings, with one of them explained in other words.
Declaration withHelp(Declaration declaration, const std::string& name, std::string help);
/// Those of `values` that the declaration has.
Json declaredAmong(const Declaration& declaration, const Json& values);

/// Those of them that are among its choices too.
Json allowedAmong(const Declaration& declaration, const Json& values);

/// A value as a user would type it.
std::string settingText(const Json& value);

/// Checked values for every setting of a declaration.
class Settings {
public:
    Settings() = default;
    /// Fills what `given` leaves out with defaults. Throws UsageError on an unknown name or a bad value.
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
