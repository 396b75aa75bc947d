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

/// $LEXISCOPE_WORKSPACE, or else the platform's data folder.
Path defaultWorkspaceFolder();

/// An open workspace folder: its database and its files. Opening is cheap; each thread opens its own.
/// The other headers of this folder read and write what is in it.
class Workspace {
public:
    /// Creates the folder and the database if they are not there.
    explicit Workspace(const Path& folder);

    const Path& folder() const { return folder_; }
    Database& database() { return database_; }
    Path file(const std::string& name) const { return folder_ / "files" / name; }

    /// One that is read-only still answers, but keeps no scores or preferences.
    bool isWritable() const { return writable_; }
    void requireWritable() const;

    /// Shared by all who are writing files, so that none is taken for a left-over.
    Path writersLock() const { return folder_ / "locks" / "writers"; }

    /// Deletes those of the named files that no row refers to any more.
    void releaseFiles(const std::vector<std::string>& names);

    /// The row of `table` that `reference` names: an id, a name (the newest of that name) or the start of either.
    Json findRow(const std::string& table, std::string_view noun, const std::string& reference);

private:
    friend class StagedFile;
    Path databaseFile();

    Path folder_;
    bool writable_;
    std::optional<QTemporaryDir> migrated_;  ///< Holds a copy of an older database that cannot be changed.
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

    /// Call this inside the transaction that adds the row naming it, so that no clean-up can come between the two.
    std::string publish();
    /// The one that it will have.
    const std::string& name() const { return name_; }

private:
    std::shared_ptr<FileLock> writing_;
    Path staged_;
    std::string name_;
};

/// BLAKE2b-256 in hexadecimal.
std::string contentHash(std::string_view bytes);
/// Throws, naming the cause, unless a file of the workspace is there and holds what its name says.
void verifyStoredFile(const Path& file, const Progress& progress = {});
std::string newId();
/// Whether newId() could have made it.
bool isId(const std::string& text);
/// The time in UTC, in a form that sorts.
std::string timestamp();
/// Throws if a name given by the user is blank.
std::string requireName(std::string_view name);
/// A column that holds JSON as text.
Json jsonColumn(const Json& row, const std::string& column);

}  // namespace lexiscope
