#pragma once

#include <QString>

#include <functional>
#include <string>
#include <vector>

#include "core/base/files.h"
#include "core/base/json.h"

class QSqlQuery;

namespace lexiscope {

/// One SQLite connection, for use on the thread that made it. Values go in and come out as JSON scalars.
class Database {
public:
    explicit Database(const Path& path);
    ~Database();
    Database(const Database&) = delete;
    Database& operator=(const Database&) = delete;

    /// Runs one statement with `values` bound to its `?` placeholders. Each row is an object keyed by column name.
    std::vector<Json> query(const std::string& sql, const std::vector<Json>& values = {});

    /// Works like query() for large numeric results, which it returns in row-major order.
    std::vector<double> numbers(const std::string& sql, const std::vector<Json>& values);
    /// Runs one statement `count` times, binding `valuesAt(i)` each time.
    void repeat(const std::string& sql, size_t count, const std::function<std::vector<Json>(size_t)>& valuesAt);

    /// Runs `work` as the only writer. All of its changes are kept, or none if it throws. Calls may nest.
    void transaction(const std::function<void()>& work);

private:
    QSqlQuery prepared(const std::string& sql) const;
    void execute(QSqlQuery& statement, const std::vector<Json>& values) const;
    void requireSuccess(const QSqlQuery& statement) const;

    Path path_;
    QString name_;
    bool inTransaction_ = false;
};

}  // namespace lexiscope
