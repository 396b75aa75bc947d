#include "core/formats/reading_times.h"

#include <QStringList>
#include <cmath>
#include <map>

#include "core/base/strings.h"
#include "core/formats/sheet.h"
#include "core/text/task.h"

namespace lexiscope {

std::vector<TimedText> readReadingTimes(const Corpus& corpus) {
    const Sheet sheet = readTable(corpus);
    const std::vector<std::string>& header = sheet.named ? sheet.columns : sheet.rows.front().fields;
    const auto word = columnMatching(header, "word|token");
    const auto time = columnMatching(header, "(mean)?(item)?(rt|readingtime)|time|ms");
    const auto item = columnMatching(header, "item|story|text");
    const auto zone = columnMatching(header, "zone|position");
    if (!word || !time)
        throw Error("{} needs a header with the columns word and rt, and may have item and zone.", corpus.name);
    std::map<std::string, std::map<double, std::pair<std::string, double>>> items;
    for (const Sheet::Row& row : std::span(sheet.rows).subspan(sheet.named ? 0 : 1)) {
        const auto field = [&](size_t column) {
            return column < row.fields.size() ? std::string(trimmed(row.fields[column])) : "";
        };
        const auto number = [&](size_t column) {
            const std::optional<double> value = labelValue(field(column));
            if (!value) throw Error("{}: {} is not a number.", sheet.placeOf(row), inQuotes(field(column)));
            return *value;
        };
        if (row.filledWidth() > header.size())
            throw Error("{} has more columns than the header. Put quotes around a word that has a comma.",
                        sheet.placeOf(row));
        if (field(*word).empty()) throw Error("{} has no word.", sheet.placeOf(row));
        auto& words = items[item ? field(*item) : ""];
        const double milliseconds =
            QStringList{"", "NA", "N/A", "NaN"}.contains(qString(field(*time)), Qt::CaseInsensitive) ? NAN
                                                                                                     : number(*time);
        if (!words
                 .try_emplace(zone ? number(*zone) : static_cast<double>(words.size()),
                              qString(field(*word)).normalized(QString::NormalizationForm_C).toStdString(),
                              milliseconds)
                 .second)
            throw Error("{} repeats a position. Give one row for each word, with the mean time over the readers.",
                        sheet.placeOf(row));
    }
    if (items.empty()) throw Error("{} has no rows under its header.", corpus.name);
    std::vector<TimedText> texts;
    for (const auto& entry : items) {
        TimedText& text = texts.emplace_back();
        for (const auto& [position, timed] : entry.second) {
            text.words.push_back(timed.first);
            text.milliseconds.push_back(timed.second);
        }
    }
    return texts;
}

}  // namespace lexiscope
