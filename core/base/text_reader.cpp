#include "core/base/text_reader.h"

#include <algorithm>

#include "core/base/limits.h"
#include "core/base/strings.h"

namespace lexiscope {

Setting encodingSetting() {
    return Setting{"encoding", "Encoding", "utf-8",
                   "Encoding of files without a byte-order mark, such as latin1 or windows-1252."}
        .asAdvanced();
}

TextReader::TextReader(InputFile& file, const std::string& encoding, std::string start) : file_(file) {
    if (start.empty()) file_.readSome(start);
    const auto bomEncoding = QStringConverter::encodingForData(start);
    QStringDecoder decoder = bomEncoding ? QStringDecoder(*bomEncoding) : decoderFor(encoding);
    if (std::string_view(decoder.name()) != "UTF-8") decoder_ = std::move(decoder);
    append(start);
    if (buffer_.starts_with("\xEF\xBB\xBF")) position_ = 3;
}

void TextReader::append(std::string_view bytes) {
    if (!decoder_) {
        buffer_ += bytes;
        return;
    }
    buffer_ += QString(decoder_->decode(bytes)).toStdString();
    if (decoder_->hasError())
        throw Error("{} is not valid {}. Give its encoding with --encoding.", file_.name(), decoder_->name());
}

bool TextReader::refill() {
    std::string bytes;
    if (!file_.readSome(bytes)) return false;
    buffer_.erase(0, position_);
    passed_ += std::exchange(position_, 0);
    if (isList_ && (passed_ + buffer_.size() > limits::listBytes || line_ > limits::listLines))
        throw Error("{} is over {} or {}, the most for a file of its kind.", file_.name(),
                    formatBytes(limits::listBytes), countOf(limits::listLines, "line"));
    // The buffer doubles as it grows, and its reader will want a copy.
    if (buffer_.size() + bytes.size() > std::max(buffer_.capacity(), limits::wordBytes) &&
        buffer_.size() > limits::textBytes() / 2)
        throw Error("{}, line {}: this line is over {}, the most that fits here.", file_.name(), line_ + 1,
                    formatBytes(buffer_.size()));
    append(bytes);
    return true;
}

std::optional<std::string_view> TextReader::nextUncheckedLine() {
    size_t length = 0;
    // Reading one byte past the line end keeps a CRLF in one piece.
    do {
        const std::string_view rest = std::string_view(buffer_).substr(position_);
        while (length < rest.size() && rest[length] != '\n' && rest[length] != '\r') ++length;
    } while (position_ + length + 1 >= buffer_.size() && refill());

    const std::string_view rest = std::string_view(buffer_).substr(position_);
    if (rest.empty()) return std::nullopt;
    position_ += std::min(rest.size(), length + (rest.substr(length).starts_with("\r\n") ? 2 : 1));
    ++line_;
    hadEnd_ = length < rest.size();
    return rest.substr(0, length);
}

std::optional<std::string_view> TextReader::nextLine() {
    const auto line = nextUncheckedLine();
    if (line && line->find('\0') != std::string_view::npos)
        throw errorHere("this is not plain text. Save it as UTF-8 text, or give its encoding with --encoding.");
    if (line && !isUtf8(*line))
        throw errorHere("this is not UTF-8. Save it as UTF-8, or give its encoding, as in --encoding windows-1252.");
    return line;
}

std::vector<std::string> firstLinesOf(const Path& path, const std::string& encoding) {
    constexpr size_t enough = 50;
    InputFile file(path);
    TextReader reader(file, encoding);
    std::vector<std::string> lines;
    while (const auto line = reader.nextUncheckedLine()) {
        if (!trimmed(*line).empty()) lines.emplace_back(*line);
        if (lines.size() == enough) break;
    }
    return lines;
}

QStringDecoder decoderFor(const std::string& encoding) {
    QStringDecoder decoder(encoding.c_str());
    if (!decoder.isValid()) throw UsageError("{} is not a known encoding.", inQuotes(encoding));
    return decoder;
}

bool isUtf8(std::string_view text) {
    return QByteArrayView(text).isValidUtf8();
}

bool looksLikeHtml(std::string_view start) {
    const QString text = qString(start.substr(0, 200)).trimmed().toLower();
    return text.startsWith("<!doctype html") || text.startsWith("<html");
}

}  // namespace lexiscope
