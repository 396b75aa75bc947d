#include "views/pages/panel.h"

#include "views/plots/figure.h"
#include "views/widgets/controls.h"

namespace lexiscope {

std::function<void(const std::string&)> Panel::setterOf(const std::string& key) {
    return [this, key](const std::string& value) { Q_EMIT chosen({{key, value}}); };
}

SettingsForm* Panel::makeForm() {
    return new SettingsForm([this](const std::string& name, const std::string& text) { setterOf(name)(text); });
}

QComboBox* Panel::comboFor(const std::string& key, const QString& name) {
    QComboBox* combo = makeCombo(name, [this, key](const std::string& number) {
        Q_EMIT chosen({{key, std::stoul(number)}});
    });
    combo->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    return combo;
}

void showNumbers(QComboBox* combo, std::set<size_t> usual, size_t current, const QString& pattern,
                 const QString& zero) {
    usual.insert(current);
    std::vector<Option> options;
    options.reserve(usual.size());
    for (const size_t number : usual)
        options.push_back(
            {std::to_string(number), number == 0 && !zero.isEmpty() ? zero : pattern.arg(qString(withCommas(number)))});
    showOptions(combo, options, std::to_string(current));
}

QStringList visibleTokens(const std::vector<std::string>& tokens) {
    QStringList shown;
    for (const std::string& token : tokens) shown << visibleToken(token);
    return shown;
}

}  // namespace lexiscope
