#pragma once

#include <QString>

#include <functional>
#include <string>
#include <vector>

#include "core/base/files.h"
#include "core/base/json.h"

namespace lexiscope {

/// One SQLite connection, for use on the thread that made it. Values go in and come out as JSON scalars.
class Database {
public:
    explicit Database(const Path& path);
    ~Database();
    Database(const Database&) = delete;
    Database& operator=(const Database&) = delete;

    /// Runs one statement with its `?` places bound. Each row is an object keyed by column name.
    std::vector<Json> query(const std::string& sql, const std::vector<Json>& values = {});

    /// Runs `work` as the only writer. All of its changes are kept, or none if it throws. Calls may nest.
    void transaction(const std::function<void()>& work);

private:
    Path path_;
    QString name_;
    bool inTransaction_ = false;
};

}  // namespace lexiscope
