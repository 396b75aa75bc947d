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

/// The bytes of a file as they were before compression (gzip, bzip2, xz, zstd), or of each file in a zip or tar.
class InputFile {
public:
    /// Opens the first member.
    explicit InputFile(const Path& path);
    InputFile(const InputFile&) = delete;
    InputFile& operator=(const InputFile&) = delete;

    /// Moves to the archive's next file, passing over folders and hidden files. False at the end.
    bool nextMember();
    /// Appends the member's next bytes to `buffer`. False at its end.
    bool readSome(std::string& buffer);
    /// Throws if a gzip file fails its checksum, which stands at its end. A reader that stops early must call this.
    void verifyRest();

    /// The path, with the member's name if there is one, for messages.
    const std::string& name() const { return name_; }
    double fractionRead() const;

private:
    [[noreturn]] void fail() const;
    /// Negative if the file is damaged or cut off.
    int unpackBlock();

    Path path_;
    std::string name_;
    std::unique_ptr<gzFile_s, int (*)(gzFile_s*)> gzip_;  ///< zlib checks the CRC, which libarchive does not.
    std::string block_;                                   ///< What zlib last unpacked.
    std::unique_ptr<archive, int (*)(archive*)> archive_;
    bool inMember_ = false;
    bool ended_ = false;
};

/// A file that appears whole or not at all. A name ending in .gz, .bz2, .xz or .zst compresses it.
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

/// Throws if a name that the user chose ends like an archive or workbook, which an OutputFile never is.
void requireTruthfulName(const Path& path);

void writeFile(const Path& path, std::string_view bytes);

/// With any above it. Throws, naming the cause, if it cannot be made.
void createFolder(const Path& folder);

/// Waits until the names in the folder are on the disk, so that a renamed file survives a power cut.
void syncFolder(const Path& folder);

/// Whether it is a pipe or a terminal, which can be read only once.
bool isStream(const Path& path);

/// A dot file, or one of the extras that macOS adds to a zip.
bool isHidden(const Path& relative);

/// Where the data that comes with the program is.
Path dataFolder();

}  // namespace lexiscope
