// Three published sets with layouts of their own: COPA, SQuAD and WiC.

#include <QXmlStreamReader>

#include "core/base/json_file.h"
#include "core/base/limits.h"
#include "core/base/strings.h"
#include "core/formats/sheet.h"

namespace lexiscope {
namespace {

void addQuestions(const Json& article, size_t file, Sheet& sheet) {
    for (const Json& paragraph : article.at("paragraphs")) {
        for (const Json& question : paragraph.at("qas")) {
            Sheet::Row row{file, sheet.rows.size() + 1, {question.at("question"), paragraph.at("context")}};
            row.fields.front() = std::string(trimmed(row.fields.front()));
            for (const Json& field : answerColumns(question.value("answers", Json::array())))
                row.fields.push_back(settingText(field));
            sheet.rows.push_back(std::move(row));
        }
    }
}

}  // namespace

Sheet readCopa(const Corpus& corpus) {
    Sheet sheet{.format = "copa", .columns = {"premise", "asks-for", "choice1", "choice2", "label"}, .named = true};
    for (size_t file = 0; const std::string_view text : filesOf(corpus, sheet)) {
        QXmlStreamReader xml(qString(text));
        const auto attribute = [&](const char* name) { return xml.attributes().value(name).toString().toStdString(); };
        const auto here = [&] { return Sheet::Row{file, static_cast<size_t>(xml.lineNumber())}; };
        while (!xml.atEnd()) {
            if (xml.readNext() != QXmlStreamReader::StartElement) continue;
            const int column = xml.name() == u"p" ? 0 : xml.name() == u"a1" ? 2 : xml.name() == u"a2" ? 3 : -1;
            if (xml.name() == u"item")
                sheet.rows.emplace_back(here()).fields = {"", attribute("asks-for"), "", "",
                                                          attribute("most-plausible-alternative")};
            if (column >= 0 && !sheet.rows.empty())
                sheet.rows.back().fields[column] = xml.readElementText().simplified().toStdString();
        }
        if (xml.hasError())
            throw Error("{}: this is not well-formed XML. {}", sheet.placeOf(here()), xml.errorString().toStdString());
        ++file;
    }
    return sheet;
}

Json answerColumns(const Json& answers) {
    std::vector<std::string> texts;
    Json starts = answers.is_object() ? answers.value("answer_start", Json()) : Json();
    for (const Json& each : answers.is_object() ? answers["text"] : answers) {
        texts.push_back(settingText(each.is_object() ? each.at("text") : each));
        if (each.is_object()) starts.push_back(each.value("answer_start", Json(0)));
    }
    if (texts.empty()) return {{"answer", ""}, {"answer_start", ""}, {"other_answers", ""}};
    return {{"answer", trimmed(texts.front())},
            {"answer_start", starts.empty() ? Json("") : starts.front()},
            {"other_answers", join({texts.begin() + 1, texts.end()}, "\t")}};
}

Sheet readSquad(const Corpus& corpus) {
    Sheet sheet{.format = "squad",
                .columns = {"question", "context", "answer", "answer_start", "other_answers"},
                .named = true,
                .unit = "question"};
    for (size_t file = 0; const std::string_view text : filesOf(corpus, sheet)) {
        const Json whole = Json::parse(boundedJson(text, sheet.files[file]), nullptr, false);
        if (!whole.is_object()) throw Error("{} is cut off or damaged: it is not a JSON object.", sheet.files[file]);
        try {
            for (const Json& article : whole.at("data")) addQuestions(article, file, sheet);
        } catch (const Json::exception& error) {
            throw Error("{} is not laid out as SQuAD is, after {}: {}.", sheet.files[file],
                        countOf(sheet.rows.size(), "question"), error.what());
        }
        ++file;
    }
    return sheet;
}

Corpus withGoldLabels(Corpus data, const std::string& encoding) {
    const Path path = data.source;
    const QString name = qString(path.filename().string());
    const Path goldPath = path.parent_path() / QString(name).replace(".data.", ".gold.").toStdString();
    if (!name.contains(".data.") || !exists(goldPath)) return data;
    limits::requireRoomFor(data.text.size(), data.name);
    const std::vector<std::string_view> rows = split(trimmed(data.text), '\n');
    if (split(rows.front(), '\t').size() != 5) return data;
    const Corpus gold = readCorpus(goldPath, encoding);
    limits::requireRoomFor(gold.text.size(), gold.name, limits::listBytes);
    const std::vector<std::string_view> labels = split(trimmed(gold.text), '\n');
    if (labels.size() != rows.size())
        throw Error("{} has {}, but {} has {}.", data.name, countOf(rows.size(), "line"), gold.name,
                    countOf(labels.size(), "label"));
    std::string text = "sentence1\tsentence2\tlabel\n";
    for (size_t i = 0; i < rows.size(); ++i) {
        const std::vector<std::string_view> fields = split(rows[i], '\t');
        if (fields.size() != 5)
            throw Error("{}, line {}: this row has {} where WiC has 5.", data.name, i + 1,
                        countOf(fields.size(), "field"));
        // The target word is put before the first sentence, since a model has no other way to know which word is meant.
        text += fmt::format("{}: {}\t{}\t{}\n", fields[0], fields[3], fields[4], labels[i]);
    }
    data.text = text;
    data.textDefaults["format"] = "tsv";
    return data;
}

}  // namespace lexiscope
