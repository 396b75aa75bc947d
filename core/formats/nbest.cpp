#include "core/formats/nbest.h"

#include <QRegularExpression>

#include <cmath>
#include <map>

#include "core/base/json_file.h"
#include "core/base/text_reader.h"
#include "core/formats/number_reader.h"
#include "core/formats/rows.h"
#include "core/text/builtin.h"
#include "core/text/word_list.h"

namespace lexiscope {
namespace {

/// Calls `take` with each line that is not blank, and adds the file and line number to any error that it throws.
void forEachLine(const Path& path, const std::function<void(std::string_view)>& take) {
    InputFile file(path);
    TextReader reader(file);
    reader.limitAsList();
    while (const auto line = reader.nextLine()) {
        try {
            if (!trimmed(*line).empty()) take(*line);
        } catch (const Error& error) {
            throw reader.errorHere(error.what());
        }
    }
}

std::pair<std::string_view, std::string_view> idAndRest(std::string_view line) {
    line = trimmed(line);
    const size_t gap = std::min(line.size(), line.find_first_of(" \t"));
    return {line.substr(0, gap), trimmed(line.substr(gap))};
}

class NbestReader {
public:
    void readTable(const Path& path) {
        const auto scored = [](const std::vector<std::string>& fields) {
            return fields.size() > 1 && std::ranges::any_of(fields, NumberReader::isNumber);
        };
        std::vector<Row> rows = readRows(path, "utf-8", scored);
        std::array<size_t, 3> columns{0, 1, 2};
        size_t width = columns.size();
        if (!rows.empty() && rows.front().fields.size() >= width && !scored(rows.front().fields)) {
            const std::vector<std::string>& header = rows.front().fields;
            width = header.size();
            for (size_t i = 0; i < width; ++i) {
                const qsizetype which = QStringList{"id", "score", "text"}.indexOf(qString(header[i]).toLower());
                if (which >= 0) columns.at(which) = i;
            }
            rows.erase(rows.begin());
        }
        for (Row& row : rows) {
            try {
                if (row.fields.size() < 2 || row.fields.size() > width)
                    throw Error("expected an id, a score and a text, separated by tabs.");
                row.fields.resize(width);  // a recogniser may propose no words at all
                listFor(row.fields[columns[0]])
                    .candidates.push_back({row.fields[columns[2]], number(row.fields[columns[1]])});
            } catch (const Error& error) {
                throw Error("{}, line {}: {}", path.string(), row.line, error.what());
            }
        }
    }

    void readEspnet(const Path& folder, const std::string& scoreParts) {
        std::map<std::string, double> weights;
        for (const std::string_view part : split(scoreParts, ',')) {
            const std::vector<std::string_view> sides = split(part, '=');
            if (sides.size() != 2) throw UsageError("--score-parts must be like {}.", usualScoreParts);
            weights[std::string(trimmed(sides[0]))] = number(sides[1]);
        }
        for (int rank = 1; exists(folder / fmt::format("{}best_recog", rank)); ++rank) {
            const Path own = folder / fmt::format("{}best_recog", rank);
            std::map<std::string, double, std::less<>> scores;
            forEachLine(own / "scores", [&](std::string_view line) {
                const auto [id, rest] = idAndRest(line);
                scores[std::string(id)] =
                    weighted(Json::parse(boundedJson(rest, "its scores"), nullptr, false), weights);
            });
            forEachLine(own / "text", [&](std::string_view line) {
                const auto [id, text] = idAndRest(line);
                if (!scores.contains(id)) throw Error("{} has no score.", inQuotes(id));
                listFor(id).candidates.push_back({std::string(text), scores.find(id)->second});
            });
        }
    }

    void readReferences(const Path& path) {
        static const QRegularExpression trn(R"(^(.*)\(([^()\s]+)\)\s*$)");
        forEachLine(path, [&](std::string_view line) {
            auto [id, text] = std::pair<std::string, std::string>(idAndRest(line));
            if (const auto match = trn.match(qString(line)); !ids_.find(id) && match.hasMatch()) {
                text = match.captured(1).trimmed().toStdString();
                id = match.captured(2).toStdString();
                // sclite puts the speaker before the id.
                while (!ids_.find(id) && id.find('-') != std::string::npos) id.erase(0, id.find('-') + 1);
            }
            if (const auto index = ids_.find(id)) result_.lists[*index].reference = text;
        });
        const auto missing =
            std::ranges::find(result_.lists, std::optional<std::string>(), &NbestLists::List::reference);
        if (missing != result_.lists.end())
            throw Error("{} has no reference for {}.", path.string(), inQuotes(missing->id));
    }

    NbestLists finish(const Path& path) && {
        if (result_.lists.empty())
            throw Error("{} holds no candidates: expected lines of id, score and text, or a 1best_recog folder.",
                        path.string());
        numbers_.addWarning(result_.warnings);
        return std::move(result_);
    }

private:
    NbestLists::List& listFor(std::string_view id) {
        const WordId index = ids_.add(id);
        if (index == result_.lists.size()) result_.lists.push_back({std::string(id), {}, {}});
        return result_.lists[index];
    }

    double number(std::string_view field) {
        const auto value = numbers_.read<double>(trimmed(field));
        if (!value || !std::isfinite(*value)) throw Error("the score {} is not a finite number.", inQuotes(field));
        return *value;
    }

    double weighted(const Json& parts, const std::map<std::string, double>& weights) {
        double total = 0;
        for (const auto& [name, weight] : weights) {
            if (!parts.contains(name))
                throw Error("there is no score called {}. Choose the parts with --score-parts.", inQuotes(name));
            const std::string text = settingText(parts[name]);  // a number, or "tensor(-0.36)"
            total += weight * number(text.starts_with("tensor(") ? text.substr(7, text.find_first_of(",)") - 7) : text);
        }
        return total;
    }

    WordList ids_;
    NumberReader numbers_;
    NbestLists result_;
};

}  // namespace

NbestLists readNbest(const Path& path, const Path& references, const std::string& scoreParts) {
    if (std::ranges::count(builtinLists, path.string()) > 0) {
        const std::string stem = (dataFolder() / "nbest" / path.string().substr(builtinPrefix.size())).string();
        NbestLists lists = readNbest(stem + ".tsv", references.empty() ? Path(stem + "-references.txt") : references);
        lists.warnings.emplace_back("These lists and their scores are model-written, and come from no real system.");
        return lists;
    }
    NbestReader reader;
    const bool folder = std::filesystem::is_directory(path);
    folder ? reader.readEspnet(path, scoreParts) : reader.readTable(path);
    const Path own = path / "ref_wer.trn";
    if (!references.empty() || (folder && exists(own))) reader.readReferences(references.empty() ? own : references);
    return std::move(reader).finish(path);
}

NbestLists typedCandidates(const std::vector<std::string>& candidates) {
    static const QRegularExpression scored(R"(^(.*)\(([^()]+)\)$)");
    NbestLists result{{{"typed", {}, {}}}, {}};
    for (const std::string& candidate : candidates) {
        const QString text = qString(candidate).trimmed();
        const QRegularExpressionMatch match = scored.match(text);
        const auto score = NumberReader().read<double>(match.captured(2).trimmed().toStdString());
        if (score && !std::isfinite(*score))
            throw Error("The score of {} is not a finite number.", inQuotes(candidate));
        if (!text.isEmpty())
            result.lists[0].candidates.push_back(
                {(score ? match.captured(1).trimmed() : text).toStdString(), score.value_or(0)});
    }
    if (result.lists[0].candidates.empty()) throw Error("Type some candidates, separated by “|”.");
    return result;
}

}  // namespace lexiscope
