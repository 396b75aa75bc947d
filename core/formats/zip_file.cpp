#include "core/formats/zip_file.h"

#include <archive.h>
#include <archive_entry.h>

#include <ctime>

#include "core/base/error.h"
#include "core/base/strings.h"

namespace lexiscope {
namespace {

constexpr size_t zipBlockBytes = size_t{1} << 18;

Error unwritable(const QSaveFile& file, const QString& cause) {
    return Error("{} cannot be written: {}.", file.fileName().toStdString(), cause.toStdString());
}

}  // namespace

ZipWriter::ZipWriter(const Path& path)
    : file_(qString(path.string())), archive_(archive_write_new(), archive_write_free) {
    if (!file_.open(QIODevice::WriteOnly)) throw unwritable(file_, file_.errorString());
    archive_write_set_format_zip(archive_.get());
    archive_write_set_bytes_in_last_block(archive_.get(), 1);
    if (archive_write_open_fd(archive_.get(), file_.handle()) != ARCHIVE_OK) fail();
}

void ZipWriter::begin(const std::string& name, uint64_t bytes, Packing packing) {
    if (archive_write_finish_entry(archive_.get()) != ARCHIVE_OK) fail();
    (packing == Packing::Stored ? archive_write_zip_set_compression_store
                                : archive_write_zip_set_compression_deflate)(archive_.get());
    const std::unique_ptr<archive_entry, void (*)(archive_entry*)> entry(archive_entry_new(), archive_entry_free);
    archive_entry_set_pathname(entry.get(), name.c_str());
    archive_entry_set_mode(entry.get(), AE_IFREG | 0644);
    archive_entry_set_size(entry.get(), static_cast<la_int64_t>(bytes));
    archive_entry_set_mtime(entry.get(), std::time(nullptr), 0);
    if (archive_write_header(archive_.get(), entry.get()) != ARCHIVE_OK) fail();
}

void ZipWriter::write(std::string_view bytes) {
    for (size_t done = 0; done < bytes.size(); done += zipBlockBytes) {
        const std::string_view block = bytes.substr(done, zipBlockBytes);
        if (archive_write_data(archive_.get(), block.data(), block.size()) != std::ssize(block)) fail();
    }
}

void ZipWriter::commit() {
    if (archive_write_close(archive_.get()) != ARCHIVE_OK) fail();
    if (!file_.commit()) throw unwritable(file_, file_.errorString());
}

void ZipWriter::fail() const {
    throw unwritable(file_, qString(std::generic_category().message(archive_errno(archive_.get()))));
}

ZipReader::ZipReader(const Path& path) : archive_(archive_read_new(), archive_read_free) {
    archive_read_support_format_zip_seekable(archive_.get());
    if (archive_read_open_filename(archive_.get(), path.string().c_str(), zipBlockBytes) == ARCHIVE_OK) return;
    if (const int cause = archive_errno(archive_.get()); cause == ENOENT || cause == EACCES)
        throw Error("it cannot be opened: {}.", std::generic_category().message(cause));
    throw Error("it is cut off, or is no zip file. Get a fresh copy.");
}

std::optional<std::string> ZipReader::next() {
    for (archive_entry* entry = nullptr;;) {
        const int status = archive_read_next_header(archive_.get(), &entry);
        if (status == ARCHIVE_EOF) return std::nullopt;
        if (status < ARCHIVE_WARN) fail();
        const char* name = archive_entry_pathname(entry);
        if (name != nullptr && archive_entry_filetype(entry) == AE_IFREG) return name;
    }
}

void ZipReader::read(uint64_t most, const std::function<void(std::string_view)>& take) {
    std::string block(zipBlockBytes, 0);
    for (uint64_t done = 0;;) {
        const la_ssize_t got = archive_read_data(archive_.get(), block.data(), block.size());
        if (got < 0) fail();
        if (got == 0) return;
        done += got;
        if (done > most) throw Error("it holds a file of over {}, which is more than it should.", formatBytes(most));
        take({block.data(), static_cast<size_t>(got)});
    }
}

void ZipReader::fail() const {
    const char* cause = archive_error_string(archive_.get());
    throw Error("it is damaged ({}). Get a fresh copy.", trimmed(cause != nullptr ? cause : "it ends too early"));
}

}  // namespace lexiscope
