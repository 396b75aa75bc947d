#include "core/base/settings.h"

#include <algorithm>
#include <cmath>

#include "core/base/error.h"
#include "core/base/strings.h"

namespace lexiscope {

Json Setting::parse(std::string_view text) const {
    if (initial.is_string() && choices.empty()) return text;
    text = trimmed(text);
    if (initial.is_string()) {
        if (std::ranges::find(choices, text) != choices.end()) return text;
    } else if (initial.is_boolean()) {
        if (text == "true" || text == "yes" || text == "on" || text == "1") return true;
        if (text == "false" || text == "no" || text == "off" || text == "0") return false;
    } else {
        auto number = parseNumber<double>(text);
        // "0,025" can only be a fraction, but "1,000" may be a thousand.
        if (text.size() > 4 && text[text.size() - 4] == ',' && !text.starts_with("0,")) {
            throw UsageError("--{} {} is ambiguous: write it without a comma, and with a point for a fraction.", name,
                             inQuotes(text));
        }
        if (!number) number = parseDecimalComma<double>(text);
        if (number && *number >= min && *number <= max) {
            if (initial.is_number_float()) return *number;
            if (*number == std::floor(*number)) return static_cast<int64_t>(*number);
        }
    }
    throw UsageError("--{} must be {}, not {}.", name, allowed(), inQuotes(text));
}

std::string Setting::allowed() const {
    if (initial.is_boolean()) return "true or false";
    if (choices.size() == 1) return choices.front();
    if (initial.is_string())
        return choices.empty() ? "text" : join({choices.begin(), choices.end() - 1}, ", ") + " or " + choices.back();
    const char* kind = initial.is_number_float() ? "a number" : "a whole number";
    return max >= Setting{}.max ? fmt::format("{} from {} up", kind, min)
                                : fmt::format("{} from {} to {}", kind, min, max);
}

Setting Setting::between(double least, double most) && {
    min = least;
    max = most;
    return std::move(*this);
}

Setting Setting::oneOf(std::vector<std::string> values) && {
    choices = std::move(values);
    return std::move(*this);
}

Setting Setting::asAdvanced() && {
    advanced = true;
    return std::move(*this);
}

Declaration operator+(Declaration first, const Declaration& second) {
    first.insert(first.end(), second.begin(), second.end());
    return first;
}

Declaration withDefaults(Declaration declaration, const Json& defaults) {
    for (Setting& setting : declaration) {
        if (defaults.contains(setting.name)) setting.initial = setting.parse(settingText(defaults[setting.name]));
    }
    return declaration;
}

Declaration only(Declaration declaration, const std::vector<std::string>& names) {
    std::erase_if(declaration, [&](const Setting& setting) { return std::ranges::count(names, setting.name) == 0; });
    return declaration;
}

Declaration withHelp(Declaration declaration, const std::string& name, std::string help) {
    std::ranges::find(declaration, name, &Setting::name)->help = std::move(help);
    return declaration;
}

Json declaredAmong(const Declaration& declaration, const Json& values) {
    Json found = Json::object();
    for (const Setting& setting : declaration) {
        if (values.contains(setting.name)) found[setting.name] = values[setting.name];
    }
    return found;
}

Json allowedAmong(const Declaration& declaration, const Json& values) {
    Json found = declaredAmong(declaration, values);
    for (const Setting& setting : declaration) {
        if (!setting.choices.empty() &&
            std::ranges::count(setting.choices, settingText(found.value(setting.name, Json()))) == 0)
            found.erase(setting.name);
    }
    return found;
}

std::string settingText(const Json& value) {
    if (value.is_number_float()) return fmt::format("{}", value.get<double>());
    return value.is_string() ? value.get<std::string>() : toText(value);
}

Settings::Settings(const Declaration& declaration, const Json& given) {
    for (const Setting& setting : declaration) {
        values_[setting.name] =
            given.contains(setting.name) ? setting.parse(settingText(given[setting.name])) : setting.initial;
    }
    for (const auto& item : given.items()) {
        if (!values_.contains(item.key())) throw UsageError("This model has no setting --{}.", item.key());
    }
}

}  // namespace lexiscope
