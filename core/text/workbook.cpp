// An .xlsx workbook (ECMA-376) is a zip of XML files: a list of sheets, the sheets, and the texts that cells share.
#include "core/text/workbook.h"

#include <QRegularExpression>
#include <QXmlStreamReader>
#include <map>

#include "core/base/limits.h"
#include "core/base/strings.h"
#include "core/base/table.h"

namespace lexiscope {
namespace {

class Workbook {
public:
    explicit Workbook(const Path& path) : path_(path) {
        InputFile file(path);
        uint64_t bytes = 0;
        do {
            const Path member = Path(file.name()).lexically_relative(path);
            if (member.extension() != ".xml" && member.extension() != ".rels") continue;
            std::string& text = members_[member.generic_string()];
            while (file.readSome(text)) {
                if (bytes + text.size() > limits::textBytes() / 2) throw unusual("it is too large");
            }
            bytes += text.size();
        } while (file.nextMember());
        eachElement("xl/sharedStrings.xml", u"si", [this](QXmlStreamReader& xml) { texts_.push_back(textIn(xml)); });
    }

    /// Returns the name and the zip member of each visible sheet, in the order of their tabs.
    std::vector<std::pair<std::string, std::string>> sheets() const {
        std::map<QString, QString> targets;
        eachElement("xl/_rels/workbook.xml.rels", u"Relationship", [&](QXmlStreamReader& xml) {
            const QString target = attribute(xml, u"Target");
            targets[attribute(xml, u"Id")] = target.startsWith('/') ? target.mid(1) : "xl/" + target;
        });
        std::vector<std::pair<std::string, std::string>> found;
        eachElement("xl/workbook.xml", u"sheet", [&](QXmlStreamReader& xml) {
            if (!attribute(xml, u"state").endsWith("idden"))
                found.emplace_back(attribute(xml, u"name").toStdString(), targets[attribute(xml, u"id")].toStdString());
        });
        return found;
    }

    std::string csvOf(const std::string& member) const {
        std::map<size_t, std::vector<std::string>> rows;
        size_t width = 0;
        eachElement(member, u"row", [&](QXmlStreamReader& xml) {
            const size_t number =
                std::max<size_t>(attribute(xml, u"r").toUInt(), rows.empty() ? 1 : rows.rbegin()->first + 1);
            if (number > limits::listLines) throw unusual("it has too many rows");
            width = std::max(width, (rows[number] = cellsIn(xml)).size());
        });
        std::string csv;
        for (size_t line = 1; auto& [number, cells] : rows) {
            if (cells.empty()) continue;
            cells.resize(width);
            csv.append(number - line, '\n').append(join(cells, ",")) += '\n';
            line = number + 1;
            if (csv.size() > limits::textBytes()) throw unusual("it is too large");
        }
        return csv;
    }

    Error unusual(std::string_view cause) const {
        return Error("{} cannot be read as a workbook: {}. Save it as CSV first.", path_.string(), cause);
    }

private:
    static QString attribute(const QXmlStreamReader& xml, QStringView name) {
        for (const QXmlStreamAttribute& each : xml.attributes()) {
            if (each.name() == name) return each.value().toString();
        }
        return {};
    }

    /// Returns the text and values within the current element, without formulas and phonetic guides.
    static std::string textIn(QXmlStreamReader& xml) {
        QString text;
        for (int depth = 1; depth > 0 && !xml.atEnd();) {
            if (!xml.readNextStartElement()) {
                --depth;
            } else if (xml.name() == u"t" || xml.name() == u"v") {
                text += xml.readElementText();
            } else if (xml.name() == u"is" || xml.name() == u"r") {
                ++depth;
            } else {
                xml.skipCurrentElement();
            }
        }
        static const QRegularExpression control("_x00[01][0-9A-F]_");  // how a carriage return is written
        return text.remove(control).toStdString();
    }

    /// Returns a row's cells as CSV fields, up to the last that is not empty.
    std::vector<std::string> cellsIn(QXmlStreamReader& xml) const {
        std::vector<std::string> cells;
        for (size_t column = 0; xml.readNextStartElement();) {
            size_t lettered = 0;
            for (const QChar each : attribute(xml, u"r").left(3))
                lettered = each.isUpper() ? 26 * lettered + each.unicode() - 'A' + 1 : lettered;
            column = std::max(column + 1, lettered);
            const QString type = attribute(xml, u"t");
            std::string text = textIn(xml);
            if (text.empty()) continue;
            if (column > limits::columns) throw unusual("it has too many columns");
            const auto shared = static_cast<size_t>(parseNumber<int64_t>(text).value_or(-1));
            if (type == "s" && shared >= texts_.size()) throw unusual("a cell's text is missing");
            if (type == "b") text = text == "1" ? "TRUE" : "FALSE";
            // Excel writes 17 digits, and so 0.1 as 0.10000000000000001.
            if (const auto number = parseNumber<double>(text); number && (type.isEmpty() || type == "n"))
                text = fmt::format("{}", *number);
            cells.resize(column);
            cells.back() = csvQuoted(type == "s" ? texts_[shared] : text);
        }
        return cells;
    }

    void eachElement(const std::string& member, QStringView name,
                     const std::function<void(QXmlStreamReader&)>& visit) const {
        if (!members_.contains(member)) return;
        const std::string& text = members_.at(member);
        QXmlStreamReader xml(QByteArray::fromRawData(text.data(), std::ssize(text)));
        while (!xml.atEnd()) {
            if (xml.readNext() == QXmlStreamReader::StartElement && xml.name() == name) visit(xml);
        }
        if (xml.hasError()) throw unusual(member + " is damaged");
    }

    Path path_;
    std::map<std::string, std::string> members_;
    std::vector<std::string> texts_;
};

}  // namespace

std::string workbookAsCsv(const Path& path, Warnings& warnings) {
    const Workbook workbook(path);
    std::string csv;
    std::vector<std::string> filled;
    for (const auto& [name, member] : workbook.sheets()) {
        std::string own = workbook.csvOf(member);
        if (!own.empty()) filled.push_back(inQuotes(name));
        if (csv.empty()) csv = std::move(own);
    }
    if (csv.empty()) throw workbook.unusual("it has no sheet with cells");
    if (filled.size() > 1)
        warnings.push_back(fmt::format("Read the sheet {} of {}, and left out {}.", filled.front(),
                                       path.filename().string(), listSome({filled.begin() + 1, filled.end()})));
    return csv;
}

}  // namespace lexiscope
