#pragma once

#include <QSaveFile>

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

struct archive;
struct gzFile_s;

namespace lexiscope {

using Path = std::filesystem::path;

/// Reads a file, or each member of a zip or tar archive, and decompresses gzip, bzip2, xz and zstd.
class InputFile {
public:
    /// Opens the first member.
    explicit InputFile(const Path& path);
    InputFile(const InputFile&) = delete;
    InputFile& operator=(const InputFile&) = delete;

    /// Moves to the archive's next file, skipping folders and hidden files. Returns false at the end.
    bool nextMember();
    /// Appends the member's next bytes to `buffer`. Returns false at the end of the member.
    bool readSome(std::string& buffer);
    /// Reads the rest of a gzip file and throws if its checksum is wrong. A reader that stops early must call this.
    void verifyRest();

    /// Returns the path, followed by the member's name if there is one, for use in messages.
    const std::string& name() const { return name_; }
    double fractionRead() const;

private:
    [[noreturn]] void fail() const;
    /// Decompresses the next block and returns its size, or -1 if the file is damaged or truncated.
    int unpackBlock();

    Path path_;
    std::string name_;
    std::unique_ptr<gzFile_s, int (*)(gzFile_s*)> gzip_;  ///< zlib checks the CRC, which libarchive does not.
    std::string block_;                                   ///< The block that zlib last decompressed.
    std::unique_ptr<archive, int (*)(archive*)> archive_;
    bool inMember_ = false;
    bool ended_ = false;
};

/// Writes a file atomically: nothing appears until commit(). A .gz, .bz2, .xz or .zst extension compresses it.
class OutputFile {
public:
    explicit OutputFile(const Path& path);
    void write(std::string_view bytes);
    void commit();

private:
    [[noreturn]] void fail() const;

    QSaveFile file_;
    std::unique_ptr<archive, int (*)(archive*)> archive_;
};

/// Throws if the path has the extension of an archive or a workbook, which OutputFile cannot write.
void requireWritableExtension(const Path& path);

void writeFile(const Path& path, std::string_view bytes);

/// Creates the folder and any missing parents. Throws, naming the cause, on failure.
void createFolder(const Path& folder);

/// Returns whether the path is a pipe or a terminal, which can be read only once.
bool isStream(const Path& path);

/// Returns whether any part of the path starts with a dot, or is the __MACOSX folder that macOS adds to a zip.
bool isHidden(const Path& relative);

/// Returns the folder of the data that is installed with the program.
Path dataFolder();

}  // namespace lexiscope
