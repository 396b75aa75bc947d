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

std::vector<Json> Database::query(const std::string& sql, const std::vector<Json>& values) {
    QSqlQuery statement(QSqlDatabase::database(name_));
    statement.setForwardOnly(true);
    std::vector<Json> rows;
    if (statement.prepare(qString(sql))) {
        for (const Json& value : values) statement.addBindValue(toVariant(value));
        statement.exec();
    }
    const QSqlRecord columns = statement.record();
    while (statement.isActive() && statement.next()) {
        Json& row = rows.emplace_back();
        for (int i = 0; i < columns.count(); ++i)
            row[columns.fieldName(i).toStdString()] = fromVariant(statement.value(i));
    }
    if (statement.lastError().isValid()) {
        throw Error("The workspace {} cannot be used: {}.", path_.string(),
                    statement.lastError().databaseText().toStdString());
    }
    return rows;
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
