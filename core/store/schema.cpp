#include "core/store/schema.h"

#include <array>

#include "core/base/error.h"
#include "core/base/strings.h"

namespace lexiscope {
namespace {

/// Entry n migrates format n to n + 1. An entry must never change once it is released.
constexpr std::array migrations{R"sql(
CREATE TABLE corpora (
    id TEXT PRIMARY KEY, name TEXT NOT NULL, source TEXT NOT NULL, hash TEXT NOT NULL, file TEXT NOT NULL,
    bytes INTEGER NOT NULL, text_defaults TEXT NOT NULL, created TEXT NOT NULL);
CREATE TABLE runs (
    id TEXT PRIMARY KEY, name TEXT NOT NULL, note TEXT NOT NULL, model TEXT NOT NULL, status TEXT NOT NULL,
    message TEXT NOT NULL, settings TEXT NOT NULL, summary TEXT NOT NULL, warnings TEXT NOT NULL,
    colour INTEGER NOT NULL, stop_requested INTEGER NOT NULL DEFAULT 0, version TEXT NOT NULL, created TEXT NOT NULL);
CREATE TABLE run_corpora (
    run TEXT NOT NULL REFERENCES runs ON DELETE CASCADE, role TEXT NOT NULL, corpus TEXT NOT NULL REFERENCES corpora,
    PRIMARY KEY (run, role));
CREATE TABLE run_parents (
    run TEXT NOT NULL REFERENCES runs ON DELETE CASCADE, role TEXT NOT NULL, parent TEXT NOT NULL,
    PRIMARY KEY (run, role));
CREATE TABLE metrics (
    run TEXT NOT NULL REFERENCES runs ON DELETE CASCADE, name TEXT NOT NULL, step INTEGER NOT NULL,
    epoch REAL NOT NULL, seconds REAL NOT NULL, value REAL, PRIMARY KEY (run, name, step)) WITHOUT ROWID;
CREATE TABLE snapshots (
    run TEXT NOT NULL REFERENCES runs ON DELETE CASCADE, step INTEGER NOT NULL, epoch REAL NOT NULL,
    seconds REAL NOT NULL, keep INTEGER NOT NULL, weights TEXT NOT NULL, state TEXT, cursor TEXT NOT NULL,
    PRIMARY KEY (run, step));
CREATE TABLE results (
    run TEXT NOT NULL REFERENCES runs ON DELETE CASCADE, request TEXT NOT NULL, value TEXT NOT NULL,
    created TEXT NOT NULL, PRIMARY KEY (run, request));
CREATE TABLE views (id TEXT PRIMARY KEY, name TEXT NOT NULL, state TEXT NOT NULL, created TEXT NOT NULL);
CREATE TABLE preferences (name TEXT PRIMARY KEY, value TEXT NOT NULL)
)sql",
                                "ALTER TABLE snapshots ADD COLUMN best INTEGER NOT NULL DEFAULT 0",
                                R"sql(
CREATE TABLE run_bases (
    run TEXT NOT NULL REFERENCES runs ON DELETE CASCADE, role TEXT NOT NULL, name TEXT NOT NULL, model TEXT NOT NULL,
    settings TEXT NOT NULL, weights TEXT NOT NULL, PRIMARY KEY (run, role))
)sql",
                                R"sql(
ALTER TABLE runs ADD COLUMN author TEXT NOT NULL DEFAULT '';
CREATE TABLE lessons (id TEXT PRIMARY KEY, name TEXT NOT NULL, content TEXT NOT NULL, created TEXT NOT NULL)
)sql"};

int storedFormat(Database& database) {
    const int format = database.query("PRAGMA user_version").front().at("user_version");
    if (format > workspaceFormat()) {
        throw Error(
            "This workspace has format {}, from a newer Lexiscope; this one reads up to {}. Update Lexiscope to open "
            "it.",
            format, workspaceFormat());
    }
    return format;
}

}  // namespace

int workspaceFormat() {
    return static_cast<int>(migrations.size());
}

void migrate(Database& database) {
    if (storedFormat(database) == workspaceFormat()) return;
    database.transaction([&] {
        // The format is read again under the lock, because another process may have migrated it first.
        int format = storedFormat(database);
        if (format < 0 || (format == 0 && !database.query("SELECT name FROM sqlite_master").empty()))
            throw Error("The database in this folder is not a Lexiscope workspace. Choose another folder.");
        for (; format < workspaceFormat(); ++format) {
            for (const std::string_view statement : split(migrations.at(format), ';'))
                database.query(std::string(statement));
        }
        database.query(fmt::format("PRAGMA user_version = {}", format));
    });
}

}  // namespace lexiscope
