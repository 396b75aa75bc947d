#include "core/store/database.h"

#include <QSqlDatabase>
#include <QSqlError>
#include <QSqlQuery>
#include <QSqlRecord>
#include <QUuid>
#include <QVariant>

#include "core/base/error.h"
#include "core/base/strings.h"

namespace lexiscope {
namespace {

QVariant toVariant(const Json& value) {
    if (value.is_null()) return {};
    if (value.is_boolean()) return value.get<bool>() ? 1 : 0;
    if (value.is_number_integer()) return value.get<qlonglong>();
    if (value.is_number_float()) return value.get<double>();
    const QString text = qString(value.is_string() ? value.get<std::string>() : toText(value));
    return text.isNull() ? QString("") : text;
}

Json fromVariant(const QVariant& value) {
    if (value.isNull()) return nullptr;
    if (value.typeId() == QMetaType::QString) return value.toString().toStdString();
    return value.typeId() == QMetaType::Double ? Json(value.toDouble()) : Json(value.toLongLong());
}

}  // namespace

Database::Database(const Path& path) : path_(path), name_(QUuid::createUuid().toString()) {
    QSqlDatabase connection = QSqlDatabase::addDatabase("QSQLITE", name_);
    connection.setDatabaseName(qString(path.string()));
    connection.setConnectOptions("QSQLITE_BUSY_TIMEOUT=30000");
    if (!connection.open()) {
        const std::string cause = connection.lastError().text().toStdString();
        connection = {};
        QSqlDatabase::removeDatabase(name_);
        throw Error("{} cannot be opened: {}.", path.string(), cause);
    }
}

Database::~Database() {
    QSqlDatabase::removeDatabase(name_);
}

QSqlQuery Database::prepared(const std::string& sql) const {
    QSqlQuery statement(QSqlDatabase::database(name_));
    statement.setForwardOnly(true);
    statement.prepare(qString(sql));
    requireSuccess(statement);
    return statement;
}

void Database::execute(QSqlQuery& statement, const std::vector<Json>& values) const {
    for (int index = 0; const Json& value : values) statement.bindValue(index++, toVariant(value));
    statement.exec();
    requireSuccess(statement);
}

void Database::requireSuccess(const QSqlQuery& statement) const {
    const QSqlError failure = statement.lastError();
    if (!failure.isValid()) return;
    // The keys are SQLite's primary result codes.
    constexpr const char* damaged = " Restore that file from a copy.";
    static const std::map<int, std::string> advice{
        {5, " Another program has kept it for 30 seconds; try again."},
        {8, " It is read-only. Copy it, or choose another with --workspace."},
        {10, " Check that the disk is there and has room."},
        {11, damaged},
        {13, " Free some space and try again."},
        {26, damaged}};
    const int code = failure.nativeErrorCode().toInt() % 256;
    const std::string message =
        fmt::format("The workspace {} cannot be used: {}.{}", path_.string(), failure.databaseText().toStdString(),
                    advice.contains(code) ? advice.at(code) : "");
    if (code == 10 || code == 13 || code == 14) throw DiskFull("{}", message);
    throw Error("{}", message);
}

std::vector<Json> Database::query(const std::string& sql, const std::vector<Json>& values) {
    QSqlQuery statement = prepared(sql);
    execute(statement, values);
    const QSqlRecord columns = statement.record();
    std::vector<std::string> names(columns.count());
    for (int i = 0; i < columns.count(); ++i) names[i] = columns.fieldName(i).toStdString();
    std::vector<Json> rows;
    while (statement.next()) {
        Json& row = rows.emplace_back();
        for (int i = 0; i < columns.count(); ++i) row[names[i]] = fromVariant(statement.value(i));
    }
    requireSuccess(statement);
    return rows;
}

std::vector<double> Database::numbers(const std::string& sql, const std::vector<Json>& values) {
    QSqlQuery statement = prepared(sql);
    execute(statement, values);
    std::vector<double> found;
    for (const int columns = statement.record().count(); statement.next();) {
        for (int i = 0; i < columns; ++i) found.push_back(statement.value(i).toDouble());
    }
    requireSuccess(statement);
    return found;
}

void Database::repeat(const std::string& sql, size_t count, const std::function<std::vector<Json>(size_t)>& valuesAt) {
    QSqlQuery statement = prepared(sql);
    for (size_t i = 0; i < count; ++i) execute(statement, valuesAt(i));
}

void Database::transaction(const std::function<void()>& work) {
    if (inTransaction_) return work();
    query("BEGIN IMMEDIATE");
    inTransaction_ = true;
    try {
        work();
        query("COMMIT");
        inTransaction_ = false;
    } catch (...) {
        inTransaction_ = false;
        QSqlDatabase::database(name_).rollback();
        throw;
    }
}

}  // namespace lexiscope
