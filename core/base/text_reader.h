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

/// The lines of an input file in UTF-8, without byte-order mark or line ends (LF, CRLF or CR).
class TextReader {
public:
    /// A byte-order mark overrides `encoding`. `start` holds bytes already taken from the file.
    explicit TextReader(InputFile& file, const std::string& encoding = "utf-8", std::string start = {});

    /// The next line, valid until the next call. Throws if it is not text in the file's encoding.
    std::optional<std::string_view> nextLine();
    /// As nextLine, for formats whose own writers leave broken UTF-8 behind.
    std::optional<std::string_view> nextUncheckedLine();
    size_t lineNumber() const { return line_; }
    /// False if the latest line is the file's last, and nothing follows it.
    bool lineHadEnd() const { return hadEnd_; }
    /// For a caller that keeps every line: the file is refused once it passes the limits of a list.
    void limitAsList() { isList_ = true; }

    /// An error that names the file and the line last read.
    Error errorHere(std::string_view cause) const { return Error("{}, line {}: {}", file_.name(), line_, cause); }

private:
    bool refill();
    void append(std::string_view bytes);

    InputFile& file_;
    std::optional<QStringDecoder> decoder_;  ///< Absent for UTF-8, which needs no conversion.
    std::string buffer_;
    size_t position_ = 0;
    size_t line_ = 0;
    uint64_t passed_ = 0;  ///< The bytes before the buffer.
    bool isList_ = false;
    bool hadEnd_ = true;
};

/// The first lines of a file that are not blank.
std::vector<std::string> firstLinesOf(const Path& path, const std::string& encoding);

/// Throws UsageError if there is no such encoding.
QStringDecoder decoderFor(const std::string& encoding);

bool isUtf8(std::string_view text);

/// Whether text starts like a web page, which a failed download often leaves in place of the data.
bool looksLikeHtml(std::string_view start);

}  // namespace lexiscope
