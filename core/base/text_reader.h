#pragma once

#include <QStringDecoder>

#include <optional>
#include <string>
#include <string_view>

#include "core/base/error.h"
#include "core/base/files.h"
#include "core/base/settings.h"

namespace lexiscope {

Setting encodingSetting();

/// Reads the lines of a file as UTF-8, without the byte-order mark or line endings (LF, CRLF or CR).
class TextReader {
public:
    /// A byte-order mark overrides `encoding`. `start` holds bytes already taken from the file.
    explicit TextReader(InputFile& file, const std::string& encoding = "utf-8", std::string start = {});

    /// Returns the next line, which is valid until the next call. Throws if it is not text in the file's encoding.
    std::optional<std::string_view> nextLine();
    /// Works like nextLine() without validation, for formats whose own tools write invalid UTF-8.
    std::optional<std::string_view> nextUncheckedLine();
    size_t lineNumber() const { return line_; }
    /// Returns false if the line last read ended the file without a line ending.
    bool lineHadEnd() const { return hadEnd_; }
    /// Enforces limits::listBytes and limits::listLines, for a caller that keeps every line in memory.
    void limitAsList() { isList_ = true; }

    /// Returns an error that names the file and the line last read.
    Error errorHere(std::string_view cause) const { return Error("{}, line {}: {}", file_.name(), line_, cause); }

private:
    bool refill();
    void append(std::string_view bytes);

    InputFile& file_;
    std::optional<QStringDecoder> decoder_;  ///< Absent for UTF-8, which needs no conversion.
    std::string buffer_;
    size_t position_ = 0;
    size_t line_ = 0;
    uint64_t passed_ = 0;  ///< The number of bytes already discarded from the buffer.
    bool isList_ = false;
    bool hadEnd_ = true;
};

/// Returns the first 50 non-blank lines of a file.
std::vector<std::string> firstLinesOf(const Path& path, const std::string& encoding);

/// Throws UsageError if there is no such encoding.
QStringDecoder decoderFor(const std::string& encoding);

bool isUtf8(std::string_view text);

/// Returns whether the text starts like a web page, which a failed download often leaves instead of the data.
bool looksLikeHtml(std::string_view start);

}  // namespace lexiscope
