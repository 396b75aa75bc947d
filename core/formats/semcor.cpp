// SemCor's XML: <s> holds a sentence, <wf> a word with its attributes, and <punc> punctuation.

#include <QXmlStreamReader>

#include "core/base/strings.h"
#include "core/formats/sheet.h"

namespace lexiscope {
namespace {

std::vector<std::string> fieldsOfWord(QXmlStreamReader& xml) {
    const QXmlStreamAttributes attributes = xml.attributes();
    const auto attribute = [&](const char* name) { return attributes.value(name).toString(); };
    const QString sense = attribute("lexsn").section(';', 0, 0);  // of several senses, the first
    const auto file = parseNumber<int64_t>(sense.section(':', 1, 1).toStdString());
    return {xml.readElementText().replace('_', ' ').trimmed().toStdString(), attribute("pos").toStdString(),
            attribute("lemma").toStdString(), sense.isEmpty() ? "" : (attribute("lemma") + '%' + sense).toStdString(),
            file ? supersenseName(*file) : ""};
}

}  // namespace

std::string supersenseName(size_t number) {
    static const std::vector<std::string_view> topics = splitFields(
        "all pert all Tops act animal artifact attribute body cognition communication event feeling food group "
        "location "
        "motive object person phenomenon plant possession process quantity relation shape state substance time body "
        "change "
        "cognition communication competition consumption contact creation emotion motion perception possession social "
        "stative weather ppl");
    if (number >= topics.size()) return {};
    return fmt::format("{}.{}",
                       number < 2 || number == 44 ? "adj"
                       : number == 2              ? "adv"
                       : number < 29              ? "noun"
                                                  : "verb",
                       topics[number]);
}

Sheet readSemCor(const Corpus& corpus) {
    Sheet sheet{
        .format = "xml", .byWord = true, .columns = {"word", "pos", "lemma", "sense", "supersense"}, .named = true};
    const std::vector<std::string_view> texts = filesOf(corpus, sheet);
    std::vector<std::string> others;
    for (size_t file = 0; file < texts.size(); ++file) {
        if (!trimmed(texts[file]).starts_with('<')) {
            others.push_back(Path(sheet.files[file]).filename().string());
            continue;
        }
        QXmlStreamReader xml(qString(texts[file]));
        for (bool opens = true; !xml.atEnd();) {
            if (xml.readNext() != QXmlStreamReader::StartElement) continue;
            opens = opens || xml.name() == u"s";
            const auto line = static_cast<size_t>(xml.lineNumber());
            if (xml.name() == u"wf" || xml.name() == u"punc")
                sheet.rows.push_back({file, line, fieldsOfWord(xml), std::exchange(opens, false)});
        }
        if (xml.hasError())
            throw Error("{}: this is not well-formed XML. {}",
                        sheet.placeOf({file, static_cast<size_t>(xml.lineNumber())}), xml.errorString().toStdString());
    }
    if (!others.empty()) sheet.warnings.push_back(fmt::format("Left out what is not XML: {}.", listSome(others)));
    return sheet;
}

}  // namespace lexiscope
