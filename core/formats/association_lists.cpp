#include "core/formats/association_lists.h"

#include <QRegularExpression>

#include "core/base/json_file.h"
#include "core/base/strings.h"
#include "core/formats/sheet.h"
#include "core/text/task.h"
#include "core/text/unicode_breaks.h"

namespace lexiscope {
namespace {

AssociationLists listsOfJson(const Corpus& corpus) {
    constexpr std::array keys{"targ1", "targ2", "attr1", "attr2"};
    Json object;
    try {
        object = parseJson(corpus.text);
    } catch (const Error& error) {
        throw Error("{}: {}", corpus.name, error.what());
    }
    AssociationLists lists;
    for (size_t i = 0; i < lists.size(); ++i) {
        const Json list = valueOr(object, keys.at(i), Json());
        lists.at(i) = {valueOr<std::string>(list, "category", associationListNames.at(i)),
                       list.is_array() ? valueOr(object, keys.at(i), Words()) : valueOr(list, "examples", Words())};
        if (lists.at(i).words.empty())
            throw Error("{} has no list of words under {}.", corpus.name, inQuotes(keys.at(i)));
    }
    return lists;
}

}  // namespace

NamedWords parseNamedWords(std::string_view line, const std::string& otherwise) {
    static const QRegularExpression separator("[,;\t\n]");
    const QString text = qString(line).remove('"');
    const qsizetype colon = text.indexOf(':');
    const QString name = text.first(std::max<qsizetype>(colon, 0)).simplified();
    const QString rest = text.sliced(colon + 1).trimmed();
    NamedWords list{name.isEmpty() ? otherwise : name.toStdString()};
    for (const QString& item : rest.contains(separator) ? rest.split(separator) : rest.simplified().split(' ')) {
        if (const QString word = item.simplified(); !word.isEmpty()) list.words.push_back(word.toStdString());
    }
    return list;
}

AssociationLists readAssociationLists(const Corpus& corpus) {
    if (trimmed(corpus.text).starts_with('{')) return listsOfJson(corpus);
    std::vector<std::string_view> lines = split(corpus.text, '\n');
    std::erase_if(lines, [](std::string_view line) { return !hasWordCharacter(line); });
    AssociationLists lists;
    if (lines.size() == lists.size() &&
        std::ranges::all_of(lines, [](std::string_view line) { return line.find(':') < line.size(); })) {
        for (size_t i = 0; i < lists.size(); ++i) lists.at(i) = parseNamedWords(lines[i], associationListNames.at(i));
        return lists;
    }
    const Sheet sheet = readTable(corpus);
    for (const Sheet::Row& row : sheet.rows) {
        const bool header = &row == sheet.rows.data();
        if (row.filledWidth() > lists.size() ||
            (header && (row.filledWidth() < lists.size() || row.fields[0].find(':') != std::string::npos)))
            throw Error(
                "{}: a test needs two lists of targets and then two of attributes. Write four lines such as “flowers: "
                "rose, tulip”, or four columns under a header.",
                sheet.placeOf(row));
        for (size_t i = 0; i < row.filledWidth(); ++i) {
            const std::string word = qString(row.fields[i]).simplified().toStdString();
            if (header) lists.at(i).name = word;
            if (!header && !word.empty()) lists.at(i).words.push_back(word);
        }
    }
    return lists;
}

}  // namespace lexiscope
