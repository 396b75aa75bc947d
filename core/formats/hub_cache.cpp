#include "core/formats/hub_cache.h"

#include <QDir>
#include <QFile>
#include <QRegularExpression>

#include "core/base/strings.h"

namespace lexiscope {

namespace {

/// The first of the variables that is set, or else `otherwise`, with ~ and $NAME expanded as huggingface_hub does.
QString pathFrom(std::initializer_list<const char*> variables, const QString& otherwise) {
    const auto* set = std::ranges::find_if_not(variables, qEnvironmentVariableIsEmpty);
    if (set == variables.end()) return otherwise;
    const QString value = qEnvironmentVariable(*set);
    static const QRegularExpression reference(R"(^~(?=/|$)|\$(\w+)|\$\{(\w+)\})");
    QString path;
    qsizetype done = 0;
    for (const QRegularExpressionMatch& match : reference.globalMatch(value)) {
        const QByteArray name = (match.captured(1) + match.captured(2)).toLocal8Bit();
        path += value.mid(done, match.capturedStart() - done) +
                (name.isEmpty() ? QDir::homePath() : qEnvironmentVariable(name, match.captured()));
        done = match.capturedEnd();
    }
    return path + value.mid(done);
}

QString hubHome() {
    return pathFrom({"HF_HOME"}, pathFrom({"XDG_CACHE_HOME"}, QDir::homePath() + "/.cache") + "/huggingface");
}

}  // namespace

HubCache::HubCache(const std::string& repository)
    : folder_((pathFrom({"HF_HUB_CACHE", "HUGGINGFACE_HUB_CACHE"}, hubHome() + "/hub") + "/models--" +
               qString(repository).replace('/', "--"))
                  .toStdString()) {}

std::string hubToken() {
    for (const char* variable : {"HF_TOKEN", "HUGGING_FACE_HUB_TOKEN"}) {
        if (const QByteArray token = qgetenv(variable).trimmed(); !token.isEmpty()) return token.toStdString();
    }
    QFile saved(pathFrom({"HF_TOKEN_PATH"}, hubHome() + "/token"));
    return saved.open(QIODevice::ReadOnly) ? saved.readLine(4096).trimmed().toStdString() : "";
}

std::string offlineVariable() {
    for (const char* variable : {"HF_HUB_OFFLINE", "TRANSFORMERS_OFFLINE"}) {
        if (QStringList{"1", "on", "yes", "true"}.contains(qEnvironmentVariable(variable).toLower())) return variable;
    }
    return {};
}

}  // namespace lexiscope
