#include "core/formats/jinja_values.h"

#include <algorithm>

#include "core/base/strings.h"
#include "core/text/unicode_breaks.h"

namespace lexiscope::jinja {
namespace {

/// Numbers stay within 32 bits, so that no operation on two of them overflows.
int64_t smallInteger(const Json& value) {
    if (!value.is_number_integer() && !value.is_boolean())
        throw Error("needs a whole number where it has a value of the type {}", value.type_name());
    const int64_t number = value.is_boolean() ? int64_t{value.get<bool>()} : value.get<int64_t>();
    if (number > INT32_MAX || number < INT32_MIN) throw Error("computes with a number that is too large");
    return number;
}

Json arithmetic(const std::string& operation, int64_t left, int64_t right) {
    if (operation == "+") return left + right;
    if (operation == "-") return left - right;
    if (operation == "*") return left * right;
    if (right == 0) throw Error("divides by zero");
    const int64_t remainder = (left % right + right) % right;
    return operation == "%" ? remainder : (left - remainder) / right;
}

}  // namespace

bool isTrue(const Json& value) {
    if (value.is_string()) return !value.get_ref<const std::string&>().empty();
    if (value.is_boolean()) return value.get<bool>();
    return value.is_number() ? value != 0 : value.is_structured() && !value.empty();
}

std::string printed(const Json& value) {
    if (value.is_structured()) throw Error("prints a list or a dictionary, which is not supported");
    if (value.is_string()) return value;
    if (value.is_boolean()) return value.get<bool>() ? "True" : "False";
    return value.is_discarded() ? "" : value.is_null() ? "None" : value.dump();
}

Json itemsOf(const Json& value) {
    if (value.is_array()) return value;
    Json items = Json::array();
    if (value.is_object()) {
        for (const auto& item : value.items()) items.push_back(item.key());
    } else if (value.is_string()) {
        for (std::string_view rest = value.get_ref<const std::string&>(); !rest.empty();) {
            const std::string_view character = firstCharacters(rest, 1);
            items.push_back(character);
            rest.remove_prefix(character.size());
        }
    } else if (!value.is_discarded()) {
        throw Error("treats {} as a list", printed(value));
    }
    return items;
}

Json itemAt(const Json& value, const Json& key) {
    if (value.is_discarded()) throw Error("looks up {} in something that is undefined", inQuotes(printed(key)));
    if (key.is_string()) return value.contains(printed(key)) ? value[printed(key)] : undefined();
    if (!value.is_array() && !value.is_string()) return undefined();
    const Json items = itemsOf(value);
    const int64_t index = smallInteger(key) + (smallInteger(key) < 0 ? std::ssize(items) : 0);
    return index >= 0 && index < std::ssize(items) ? items[index] : undefined();
}

Json sliceOf(const Json& value, const Json& first, const Json& end, const Json& step) {
    const Json items = itemsOf(value);
    const int64_t size = std::ssize(items);
    const int64_t stride = step.is_null() ? 1 : smallInteger(step);
    if (stride == 0) throw Error("has a slice with a step of zero");
    const int64_t lowest = stride > 0 ? 0 : -1;
    const auto bound = [&](const Json& given, bool low) {
        if (given.is_null()) return low ? lowest : lowest + size;
        return std::clamp(smallInteger(given) + (smallInteger(given) < 0 ? size : 0), lowest, lowest + size);
    };
    Json kept = Json::array();
    for (int64_t i = bound(first, stride > 0), stop = bound(end, stride < 0); stride > 0 ? i < stop : i > stop;
         i += stride)
        kept.push_back(items[i]);
    return value.is_string() ? Json(join(kept, "")) : kept;
}

Json combined(const std::string& operation, const Json& left, const Json& right) {
    const auto equal = [&](const Json& other) { return left.is_discarded() ? other.is_discarded() : left == other; };
    if (operation == "==" || operation == "!=") return equal(right) == (operation == "==");
    if (operation == "in") {
        return right.is_string() ? printed(right).find(printed(left)) != std::string::npos
                                 : std::ranges::any_of(itemsOf(right), equal);
    }
    const bool texts = left.is_string() && right.is_string();
    if (operation == "~" || (operation == "+" && texts)) return printed(left) + printed(right);
    if (operation == "+" && left.is_array() && right.is_array()) {
        Json both = left;
        both.insert(both.end(), right.begin(), right.end());
        return both;
    }
    if (left.is_discarded() || right.is_discarded())
        throw Error("applies {} to something that is undefined", inQuotes(operation));
    if (operation[0] != '<' && operation[0] != '>')
        return arithmetic(operation, smallInteger(left), smallInteger(right));
    const int64_t order = texts ? printed(left).compare(printed(right)) : smallInteger(left) - smallInteger(right);
    return order == 0 ? operation.size() == 2 : (order < 0) == (operation[0] == '<');
}

}  // namespace lexiscope::jinja
