#include "core/base/file_kind.h"

#include <QFileInfo>
#include <QMimeDatabase>
#include <QRegularExpression>
#include <array>

#include "core/base/strings.h"
#include "core/base/text_reader.h"

namespace lexiscope {
namespace {

constexpr const char* saveAsText = "Save it as plain text first.";
constexpr const char* saveAsCsv = "Save it as CSV first.";

/// A MIME type, or a prefix of several, with the description and advice that go with it.
struct KnownType {
    const char* mime;
    FileKind::Type type;
    const char* noun = "";
    const char* advice = "";
};

constexpr std::array<KnownType, 17> knownTypes{{
    {"text/csv", FileKind::Table},
    {"text/tab-separated-values", FileKind::Table},
    {"application/json", FileKind::Json},
    {"text/html", FileKind::WebPage},
    {"application/xhtml+xml", FileKind::WebPage},
    {"application/x-subrip", FileKind::Subtitles},
    {"text/vtt", FileKind::Subtitles},
    {"application/vnd.openxmlformats-officedocument.spreadsheetml", FileKind::Workbook},
    {"application/vnd.ms-excel", FileKind::Document, "an old or unusual Excel workbook", saveAsCsv},
    {"application/vnd.oasis.opendocument.spreadsheet", FileKind::Document, "an OpenDocument workbook", saveAsCsv},
    {"application/vnd.apple.numbers", FileKind::Document, "a Numbers workbook", saveAsCsv},
    {"application/pdf", FileKind::Document, "a PDF", saveAsText},
    {"application/rtf", FileKind::Document, "an RTF document", saveAsText},
    {"application/msword", FileKind::Document, "an office document", saveAsText},
    {"application/vnd.openxmlformats-officedocument", FileKind::Document, "an office document", saveAsText},
    {"application/vnd.oasis.opendocument", FileKind::Document, "an office document", saveAsText},
    {"application/epub+zip", FileKind::Document, "an e-book", saveAsText},
}};

}  // namespace

FileKind FileKind::of(std::string_view name, std::string_view start) {
    static const QRegularExpression packed(R"(\.(gz|bz2|xz|zst)$)");
    const QString file = QFileInfo(qString(name)).fileName().toLower().remove(packed);
    if (file == "thumbs.db" || file == "desktop.ini") return {Other, "a file that Windows keeps for itself"};
    // An office document is a zip archive too, and these members identify it.
    if (file == "[content_types].xml" || file == "mimetype")
        return {Document, "part of an office document or e-book", saveAsText};

    const QMimeDatabase types;
    // Binary formats are recognised from the raw bytes, but text formats from the decoded text.
    const std::string_view bytes = start.substr(0, 4096);
    const auto bomEncoding = QStringConverter::encodingForData(bytes);
    const std::string decoded = bomEncoding ? QString(QStringDecoder(*bomEncoding).decode(bytes)).toStdString() : "";
    const std::string_view head = bomEncoding ? decoded : bytes;
    const QString byContents = types.mimeTypeForData(QByteArray::fromRawData(head.data(), std::ssize(head))).name();
    const QString byName = types.mimeTypeForFile(file, QMimeDatabase::MatchExtension).name();
    if (looksLikeHtml(head)) return {WebPage};
    for (const auto& [mime, type, noun, advice] : knownTypes) {
        // The MIME database mistakes any text with an early tag for HTML, so only some of its matches are trusted.
        const bool evident = byContents.startsWith(mime) && (type == Document || type == Subtitles);
        if (evident) return {type, noun, advice};
    }
    const bool binary = head.find('\0') != std::string_view::npos || !isUtf8(head.substr(0, 8));
    for (const auto& [mime, type, noun, advice] : knownTypes) {
        // Plain text that was saved under a document's name is still plain text.
        const bool packaged = type == Document || type == Workbook;
        if (byName.startsWith(mime) && (!packaged || binary || head.empty())) return {type, noun, advice};
    }
    // The MIME database knows neither JSON Lines nor CoNLL.
    static const QRegularExpression object(R"(\A\s*(\[\s*)?\{\s*"[^"\n]*"\s*:)");
    if (file.endsWith(".jsonl") || file.endsWith(".ndjson") || qString(head).contains(object)) return {Json};
    if (file.endsWith(".conll") || file.endsWith(".conllu")) return {Treebank};

    static const QRegularExpression media("^(image|audio|video|font)/");
    if (binary && byName.contains(media)) return {Other, "not text but " + byName.toStdString()};
    return {};
}

}  // namespace lexiscope
