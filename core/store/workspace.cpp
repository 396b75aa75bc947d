#include "core/store/workspace.h"

#include <QCryptographicHash>
#include <QDateTime>
#include <QFileInfo>
#include <QRegularExpression>
#include <QStandardPaths>
#include <QUuid>
#include <fstream>

#include "core/base/error.h"
#include "core/base/strings.h"
#include "core/platform/files.h"
#include "core/store/schema.h"

namespace lexiscope {
namespace {

constexpr auto hashAlgorithm = QCryptographicHash::Blake2b_256;

Path createdFolder(const Path& folder) {
    createFolder(folder);
    return std::filesystem::canonical(folder);
}

bool canWriteIn(const Path& folder) {
    const QFileInfo database(folder / "workspace.sqlite");
    return QFileInfo(folder).isWritable() && (!database.exists() || database.isWritable());
}

/// Removes staged files that are over a day old, which only a killed process can have left.
void removeAbandoned(const Path& incoming) {
    const auto cutoff = std::filesystem::file_time_type::clock::now() - std::chrono::hours(24);
    std::error_code gone;
    for (const auto& entry : std::filesystem::directory_iterator(incoming)) {
        if (entry.last_write_time(gone) < cutoff && !gone) std::filesystem::remove(entry.path(), gone);
    }
}

}  // namespace

Path defaultWorkspaceFolder() {
    const QString chosen = qEnvironmentVariable("LEXISCOPE_WORKSPACE");
    if (!chosen.isEmpty()) return chosen.toStdString();
    return Path(QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation).toStdString()) / "lexiscope";
}

Workspace::Workspace(const Path& folder)
    : folder_(createdFolder(folder)), writable_(canWriteIn(folder_)), database_(databaseFile()) {
    // Only at this level does SQLite sync the folder after a commit has deleted its journal.
    database_.query("PRAGMA synchronous = EXTRA");
    migrate(database_);
    database_.query(writable_ ? "PRAGMA foreign_keys = ON" : "PRAGMA query_only = ON");
}

Path Workspace::databaseFile() {
    Path own = folder_ / "workspace.sqlite";
    if (!exists(own)) requireWritable();
    if (writable_ || Database(own).query("PRAGMA user_version").front().at("user_version") >= workspaceFormat())
        return own;
    Path copy = Path(migrated_.emplace().path().toStdString()) / own.filename();
    copy_file(own, copy);
    permissions(copy, std::filesystem::perms::owner_write, std::filesystem::perm_options::add);
    return copy;
}

void Workspace::requireWritable() const {
    if (!writable_)
        throw Error("The workspace {} is read-only. Copy it, or choose another with --workspace.", folder_.string());
}

void Workspace::releaseFiles(std::vector<std::string> names) {
    // Windows cannot delete weights while a process has them mapped. An empty file of the same name then marks them.
    const Path postponed = folder_ / "cache" / "released";
    std::error_code ignored;
    for (const Path& mark : std::filesystem::directory_iterator(postponed, ignored)) {
        if (isStoredFileName(mark.filename().string())) names.push_back(mark.filename().string());
    }
    if (names.empty()) return;
    database_.transaction([&] {
        for (const std::string& name : names) {
            const auto users = database_.query(
                "SELECT 1 FROM snapshots WHERE ? IN (weights, state) UNION SELECT 1 FROM corpora WHERE file = ? "
                "UNION SELECT 1 FROM run_bases WHERE weights = ?",
                {name, name, name});
            const Path own = Path(name).filename();
            std::error_code inUse;
            if (users.empty() && !own.empty()) std::filesystem::remove(file(own.string()), inUse);
            if (inUse) {
                create_directories(postponed, ignored);
                const std::ofstream mark(postponed / own);
            } else {
                std::filesystem::remove(postponed / own, ignored);
            }
        }
    });
}

