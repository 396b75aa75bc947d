#include "core/base/files.h"

#include <archive.h>
#include <archive_entry.h>
#include <zlib.h>
#include <QCoreApplication>

#include <QFile>
#include <algorithm>
#include <map>

#include "core/base/error.h"
#include "core/base/strings.h"

namespace lexiscope {
namespace {

constexpr size_t fileBlockBytes = size_t{1} << 18;

bool isGzip(const Path& path) {
    QFile file(path);
    return file.open(QIODevice::ReadOnly) && file.read(2) == "\x1F\x8B";
}

}  // namespace

InputFile::InputFile(const Path& path)
    : path_(path), name_(path.string()), gzip_(nullptr, gzclose), archive_(archive_read_new(), archive_read_free) {
    if (!std::filesystem::exists(path)) throw Error("{}: there is no such file or folder.", name_);
    if (std::filesystem::is_directory(path)) throw Error("{} is a folder; choose a file in it.", name_);
    for (auto* support :
         {archive_read_support_filter_gzip, archive_read_support_filter_bzip2, archive_read_support_filter_xz,
          archive_read_support_filter_zstd, archive_read_support_format_zip, archive_read_support_format_tar,
          archive_read_support_format_empty, archive_read_support_format_raw}) {
        support(archive_.get());
    }
    // zlib passes uncompressed bytes through unchanged, so a pipe need not be inspected first.
    if (isStream(path) || isGzip(path)) gzip_.reset(gzopen(name_.c_str(), "rb"));
    const auto next = [](archive*, void* self, const void** block) -> la_ssize_t {
        InputFile& file = *static_cast<InputFile*>(self);
        const int got = file.unpackBlock();
        *block = file.block_.data();
        return got;
    };
    if ((gzip_ ? archive_read_open(archive_.get(), this, nullptr, next, nullptr)
               : archive_read_open_filename(archive_.get(), name_.c_str(), fileBlockBytes)) != ARCHIVE_OK)
        fail();
    nextMember();
}

int InputFile::unpackBlock() {
    block_.resize(fileBlockBytes);
    const int got = gzread(gzip_.get(), block_.data(), block_.size());
    int status = Z_OK;
    gzerror(gzip_.get(), &status);
    return status == Z_OK ? got : -1;
}

void InputFile::verifyRest() {
    for (int got = 1; gzip_ && got > 0;) {
        got = unpackBlock();
        if (got < 0) fail();
    }
}

bool InputFile::nextMember() {
    archive_entry* entry = nullptr;
    while (!ended_) {
        const int status = archive_read_next_header(archive_.get(), &entry);
        ended_ = status == ARCHIVE_EOF;
        inMember_ = !ended_;
        if (ended_) break;
        if (status < ARCHIVE_WARN) fail();
        if (archive_format(archive_.get()) == ARCHIVE_FORMAT_RAW) return true;
        const char* known = archive_entry_pathname(entry);
        const Path member = known != nullptr ? known : "unnamed";
        name_ = (path_ / member.relative_path()).string();
        if (archive_entry_filetype(entry) == AE_IFREG && !isHidden(member)) return true;
    }
    verifyRest();
    return false;
}

bool InputFile::readSome(std::string& buffer) {
    if (!inMember_) return false;
    const size_t used = buffer.size();
    buffer.resize(used + fileBlockBytes);
    const la_ssize_t got = archive_read_data(archive_.get(), buffer.data() + used, fileBlockBytes);
    if (got < 0) fail();
    buffer.resize(used + got);
    inMember_ = got > 0;
    return inMember_;
}

double InputFile::fractionRead() const {
    std::error_code pipeHasNoSize;
    const auto size = static_cast<double>(std::filesystem::file_size(path_, pipeHasNoSize));
    const int64_t done = gzip_ ? gzoffset(gzip_.get()) : archive_filter_bytes(archive_.get(), -1);
    return std::clamp(static_cast<double>(done) / std::max(size, 1.0), 0.0, 1.0);
}

void InputFile::fail() const {
    if (archive_errno(archive_.get()) == EACCES) throw Error("{}: you have no permission to read it.", name_);
    int status = Z_OK;
    if (gzip_) gzerror(gzip_.get(), &status);
    const char* cause = status == Z_OK           ? archive_error_string(archive_.get())
                        : status == Z_DATA_ERROR ? "it fails gzip's own check"
                                                 : nullptr;
    throw Error("{} cannot be read: {}. It may be cut off or damaged; get a fresh copy.", name_,
                cause != nullptr ? cause : "it ends too early");
}

OutputFile::OutputFile(const Path& path) : file_(qString(path.string())), archive_(nullptr, archive_write_free) {
    static const std::map<QString, int> filters{{".gz", ARCHIVE_FILTER_GZIP},
                                                {".bz2", ARCHIVE_FILTER_BZIP2},
                                                {".xz", ARCHIVE_FILTER_XZ},
                                                {".zst", ARCHIVE_FILTER_ZSTD}};
    const QString extension = qString(path.extension().string()).toLower();

    if (!file_.open(QIODevice::WriteOnly)) fail();
    if (!filters.contains(extension)) return;

    archive_.reset(archive_write_new());
    archive* out = archive_.get();
    archive_write_add_filter(out, filters.at(extension));
    archive_write_set_filter_option(out, nullptr, "compression-level", "1");
    archive_write_set_format_raw(out);
    archive_write_set_bytes_in_last_block(out, 1);
    const std::unique_ptr<archive_entry, void (*)(archive_entry*)> entry(archive_entry_new(), archive_entry_free);
    archive_entry_set_filetype(entry.get(), AE_IFREG);
    if (archive_write_open_fd(out, file_.handle()) != ARCHIVE_OK) fail();
    if (archive_write_header(out, entry.get()) != ARCHIVE_OK) fail();
}

void OutputFile::write(std::string_view bytes) {
    for (size_t done = 0; done < bytes.size(); done += fileBlockBytes) {
        const std::string_view block = bytes.substr(done, fileBlockBytes);
        const qint64 written = archive_ ? archive_write_data(archive_.get(), block.data(), block.size())
                                        : file_.write(block.data(), static_cast<qint64>(block.size()));
        if (written != static_cast<qint64>(block.size())) fail();
    }
}

void OutputFile::commit() {
    // QSaveFile would commit even if its last buffer did not fit.
    if ((archive_ && archive_write_close(archive_.get()) != ARCHIVE_OK) || !file_.flush() || !file_.commit()) fail();
}

void OutputFile::fail() const {
    // Qt keeps no reason when a disk fills up in the middle of a write.
    const int reason = archive_ ? archive_errno(archive_.get()) : errno;
    throw Error("{} cannot be written: {}.", file_.fileName().toStdString(),
                (file_.isOpen() ? std::generic_category().message(reason) : file_.errorString().toStdString()));
}

void requireWritableExtension(const Path& path) {
    const QString extension = qString(path.extension().string()).toLower();
    if (QStringList{".zip", ".7z", ".tar", ".tgz", ".lz4", ".xlsx"}.contains(extension))
        throw Error(
            "{} would not be the {} file that its name promises. Leave that ending out, or use .gz, .bz2, .xz or .zst.",
            path.string(), extension.toStdString());
}

void writeFile(const Path& path, std::string_view bytes) {
    OutputFile file(path);
    file.write(bytes);
    file.commit();
}

void createFolder(const Path& folder) {
    if (std::error_code failure; !create_directories(folder, failure) && failure)
        throw Error("The folder {} cannot be made: {}.", folder.string(), failure.message());
}

bool isStream(const Path& path) {
    std::error_code missing;
    return is_fifo(path, missing) || is_character_file(path, missing) || is_socket(path, missing);
}

bool isHidden(const Path& relative) {
    return std::ranges::any_of(relative, [](const Path& part) {
        return (part.string().starts_with('.') && part != "." && part != "..") || part == "__MACOSX";
    });
}

Path dataFolder() {
    return (Path(QCoreApplication::applicationDirPath().toStdString()) / LEXISCOPE_DATA_FOLDER).lexically_normal();
}

}  // namespace lexiscope
