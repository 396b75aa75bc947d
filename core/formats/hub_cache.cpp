#include "core/formats/hub_cache.h"

#include <QDir>
#include <QFile>
#include <QRegularExpression>

#include "core/base/strings.h"

namespace lexiscope {

namespace {

/// Returns the first of the variables that is set, expanding ~ and $NAME as huggingface_hub does, or else `otherwise`.
QString pathFrom(std::initializer_list<const char*> variables, const QString& otherwise) {
    const auto* set = std::ranges::find_if_not(variables, qEnvironmentVariableIsEmpty);
    if (set == variables.end()) return otherwise;
    static const QRegularExpression reference(R"(^~(?=/|$)|\$(\w+)|\$\{(\w+)\})");
    return replaceMatches(qEnvironmentVariable(*set), reference, [](const QRegularExpressionMatch& match) {
        const QByteArray name = (match.captured(1) + match.captured(2)).toLocal8Bit();
        return name.isEmpty() ? QDir::homePath() : qEnvironmentVariable(name, match.captured());
    });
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
