// CoNLL formats: a word on each line, and a blank line between sentences.

#include <algorithm>

#include "core/base/strings.h"
#include "core/formats/sheet.h"

namespace lexiscope {
namespace {

void readWordRows(const Corpus& corpus, Sheet& sheet) {
    sheet.byWord = true;
    for (size_t file = 0; const std::string_view text : filesOf(corpus, sheet)) {
        bool opens = true;
        for (size_t number = 0; const std::string_view line : split(text, '\n')) {
            ++number;
            if (trimmed(line).empty() || trimmed(line).starts_with("-DOCSTART-")) {
                opens = true;
                continue;
            }
            Sheet::Row& row = sheet.rows.emplace_back(Sheet::Row{file, number, {}, std::exchange(opens, false)});
            const std::string_view filled = trimmed(line);
            for (const std::string_view field :
                 filled.find('\t') < filled.size() ? split(line, '\t') : splitFields(line))
                row.fields.emplace_back(trimmed(field));
        }
        ++file;
    }
}

/// Removes the rows that `unwanted` selects. If such a row starts a sentence, the next row starts it instead.
void dropRows(Sheet& sheet, const std::function<bool(const Sheet::Row&, bool opens)>& unwanted) {
    std::vector<Sheet::Row> kept;
    bool opens = false;
    for (Sheet::Row& row : sheet.rows) {
        opens = opens || row.opens;
        if (!unwanted(row, opens)) kept.emplace_back(std::move(row)).opens = std::exchange(opens, false);
    }
    sheet.rows = std::move(kept);
}

void requireWidths(Sheet& sheet) {
    for (Sheet::Row& row : sheet.rows) {
        row.dropPadding(sheet.columns.size());
        sheet.requireWidth(row);
    }
}

}  // namespace

Sheet readConll(const Corpus& corpus) {
    Sheet sheet{.format = "conll"};
    readWordRows(corpus, sheet);
    sheet.numberColumns(&Sheet::Row::filledWidth);
    // A line that starts with "#" is a comment only if it precedes a sentence and cannot be a row.
    dropRows(sheet, [&](const Sheet::Row& row, bool opens) {
        return opens && row.fields[0] == "#" &&
               (row.fields.size() != sheet.columns.size() || std::ranges::count(row.fields, "=") > 0);
    });
    requireWidths(sheet);
    return sheet;
}

Sheet readConllU(const Corpus& corpus) {
    Sheet sheet{.format = "conllu",
                .columns = {"ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC"},
                .named = true};
    readWordRows(corpus, sheet);
    // Drop comments, multiword tokens such as 3-4, and empty nodes such as 8.1.
    dropRows(sheet,
             [](const Sheet::Row& row, bool) { return row.fields[0].find_first_of("#-.") != std::string::npos; });
    requireWidths(sheet);
    return sheet;
}

}  // namespace lexiscope
