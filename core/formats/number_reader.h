#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/base/error.h"
#include "core/base/strings.h"

namespace lexiscope {

/// Parses numbers with a decimal point or a decimal comma, and can warn afterwards that a comma was seen.
class NumberReader {
public:
    template <typename Number>
    std::optional<Number> read(std::string_view field) {
        if (const auto number = parseNumber<Number>(field)) return number;
        if (field.starts_with("−")) return read<Number>(fmt::format("-{}", field.substr(std::string_view("−").size())));
        const auto number = parseDecimalComma<Number>(field);
        if (number && example_.empty()) example_ = field;
        return number;
    }

    static bool isNumber(std::string_view field) { return NumberReader().read<double>(field).has_value(); }

    void addWarning(Warnings& warnings) const {
        if (example_.empty()) return;
        warnings.push_back(fmt::format("Numbers such as {} were read with a decimal comma.", inQuotes(example_)));
    }

private:
    std::string example_;
};

}  // namespace lexiscope
