// JSON as a table: an object on each line, or one list of objects.
#include "core/base/json_file.h"
#include "core/base/settings.h"
#include "core/base/strings.h"
#include "core/formats/sheet.h"

namespace lexiscope {
namespace {

using JsonRows = std::vector<std::pair<Sheet::Row, Json>>;

std::string jsonField(const Json& value) {
    return value.is_null() ? "" : std::string(trimmed(settingText(value)));
}

/// Returns the rows of a file that is one JSON list, or an object around one such list. Returns null for JSON lines.
Json listOfObjects(std::string_view text, const std::string& name) {
    const std::string_view first = trimmed(text).substr(0, trimmed(text).find('\n'));
    if (first.starts_with('{') && first.size() < trimmed(text).size() && trimmed(first).ends_with('}')) return {};
    Json whole = Json::parse(boundedJson(text, name, limits::columns), nullptr, false);
    if (whole.is_discarded() && first.starts_with('['))
        throw Error("{} is cut off or damaged: it is not one whole JSON list.", name);
    const auto isRows = [](const Json& value) {
        return value.is_array() && !value.empty() && value.front().is_object();
    };
    if (whole.is_object() && std::ranges::count_if(whole, isRows) == 1 && !whole.contains("text") &&
        !whole.contains("question"))
        return std::move(*std::ranges::find_if(whole, isRows));
    if (whole.is_object()) return Json::array({std::move(whole)});
    return whole.is_array() ? whole : Json();
}

JsonRows objectsOf(const Corpus& corpus, Sheet& sheet) {
    JsonRows objects;
    const auto add = [&](const Sheet::Row& row, Json object) {
        if (!object.is_object())
            throw Error("{}: this is not one whole JSON object, as each {} must be.", sheet.placeOf(row), sheet.unit);
        if (const Json answers = object.value("answers", Json()); answers.contains("text")) {
            object.erase("answers");
            object.update(answerColumns(answers));
        }
        objects.emplace_back(row, std::move(object));
    };
    for (size_t file = 0; const std::string_view text : filesOf(corpus, sheet)) {
        Json list = listOfObjects(text, sheet.files[file]);
        if (list.size() > 1) sheet.unit = "item";
        size_t number = 0;
        for (Json& object : list) add({file, ++number, {}, true}, std::move(object));
        for (const std::string_view line : list.is_null() ? split(text, '\n') : std::vector<std::string_view>()) {
            const Sheet::Row row{file, ++number, {}, true};
            if (!trimmed(line).empty())
                add(row, Json::parse(boundedJson(line, sheet.placeOf(row), limits::columns), nullptr, false));
        }
        ++file;
    }
    return objects;
}

/// Whether an object's lists are words and their tags. Beside a "text" string, they must be of equal length, above 1.
bool holdsTaggedWords(const Json& object) {
    std::vector<const Json*> lists;
    for (const Json& value : object) {
        if (value.is_array()) lists.push_back(&value);
    }
    if (lists.size() < 2) return false;
    return !object.value("text", Json()).is_string() || (lists[0]->size() == lists[1]->size() && lists[0]->size() > 1);
}

}  // namespace

Sheet readJsonLines(const Corpus& corpus) {
    Sheet sheet{.format = "jsonl", .named = true};
    const JsonRows objects = objectsOf(corpus, sheet);
    if (objects.empty()) return sheet;
    sheet.byWord = holdsTaggedWords(objects.front().second);
    for (const auto& [row, object] : objects) {
        for (const auto& item : object.items()) {
            // A list of labels stays a column, so that it is reported as an error and not silently ignored.
            const bool wanted =
                item.value().is_array() == sheet.byWord || (!sheet.byWord && item.key().starts_with("label"));
            if (wanted && std::ranges::count(sheet.columns, item.key()) == 0) sheet.columns.push_back(item.key());
            if (sheet.columns.size() > limits::columns)
                throw Error("{}: the lines have over {} different keys.", sheet.placeOf(row),
                            withCommas(limits::columns));
        }
    }
    for (const auto& [row, object] : objects) {
        const size_t count = sheet.byWord ? object.value(sheet.columns.front(), Json()).size() : 1;
        sheet.rows.insert(sheet.rows.end(), count, row);
        for (const std::string& column : sheet.columns) {
            const Json value = object.value(column, Json());
            if (sheet.byWord && (!value.is_array() || value.size() != count))
                throw Error("{}: {} has {}, but {} has {}.", sheet.placeOf(row), inQuotes(sheet.columns.front()),
                            countOf(count, "item"), inQuotes(column), value.size());
            for (size_t i = 0; i < count; ++i) {
                Sheet::Row& own = sheet.rows[sheet.rows.size() - count + i];
                own.fields.push_back(jsonField(sheet.byWord ? value[i] : value));
                own.opens = i == 0;
            }
        }
    }
    return sheet;
}

}  // namespace lexiscope
