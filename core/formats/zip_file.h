#pragma once

#include <functional>
#include <optional>

#include "core/base/files.h"

namespace lexiscope {

/// A zip that appears whole or not at all.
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

/// Reads by the directory at the end of a zip, so that one which is cut off anywhere is refused at once.
class ZipReader {
public:
    explicit ZipReader(const Path& path);
    /// The name of the next member that is a plain file.
    std::optional<std::string> next();
    /// Passes that member on in pieces. Throws if it is damaged, or longer than `most`.
    void read(uint64_t most, const std::function<void(std::string_view)>& take);

private:
    [[noreturn]] void fail() const;

    std::unique_ptr<archive, int (*)(archive*)> archive_;
};

}  // namespace lexiscope
