#include <QRegularExpression>

#include <array>
#include <ctime>

#include "core/base/strings.h"
#include "core/formats/jinja_values.h"
#include "core/platform/machine.h"

namespace lexiscope::jinja {
namespace {

/// Works like Python's str.strip(). `characters` is null for white space.
std::string strippedText(const std::string& text, const Json& characters, bool left, bool right) {
    const QString whole = wholeQString(text);
    const QString listed = characters.is_null() ? QString() : wholeQString(printed(characters));
    const auto goes = [&](QChar each) { return characters.is_null() ? each.isSpace() : listed.contains(each); };
    QStringView rest = whole;
    while (left && !rest.isEmpty() && goes(rest.front())) rest = rest.sliced(1);
    while (right && !rest.isEmpty() && goes(rest.back())) rest.chop(1);
    return rest.toString().toStdString();
}

std::string joinedItems(const Json& items, const std::string& separator) {
    if (items.size() * separator.size() > largestValue) throw Error("makes too long a text");
    std::vector<std::string> texts;
    for (const Json& item : items) texts.push_back(printed(item));
    return join(texts, separator);
}

/// Works like Python's str.split(). `separator` is null for runs of white space, and a negative `most` sets no limit.
Json splitText(const std::string& text, const Json& separator, int64_t most) {
    if (separator.is_null() && most < 0) return splitFields(qString(text).simplified().toStdString());
    if (!isTrue(separator)) throw Error("splits a text without a separator, which is not supported");
    const std::string mark = printed(separator);
    Json parts = Json::array();
    size_t begin = 0;
    for (size_t end = 0; std::ssize(parts) != most && (end = text.find(mark, begin)) != std::string::npos;
         begin = end + mark.size())
        parts.push_back(text.substr(begin, end - begin));
    parts.push_back(text.substr(begin));
    return parts;
}

/// Writes JSON with the spaces that Python's json.dumps() puts after commas and colons.
std::string pythonJson(const Json& value) {
    if (!value.is_structured()) return toText(value);
    std::vector<std::string> parts;
    for (const auto& item : value.items())
        parts.push_back((value.is_object() ? toText(item.key()) + ": " : "") + pythonJson(item.value()));
    return value.is_object() ? '{' + join(parts, ", ") + '}' : '[' + join(parts, ", ") + ']';
}

/// The filters select, reject, selectattr and rejectattr.
Json selectedItems(const std::string& name, const Json& value, Arguments arguments) {
    const auto next = [&] {
        Json first = arguments.at(0, "");
        if (!arguments.positional.empty()) arguments.positional.erase(arguments.positional.begin());
        return first;
    };
    const Json attribute = name.ends_with("attr") ? next() : Json();
    const Json test = next();
    Json kept = Json::array();
    for (const Json& item : itemsOf(value)) {
        const Json tested = attribute.is_null() ? item : itemAt(item, attribute);
        if ((test.is_null() ? isTrue(tested) : passesTest(printed(test), tested, arguments)) ==
            name.starts_with("select"))
            kept.push_back(item);
    }
    return kept;
}

}  // namespace

Json callMethod(const std::string& name, const Json& value, const Arguments& arguments) {
    if (value.is_object() && name == "get") {
        const Json found = itemAt(value, arguments.at(0, ""));
        return found.is_discarded() ? arguments.at(1, "") : found;
    }
    if (value.is_object() && (name == "items" || name == "keys" || name == "values")) {
        Json items = Json::array();
        for (const auto& [key, item] : value.items())
            items.push_back(name == "items" ? Json::array({key, item}) : name == "keys" ? Json(key) : item);
        return items;
    }
    if (value.is_string()) {
        const std::string text = value;
        if (name == "strip" || name == "lstrip" || name == "rstrip")
            return strippedText(text, arguments.at(0, "chars"), name != "rstrip", name != "lstrip");
        if (name == "startswith") return text.starts_with(arguments.at(0, "").get<std::string>());
        if (name == "endswith") return text.ends_with(arguments.at(0, "").get<std::string>());
        if (name == "split") return splitText(text, arguments.at(0, "sep"), arguments.at(1, "maxsplit", -1));
        if (name == "replace")
            return joinedItems(splitText(text, arguments.at(0, "old", ""), arguments.at(2, "count", -1)),
                               printed(arguments.at(1, "new")));
        const QString whole = wholeQString(text);
        if (name == "upper") return whole.toUpper().toStdString();
        if (name == "lower") return whole.toLower().toStdString();
        if (name == "capitalize") return (whole.left(1).toUpper() + whole.mid(1).toLower()).toStdString();
        static const QRegularExpression word(R"((\pL)(\pL*))");
        if (name == "title") {
            return replaceMatches(whole, word,
                                  [](const QRegularExpressionMatch& match) {
                                      return QString(match.captured(1).toUpper() + match.captured(2).toLower());
                                  })
                .toStdString();
        }
    }
    throw Error("calls the method {} of a value of the type {}, which is not supported", inQuotes(name),
                value.is_discarded() ? "undefined" : value.type_name());
}

Json applyFilter(const std::string& name, const Json& value, const Arguments& arguments) {
    if (name == "trim") return callMethod("strip", printed(value), arguments);
    if (name == "upper" || name == "lower" || name == "capitalize" || name == "title" || name == "replace")
        return callMethod(name, printed(value), arguments);
    if (name == "items") return callMethod(name, value, arguments);
    if (name == "string" || name == "safe") return printed(value);
    if (name == "length" || name == "count") return std::ssize(itemsOf(value));
    if (name == "list") return itemsOf(value);
    if (name == "first" || name == "last") return itemAt(itemsOf(value), name == "first" ? 0 : -1);
    if (name == "reverse") return sliceOf(value, nullptr, nullptr, -1);
    if (name == "join") return joinedItems(itemsOf(value), printed(arguments.at(0, "d", "")));
    if (name == "select" || name == "reject" || name == "selectattr" || name == "rejectattr")
        return selectedItems(name, value, arguments);
    if (name == "default") {
        const bool missing = value.is_discarded() || (isTrue(arguments.at(1, "boolean")) && !isTrue(value));
        return missing ? arguments.at(0, "default_value", "") : value;
    }
    if (name == "tojson") {
        const Json indent = arguments.at(1, "indent");
        return indent.is_null() ? pythonJson(value) : toText(value, std::clamp(indent.get<int>(), 0, 8));
    }
    throw Error("uses the filter {}, which is not supported", inQuotes(name));
}

bool passesTest(const std::string& name, const Json& value, const Arguments& arguments) {
    if (name == "defined" || name == "undefined") return value.is_discarded() == (name == "undefined");
    if (name == "none") return value.is_null();
    if (name == "string") return value.is_string();
    if (name == "mapping") return value.is_object();
    if (name == "boolean") return value.is_boolean();
    if (name == "number") return value.is_number() || value.is_boolean();
    if (name == "true" || name == "false") return value == (name == "true");
    if (name == "iterable" || name == "sequence")
        return value.is_structured() || value.is_string() || value.is_discarded();
    if (name == "odd" || name == "even") return combined("%", value, 2) == (name == "odd" ? 1 : 0);
    if (name == "equalto" || name == "eq" || name == "==") return combined("==", value, arguments.at(0, ""));
    if (name == "ne" || name == "!=") return combined("!=", value, arguments.at(0, ""));
    if (name == "in") return combined("in", value, arguments.at(0, ""));
    throw Error("uses the test {}, which is not supported", inQuotes(name));
}

Json callFunction(const std::string& name, const Arguments& arguments) {
    if (name == "namespace" || name == "dict") return arguments.named;
    if (name == "raise_exception")
        throw Error("refuses this conversation, saying {}",
                    "“" + qString(printed(arguments.at(0, "message"))).left(300).toStdString() + "”");
    if (name == "range") {
        const bool fromZero = arguments.positional.size() < 2;
        const int64_t end = arguments.at(fromZero ? 0 : 1, "").get<int32_t>();
        const int64_t step = arguments.at(2, "", 1).get<int32_t>();
        Json numbers = Json::array();
        for (int64_t i = fromZero ? 0 : arguments.at(0, "").get<int32_t>(); step > 0 ? i < end : i > end; i += step) {
            if (numbers.size() == 100'000) throw Error("counts through too long a range");
            numbers.push_back(i);
        }
        return numbers;
    }
    if (name == "strftime_now") {
        const std::tm now = platform::localTime();
        std::array<char, 256> text{};
        return std::string(text.data(),
                           std::strftime(text.data(), text.size(), printed(arguments.at(0, "format")).c_str(), &now));
    }
    throw Error("calls the function {}, which is not supported", inQuotes(name));
}

}  // namespace lexiscope::jinja
