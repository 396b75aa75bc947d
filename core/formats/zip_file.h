#pragma once

#include <functional>
#include <optional>

#include "core/base/files.h"

namespace lexiscope {

/// Writes a zip file atomically: the file appears only on commit().
class ZipWriter {
public:
    enum class Packing { Deflated, Stored };

    explicit ZipWriter(const Path& path);
    /// Starts the next member, to which exactly `bytes` must then be written.
    void begin(const std::string& name, uint64_t bytes, Packing packing);
    void write(std::string_view bytes);
    void commit();

private:
    [[noreturn]] void fail() const;

    QSaveFile file_;
    std::unique_ptr<archive, int (*)(archive*)> archive_;
};

/// Reads a zip file through the directory at its end, so that a truncated file is refused at once.
class ZipReader {
public:
    explicit ZipReader(const Path& path);
    /// Advances to the next member that is a regular file, and returns its name.
    std::optional<std::string> next();
    /// Passes the current member to `take` in blocks. Throws if the member is damaged or longer than `most` bytes.
    void read(uint64_t most, const std::function<void(std::string_view)>& take);

private:
    [[noreturn]] void fail() const;

    std::unique_ptr<archive, int (*)(archive*)> archive_;
};

}  // namespace lexiscope
