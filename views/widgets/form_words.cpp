#include "views/widgets/form_words.h"

#include <QRegularExpression>
#include <map>

#include "core/base/strings.h"

namespace lexiscope {
namespace {

std::map<QString, QString>& settingLabels() {
    // These flags stand for rows of the form that are not settings.
    static std::map<QString, QString> labels{{"corpus", "Corpus"}, {"task", "Task"},  {"valid", "Validation"},
                                             {"test", "Test"},     {"vary", "Sweep"}, {"target", "Translations"}};
    return labels;
}

}  // namespace

void nameSettings(const Declaration& declaration) {
    for (const Setting& setting : declaration) {
        if (!setting.label.empty()) settingLabels().try_emplace(qString(setting.name), qString(setting.label));
    }
}

QString inFormWords(const QString& message) {
    static const QRegularExpression quotedOrFlag(R"(“[^”]*”|(?<![^\s(])--([a-z]+(?:-[a-z]+)*))");
    return replaceMatches(message, quotedOrFlag, [](const QRegularExpressionMatch& match) {
        if (!match.hasCaptured(1)) return match.captured();
        const auto known = settingLabels().find(match.captured(1));
        return "“" +
               (known != settingLabels().end()
                    ? known->second
                    : qString(capitalised(match.captured(1).replace('-', ' ').toStdString()))) +
               "”";
    });
}

}  // namespace lexiscope
