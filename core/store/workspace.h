#pragma once

#include <QTemporaryDir>

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/file_lock.h"
#include "core/base/progress.h"
#include "core/store/database.h"

namespace lexiscope {

/// Returns $LEXISCOPE_WORKSPACE, or else a folder within the platform's data folder.
Path defaultWorkspaceFolder();

/// An open workspace folder: its database and its files. Opening is cheap; each thread opens its own.
/// The other headers of this folder read and write what is in it.
class Workspace {
public:
    /// Creates the folder and the database if they are not there.
    explicit Workspace(const Path& folder);

    const Path& folder() const { return folder_; }
    Database& database() { return database_; }
    /// Returns the path of a stored file. A starter model names its files by absolute paths, which stay as they are.
    Path file(const std::string& name) const { return folder_ / "files" / name; }

    /// A read-only workspace can still be queried, but stores no scores or preferences.
    bool isWritable() const { return writable_; }
    void requireWritable() const;

    /// Returns the lock that all writers share, so that clean-up does not mistake their files for left-overs.
    Path writersLock() const { return folder_ / "locks" / "writers"; }

    /// Deletes each named file that no database row refers to, and any that was still in use at an earlier call.
    void releaseFiles(std::vector<std::string> names);

    /// Returns the row of `table` that `reference` names: an id, a name (its newest row), or a prefix of either.
    Json findRow(const std::string& table, std::string_view noun, const std::string& reference);

private:
    friend class StagedFile;
    Path databaseFile();

    Path folder_;
    bool writable_;
    std::optional<QTemporaryDir> migrated_;  ///< Holds a migrated copy of an older, read-only database.
    Database database_;
    std::weak_ptr<FileLock> writing_;
};

/// A file that is written under a temporary name, then moved into the workspace and named after its content.
class StagedFile {
public:
    using Writer = std::function<void(std::string_view)>;

    /// `produce` passes the content to the writer. An extension ending in .zst compresses it.
    StagedFile(Workspace& workspace, const std::string& extension, const std::function<void(const Writer&)>& produce);
    ~StagedFile();
    StagedFile(const StagedFile&) = delete;
    StagedFile& operator=(const StagedFile&) = delete;

    /// Moves the file into the workspace. Call it in the transaction that adds its row, so no clean-up can intervene.
    std::string publish();
    /// Returns the name that the file has once it is published.
    const std::string& name() const { return name_; }

private:
    std::shared_ptr<FileLock> writing_;
    Path staged_;
    std::string name_;
};

/// Returns whether a file is named as the workspace names its own. No other file may be deleted as unused.
bool isStoredFileName(const std::string& name);

/// Returns the BLAKE2b-256 hash in hexadecimal.
std::string contentHash(std::string_view bytes);
/// Throws, naming the cause, unless the file exists and its content matches the hash in its name.
void verifyStoredFile(const Path& file, const Progress& progress = {});
std::string newId();
/// Returns whether the text has the form of a newId().
bool isId(const std::string& text);
/// Returns the current UTC time in ISO 8601, which sorts chronologically.
std::string timestamp();
/// Returns the trimmed name. Throws UsageError if it is blank.
std::string requireName(std::string_view name);
/// Parses a column that holds JSON as text.
Json jsonColumn(const Json& row, const std::string& column);

}  // namespace lexiscope