Json Workspace::findRow(const std::string& table, std::string_view noun, const std::string& reference) {
    for (const char* key : {"id", "name"}) {
        const std::vector<Json> named = database_.query(
            fmt::format("SELECT * FROM {} WHERE {} = ? ORDER BY created DESC, rowid DESC LIMIT 1", table, key),
            {reference});
        if (!named.empty()) return named.front();
    }
    const std::vector<Json> rows =
        database_.query(fmt::format("SELECT * FROM {} ORDER BY created DESC, rowid DESC", table));
    std::vector<const Json*> matches;
    std::vector<std::string> described;
    for (const Json& row : rows) {
        const std::string id = row.at("id");
        const std::string name = row.at("name");
        const bool olderNamesake =
            std::ranges::any_of(matches, [&](const Json* match) { return match->at("name") == name; });
        if (!reference.empty() && (id.starts_with(reference) || (name.starts_with(reference) && !olderNamesake))) {
            matches.push_back(&row);
            described.push_back(fmt::format("{} ({})", inQuotes(name), id.substr(0, 8)));
        }
    }
    if (matches.empty())
        throw Error("There is no {} {} in the workspace {}.", noun, inQuotes(reference), folder_.string());
    if (matches.size() > 1) throw Error("{} could mean {}. Type more of it.", inQuotes(reference), listSome(described));
    return *matches.front();
}

StagedFile::StagedFile(Workspace& workspace, const std::string& extension,
                       const std::function<void(const Writer&)>& produce)
    : writing_(workspace.writing_.lock()) {
    workspace.requireWritable();
    if (!writing_) {
        workspace.writing_ = writing_ = std::make_shared<FileLock>(workspace.writersLock());
        try {
            writing_->take(FileLock::Mode::Shared, 1000);
        } catch (const Error&) {
            // Where locks do not work, nothing is cleared either, so the file is safe without one.
        }
    }
    staged_ = createdFolder(workspace.file("incoming")) / (newId() + extension);
    removeAbandoned(staged_.parent_path());
    OutputFile file(staged_);
    QCryptographicHash hash(hashAlgorithm);
    produce([&](std::string_view bytes) {
        hash.addData(bytes);
        file.write(bytes);
    });
    file.commit();
    name_ = hash.result().toHex().toStdString() + extension;
}

StagedFile::~StagedFile() {
    std::error_code published;
    std::filesystem::remove(staged_, published);
}

std::string StagedFile::publish() {
    const Path folder = staged_.parent_path().parent_path();
    try {
        std::filesystem::rename(staged_, folder / name_);
    } catch (const std::filesystem::filesystem_error&) {
        // Windows cannot replace a file that is in use. Its name is its hash, so it will do unless it is damaged.
        if (!exists(folder / name_)) throw;
        verifyStoredFile(folder / name_, {});
    }
    platform::syncFolder(folder);
    return name_;
}

bool isStoredFileName(const std::string& name) {
    static const QRegularExpression stored(R"(\A[0-9a-f]{64}\.(safetensors|txt\.zst)\z)");
    return qString(name).contains(stored);
}

std::string contentHash(std::string_view bytes) {
    return QCryptographicHash::hash(bytes, hashAlgorithm).toHex().toStdString();
}

void verifyStoredFile(const Path& file, const Progress& progress) {
    if (!exists(file)) throw Error("the file {} is missing", file.string());
    QCryptographicHash hash(hashAlgorithm);
    try {
        InputFile input(file);
        for (std::string block; input.readSome(block); block.clear()) {
            hash.addData(block);
            progress.step("Checking", input.fractionRead());
        }
    } catch (const Cancelled&) {
        throw;
    } catch (const Error&) {
        throw Error("the file {} {}", file.string(),
                    QFileInfo(file).isReadable() ? "is cut off or damaged" : "may not be read");
    }
    if (!file.filename().string().starts_with(hash.result().toHex().toStdString()))
        throw Error("the file {} is cut off or damaged", file.string());
}

std::string newId() {
    return QUuid::createUuid().toString(QUuid::WithoutBraces).toStdString();
}

bool isId(const std::string& text) {
    return QUuid::fromString(qString(text)).toString(QUuid::WithoutBraces) == qString(text);
}

std::string timestamp() {
    return QDateTime::currentDateTimeUtc().toString(Qt::ISODateWithMs).toStdString();
}

std::string requireName(std::string_view name) {
    if (trimmed(name).empty()) throw UsageError("A name cannot be blank.");
    return std::string(trimmed(name));
}

Json jsonColumn(const Json& row, const std::string& column) {
    return Json::parse(row.at(column).get<std::string>());
}

}  // namespace lexiscope
